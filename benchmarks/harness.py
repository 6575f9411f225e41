"""What every speed benchmark shares: its setting, its rows, and the timing of a command."""

import os
import subprocess
import sys
import tempfile
import time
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
    megabytes: float  # peak resident memory of the largest process
    stdout: str
    cpu_seconds: float


def timed(*command: object, cwd: Path | None = None, env: Mapping[str, str] = {}) -> Timing:
    """Run one of this environment's programs (`corpus`, `scrapy`, `python`) as a user would."""
    program, *arguments = map(str, command)
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(
            [Path(sys.executable).with_name(program), *arguments],
            cwd=cwd or CHECKOUT,
            env={**os.environ, "PYTHONPATH": str(CHECKOUT), **env},
            stdout=stdout,
            stderr=stderr,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode:
            raise RuntimeError(f"{program} {' '.join(arguments)} failed:\n{stderr.read()[-3000:]}")
        return Timing(
            seconds, usage.ru_maxrss / 1024, stdout.read(), usage.ru_utime + usage.ru_stime
        )
