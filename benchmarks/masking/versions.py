"""Masking in a fresh process, by this version or another, to time it and to see what it masked."""

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from corpus.masking import Span

from ..harness import timed

_REMEMBER = """
import json, sys
from corpus.database import Database
try:
    from corpus.masking.remembering import remember_nicknames
except ImportError:
    from corpus.nicknames import remember_nicknames
with Database(sys.argv[1]) as db, db.write() as connection:
    remember_nicknames(connection, db.key, json.load(sys.stdin))
"""
_MASK = """
import json, sys, time
from corpus.database import Database
texts, db = json.load(sys.stdin), Database(sys.argv[1])
start = time.process_time()
from corpus.masking import Masker
masker = Masker(db)
masked = [masker.mask(text) for text in texts]
first = time.process_time()
masked = [masker.mask(text) for text in texts]
json.dump([masked, first - start, time.process_time() - first], sys.stdout)
"""
_PLACEHOLDER = re.compile(r"(\[[A-Z_]{3,11}\])")


class Run(NamedTuple):
    """CPU seconds with the masker to load and every word new, and with every word known."""

    masked: list[str]
    first_seconds: float
    later_seconds: float


def run_masker(
    texts: Sequence[str], members: Sequence[str] = (), *, packages: Path | None = None
) -> Run:
    """`packages` is a folder that holds another version."""
    env = {"PYTHONPATH": str(packages)} if packages else {}
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "members.db")
        timed("python", "-Pc", _REMEMBER, db, env=env, stdin=json.dumps(members))
        output = timed("python", "-Pc", _MASK, db, env=env, stdin=json.dumps(texts)).stdout
    return Run(*json.loads(output))


def spans_between(text: str, masked: str) -> list[Span]:
    """Where placeholders took the place of text. Nothing may have been removed without one."""
    pieces = _PLACEHOLDER.split(masked)
    found = re.fullmatch("(.+?)".join(map(re.escape, pieces[::2])), text, re.DOTALL)
    assert found
    spans = [Span(*found.span(n), mark) for n, mark in enumerate(pieces[1::2], 1)]
    return [span for span in spans if text[span.start : span.end] != span.placeholder]
