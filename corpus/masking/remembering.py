"""Authors' nicknames and their shortened forms, kept only as keyed hashes for masking."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection

from ..database import insert_new
from ..database.keys import Key
from ..database.schema import nicknames
from .mentions import NICKNAME_WORD, Form
from .visible import as_seen

_PART = re.compile(r"\d+|[A-ZÀ-Þ]?[^\W\d_A-ZÀ-Þ]+|[A-ZÀ-Þ]+(?![^\W\d_A-ZÀ-Þ])")
_DECORATION = re.compile(
    r"^[\W_]*(?:[xX][xX]+|(?i:il|lo|la|the|mr|dr)(?:[\W_]|(?=[A-Z][a-z])))|xX+x*$"
)
_MIN_LETTERS = 2
_MIN_SHORTENED = 3
_CLIPPED_LENGTHS = range(4, 8)


def remember_nicknames(connection: Connection, key: Key, names: Iterable[str]) -> None:
    """Add nicknames to those masked. One made of digits or a single letter cannot be."""
    rows = {}
    for name in map(as_seen, set(names)):
        if sum(map(str.isalpha, name)) < _MIN_LETTERS:
            continue
        whole = NICKNAME_WORD.findall(name.lower())
        bare = _DECORATION.sub("", name)
        shortened = [words for each in {name, bare} for words in _shortened(each) if words != whole]
        forms = [(Form.WHOLE, whole), *((Form.SHORTENED, words) for words in shortened)]
        forms += [(Form.CLIPPED, [word]) for word in _clipped(bare)]
        for form, words in forms:
            anchor = max(words, key=len)
            digest = key.digest(form.value + " ".join(words))
            rows[digest] = {
                "digest": digest,
                "anchor_digest": key.digest(anchor),
                "anchor_index": words.index(anchor),
                "length": len(words),
            }
    insert_new(connection, nicknames, list(rows.values()))


def _clipped(name: str) -> list[str]:
    """`Brontolix91` is also "bron", "bronto" and the like."""
    letters = "".join(filter(str.isalpha, name.lower()))
    return [letters[:length] for length in _CLIPPED_LENGTHS if length < len(letters)]


def _shortened(name: str) -> Iterator[Sequence[str]]:
    """`Zio Pino83` is also "zio pino", "ziopino83", "ziopino" and "pino"."""
    words = NICKNAME_WORD.findall(name.lower())
    parts = [part.lower() for part in _PART.findall(name)]
    letters = [part for part in parts if not part.isdigit()]
    stems = [stem for word in words if (stem := word.strip("0123456789"))]
    forms = [parts, letters, stems, ["".join(words)], ["".join(letters)], ["".join(stems)]]
    forms += [[word] for word in (*letters, *stems)]
    return (form for form in forms if sum(map(len, form)) >= _MIN_SHORTENED)
