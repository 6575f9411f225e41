"""`corpus stats` and `corpus report`."""

from pathlib import Path

import click

from . import options
from .shell import echo_json


@click.command()
@options.sources
@options.age_classes
@options.database
@options.as_json
def stats(
    sources: tuple[str, ...], age_classes: str | None, location: str | None, as_json: bool
) -> None:
    """Count authors and posts by topic and age, and the posts dropped by reason.

    With several imports and no crawl, it lists them all and counts them together.

    \b
    Example:
      corpus stats --age-classes 18-29,30-49,50+
    """
    from dataclasses import asdict

    from ..database import Database
    from ..stats import corpus_stats
    from ..stats.summary import as_text

    with Database(location) as db:
        counted = corpus_stats(db, sources, age_classes)
    if as_json:
        echo_json(asdict(counted))
    else:
        click.echo(as_text(counted))


@click.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="report.html",
    show_default=True,
    help="The page to write. An earlier report there is replaced.",
)
@options.overwrite
@options.sources
@options.age_classes
@options.database
def report(
    out: Path,
    overwrite: bool,
    sources: tuple[str, ...],
    age_classes: str | None,
    location: str | None,
) -> None:
    """Write the statistics as one self-contained web page with charts.

    \b
    Example:
      corpus report --out report.html
    """
    from ..database import Database
    from ..stats.report import write_report

    with Database(location) as db:
        write_report(db, out, sources, age_classes, overwrite=overwrite)
    click.echo(f"Wrote {out}.")
