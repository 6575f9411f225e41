"""Recall, precision and speed of the masking, beside Presidio and the first release."""

import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import click

from corpus.database import Database
from corpus.masking import PLACEHOLDERS, Masker, Span
from corpus.masking.remembering import remember_nicknames

from ..baselines.masking import Presidio
from ..harness import unpacked_release
from .members import as_registered, as_written
from .planted import Planter
from .posts import labelled_strata, read_test_posts
from .scoring import CONTACTS, PEOPLE, PUBLIC, LabelledPost, Scores
from .versions import run_masker, spans_between

_KINDS = (*PEOPLE, *CONTACTS, "link", "address", "age", PUBLIC)
_LONGEST_HOST = 200
_PRESIDIO_STEP = 20
_TIMED_RUNS = 5

# From texts and members' nicknames to each text's masks.
System = Callable[[Sequence[str], Sequence[str]], Iterable[Sequence[Span]]]


@click.command()
@click.option("--presidio/--no-presidio", "with_presidio", default=True, help="Compare with it.")
def main(with_presidio: bool) -> None:
    """Score the masking on labelled TAG-it test posts and on planted details, and time it."""
    presidio = Presidio() if with_presidio else None
    with tempfile.TemporaryDirectory() as scratch:
        release = unpacked_release(Path(scratch))
        systems: dict[str, System] = {"ours": _ours, "0.1.0": partial(_of_version, release)}
        peers = systems | ({"Presidio": lambda texts, _: presidio.spans(texts)} if presidio else {})

        strata = labelled_strata()
        for name in ("fourth", "third", "second"):
            posts = strata[name]
            _report(f"The {name} random sample, with no list of members", posts, [], peers)
            _report("The same, with a kind list", posts, as_written(posts), systems)
            _report("The same, with a hard list", posts, as_registered(posts), systems)
        _report("Posts with an at sign or a long number", strata["numbered"], [], peers)
        planter = Planter()
        hosts = [p.text for p in strata["second"] if not p.details and len(p.text) <= _LONGEST_HOST]
        _report("Planted details", list(planter.plant(hosts)), planter.members, peers)
        _report_speed(read_test_posts(), strata["fourth"], presidio, release)


def _ours(texts: Sequence[str], members: Sequence[str]) -> list[list[Span]]:
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "members.db")) as db:
        with db.write() as connection:
            remember_nicknames(connection, db.key, members)
        return list(map(Masker(db).spans, texts))


def _of_version(packages: Path, texts: Sequence[str], members: Sequence[str]) -> list[list[Span]]:
    return list(map(spans_between, texts, run_masker(texts, members, packages=packages).masked))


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
    texts: Sequence[str], sample: Sequence[LabelledPost], presidio: Presidio | None, release: Path
) -> None:
    click.echo(f"\nPosts a CPU second ({len(texts):,} test posts)")
    _line("", ("first pass", "later passes"))
    lists = {"": [], ", kind list": as_written(sample), ", hard list": as_registered(sample)}
    for case, members in lists.items():
        rounds = [
            [run_masker(texts, members, packages=packages)[1:] for packages in (None, release)]
            for _ in range(_TIMED_RUNS)
        ]
        for name, runs in zip(("ours", "0.1.0"), zip(*rounds, strict=True), strict=True):
            passes = zip(*runs, strict=True)
            _line(name + case, (f"{len(texts) / median(seconds):,.0f}" for seconds in passes))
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
