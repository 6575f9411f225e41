"""Going from one page of a listing to the next. Offsets only grow, and a repeat ends it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from ..failures import Empty, Failure, Gone, NoResults, Repeated
from ..kinds import Kind
from ..pages.page import Page
from ..pages.pager import read_pager
from ..pages.posts import PagePost, read_readable_posts
from ..run import Run
from ..state.forums import Forum
from ..state.posts import mark_of
from ..state.visit import Visit
from .reading import is_bad_news, read, read_unless_gone


@dataclass(frozen=True)
class Onward:
    following: Visit | None
    last_is_new: bool  # if so, the next page may hold new posts too


def finish_list(
    run: Run, connection: Connection, visit: Visit, page: Page, rows: Sequence[int]
) -> bool:
    """Mark as done a page of a list that holds `rows`. True if another is queued after it."""
    _refuse_repeat(run, connection, visit, rows)
    marks = None if visit.start else [run.frontier.mark(row) for row in rows]
    if following := _finish(run, connection, visit, page, rows, marks=marks):
        run.frontier.reopen(connection, following)
    else:
        run.frontier.drop_after(connection, visit)
    return following is not None


async def read_posts(run: Run, forum: Forum, visit: Visit) -> tuple[Page, list[PagePost]] | None:
    """A page of posts, or None if its listing turns out to be gone or to have changed."""
    if visit.start == 0:
        return await _read_first(run, forum, visit)
    try:
        page, posts = await read(
            run, forum, visit.kind, read_readable_posts, visit.item, visit.start
        )
        with run.db.read() as connection:
            _refuse_repeat(run, connection, visit, [mark_of(post) for post in posts])
    except Failure as failure:
        is_puzzling = visit.promised and (isinstance(failure, Empty) or is_bad_news(failure))
        if is_puzzling and await _has_shifted(run, forum, visit):
            with run.db.write() as connection:
                if run.passes.repeat(connection, visit):
                    return None
        raise
    return page, posts


def finish_posts(
    run: Run, connection: Connection, forum: Forum, visit: Visit, page: Page, posts: list[PagePost]
) -> Onward:
    """Mark as done a page of posts, and note them among those that its listing has shown."""
    forum.held_posts |= run.passes.begin(connection, visit)
    rows = [mark_of(post) for post in posts]
    marks = [run.frontier.mark(row) for row in rows]
    if visit.marks is None:
        following = _finish(run, connection, visit, page, rows, marks=marks, met=len(marks))
        return Onward(following, last_is_new=True)
    last_is_new = marks[-1] not in run.passes.marks(connection, visit)
    following = _finish(run, connection, visit, page, rows, marks=sorted({*visit.marks, *marks}))
    return Onward(following, last_is_new)


def go_on(run: Run, connection: Connection, visit: Visit, onward: Onward) -> None:
    """Queue the next page, even if it was read when new posts may have moved onto it."""
    if onward.following is None:
        run.passes.settle(connection, visit)
    elif visit.marks is not None and onward.last_is_new:
        run.frontier.reopen(connection, onward.following, even_if_recent=True)
    else:
        run.frontier.add(connection, [onward.following])


def finish_empty(run: Run, connection: Connection, visit: Visit) -> None:
    """End a listing that shows no posts at all."""
    run.passes.begin(connection, replace(visit, began_at=None))
    run.frontier.finish(connection, visit, marks=None, met=0, gap=None)
    run.passes.settle(connection, visit, counting=False)


def _finish(
    run: Run,
    connection: Connection,
    visit: Visit,
    page: Page,
    rows: Sequence[object],
    **values: object,
) -> Visit | None:
    run.frontier.finish(connection, visit, fingerprint=run.frontier.fingerprint(rows), **values)
    run.pages_read[visit.kind] += 1
    return visit.following(read_pager(page, visit.start, len(rows)), len(rows))


def _refuse_repeat(run: Run, connection: Connection, visit: Visit, rows: Sequence[object]) -> None:
    if run.frontier.repeats(connection, visit, run.frontier.fingerprint(rows)):
        raise Repeated("the server sent an earlier page again")


async def _read_first(run: Run, forum: Forum, visit: Visit) -> tuple[Page, list[PagePost]] | None:
    is_listed = visit.listed_in == run.crawl.id
    is_unlisted = visit.size == 0  # A profile says that there are no posts.
    if not is_listed:
        with run.db.read() as connection:
            is_unlisted = run.listings.lists_are_whole(connection, forum.id)
    try:
        return await read_unless_gone(
            run, forum, visit.kind, read_readable_posts, visit.item, is_unlisted=is_unlisted
        )
    except Gone as gone:
        with run.db.write() as connection:
            if not (is_listed and visit.size):
                finish_empty(run, connection, visit)
                return None
            # A list says that it holds posts, so it stays among the failures, to be tried again.
            forum.held_posts |= run.passes.begin(connection, visit)
            run.passes.hide_unconfirmed(connection, visit)
            run.frontier.fail(connection, visit, gone, str(gone))
            if isinstance(gone.news, Empty) and visit.kind is Kind.THREAD:
                run.frontier.add(connection, filter(None, [visit.beyond()]))
        return None
    except NoResults:
        # Where a list gives no counts, most members have simply never posted.
        with run.db.write() as connection:
            if visit.size or run.passes.holds_posts(connection, visit):
                raise
            finish_empty(run, connection, visit)
        run.checks[forum.id].met_empty_list = True
        return None


async def _has_shifted(run: Run, forum: Forum, visit: Visit) -> bool:
    """Whether the page that promised this one has since changed, or promises it no more."""
    with run.db.read() as connection:
        before = run.passes.page_before(connection, visit)
    if before is None:
        return False
    try:
        page, posts = await read_unless_gone(
            run, forum, visit.kind, read_readable_posts, visit.item, before.start
        )
    except Gone:
        return True
    except Failure:
        return False
    following = before.following(read_pager(page, before.start, len(posts)), len(posts))
    still_leads = following and following.promised and visit.start < (following.extent or 2**31)
    marks = {run.frontier.mark(mark_of(post)) for post in posts}
    return not (still_leads and marks <= set(before.marks or ()))
