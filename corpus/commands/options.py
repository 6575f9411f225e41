"""Options that several commands share. Their names are the fields of `Selection`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from ..errors import CorpusError
from ..selection import MAX_SEED, MAX_WORDS, MIN_WORDS
from ..tasks import TASKS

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
    "--seed", type=click.IntRange(0, MAX_SEED), default=0, help="Seeds every random choice."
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
        metavar="NAME",
        help=f"What to predict: {', '.join(TASKS)} or a label of yours.  "
        "[default: age, if the source has ages]",
    ),
    age_classes,
    click.option(
        "--min-words",
        type=click.IntRange(0),
        help=f"Leave out authors with fewer words.  [default: {MIN_WORDS}]",
    ),
    click.option(
        "--max-words",
        type=click.IntRange(0),
        help="End a document after the post that passes this; 0 takes everything.  "
        f"[default: {MAX_WORDS}]",
    ),
    click.option(
        "--train-words",
        type=click.IntRange(0),
        help="Take this many words of each training author, as several documents.",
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


def parse_pairs(pairs: Iterable[str]) -> dict[str, str]:
    """The header for each field, from `--column FIELD=HEADER` options."""
    headers: dict[str, str] = {}
    for pair in pairs:
        field, _, header = pair.partition("=")
        if not header:
            raise CorpusError(f"--column: write {pair!r} as FIELD=HEADER, such as text=Message.")
        if headers.setdefault(field.strip().lower(), header) != header:
            raise CorpusError(f"--column names two headers for {field.strip()}. Keep one.")
    return headers


columns = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADER",
    callback=lambda _, __, pairs: parse_pairs(pairs),
    help="Read a field from a column with another name.",
)
# These name parameters of `corpus.readers.read_records`.
reading: Callable[[Any], Any] = together(
    columns,
    click.option(
        "--markup",
        type=click.Choice(["none", "html", "bbcode", "markdown"]),
        help="Remove it, with quotes, code and signatures.",
    ),
    click.option(
        "--quoting/--no-quoting",
        "quoted",
        default=None,
        help="Whether quotation marks enclose cells, or are plain text.",
    ),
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
