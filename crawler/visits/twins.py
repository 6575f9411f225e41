"""Finding in its thread a post that a member's list shows, and telling how the two differ."""

from collections.abc import Sequence
from datetime import datetime

from corpus.text import text_hash

from ..failures import Closed, Failure, Wall
from ..kinds import Kind
from ..pages.pager import read_pager
from ..pages.posts import PagePost, read_readable_posts
from ..run import Run
from ..state.forums import Forum
from .reading import read

_MOST_PAGES, _MOST_FAILURES = 30, 4  # on a forum in one run
_MOST_PAGES_A_POST = 8
_LEAST_OPENING = 40  # characters
_MOST_ADDED = 20  # characters after an excerpt, as in "... [continua]"


class Threads:
    """The thread pages fetched to check one page of the posts of the member `user_id`."""

    def __init__(self, run: Run, forum: Forum, user_id: int | None) -> None:
        self._run = run
        self._forum = forum
        self._user_id = user_id
        self._checks = run.checks[forum.id]
        self._pages: dict[tuple[int, int], tuple[list[PagePost], list[int]]] = {}

    @property
    def is_spent(self) -> bool:
        checks = self._checks
        return checks.threads_fetched >= _MOST_PAGES or checks.threads_failed >= _MOST_FAILURES

    async def twin_of(self, post: PagePost) -> PagePost | None:
        """The post as its thread shows it. Threads run in order of time, so pages are halved."""
        thread_id = post.thread_id()
        if not (thread_id and post.posted_at):
            return None
        likely, unread = [0], [0]
        candidates: list[PagePost] = []
        for tried in range(_MOST_PAGES_A_POST):
            # A member's latest posts are most often on a last page. If a post's time leads
            # nowhere, that may be the very thing that differs.
            start = likely[-1 if tried == 1 else len(likely) // 2] if likely else unread[0]
            shown, starts = await self._page(thread_id, start)
            if not shown or (start and shown[0].id == candidates[0].id is not None):
                break
            candidates += shown
            twin = self._likeliest(post, shown)
            if twin and ((post.id and twin.id) or not self.difference(post, twin)):
                return twin
            if start == 0:
                likely, unread = starts, starts
            is_later = any(one.posted_at and one.posted_at < post.posted_at for one in shown)
            likely = [s for s in likely if s != start and (s > start) == is_later]
            if not (unread := [s for s in unread if s != start]):
                break
        # Without ids, one that differs in its time may be another post with the same words.
        twin = self._likeliest(post, candidates) if candidates else None
        return twin if twin and (not unread or _minute(twin) == _minute(post)) else None

    def difference(self, listed: PagePost, twin: PagePost) -> str | None:
        if twin.author_id != self._user_id:
            return "in the author"
        if _minute(listed) != _minute(twin):
            return "in the time"
        if text_hash(listed.text) == text_hash(twin.text):
            return None
        return "they show excerpts" if _opens(listed, twin) else "in the words"

    def _likeliest(self, post: PagePost, shown: Sequence[PagePost]) -> PagePost | None:
        """Where ids are not shown, a post is known by two of its author, time and words."""
        if post.id and all(one.id for one in shown):
            return next((one for one in shown if one.id == post.id), None)

        def likeness(one: PagePost) -> int:
            is_theirs = one.author_id == self._user_id
            return is_theirs + (_minute(one) == _minute(post)) + _opens(post, one)

        likeliest = max(shown, key=lambda one: (likeness(one), one.text == post.text))
        return likeliest if likeness(likeliest) >= 2 else None

    async def _page(self, thread_id: int, start: int) -> tuple[list[PagePost], list[int]]:
        """Its posts, and where each page of the thread starts. Both are empty if it is unread."""
        if (thread_id, start) not in self._pages and not self.is_spent:
            self._checks.threads_fetched += 1
            try:
                page, shown = await read(
                    self._run, self._forum, Kind.THREAD, read_readable_posts, thread_id, start
                )
            except Failure as failure:
                if isinstance(failure, Closed) and failure.wall is Wall.CHALLENGE:
                    raise
                self._checks.threads_failed += 1
                self._pages[thread_id, start] = [], []
            else:
                pager = read_pager(page, start, len(shown))
                pages = min(pager.pages or _MOST_PAGES_A_POST, 10_000) if pager.step else 1
                self._pages[thread_id, start] = shown, [n * (pager.step or 0) for n in range(pages)]
        return self._pages.get((thread_id, start), ([], []))


def _opens(listed: PagePost, whole: PagePost) -> bool:
    opening = "".join(listed.text.split())[:-_MOST_ADDED]
    return len(opening) >= _LEAST_OPENING and "".join(whole.text.split()).startswith(opening)


def _minute(post: PagePost) -> datetime | None:
    return post.posted_at and post.posted_at.replace(second=0, microsecond=0)
