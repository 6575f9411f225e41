"""`corpus export` and `corpus check`."""

from pathlib import Path
from typing import Any

import click

from ..errors import CorpusError
from . import options
from .shell import echo_json

FORMAT_NAMES = ("jsonl", "csv", "huggingface", "pan", "tag-it", "conllu", "vertical")
_NOT_GATED = (
    "On Hugging Face a dataset is public until gating is switched on in its settings; the card "
    "does not do that. Upload it as private: README.md has the steps."
)


@click.command()
@click.option(
    "--split",
    type=click.Choice(["in-domain", "out-domain", "none"]),
    default="in-domain",
    show_default=True,
    help="Whether test topics are seen in training, unseen, or there is no test side.",
)
@click.option(
    "--unit",
    type=click.Choice(["author", "post"]),
    help="A row for each document, or for each of its posts.  [default: as the task labels]",
)
@click.option(
    "--format", "format_name", type=click.Choice(FORMAT_NAMES), default="jsonl", show_default=True
)
@click.option("--out", type=click.Path(path_type=Path), help="A folder.  [default: export/SPLIT]")
@click.option("--fold", type=click.IntRange(1), help="Out-domain: the fold to write.  [default: 1]")
@options.topic_sides
@options.splits_from
@options.selection
@click.option("--annotate", is_flag=True, help="CoNLL-U and vertical: tag and parse with spaCy.")
@options.overwrite
@options.scheduler
@options.database
@options.as_json
def export(
    split: str,
    unit: str | None,
    format_name: str,
    out: Path | None,
    fold: int | None,
    train_topics: str | None,
    test_topics: str | None,
    splits_from: Path | None,
    annotate: bool,
    overwrite: bool,
    address: str | None,
    location: str | None,
    as_json: bool,
    **selection: Any,
) -> None:
    """Write a masked, pseudonymous dataset with a manifest and a data statement.

    `--split none --unit post` is the whole corpus, with no limit on words, age or language.

    \b
    Example:
      corpus export --split out-domain --format huggingface --out release-1
    """
    from .. import exporting
    from ..compute.parallel import scheduler
    from ..database import Database
    from ..selection import Selection

    out = out or Path("export", split)
    shape = exporting.Shape(
        split=split,
        unit=unit,
        format=format_name,
        fold=fold,
        train_topics=options.names(train_topics),
        test_topics=options.names(test_topics),
        splits_from=splits_from,
        annotate=annotate,
    )
    with Database(location, create=False) as db, scheduler(address):
        manifest = exporting.export(db, out, Selection(**selection), shape, overwrite=overwrite)
    if format_name == "huggingface":
        click.echo(_NOT_GATED, err=True)
    if as_json:
        echo_json({"out": str(out), "test_topics": manifest.test_topics, **manifest.counts})
        return
    click.echo(f"Wrote {out}")
    for side, count in manifest.counts.items():
        click.echo(f"  {side:<10} {count['authors']:>7,} authors {count['posts']:>9,} posts")
    if manifest.test_topics:
        topics = ", ".join(manifest.test_topics)
        click.echo(f"  fold {manifest.fold} of {manifest.folds}; unseen in training: {topics}")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def check(folder: Path) -> None:
    """Check an export for changed files, and for authors, text or test topics on two sides.

    \b
    Example:
      corpus check export/out-domain
    """
    from ..checking import check_export, what_passed

    if problems := check_export(folder):
        listed = "".join(f"\n  {problem}" for problem in problems)
        raise CorpusError(f"{folder} fails the check. Export it again.{listed}")
    click.echo(f"{folder}: {what_passed(folder)}")
