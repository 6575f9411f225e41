"""Start-up, which is all that a small input measures: `--help` beside the import of click."""

from collections.abc import Iterator

from ..harness import Bench, Row, timed


def run(bench: Bench) -> Iterator[Row]:
    floor = _best_seconds("python", "-c", "import click")
    seconds = {program: _best_seconds(program, "--help") for program in ("corpus", "profile")}
    details = {f"{program}_seconds": value for program, value in seconds.items()}
    yield Row("start-up", floor / max(seconds.values()), 1 / 3, {**details, "click_seconds": floor})


def _best_seconds(*command: str) -> float:
    return min(timed(*command).seconds for _ in range(10))
