"""A forum made of archived real pages, with invented profiles and a closed member list.

Each thread page is served where it was found. The pages that were not archived are missing,
though pagers and sections promise them.
"""

import json
import re
from datetime import date, datetime

from corpus.ages import age_on
from corpus.text import count_words
from crawler.kinds import Kind
from crawler.practice.site import Reply

_THREAD = re.compile(r' id="t(\d+)"')
_START = re.compile(r'st=(\d+)" rel="canonical"')
_REPLIES = re.compile(r'id="end".*?<div class="lt">(\d*)', re.DOTALL)
_SECTION, _SUBSECTION = 5550001, 5550002


class Replay:
    """A fault that answers every request itself."""

    def __init__(self, data):
        self._folder = data / "forumfree-threads"
        self._pages, self._replies = {}, {}
        for path in sorted(self._folder.glob("*.html")):
            page = path.read_text("utf-8")
            thread, start = int(_THREAD.search(page)[1]), _START.search(page)
            self._pages[thread, int(start[1]) if start else 0] = page
            self._replies[thread] = _REPLIES.search(page)[1] or 0
        self._header = page[: page.index('<ul class="nav"')]
        self._footer = page[page.rindex("<", 0, page.index("footer_links")) :]
        self._index, self._section = (
            (data / "forumfree-lists" / f"{name}.html").read_text("utf-8")
            for name in ("index", "section")
        )

    def __call__(self, ask, answer):
        page = ask.kind and self._page(ask)
        body = page or self._framed("Niente da fare.")
        return Reply(body.encode(), 200 if page else 404, {"Content-Type": "text/html"})

    def expected(self, min_words):
        """Post id: user id, time, age and text."""
        kept = {}
        for line in (self._folder / "expected.jsonl").read_text("utf-8").splitlines():
            post = json.loads(line)
            born, time = _birth_date(post["author_id"]), datetime.fromisoformat(post["posted_at"])
            if born and age_on(time, born) >= 18 and count_words(post["text"]) >= min_words:
                kept[post["post_id"]] = post["author_id"], time, age_on(time, born), post["text"]
        return kept

    def _page(self, ask):
        if ask.kind is Kind.THREAD:
            return self._pages.get((ask.item, ask.start))
        if ask.kind is Kind.INDEX:
            row = f'<td class="bb"><h2 class="web"><a href="/?f={_SECTION}">Bacheca</a></h2></td>'
            return self._framed(f'<table><tr id="f{_SECTION}">{row}</tr></table>{self._index}')
        if ask.kind is Kind.SECTION:
            return self._framed(self._section_page(ask))
        if ask.kind is Kind.PROFILE:
            return self._framed(_profile(ask.item))
        return self._framed(
            "<table><tr><td>Spiacenti, questa porta resta chiusa.</td></tr></table>"
        )

    def _section_page(self, ask):
        """The real page, with its first row repeated for each thread."""
        threads = list(self._replies)[: 100 if ask.item == _SECTION else None]
        threads = threads[100:] if ask.item == _SUBSECTION else threads
        first, second = re.findall(r'<tr><td class="aa">.*?</tr>', self._section)
        rows = "".join(
            first.replace("61110001", str(id_)).replace('"cc">0', f'"cc">{self._replies[id_]}')
            for id_ in threads[ask.start : ask.start + 30]
        )
        page = self._section.replace(first + second, rows).replace("su 530", f"su {len(threads)}")
        return page.replace(",18,30)", f",{-(-len(threads) // 30)},30)")

    def _framed(self, content):
        return f"{self._header}{content}</div>{self._footer}"


def _birth_date(user_id):
    return date(1960 + user_id % 33, 1 + user_id % 12, 7) if user_id and user_id % 3 else None


def _profile(user_id):
    born = _birth_date(user_id)
    fields = {"Gruppo": "Member", "Messaggi": "120", "Iscritto il": "3/2/2008"}
    fields |= {"Data di nascita": f"{born.day}/{born.month}/{born.year}"} if born else {}
    rows = "".join(f"<tr><td><b>{k}</b></td><td>{v}</td></tr>" for k, v in fields.items())
    return f'<div class="mtitle">Utente{user_id}</div><table>{rows}</table>'
