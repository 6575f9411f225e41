"""`corpus stats` and `corpus report`."""

from pathlib import Path

import click

from . import options
from .shell import echo_json

_audit_posts = click.option(
    "--audit-posts",
    type=click.IntRange(0),
    default=25_000,
    show_default=True,
    help="Look for stated ages in a sample of about this many posts; 0 reads all.",
)


@click.command()
@options.sources
@options.age_classes
@_audit_posts
@click.option("--latex", is_flag=True, help="Print the table of topics by age for LaTeX.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write that table as .tex or .md.",
)
@options.overwrite
@options.database
@options.as_json
def stats(
    sources: tuple[str, ...],
    age_classes: str | None,
    audit_posts: int,
    latex: bool,
    out: Path | None,
    overwrite: bool,
    location: str | None,
    as_json: bool,
) -> None:
    """Count authors and posts by topic and age, and the posts dropped by reason.

    With several imports and no crawl, it lists them all and counts them together.

    \b
    Example:
      corpus stats --age-classes 18-29,30-49,50+ --out corpus.tex
    """
    from dataclasses import asdict

    from ..database import Database
    from ..output.files import TYPESET, check_target, write_tables
    from ..output.staging import staged
    from ..stats import corpus_stats
    from ..stats.summary import as_text, corpus_table

    if latex and as_json:
        raise click.UsageError("--latex and --json both print. Write the table with --out.")
    if out:
        check_target(out, TYPESET, overwrite=overwrite)
    with Database(location, create=False) as db:
        counted = corpus_stats(db, sources, age_classes, audit_posts=audit_posts)
    if out:
        with staged(out, overwrite=overwrite) as draft:
            write_tables(draft, [corpus_table(counted)])
    if as_json:
        echo_json(asdict(counted))
    else:
        click.echo(corpus_table(counted).latex() if latex else as_text(counted))
    if out:
        click.echo(f"Wrote {out}.", err=as_json or latex)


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
@_audit_posts
@click.option(
    "--keywords/--no-keywords",
    "with_keywords",
    default=True,
    help="Show keywords by age. On a large corpus their index takes minutes, once.",
)
@options.database
def report(
    out: Path,
    overwrite: bool,
    sources: tuple[str, ...],
    age_classes: str | None,
    audit_posts: int,
    with_keywords: bool,
    location: str | None,
) -> None:
    """Write the statistics as one self-contained web page with charts.

    \b
    Example:
      corpus report --out report.html
    """
    from ..database import Database
    from ..stats.report import write_report

    with Database(location, create=False) as db:
        write_report(
            db,
            out,
            sources,
            age_classes,
            overwrite=overwrite,
            with_keywords=with_keywords,
            audit_posts=audit_posts,
        )
    click.echo(f"Wrote {out}.")
