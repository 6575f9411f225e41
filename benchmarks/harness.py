"""What every speed benchmark shares: its setting, its rows, and the timing of a command."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
DATA = Path(os.environ.get("CORPUS_DATA", CHECKOUT.parent / "shared" / "data"))


@dataclass(frozen=True)
class Bench:
    """The setting of one run: a scratch folder, and whether to use the small inputs only."""

    folder: Path
    quick: bool


@dataclass(frozen=True)
class Row:
    """How many times better than its baseline a feature did, and the figures behind that."""

    name: str
    ratio: float
    target: float
    details: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    megabytes: float  # peak resident memory of the largest process
    stdout: str


def timed(*command: object, env: Mapping[str, str] = {}) -> Timing:
    """Run one of this environment's programs (`corpus`, `scrapy`, `python`) as a user would."""
    program, *arguments = map(str, command)
    stopwatch = sys.executable, "-IS", CHECKOUT / "benchmarks" / "stopwatch.py"
    with tempfile.NamedTemporaryFile() as report:
        done = subprocess.run(
            [*stopwatch, report.name, Path(sys.executable).with_name(program), *arguments],
            cwd=CHECKOUT,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise RuntimeError(f"{program} {' '.join(arguments)} failed:\n{done.stderr[-3000:]}")
        seconds, cpu_seconds, megabytes = map(float, report.read().split())
    return Timing(seconds, cpu_seconds, megabytes, done.stdout)
