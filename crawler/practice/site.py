"""One practice forum: from a request to its page. Only Quirks threads copy real markup."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..kinds import Kind
from .model import Forum, Post, PostIndex
from .wording import Wording

_ACTS = {"Members": Kind.MEMBERS, "Profile": Kind.PROFILE, "Search": Kind.POSTS}
_FORUMS_A_PAGE, _THREADS_A_PAGE, _POSTS_A_PAGE = 100, 30, 15


@dataclass(frozen=True)
class Ask:
    """A request, as the practice network understood it."""

    forum: Forum | None  # None for the directory
    kind: Kind | None  # None for robots.txt
    item: int | None
    start: int
    target: str
    headers: dict[str, str] = field(default_factory=dict)
    time: float = 0

    @classmethod
    def of(cls, forum: Forum | None, target: str, headers: dict[str, str], time: float) -> "Ask":
        parts = urlsplit(target)
        query = dict(parse_qsl(parts.query))
        numbers = {name: int(value) for name, value in query.items() if value.isdecimal()}
        kind: Kind | None
        if parts.path == "/robots.txt":
            kind = None
        elif forum is None:
            kind = Kind.DIRECTORY
        else:
            listing = Kind.THREAD if "t" in query else Kind.SECTION if "f" in query else Kind.INDEX
            kind = _ACTS.get(query.get("act", ""), listing)
        item = numbers.get("MID") or numbers.get("t") or numbers.get("f")
        return cls(forum, kind, item, numbers.get("st" if forum else "p", 0), target, headers, time)


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def directory_page(addresses: dict[Forum, str], ask: Ask) -> Reply:
    if ask.kind is None:
        return Reply(status=404)
    first = max(ask.start - 1, 0) * _FORUMS_A_PAGE
    listed = list(addresses.items())[first : first + _FORUMS_A_PAGE]
    page = _templates().get_template("directory.html").render(listed=listed)
    return Reply(page.encode(), headers={"Content-Type": "text/html; charset=utf-8"})


class Site:
    """Serves `forum` as it is at each request, so a test may change it between crawls."""

    def __init__(self, forum: Forum) -> None:
        self._forum = forum
        self._index = PostIndex(forum)

    def reply(self, ask: Ask) -> Reply:
        forum = self._forum
        if ask.kind is None:
            return Reply(forum.robots.encode()) if forum.robots else Reply(status=404)
        if self._index.posts != forum.posts:
            self._index = PostIndex(forum)
        content = self._content(ask)
        error = content if isinstance(content, str) else None
        layout = "mobile" if ask.target.startswith("/m/") else forum.layout
        page = _templates().get_template(f"{layout}.html")
        html = page.render(
            forum=forum,
            words=Wording(forum.language),
            written=self._index.by_author,
            page="error" if error else ask.kind.name.lower(),
            error=error,
            **{} if isinstance(content, str) else content,
        )
        return Reply(
            html.encode(forum.encoding, "xmlcharrefreplace"),
            404 if error in ("profile_guest", "missing_files") else 200,
            {"Content-Type": f"text/html; charset={forum.encoding}"},
        )

    def _content(self, ask: Ask) -> dict[str, Any] | str:
        """What the page shows, or the platform's name for the error in its place."""
        forum, index, item = self._forum, self._index, ask.item or 0
        if ask.kind is Kind.INDEX:
            return {"sections": index.sections, "threads": index.threads}
        if ask.kind is Kind.SECTION and item in index.sections:
            rows = [(t, index.by_thread[t.id]) for t in index.threads if t.section_id == item]
            return _paged(rows, ask, f"?f={item}", _THREADS_A_PAGE)
        if ask.kind is Kind.THREAD and (posts := index.by_thread.get(item)):
            return {"thread": posts[0].thread} | _paged(posts, ask, f"?t={item}", _POSTS_A_PAGE)
        if ask.kind is Kind.MEMBERS:
            members = [member for member in forum.members if not member.deleted]
            return _paged(members, ask, "?act=Members", forum.members_a_page)
        if ask.kind not in (Kind.PROFILE, Kind.POSTS):
            return "missing_files"
        member = next((m for m in forum.members if m.id == item and not m.deleted), None)
        if member is None:
            return "profile_guest"
        if ask.kind is Kind.PROFILE:
            return "no_permission" if member.closed else {"member": member}
        posts = index.by_author[member][:: -1 if forum.newest_first else 1]
        page = _paged(posts, ask, f"?act=Search&MID={item}", _POSTS_A_PAGE)
        if most := forum.excerpt_words:
            page["rows"] = [_excerpt(post, most) for post in page["rows"]]
        return {"member": member} | page if page["rows"] else "no_search_results"


def _excerpt(post: Post, most: int) -> Post:
    words = post.text.split()
    return post if len(words) <= most else replace(post, text=" ".join(words[:most]) + "...")


def _paged(rows: Sequence[object], ask: Ask, link: str, step: int) -> dict[str, Any]:
    pager = {
        "link": link,
        "step": step,
        "rows": len(rows),
        "page": ask.start // step + 1,
        "pages": -(-len(rows) // step),
    }
    return {"rows": rows[ask.start : ask.start + step], "pager": pager}
