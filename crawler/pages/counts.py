"""The counts that a page states, in markup that is not known for sure."""

import re
from dataclasses import dataclass

from lxml.etree import _Element as Element

from .page import Page, links_in, pieces_of, text_of
from .phrases import any_of

_NUMBER = r"(?<![\w/:.,-])(\d{1,3}(?:[., ]\d{3}){1,2}|\d{1,9})(?![\w/:-]|[.,]\d)"
_COUNT = re.compile(_NUMBER)
_TOTALS = ("posts", "threads", "members")
_ANY_TOTAL = any_of(*_TOTALS)
_RUNS_OF_TOTALS = re.compile(
    rf"(?:{_ANY_TOTAL} ?: ?{_NUMBER}\W*){{2,}}|(?:{_NUMBER} {_ANY_TOTAL}\W*(?:(?:e|y|and) )?){{2,}}"
)
_SECTION_SIZE = re.compile(rf"\d {any_of('out_of')} {_NUMBER} {any_of('threads')}")


@dataclass(frozen=True)
class Totals:
    """A forum's size by its own account, private sections included."""

    posts: int | None = None
    threads: int | None = None
    members: int | None = None


def read_totals(index: Page) -> Totals:
    """The statistics box. Each section's row has counts too, but none of members."""
    runs = _RUNS_OF_TOTALS.finditer(" ".join(pieces_of(index.root)))
    found = [Totals(*(_total(run[0], name) for name in _TOTALS)) for run in runs]
    whole = [totals for totals in found if None not in (totals.posts, totals.members)]
    return whole[-1] if whole else Totals()


def read_section_size(section: Page) -> int | None:
    """The number of threads, from `Mostra 30 su 530 discussioni`."""
    stated = _SECTION_SIZE.search(" ".join(pieces_of(section.content)))
    return count_in(stated[1]) if stated else None


def read_thread_size(thread: Page) -> int | None:
    """The number of posts, from the replies counted at the foot of each of a thread's pages."""
    replies = _COUNT.match(thread.text_of("thread_replies") or "")
    return _whole(replies[1]) + 1 if replies else None


def _total(run: str, name: str) -> int | None:
    pattern = rf"{_NUMBER} {any_of(name)}" if run[0].isdigit() else rf"{any_of(name)}\W+{_NUMBER}"
    stated = re.search(pattern, run)
    return _whole(stated[1]) if stated else None


def _whole(number: str) -> int:
    return int(re.sub(r"\D", "", number))


def is_count(text: str) -> bool:
    return bool(_COUNT.fullmatch(text))


def count_in(text: str) -> int | None:
    """The first whole number in `text`, with any separator of thousands. A date holds none."""
    match = _COUNT.search(text)
    return _whole(match[1]) if match else None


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
    for column, heading in enumerate(headings_of(row)):
        if re.fullmatch(name, heading):
            return count_in(text_of(row[column]))
    return None


def headings_of(row: Element) -> list[str]:
    """The heading over each cell of `row`, or none if its columns have no headings."""
    for above in (*row.itersiblings(preceding=True), *row.xpath("../../thead/tr")):
        if len(above) == len(row) > 1 and not any(map(_is_record_link, links_in(above))):
            return [text_of(cell) for cell in above]
    return []


def _is_record_link(link: tuple[Element, dict[str, str]]) -> bool:
    return not {"mid", "t"}.isdisjoint(link[1])


def only_count(row: Element, nickname: str) -> int | None:
    """The number in a row that holds just one, standing alone and under no other label."""
    pieces = [piece for piece in pieces_of(row) if piece != nickname]
    numbers = [
        piece
        for before, piece in zip(["", *pieces], pieces, strict=False)
        if _COUNT.fullmatch(piece) and not before.endswith(":")
    ]
    return count_in(numbers[0]) if len(numbers) == 1 else None
