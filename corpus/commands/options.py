"""Options that several commands share. Their names are the fields of `Selection`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    """Several options as one decorator, listed in this order."""

    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


database = click.option(
    "--db",
    "location",
    metavar="URL",
    help="A SQLite path or PostgreSQL URL.  [default: CORPUS_DB, else corpus.db]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
overwrite = click.option("--overwrite", is_flag=True, help="Replace what is at --out.")
seed = click.option(
    "--seed", type=click.IntRange(0, 2**31 - 1), default=0, help="Seeds every random choice."
)
sources = click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="NAME",
    help="A source to use; repeat it to pool several.  [default: the only one, else crawl]",
)
age_classes = click.option(
    "--age-classes",
    metavar="CLASSES",
    help="5-class, 2-class, or ranges such as 18-29,30-49.  [default: 5-class, or a source's own]",
)
selection: Callable[[Any], Any] = together(
    sources,
    click.option(
        "--task",
        type=click.Choice(["age", "gender", "topic", "irony"]),
        help="The label that documents carry.  [default: age, if the source has ages]",
    ),
    age_classes,
    click.option(
        "--min-words",
        type=click.IntRange(0),
        default=200,
        show_default=True,
        help="Leave out authors with fewer words.",
    ),
    click.option(
        "--max-words",
        type=click.IntRange(0),
        default=1000,
        show_default=True,
        help="End a document after the post that passes this; 0 takes everything.",
    ),
    click.option("--lang", metavar="CODE", help="A language, or `all`.  [default: the main one]"),
    click.option("--keep-stated-ages", is_flag=True, help='Do not mask "ho 25 anni".'),
    click.option("--keep-duplicates", is_flag=True, help="Keep repeated and pasted posts."),
    seed,
)
# These name the parameters of `corpus.splits.out_domain_splits`.
topic_sides: Callable[[Any], Any] = together(
    click.option("--train-topics", metavar="A,B", help="Out-domain: the topics to train on."),
    click.option("--test-topics", metavar="C,D", help="Out-domain: the unseen topics."),
)


def names(listed: str | None) -> tuple[str, ...]:
    """The items of a comma-separated option."""
    return tuple(name.strip() for name in (listed or "").split(",") if name.strip())


def _header_of_field(
    _: click.Context, __: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"write {bad[0]!r} as FIELD=HEADER, such as text=Message")
    return {name.strip().lower(): header for name, header in (p.split("=", 1) for p in pairs)}


columns = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADER",
    callback=_header_of_field,
    help="Read a field from a column with another name.",
)
splits_from = click.option(
    "--splits-from",
    metavar="MANIFEST",
    type=click.Path(exists=True, path_type=Path),
    help="Keep the authors of this earlier export on their sides.",
)
scheduler = click.option(
    "--scheduler", "address", metavar="ADDRESS", help="Run the heavy stages on this Dask cluster."
)
