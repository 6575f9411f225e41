"""Where on a page each post lies, and when it was written."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise, takewhile

from lxml import etree
from lxml.etree import _Element as Element

from corpus.text.markup.html import parse_html

from .dates import is_timestamp, parse_time
from .page import Page, pieces_of
from .phrases import any_of

POST_ID = re.compile(r"(?:ee|entry)(\d{1,18})")

_POST_CLASS = r"""(?i:class)=["']?(?:[\w -]* )?post[\s"'>]"""
_POST_COUNT = re.compile(r"""class=["']?post[\s"'>]""")
_POST_START = re.compile(
    rf"""(?i:<table[^<>]*\bid=["']?ee\d+[^<>]*>\s*(?:<tbody>\s*)?<tr[^<>]*>\s*)?"""
    rf"<\w+ [^<>]*?{_POST_CLASS}"
)
_ABOUT_THE_THREAD = re.compile(any_of("threads"))  # `discussione inviata il: ...`


def marked_frames(page: Page) -> list[Element]:
    """The elements that the layout calls posts."""
    frames = page.all("post")
    return (_parsed_apart(page) or frames) if _is_damaged(page, frames) else frames


def frames_around_bodies(page: Page) -> list[Element]:
    """For markup that we do not know: each body, with what lies around it up to its date."""
    root = parse_html(page.markup)
    shunned = set(page.layout.all("furniture", root))
    bodies = []
    for body in page.layout.all("body_without_post", root):
        if shunned.isdisjoint(body.iterancestors()):
            bodies.append(body)
            shunned.add(body)
    held = Counter(box for body in bodies for box in (body, *body.iterancestors()))
    frames = (_frame_around(page, body, held) for body in bodies)
    return [frame for frame in frames if frame is not None]


def time_in(page: Page, frame: Element) -> datetime | None:
    """When the post was written. Its body must be out of `frame`, since it may quote others."""
    return next(filter(None, _times(page, frame)), None)


def time_of(page: Page, element: Element) -> datetime | None:
    stated = element.get("datetime") or element.get("title") or ""
    if not stated[:1].isdigit() and _ABOUT_THE_THREAD.search(stated):
        stated = ""
    text = "" if (moment := parse_time(stated, page.now)) else " ".join(pieces_of(element))
    is_title = element.tag == "a" and not moment and not is_timestamp(text)
    return moment or (None if is_title else parse_time(text, page.now))


def _times(page: Page, frame: Element) -> Iterator[datetime | None]:
    for elements in page.layout.choices("post_time", frame):
        yield from (time_of(page, element) for element in elements)
    walk, sidebar = etree.iterwalk(frame, events=("start",)), page.layout.all("post_sidebar", frame)
    for _, element in walk:
        if element in sidebar or element.tag in ("script", "style"):
            walk.skip_subtree()
            continue
        texts = element.get("title"), element.text, *(child.tail for child in element)
        yield from (parse_time(text, page.now) for text in texts if text and is_timestamp(text))
    yield from (time_of(page, head) for head in page.layout.all("post_head", frame))


def _frame_around(page: Page, body: Element, held: Counter[Element]) -> Element | None:
    own = list(takewhile(lambda box: held[box] == 1 and box.tag != "body", body.iterancestors()))
    if numbered := [box for box in own if POST_ID.fullmatch(box.get("id", ""))]:
        return numbered[0]
    parent, placeholder = body.getparent(), etree.Element("span")
    parent.replace(body, placeholder)
    dated = next((box for box in own if time_in(page, box)), None)
    parent.replace(placeholder, body)
    if dated is not None:
        return dated
    # Posts may share one table, each with its head in the rows before its body.
    last = own[-1] if own else body
    before = list(takewhile(lambda box: not held[box], last.itersiblings(preceding=True)))
    frame = etree.Element("div")
    last.addprevious(frame)
    frame.extend([*reversed(before), last])
    held[frame] = 1
    return frame if before else None


def _is_damaged(page: Page, frames: list[Element]) -> bool:
    """Whether a post's broken markup has swallowed the posts after it."""
    if len(frames) < len(_POST_COUNT.findall(page.markup)):
        return True
    return any(earlier in later.iterancestors(earlier.tag) for earlier, later in pairwise(frames))


def _parsed_apart(page: Page) -> list[Element]:
    """Cut the source where each post starts, so that none can harm another."""
    starts = [match.start() for match in _POST_START.finditer(page.markup)]
    pieces = (page.markup[start:end] for start, end in pairwise([*starts, len(page.markup)]))
    frames = (page.layout.one("post", parse_html(piece)) for piece in pieces)
    return [frame for frame in frames if frame is not None]
