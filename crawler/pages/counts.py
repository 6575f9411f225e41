"""Counts of posts and replies in a row whose markup is not known for sure."""

import re

from lxml.etree import _Element as Element

from .page import pieces_of, text_of
from .phrases import any_of

_NUMBER = r"(?<![\w/:.,-])(\d{1,3}(?:[., ]\d{3}){1,2}|\d{1,9})(?![\w/:-]|[.,]\d)"
_COUNT = re.compile(_NUMBER)


def count_in(text: str) -> int | None:
    """The first whole number in `text`, with any separator of thousands. A date holds none."""
    match = _COUNT.search(text)
    return int(re.sub(r"\D", "", match[1])) if match else None


def labelled_count(row: Element, label: str) -> int | None:
    """The number that `row` labels with the phrase `label`, beside it or atop its column."""
    name = any_of(label)
    pieces = pieces_of(row)
    for index, piece in enumerate(pieces):
        for pattern in (rf"{name}: ?{_NUMBER}", rf"{_NUMBER} {name}(?!:)", rf"^{name} {_NUMBER}$"):
            if together := re.search(pattern, piece):
                return count_in(together[0])
        if re.fullmatch(f"{name} ?:?", piece):
            before, after = pieces[index - 1 : index], pieces[index + 1 : index + 2]
            numbers = [text for text in after + before if _COUNT.fullmatch(text)]
            if len(numbers) == 1 or (numbers and piece.endswith(":")):
                return count_in(numbers[0])
    for heading in row.itersiblings(preceding=True):
        for column, cell in enumerate(heading if len(heading) == len(row) else ()):
            if re.fullmatch(name, text_of(cell)):
                return count_in(text_of(row[column]))
    return None


def only_count(row: Element, nickname: str) -> int | None:
    """The number in a row that holds just one, standing alone and under no other label."""
    pieces = [piece for piece in pieces_of(row) if piece != nickname]
    numbers = [
        piece
        for before, piece in zip(["", *pieces], pieces, strict=False)
        if _COUNT.fullmatch(piece) and not before.endswith(":")
    ]
    return count_in(numbers[0]) if len(numbers) == 1 else None
