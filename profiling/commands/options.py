"""Options that several `profile` commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from corpus.commands.options import names, together

from ..models import MODEL_NAMES

if TYPE_CHECKING:
    from corpus.selection import Selection

    from ..evaluation import Design

models = click.Choice(MODEL_NAMES)
model_file = click.argument(
    "path", metavar="MODEL", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
encoder = click.option(
    "--encoder",
    metavar="NAME",
    help="A Hugging Face encoder or its folder, for the models that use one; "
    "`none` keeps stack from using any.",
)
placeholders = click.option(
    "--placeholders/--no-placeholders",
    default=True,
    help="Keep or remove [URL], #USER# and the like.  [default: keep]",
)
given_sides: Callable[[Any], Any] = together(
    click.option(
        "--train",
        "train_sources",
        multiple=True,
        metavar="NAME",
        help="A source to train on, with all of its text; repeat it for several.",
    ),
    click.option(
        "--test",
        "test_sources",
        multiple=True,
        metavar="NAME",
        help="A source to test on: every author, on all their text.",
    ),
)


def selection_and_design(chosen: dict[str, Any]) -> tuple["Selection", "Design"]:
    """Sort a command's options into the two groups that their names belong to."""
    from dataclasses import fields

    from corpus.selection import Selection

    from ..evaluation import Design

    selection = Selection(**{field.name: chosen.pop(field.name) for field in fields(Selection)})
    chosen |= {side: names(chosen.get(side)) for side in ("train_topics", "test_topics")}
    return selection, Design(**chosen)
