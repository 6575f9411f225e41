from pathlib import Path

import click

from corpus.commands import options as shared
from corpus.commands.shell import echo_json

from . import options

_CAUTION = (
    "These weights show what the model reads, and are no evidence about language. "
    "`corpus keywords` tests which words differ between groups."
)


@click.command()
@options.model_file
@click.option(
    "--top", type=click.IntRange(1, 50), default=15, show_default=True, help="Features per class."
)
@shared.as_json
def explain(path: Path, top: int, as_json: bool) -> None:
    """Show what a model learned from, its scores, and the features that mark each class.

    \b
    Example:
      profile explain age.model --top 10
    """
    from dataclasses import asdict

    from ..display import describe, markers_tables
    from ..model_file import read_card

    card = read_card(path)
    if as_json:
        echo_json(asdict(card) | {"markers": {k: v[:top] for k, v in card.markers.items()}})
    elif card.markers:
        tables = (table.text() for table in markers_tables(card, top))
        click.echo("\n\n".join([describe(card), *tables, _CAUTION]))
    else:
        click.echo(f"{describe(card)}\n{card.model} has no features to show; ngram-svm has.")
