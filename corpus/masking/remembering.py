"""Members' nicknames, kept only as keyed hashes so that text can be masked."""

import re
from collections.abc import Iterable

from sqlalchemy import Connection

from ..database import insert_new
from ..database.keys import Key
from ..database.schema import nicknames

# People drop a nickname's decoration when they write it: `~Lord_Drake~` is "lord drake".
NICKNAME_WORD = re.compile(r"[^\W_]+")
_MIN_LETTERS = 2


def remember_nicknames(connection: Connection, key: Key, names: Iterable[str]) -> None:
    """Add nicknames to those masked. One made of digits or a single letter cannot be."""
    rows = []
    for name in set(names):
        words = NICKNAME_WORD.findall(name.lower())
        if sum(map(str.isalpha, name)) >= _MIN_LETTERS:
            anchor = max(words, key=len)
            rows.append(
                {
                    "digest": key.digest(" ".join(words)),
                    "anchor_digest": key.digest(anchor),
                    "anchor_index": words.index(anchor),
                    "length": len(words),
                }
            )
    insert_new(connection, nicknames, rows)
