"""Why a page holds nothing. Ask only of such a page: ordinary ones have a login form too."""

import re
from typing import Literal

from lxml import etree

from .page import Page, pieces_of, text_of
from .phrases import any_of

Notice = Literal["challenge", "closed", "missing", "no_results"]

_NOTICES: tuple[Notice, ...] = ("challenge", "missing", "no_results", "closed")
# Turnstile and reCAPTCHA are not among these: the reply form of every thread loads them.
CHALLENGE = re.compile(
    r"""_cf_chl_opt|id=["']?(?:challenge-form|cf-challenge-running)"""
    rf"|<title>\s*{any_of('challenge')}"
)
_ASKS_PASSWORD = etree.XPath("boolean(//input[@type='password'])")
_SENDS_TO_LOGIN = etree.XPath("boolean(//meta[contains(@content, 'act=Login')])")


def read_notice(page: Page) -> Notice | None:
    if CHALLENGE.search(page.source):
        return "challenge"
    furniture = {piece for box in page.all("furniture") for piece in pieces_of(box)}
    text = " ".join(p for p in pieces_of(page.root) if p not in furniture).replace("’", "'")
    for notice in _NOTICES:
        if re.search(any_of(notice), text):
            return notice
    titled_login = re.search(any_of("login_title"), text_of(page.root.find(".//title")))
    if _SENDS_TO_LOGIN(page.root) or (titled_login and _ASKS_PASSWORD(page.root)):
        return "closed"
    return None
