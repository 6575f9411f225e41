"""The member list. Any page can link to profiles, so a list must prove that it is one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from lxml.etree import _Element as Element

from .counts import count_in, headings_of, is_count, labelled_count, only_count
from .dates import before_date
from .notices import is_error_page, read_notice
from .page import Page, links_in, pieces_of, profile_id, row_of, shape_of, text_of
from .pager import jumps

_FEWEST_TO_SPEAK_FOR_THEMSELVES = 3


@dataclass(frozen=True)
class Member:
    id: int
    nickname: str
    posts: int | None  # None where the list does not say


def read_members(page: Page) -> list[Member]:
    """The rows of a member list, or none if the page is not one.

    The list is the largest set of rows built alike, and one with counts of posts is preferred.
    Unless the page is marked or paged as a member list, its rows must look like records.
    """
    if is_error_page(page) or page.in_content("post"):
        return []
    declared = page.in_content("member_list") or _is_paged_as_members(page)
    for candidates in page.layout.choices("member_row", page.content):
        alike = defaultdict(list)
        for row in dict.fromkeys(_member_rows(candidates)):
            alike[shape_of(row), row.tag == "tr" and len(row) > 1].append(row)
        lists = [
            list({member.id: member for member in (_member(page, row) for row in rows)}.values())
            for rows in alike.values()
            if declared or _are_records(page, rows)
        ]
        if lists:
            members = max(lists, key=lambda rows: (_counted(rows), len(rows)))
            is_doubtful = len(members) < _FEWEST_TO_SPEAK_FOR_THEMSELVES and not _counted(members)
            return [] if is_doubtful and read_notice(page) else members
    return []


def _is_paged_as_members(page: Page) -> bool:
    links = (fields for _, fields in links_in(page.content))
    return any("act=members" in jump[1].lower() for jump in jumps(page)) or any(
        fields.get("act") == "members" and "st" in fields for fields in links
    )


def _counted(members: list[Member]) -> int:
    return sum(member.posts is not None for member in members)


def _member_rows(candidates: list[Element]) -> Iterator[Element]:
    """The innermost candidates about one person, widened to the list item they are in."""
    among = set(candidates)
    for candidate in candidates:
        if len(_people_in(candidate)) == 1 and not any(
            inner in among and _people_in(inner) for inner in candidate.iterdescendants("tr", "li")
        ):
            row = row_of(candidate)
            # An index's and a section's rows name who posted last.
            if not any("t" in fields or "f" in fields for _, fields in links_in(row)):
                yield row if len(_people_in(row)) == 1 else candidate


def _are_records(page: Page, rows: list[Element]) -> bool:
    """Whether most rows have a count or a date beside the name, or many have some other cell.

    A line of credits may hold a name and a date too, but in one cell.
    """
    cells = [_other_cells(row) for row in rows]
    with_data = sum(
        any(map(_is_datum, texts)) or labelled_count(row, "posts") is not None
        for row, texts in zip(rows, cells, strict=True)
    )
    if 2 * with_data > len(rows):
        return True
    return len(rows) >= _FEWEST_TO_SPEAK_FOR_THEMSELVES and all(cells) and not read_notice(page)


def _other_cells(row: Element) -> list[str]:
    while len(row) == 1 and row.tag != "tr":  # a mere wrapper
        row = row[0]
    return [piece for cell in row if not _people_in(cell) for piece in pieces_of(cell)]


def _is_datum(piece: str) -> bool:
    label = before_date(piece)
    return is_count(piece) or (label is not None and len(label.split()) < 3)


def _people_in(row: Element) -> list[int]:
    ids = (profile_id(fields) for _, fields in links_in(row))
    return list(dict.fromkeys(filter(None, ids)))


def _member(page: Page, row: Element) -> Member:
    user_id = _people_in(row)[0]
    names = (text_of(link) for link, fields in links_in(row) if profile_id(fields) == user_id)
    nickname = next(filter(None, names), "")
    posts = count_in(text_of(page.layout.one("member_posts", row)))
    if posts is None:
        posts = labelled_count(row, "posts")
    # Under another heading, a 0 may be a reputation, and would have the member passed over.
    if posts is None and not headings_of(row):
        posts = only_count(row, nickname)
    return Member(user_id, nickname, posts)
