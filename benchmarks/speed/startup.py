"""`--help` beside the bare import of click."""

from collections.abc import Iterator

from ..harness import Bench, Row, timed


def run(bench: Bench) -> Iterator[Row]:
    floor = _best_seconds("python", "-c", "import click")
    for program in ("corpus", "profile"):
        seconds = _best_seconds(program, "--help")
        details: dict[str, object] = {"seconds": seconds, "baseline_seconds": floor}
        yield Row(f"{program} --help", floor / seconds, 1 / 3, details)


def _best_seconds(*command: str) -> float:
    return min(timed(*command).seconds for _ in range(10))
