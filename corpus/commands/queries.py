"""`corpus keywords`, `corpus freq` and `corpus concordance`."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options
from .shell import echo_json

if TYPE_CHECKING:
    from ..queries.saving import Result

_FIELDS = "age, gender, topic, year, cohort or a label of yours"
_regex = click.option(
    "--regex", is_flag=True, help="Search running text with a regular expression. It is slower."
)


def _shared(endings: str) -> Callable[[Any], Any]:
    return options.together(
        options.sources,
        click.option("--lang", metavar="CODE", help="Only posts in this language.  [default: all]"),
        options.age_classes,
        click.option(
            "--layer",
            type=click.Choice(["word", "lemma", "tag"]),
            default="word",
            show_default=True,
            help="What a token counts as. Lemmas and tags need spaCy to parse the corpus once.",
        ),
        click.option(
            "--out", type=click.Path(dir_okay=False, path_type=Path), help=f"Save as {endings}."
        ),
        options.overwrite,
        options.database,
        options.as_json,
    )


@click.command()
@click.option("--by", metavar="FIELD", default="age", show_default=True, help=f"{_FIELDS}.")
@click.option(
    "--control",
    multiple=True,
    metavar="FIELD",
    help="Compare only authors who agree in this; repeat it for more, or write `none`.  "
    "[default: topic, where there are topics]",
)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(["word", "pair", "emoticon", "punctuation"]),
    help="Test only these.  [default: all]",
)
@click.option("--fdr", default=0.05, show_default=True, help="The false discovery rate.")
@click.option(
    "--top",
    type=click.IntRange(0),
    help="Keep the surest of each side; 0 keeps all.  [default: 20 on the screen, else all]",
)
@_shared(".csv, .xlsx, .json, .tex or .md")
def keywords(
    control: tuple[str, ...],
    top: int | None,
    out: Path | None,
    overwrite: bool,
    location: str | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Find the words, pairs, emoticons and punctuation that set groups of authors apart.

    Each author counts once, and q is corrected for the number of words tested.

    \b
    Example:
      corpus keywords --by age --control topic
    """
    from .. import queries
    from ..output.files import check_target
    from ..queries import display, saving

    if out:
        check_target(out, saving.TABLES, overwrite=overwrite)
    if top is None:
        top = 0 if out or as_json else 20
    found = queries.keywords(location, control=control or None, top=top, **chosen)
    text = display.keywords_summary if out else display.keywords_text
    _deliver(found, lambda: text(found), out, overwrite, location, as_json)


@click.command()
@click.argument("queries", metavar="QUERY...", nargs=-1, required=True)
@click.option("--by", multiple=True, metavar="FIELD[,FIELD]", help=f"{_FIELDS}.")
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw as .pdf, .png or .svg."
)
@_regex
@_shared(".csv, .xlsx, .json, .tex or .md")
def freq(
    plot: Path | None,
    out: Path | None,
    overwrite: bool,
    location: str | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Count each QUERY per million words, with 95% intervals over authors.

    A QUERY is a word or phrase, with | between alternatives, the wildcards * and ?, or regular
    expressions for whole words. Letter case is ignored. Groups of under five authors are hidden.

    \b
    Example:
      corpus freq xd 'cmq|comunque' --by age,year --plot xd.pdf
    """
    from ..output.files import check_target
    from ..queries import display, frequencies, plotting, saving

    for path, endings in ((out, saving.TABLES), (plot, plotting.PLOTS)):
        if path:
            check_target(path, endings, overwrite=overwrite)
    found = frequencies(location, **chosen)
    if plot:
        plotting.plot(found, plot, overwrite=overwrite)
    _deliver(found, lambda: display.frequencies_text(found), out, overwrite, location, as_json)
    if plot:
        click.echo(f"Wrote {plot}.", err=as_json)


def _values_by_field(pairs: tuple[str, ...]) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = {}
    for pair in pairs:
        field, _, value = pair.partition("=")
        if not value.strip():
            raise click.BadParameter(f"write {pair!r} as FIELD=VALUE, such as age=50-59")
        wanted.setdefault(field.strip().lower(), []).append(value)
    return wanted


@click.command()
@click.argument("query")
@click.option(
    "--where",
    multiple=True,
    metavar="FIELD=VALUE",
    callback=lambda _, __, pairs: _values_by_field(pairs),
    help=f"Only such posts, by {_FIELDS}. Repeat a field to allow several values.",
)
@click.option("--sort", metavar="KEY", help="left, match, right, author or a field.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    help="Sample this many lines, spread over authors; 0 takes all.  [default: 100; all in a file]",
)
@options.seed
@click.option("--context", default=10, show_default=True, help="Tokens on each side.")
@_regex
@_shared(".csv, .xlsx or .json")
def concordance(
    limit: int | None,
    out: Path | None,
    overwrite: bool,
    location: str | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Show QUERY in its context, in masked text. It is written as for `corpus freq`.

    \b
    Example:
      corpus concordance 'ti prego' --where age=50-59 --sort right
    """
    from .. import queries
    from ..output.files import check_target
    from ..queries import display, saving

    if out:
        check_target(out, saving.SHEETS, overwrite=overwrite)
    if limit is not None or out:
        chosen["limit"] = limit or 0
    found = queries.concordance(location, **chosen)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None

    def text() -> str:
        return display.concordance_summary(found) if out else display.concordance_text(found, width)

    _deliver(found, text, out, overwrite, location, as_json)


def _deliver(
    result: "Result",
    text: Callable[[], str],
    out: Path | None,
    overwrite: bool,
    location: str | None,
    as_json: bool,
) -> None:
    from ..queries import save

    if out:
        save(location, result, out, overwrite=overwrite)
    if as_json:
        echo_json(result.as_json())
    else:
        click.echo(text())
    if out:
        click.echo(f"Wrote {out}.", err=as_json)
