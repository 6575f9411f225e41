"""`python -m benchmarks.scale`: time and memory as the corpus grows."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from sqlalchemy import create_engine, make_url

from . import synthetic
from .harness import Bench, Timing, timed

_STEPS = {
    "stats": ("stats",),
    "export out-domain": ("export", "--split", "out-domain"),
    "export every post": ("export", "--split", "none", "--unit", "post"),
}
_POSTS_IN_A_DOCUMENT = 16


@click.command()
@click.option("--share", "shares", type=float, multiple=True, help="Of the paper's size.")
@click.option("--postgres", metavar="URL", help="Use a scratch database on this server.")
@click.option("--train", "authors", type=int, help="Also run `profile train` on this many authors.")
@click.option("--folder", type=click.Path(path_type=Path), help="Where to put scratch files.")
def main(
    shares: tuple[float, ...], postgres: str | None, authors: int | None, folder: Path | None
) -> None:
    """Import, count and export a synthetic corpus of each size."""
    for share in shares:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            _grow(Bench(Path(scratch), quick=False), share, postgres)
    if authors:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            _train(Path(scratch), authors)


def _grow(bench: Bench, share: float, postgres: str | None) -> None:
    posts = round(synthetic.PAPER_POSTS * share)
    path, out = synthetic.corpus_file(bench, share), bench.folder / "export"
    with _database(bench, postgres) as database:
        _show("import", timed("corpus", "import", path, "--db", database), posts)
        path.unlink()
        for name, arguments in _STEPS.items():
            if name != "export every post" or share <= 1:
                place = ("--out", out) if "export" in arguments else ()
                _show(name, timed("corpus", *arguments, *place, "--db", database), posts)
                shutil.rmtree(out, ignore_errors=True)


def _train(folder: Path, authors: int) -> None:
    path, posts = folder / "authors.jsonl", authors * _POSTS_IN_A_DOCUMENT
    synthetic.write_corpus(
        path, posts=posts, authors=authors, forums=synthetic.PAPER_FORUMS, even=True
    )
    environment = {"CORPUS_DB": str(folder / "corpus.db"), "CORPUS_CACHE": str(folder)}
    timed("corpus", "import", path, env=environment)
    training = timed("profile", "train", "--out", folder / "age.model", env=environment)
    _show(f"train on {authors:,} authors", training, posts)


@contextmanager
def _database(bench: Bench, postgres: str | None) -> Iterator[str]:
    if not postgres:
        yield str(bench.folder / "corpus.db")
        return
    url = make_url(postgres).set(drivername="postgresql+psycopg")
    with create_engine(url, isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql("CREATE DATABASE forumcorpus_scale")
        try:
            yield url.set(database="forumcorpus_scale").render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql("DROP DATABASE forumcorpus_scale WITH (FORCE)")


def _show(name: str, timing: Timing, posts: int) -> None:
    click.echo(
        f"{posts:>11,} posts  {name:<26} {timing.seconds:8.1f} s "
        f"{timing.cpu_seconds:8.1f} CPU s "
        f"{timing.seconds / posts * 1e6:7.1f} µs a post {timing.megabytes:7.0f} MB"
    )


main()
