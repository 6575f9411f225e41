"""Reading a page, and deciding whether to believe one that says it is gone."""

from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import select

from corpus.database.schema import IS_SUSPENDED, POST_IS_SHOWN, authors, posts

from ..failures import (
    Closed,
    Empty,
    Failure,
    Gone,
    Missing,
    NoResults,
    Redirected,
    Unreadable,
    Wall,
)
from ..kinds import Kind
from ..pages.lists import read_members, read_sections
from ..pages.page import Page
from ..pages.posts import read_readable_posts
from ..pages.profile import read_profile
from ..run import Run
from ..state.forums import Forum

T = TypeVar("T")

_PARSERS: dict[Kind, Callable[[Page], object]] = {
    Kind.INDEX: read_sections,
    Kind.MEMBERS: read_members,
    Kind.PROFILE: read_profile,
    Kind.POSTS: read_readable_posts,
    Kind.THREAD: read_readable_posts,
}
# One miss may be chance. Of a kind that never read well, these misses are tried in other forms.
_MISSES_TRIED_OTHERWISE = range(2, 8)
_WITNESSES_ASKED = 2
_STORED_WITNESSES = 10


async def read(
    run: Run,
    forum: Forum,
    kind: Kind,
    parse: Callable[[Page], T | None],
    item: int | None = None,
    start: int = 0,
) -> tuple[Page, T]:
    """A page and what it holds, from the mobile or English page if need be."""
    health = run.health[forum.id, kind]
    try:
        result = await run.reader.read(forum.address, kind, parse, item, start)
    except Unreadable as failure:
        if run.reader.has_read(forum.address, kind) or isinstance(failure, NoResults):
            raise
        health.misses += 1
        if health.misses not in _MISSES_TRIED_OTHERWISE:
            raise
        other = await run.reader.read_other_forms(forum.address, kind, parse, item, start)
        if other is None:
            raise
        result = other
    health.read_well(item, start)
    return result


async def read_unless_gone(
    run: Run,
    forum: Forum,
    kind: Kind,
    parse: Callable[[Page], T | None],
    item: int | None,
    start: int = 0,
    *,
    is_unlisted: bool = False,
) -> tuple[Page, T]:
    """The same, or `Gone` if the page gives bad news both before and after another reads well.

    `is_unlisted` says that the forum's lists no longer lead to the page either.
    """
    try:
        return await read(run, forum, kind, parse, item, start)
    except Failure as failure:
        if not is_bad_news(failure):
            raise
        is_vouched = await witness_reads_well(run, forum, kind, failure, besides=item)
        # With nothing else of its kind to show, a forum can only prove that it is there.
        is_alone = not set(run.health[forum.id, kind].witnesses) - {item}
        is_alone &= forum.held_posts and (kind is Kind.PROFILE or isinstance(failure, Missing))
        if not is_vouched and (is_unlisted or is_alone):
            is_vouched = await _reads_well(run, forum, forum.entrance, None)
        if not is_vouched:
            run.health[forum.id, kind].unbelieved = failure
            raise
    try:
        return await read(run, forum, kind, parse, item, start)
    except Failure as failure:
        if is_bad_news(failure):
            raise Gone(failure) from None
        raise


def is_bad_news(failure: Failure) -> bool:
    """Whether the forum itself says, in words known or unknown, that it does not show a page."""
    if isinstance(failure, Closed):
        return failure.wall in (Wall.DENIED, Wall.LOGIN)
    in_its_frame = isinstance(failure, Empty) and failure.page and failure.page.layout_name
    return isinstance(failure, Missing | NoResults | Redirected) or bool(in_its_frame)


async def witness_reads_well(
    run: Run, forum: Forum, kind: Kind, failure: Failure, *, besides: int | None = None
) -> bool:
    """Whether a page of this kind, which is likely to be good, reads well after `failure`."""
    health = run.health[forum.id, kind]
    if not health.has_stored_witnesses:
        health.has_stored_witnesses = True
        health.suggest(_stored_witnesses(run, forum, kind))
    health.demote(besides)
    # A wall is not knocked on twice in the same place.
    excluded = {besides, *(health.unread if isinstance(failure, Closed) else ())}
    for item in [item for item in health.witnesses if item not in excluded][:_WITNESSES_ASKED]:
        if await _reads_well(run, forum, kind, item):
            return True
        health.demote(item)
        health.unread.add(item)
    return False


async def _reads_well(run: Run, forum: Forum, kind: Kind, item: int | None) -> bool:
    try:
        await read(run, forum, kind, _PARSERS[kind], item)
    except Failure as failure:
        if isinstance(failure, Closed) and failure.wall is Wall.CHALLENGE:
            raise
        return False
    return True


def _stored_witnesses(run: Run, forum: Forum, kind: Kind) -> list[int]:
    """Some of the threads, or the authors, that have given this forum's posts."""
    item = posts.c.thread_id if kind is Kind.THREAD else authors.c.user_id
    last_read_well = ~authors.c.withdrawn | IS_SUSPENDED
    kept = posts.c.forum_id == forum.id, POST_IS_SHOWN, last_read_well, item.is_not(None)
    items = select(item).join_from(posts, authors).where(*kept).distinct()
    with run.db.read() as connection:
        return [int(id_) for id_ in connection.scalars(items.limit(_STORED_WITNESSES))]
