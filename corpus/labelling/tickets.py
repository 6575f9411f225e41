"""A sheet row's id: which post it is and why it was drawn, sealed with the database's key.

It tells a labeller nothing, and a mistyped id, or one from another database, opens as no post.
"""

import re
from typing import NamedTuple

from ..database.keys import Key

TASK = "irony"
MEASURE, TRAIN = PURPOSES = ("measure", "train")

# The letter keeps spreadsheets from reading it as a number.
_ROW_ID = re.compile(r"p([0-9a-f]{10})([0-9a-f]{16})")


class Ticket(NamedTuple):
    post_id: int
    fingerprint: int  # of the text, as SQLite gives a forgotten post's id to a later one
    purpose: str


def fingerprint(text_hash: int) -> int:
    return text_hash % 2**31


def seal(key: Key, ticket: Ticket) -> str:
    content = ticket.post_id << 32 | ticket.fingerprint << 1 | PURPOSES.index(ticket.purpose)
    signature = _signature(key, content)
    return f"p{signature}{content ^ _pad(key, signature):016x}"


def unseal(key: Key, row_id: str) -> Ticket | None:
    if match := _ROW_ID.fullmatch(row_id.strip().lower()):
        content = int(match[2], 16) ^ _pad(key, match[1])
        if _signature(key, content) == match[1]:
            return Ticket(content >> 32, fingerprint(content >> 1), PURPOSES[content & 1])
    return None


def _signature(key: Key, content: int) -> str:
    return f"{key.digest(f'sheet row {content}') % 2**40:010x}"


def _pad(key: Key, signature: str) -> int:
    return key.digest(f"sheet pad {signature}") % 2**64
