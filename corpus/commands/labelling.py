"""`corpus label sample` and `corpus label apply`."""

from pathlib import Path

import click

from ..tasks import IRONY, label_name, task_named
from . import options
from .shell import echo_json


@click.group()
def label() -> None:
    """Label posts in a spreadsheet, for irony or a label of your own.

    \b
    Example:
      corpus label sample --out labels.xlsx
      corpus label apply labels.xlsx --by anna
    """


@label.command()
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="labels.csv",
    show_default=True,
    help="The sheet to write, .csv or .xlsx.",
)
@click.option(
    "--measure",
    type=click.IntRange(0),
    default=200,
    show_default=True,
    help="Posts drawn at random, to measure a model on.",
)
@click.option(
    "--train",
    type=click.IntRange(0),
    help="Posts chosen by stored score, to train on.  [default: 100, if there are scores]",
)
@click.option(
    "--task", metavar="NAME", default=IRONY.name, show_default=True, help="The label to give."
)
@options.sources
@click.option("--lang", metavar="CODE", help="A language, or `all`.  [default: the main one]")
@options.seed
@options.overwrite
@options.database
@options.as_json
def sample(
    out: Path,
    measure: int,
    train: int | None,
    task: str,
    sources: tuple[str, ...],
    lang: str | None,
    seed: int,
    overwrite: bool,
    location: str | None,
    as_json: bool,
) -> None:
    """Write a sheet of masked posts to label. It shows neither scores nor which part a row is in.

    \b
    Example:
      corpus label sample --out labels.xlsx --measure 300 --train 200
    """
    from ..database import Database
    from ..labelling import sample_sheet

    with Database(location, create=False) as db:
        rows = sample_sheet(
            db,
            out,
            sources,
            task=task,
            measure=measure,
            train=train,
            lang=lang,
            seed=seed,
            overwrite=overwrite,
        )
    if as_json:
        echo_json({"out": str(out), **vars(rows)})
        return
    click.echo(f"Wrote {out}: {rows.measure:,} posts at random and {rows.train:,} chosen by score.")
    asked = task_named(label_name(task))
    answer = f"1 ({asked.scored_class}) or 0" if asked.scored_class else "each post's class"
    click.echo(f"Write {answer} under `{asked.name}`, then run: corpus label apply {out} --by NAME")


@label.command()
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--by",
    multiple=True,
    metavar="NAME",
    help="Who filled in the label column: once, or once a file.  [default: the file's name]",
)
@options.database
@options.as_json
def apply(
    paths: tuple[Path, ...], by: tuple[str, ...], location: str | None, as_json: bool
) -> None:
    """Store the labels on filled sheets, and report how far the labellers agree.

    Several people fill in a copy each, or a column each called `irony NAME`. Empty cells are
    skipped, and applying a sheet twice changes nothing.

    \b
    Example:
      corpus label apply anna.xlsx bruno.csv
    """
    from dataclasses import asdict

    from ..database import Database
    from ..labelling import apply_sheets
    from ..output.tables import Table

    with Database(location, create=False) as db:
        applied = apply_sheets(db, paths, by)
    if as_json:
        echo_json(asdict(applied))
        return
    click.echo(
        f"Labels by {', '.join(applied.labellers)}: {applied.added:,} added, "
        f"{applied.changed:,} changed, {applied.unchanged:,} already stored."
    )
    click.echo(f"{applied.task}: " + ", ".join(f"{v} {n:,}" for v, n in applied.values.items()))
    if applied.skipped:
        click.echo(f"Skipped {applied.skipped:,} on posts since edited, withdrawn or forgotten.")
    if not (agreed := applied.agreement):
        click.echo("No post has two labels, so there is no agreement to report.")
        return
    rows = [
        ("all (Krippendorff's alpha)", agreed.posts, agreed.observed, agreed.krippendorff_alpha)
    ]
    rows += [
        (
            f"{' and '.join(pair.labellers)} (Cohen's kappa)",
            pair.posts,
            pair.observed,
            pair.cohen_kappa,
        )
        for pair in agreed.pairs
    ]
    click.echo(
        Table("\nAgreement", ("labellers", "posts", "observed", "beyond chance"), rows).text()
    )
    if agreed.ties:
        click.echo(f"{agreed.ties:,} tied posts count as unlabelled until another person decides.")
