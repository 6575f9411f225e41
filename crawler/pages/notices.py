"""Why a page holds nothing. Ask only of such a page: ordinary ones have a login form too."""

import re
from typing import Literal

from lxml import etree

from .page import Page, pieces_of, text_of
from .phrases import any_of

# "error" is one in words that we do not know.
Notice = Literal["challenge", "closed", "missing", "no_results", "too_fast", "error"]

_WORDED: tuple[Notice, ...] = ("challenge", "missing", "no_results", "closed")
# Error pages have Invision Power Board's error keys as classes.
ERROR_CLASSES: dict[str, Notice] = {
    "no_permission": "closed",
    "no_view_topic": "closed",
    "no_guests": "closed",
    "profile_guest": "missing",
    "no_search_results": "no_results",
    "search_flood": "too_fast",
}
# Turnstile and reCAPTCHA are not among these: the reply form of every thread loads them.
CHALLENGE = re.compile(
    r"""_cf_chl_opt|id=["']?(?:challenge-form|cf-challenge-running)"""
    rf"|<title>\s*{any_of('challenge')}"
)
_ASKS_PASSWORD = etree.XPath("boolean(//input[@type='password'])")
_SENDS_TO_LOGIN = etree.XPath("boolean(//meta[contains(@content, 'act=Login')])")
_CLASSES = etree.XPath("//@class")


def is_error_page(page: Page) -> bool:
    """Whether the page calls itself one. This alone may be asked of any page."""
    classes = " ".join(tag.get("class", "") for tag in (page.root, *page.root.findall("body")))
    return any(name == "error" or name in ERROR_CLASSES for name in classes.split())


def read_notice(page: Page) -> Notice | None:
    if CHALLENGE.search(page.markup):
        return "challenge"
    for name in " ".join(_CLASSES(page.content)).split():
        if name in ERROR_CLASSES:
            return ERROR_CLASSES[name]
    alerts = [alert for alert in page.in_content("alert") if pieces_of(alert)]
    text = " ".join(piece for box in alerts or [page.content] for piece in pieces_of(box))
    for notice in _WORDED:
        if re.search(any_of(notice), text.replace("’", "'")):
            return notice
    titled_login = re.search(any_of("login_title"), text_of(page.root.find(".//title")))
    if _SENDS_TO_LOGIN(page.root) or (titled_login and _ASKS_PASSWORD(page.root)):
        return "closed"
    return "error" if alerts or is_error_page(page) else None
