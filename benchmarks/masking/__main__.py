"""Recall, precision and speed of the masking, beside Presidio and an earlier version."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import click

from corpus.database import Database
from corpus.masking import PLACEHOLDERS, Masker, Span
from corpus.masking.remembering import remember_nicknames

from ..baselines.masking import Presidio
from .planted import Planter
from .posts import labelled_strata, read_test_posts
from .scoring import CONTACTS, PEOPLE, PUBLIC, LabelledPost, Scores
from .versions import run_masker, spans_between

_KINDS = (*PEOPLE, *CONTACTS, "link", "address", "age", PUBLIC)
_LONGEST_HOST = 200
_PRESIDIO_STEP = 20

# From texts and members' nicknames to each text's masks.
System = Callable[[Sequence[str], Sequence[str]], Iterable[Sequence[Span]]]


@click.command()
@click.option("--presidio/--no-presidio", "with_presidio", default=True, help="Compare with it.")
@click.option("--earlier", metavar="PYTHON", help="A Python that has version 0.1.0 installed.")
def main(with_presidio: bool, earlier: str | None) -> None:
    """Score the masking on labelled TAG-it test posts and on planted details, and time it."""
    systems: dict[str, System] = {"ours": _ours}
    if earlier:
        systems["0.1.0"] = partial(_of_version, earlier)
    if presidio := Presidio() if with_presidio else None:
        systems["Presidio"] = lambda texts, members: presidio.spans(texts)

    strata = labelled_strata()
    plain = strata["second"]
    _report("Second random sample, no list of members", plain, [], systems)
    # No real list is to be had. This one is kind: each is spelled as some post spells it.
    members = [p.text[d.start : d.end] for p in plain for d in p.details if d.kind == "nickname"]
    listed = {name: system for name, system in systems.items() if name != "Presidio"}
    _report("The same, with its nicknames as the list of members", plain, members, listed)
    _report("First random sample, on which rules were mended", strata["first"], [], systems)
    _report("Posts with an at sign or a long number", strata["numbered"], [], systems)
    planter = Planter()
    hosts = [p.text for p in plain if not p.details and len(p.text) <= _LONGEST_HOST]
    _report("Planted details", list(planter.plant(hosts)), planter.members, systems)
    _report_speed(read_test_posts(), members, presidio, earlier)


def _ours(texts: Sequence[str], members: Sequence[str]) -> list[list[Span]]:
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "members.db")) as db:
        with db.write() as connection:
            remember_nicknames(connection, db.key, members)
        return list(map(Masker(db).spans, texts))


def _of_version(python: str, texts: Sequence[str], members: Sequence[str]) -> list[list[Span]]:
    return list(map(spans_between, texts, run_masker(python, texts, members).masked))


def _report(
    title: str, posts: Sequence[LabelledPost], members: Sequence[str], systems: dict[str, System]
) -> None:
    results = [Scores() for _ in systems]
    for scores, system in zip(results, systems.values(), strict=True):
        for post, masks in zip(posts, system([p.text for p in posts], members), strict=True):
            scores.add(post, masks)

    click.echo(f"\n{title} ({len(posts):,} posts)")
    _line("", systems)
    for kinds in (PEOPLE, CONTACTS, *((kind,) for kind in _KINDS)):
        _shares(f"recall, {' + '.join(kinds)}", [s.recall(kinds) for s in results])
    _shares("precision, public figures left out", [s.precision() for s in results])
    _shares("precision, public figures wrong", [s.precision(public_is_wrong=True) for s in results])
    for placeholder in PLACEHOLDERS:
        _shares(f"precision, {placeholder}", [s.precision(placeholder) for s in results])


def _report_speed(
    texts: Sequence[str], members: Sequence[str], presidio: Presidio | None, earlier: str | None
) -> None:
    click.echo(f"\nPosts a CPU second ({len(texts):,} test posts)")
    _line("", ("first pass", "later passes"))
    for name, python in (("ours", sys.executable), ("0.1.0", earlier)):
        for case, given in (("", ()), (", with members", members)) if python else ():
            _, *seconds = run_masker(str(python), texts, given)
            _line(name + case, (f"{len(texts) / each:,.0f}" for each in seconds))
    if presidio:
        some, start = texts[::_PRESIDIO_STEP], time.process_time()
        list(presidio.spans(some))
        _line(f"Presidio, {len(some)} posts", [f"{len(some) / (time.process_time() - start):,.0f}"])


def _shares(name: str, counts: Sequence[tuple[int, int]]) -> None:
    if any(total for _, total in counts):
        _line(name, (f"{n / total:.3f} ({n}/{total})" if total else "-" for n, total in counts))


def _line(name: str, cells: Iterable[str]) -> None:
    click.echo(f"  {name:<36}" + "".join(f"{cell:>20}" for cell in cells))


main()
