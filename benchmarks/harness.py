"""What every speed benchmark shares: its setting, its rows, and the timing of a command."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
DATA = Path(os.environ.get("CORPUS_DATA", CHECKOUT.parent / "shared" / "data"))
RELEASE = "1c8c1b2"

_PACKAGES = {"corpus": "corpus", "migrations": "corpus/migrations", "profiling": "author_profiling"}


@dataclass(frozen=True)
class Bench:
    """The setting of one run: a scratch folder, and whether to use the small inputs only."""

    folder: Path
    quick: bool

    @property
    def share(self) -> float:
        """How much of the paper's size the invented corpus has."""
        return 0.1 if self.quick else 1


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


def unpacked_release(scratch: Path) -> Path:
    """A folder for PYTHONPATH with the first release's packages, taken from the git history."""
    folder = scratch / "release"
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=CHECKOUT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(scratch / "release-files", filter="data")
        folder.mkdir()
        for name, package in _PACKAGES.items():
            (scratch / "release-files" / name).rename(folder / package)
        (folder / "author_profiling" / "__init__.py").touch()
    return folder


def timed_release(
    bench: Bench, *command: object, env: Mapping[str, str] = {}, stdin: str = ""
) -> Timing:
    """Run `corpus` or `profile` as the first release had it. It needs a database of its own."""
    program, *arguments = command
    package = "corpus" if program == "corpus" else "author_profiling"
    start = f"from {package}.commands import main; main()"
    env = {**env, "PYTHONPATH": str(unpacked_release(bench.folder))}
    return timed("python", "-Pc", start, *arguments, env=env, stdin=stdin)


def timed(*command: object, env: Mapping[str, str] = {}, stdin: str = "") -> Timing:
    """Run one of this environment's programs (`corpus`, `scrapy`, `python`) as a user would."""
    program, *arguments = map(str, command)
    stopwatch = sys.executable, "-IS", CHECKOUT / "benchmarks" / "stopwatch.py"
    with tempfile.NamedTemporaryFile() as report:
        done = subprocess.run(
            [*stopwatch, report.name, Path(sys.executable).with_name(program), *arguments],
            cwd=CHECKOUT,
            env={**os.environ, **env},
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise RuntimeError(f"{program} {' '.join(arguments)} failed:\n{done.stderr[-3000:]}")
        seconds, cpu_seconds, megabytes = map(float, report.read().split())
    return Timing(seconds, cpu_seconds, megabytes, done.stdout)
