"""What a page that could not be read means for its visit and its forum."""

import logging

from sqlalchemy import Connection

from ..failures import Closed, Empty, Failure, Missing, Outage, Repeated, Unreadable, Wall
from ..kinds import Kind
from ..run import Run
from ..state.forums import MEMBERS, Forum
from ..state.frontier import WITH_POSTS
from ..state.visit import Visit
from .reading import is_bad_news

logger = logging.getLogger(__name__)


def handle(
    run: Run, connection: Connection, forum: Forum | None, visit: Visit, failure: Failure
) -> None:
    own_page = failure.kind in (None, visit.kind)
    if own_page and isinstance(failure, Empty) and not visit.promised:
        run.frontier.remove(connection, visit)  # It lay past the end, or in a hole.
        if not isinstance(failure, Repeated):
            run.frontier.add(connection, filter(None, [visit.beyond()]))
        return
    error = str(failure) if own_page else f"an author's profile: {failure}"
    run.frontier.fail(connection, visit, failure, error)
    if forum and _is_the_forums_trouble(run, forum, visit, failure):
        give_up(run, connection, forum, failure.kind or visit.kind, failure)
    elif (
        own_page and not isinstance(failure, Closed) and visit.attempts == min(1, failure.tries - 1)
    ):
        # The pages after it need not wait for one that may never come.
        run.frontier.add(connection, filter(None, [visit.beyond()]))


def give_up(run: Run, connection: Connection, forum: Forum, kind: Kind, why: Failure | str) -> None:
    """Stop asking the forum for pages of this kind: take its threads, or else end it."""
    reason = why if isinstance(why, str) else _explain(kind, why)
    is_challenge = isinstance(why, Closed) and why.wall is Wall.CHALLENGE
    run.health[forum.id, kind].was_given_up = not is_challenge
    if run.options.route == "auto" and kind in (Kind.MEMBERS, Kind.POSTS) and not is_challenge:
        if forum.route == MEMBERS:
            logger.warning("%s: %s, so its threads are read instead.", forum.address, reason)
            run.forums.take_thread_route(connection, forum, reason)
    elif not forum.ended:
        logger.warning("%s: %s, so this forum is ended.", forum.address, reason)
        run.forums.end(connection, forum, reason)
        run.checks[forum.id].ended_by = None if isinstance(why, str) else why


def _explain(kind: Kind, failure: Failure) -> str:
    if isinstance(failure, Closed):
        return str(failure)
    if isinstance(failure, Missing | Outage):
        return f"no {kind} page can be had ({failure})"
    return f"{Closed(Wall.UNREADABLE, kind)}: {failure}"


def _is_the_forums_trouble(run: Run, forum: Forum, visit: Visit, failure: Failure) -> bool:
    """Most forums have a private section, and some a private thread or profile."""
    kind = failure.kind or visit.kind
    wall = failure.wall if isinstance(failure, Closed) else None
    if wall is Wall.CHALLENGE:
        return True
    if kind is Kind.SECTION or (kind is Kind.INDEX and forum.route == MEMBERS):
        return False
    if wall and (kind is forum.entrance or (wall is Wall.ROBOTS and kind is not Kind.THREAD)):
        return True
    if not (wall or isinstance(failure, Unreadable | Outage)):
        return False
    health = run.health[forum.id, kind]
    has_read = run.reader.has_read(forum.address, kind)
    if kind is Kind.MEMBERS:
        return visit.start == 0 and visit.attempts + 1 >= failure.tries
    if kind is Kind.INDEX or (kind in WITH_POSTS and visit.start):
        return False
    health.last_failure = failure
    # Pages that failed before are tried in a row, and prove nothing.
    if visit.error or isinstance(failure, Outage):
        return False
    if kind is Kind.POSTS and wall and not has_read:
        return True
    if kind is visit.kind:
        health.unread.add(visit.item)
    return len(health.unread) >= _patience(kind, failure, has_read=has_read)


def _patience(kind: Kind, failure: Failure, *, has_read: bool) -> int:
    """So many pages of one kind in a row, and the trouble is the forum's rather than the pages'."""
    if kind is Kind.POSTS and not (has_read and isinstance(failure, Missing)):
        return 4  # The threads hold the same posts.
    if isinstance(failure, Missing):
        return 25  # A server may say 404 of everything for a while.
    return 12 if is_bad_news(failure) else 5
