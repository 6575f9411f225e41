"""A sheet row's id: its post, task and reason for being drawn, sealed with the database's key.

It tells a labeller nothing, and a mistyped id, or one from another database, opens as no post.
"""

import re
from typing import NamedTuple

from ..database.keys import Key
from ..tasks import IRONY

MEASURE, TRAIN = PURPOSES = ("measure", "train")

# The letter keeps spreadsheets from reading it as a number.
_ROW_ID = re.compile(r"p([0-9a-f]{10})([0-9a-f]{16})")


class SheetPost(NamedTuple):
    post_id: int
    fingerprint: int  # of the text, as SQLite gives a forgotten post's id to a later one
    purpose: str
    task: str


def fingerprint(text_hash: int) -> int:
    return text_hash % 2**31


def seal(key: Key, post: SheetPost) -> str:
    content = post.post_id << 32 | post.fingerprint << 1 | PURPOSES.index(post.purpose)
    signature = _signature(key, content, post.task)
    return f"p{signature}{content ^ _pad(key, signature):016x}"


def unseal(key: Key, row_id: str, task: str) -> SheetPost | None:
    if match := _ROW_ID.fullmatch(row_id.strip().lower()):
        content = int(match[2], 16) ^ _pad(key, match[1])
        if _signature(key, content, task) == match[1]:
            return SheetPost(content >> 32, fingerprint(content >> 1), PURPOSES[content & 1], task)
    return None


def _signature(key: Key, content: int, task: str) -> str:
    named = "" if task == IRONY.name else f" {task}"  # Irony sheets never named it.
    return f"{key.digest(f'sheet row {content}{named}') % 2**40:010x}"


def _pad(key: Key, signature: str) -> int:
    return key.digest(f"sheet pad {signature}") % 2**64
