"""Why nothing could be read from a page."""

from ..failures import Closed, Empty, Failure, Missing, NoResults, Outage, Unreadable, Wall
from ..pages.notices import read_notice
from ..pages.page import Page


def diagnose(status: int, page: Page) -> Failure:
    notice = read_notice(page)
    if notice == "challenge":
        return Closed(Wall.CHALLENGE)
    if notice == "too_fast":
        return Outage("the forum says that searches come too fast")
    if status in (404, 410) or notice == "missing":
        return Missing("there is no such page")
    if status in (401, 403) or notice == "closed":
        return Closed(Wall.DENIED, is_bare=status != 200 and not page.layout_name)
    if status != 200:
        return Failure(f"HTTP {status}")
    if notice == "no_results":
        return NoResults("the page says that it has nothing to list")
    if notice == "error":
        return Empty("the page is an error message in words that the parser does not know")
    if page.declares_unknown_layout:
        return Unreadable("unknown layout")
    return Empty(f"nothing could be read from the page ({page.layout_name or 'unknown'} layout)")
