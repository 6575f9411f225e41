"""`python -m benchmarks`: every feature's speed, beside its baseline in the same run."""

import json
import os
import tempfile
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import click

from .harness import DATA, Bench, Row

_ON_REAL_DATA = ("extract", "crawl", "importing", "masking", "embeddings", "prediction", "irony")
_NAMES = (*_ON_REAL_DATA, "topics", "exporting", "queries", "evaluation", "startup")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(_NAMES))
@click.option("--quick", is_flag=True, help="Smaller inputs, to finish within ten minutes.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON list.")
@click.option("--folder", type=click.Path(path_type=Path), help="Where to put scratch files.")
def main(names: tuple[str, ...], quick: bool, as_json: bool, folder: Path | None) -> None:
    """Time the named features, or all of them. A ratio of 2 is twice the baseline's speed."""
    rows: list[Row] = []
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        os.environ["CORPUS_CACHE"] = str(Path(scratch, "cache"))
        for name in names or _NAMES:
            if name in _ON_REAL_DATA and not DATA.is_dir():
                click.echo(f"Skipping {name}: set CORPUS_DATA to the real corpora.", err=True)
                continue
            for row in import_module(f"benchmarks.speed.{name}").run(Bench(Path(scratch), quick)):
                rows.append(row)
                click.echo(_line(row), err=as_json)
    if as_json:
        click.echo(json.dumps([asdict(row) for row in rows], indent=2))


def _line(row: Row) -> str:
    verdict = "met" if row.ratio >= row.target else "MISSED"
    details = ", ".join(
        f"{name} {value:.4g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in row.details.items()
    )
    return f"{row.name:<50} {row.ratio:8.2f}x  target {row.target:.3g}x {verdict}  ({details})"


main()
