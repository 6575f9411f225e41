"""Masking in a fresh process of any installed version, to time it and to find what it masked."""

import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from corpus.masking import Span

_PROGRAM = """
import json, sys, time
from corpus.database import Database
from corpus.masking import Masker
texts, members, folder = json.load(sys.stdin)
db = None
if members:
    try:
        from corpus.masking.remembering import remember_nicknames
    except ImportError:
        from corpus.nicknames import remember_nicknames
    db = Database(folder + "/members.db")
    with db.write() as connection:
        remember_nicknames(connection, db.key, members)
masker, seconds = Masker(db), []
for _ in range(2):
    start = time.process_time()
    masked = [masker.mask(text) for text in texts]
    seconds.append(time.process_time() - start)
json.dump([masked, *seconds], sys.stdout)
"""
_PLACEHOLDER = re.compile(r"(\[[A-Z_]{3,11}\])")


class Run(NamedTuple):
    """CPU seconds with every word new and the word lists to load, and with every word known."""

    masked: list[str]
    first_seconds: float
    later_seconds: float


def run_masker(python: str, texts: Sequence[str], members: Sequence[str] = ()) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        given = json.dumps([texts, members, folder])
        output = subprocess.check_output(
            [python, "-c", _PROGRAM], input=given, text=True, cwd=folder
        )
    return Run(*json.loads(output))


def spans_between(text: str, masked: str) -> list[Span]:
    """Where placeholders took the place of text. Nothing may have been removed without one."""
    pieces = _PLACEHOLDER.split(masked)
    found = re.fullmatch("(.+?)".join(map(re.escape, pieces[::2])), text, re.DOTALL)
    assert found
    spans = [Span(*found.span(n), mark) for n, mark in enumerate(pieces[1::2], 1)]
    return [span for span in spans if text[span.start : span.end] != span.placeholder]
