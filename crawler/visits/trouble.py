"""What a page that could not be read means for its task and its forum."""

import logging

from sqlalchemy import Connection

from ..failures import Closed, Empty, Failure, NoResults, Unreadable, Wall
from ..kinds import Kind
from ..run import Run
from ..state.forums import MEMBERS, Forum
from ..state.tasks import Task

# So many pages of one kind in a row, and the trouble is the forum's rather than the page's.
_STRIKES = 5

logger = logging.getLogger(__name__)


def handle(
    run: Run, connection: Connection, forum: Forum | None, task: Task, failure: Failure
) -> None:
    own_page = failure.kind in (None, task.kind)
    may_be_empty = not task.promised or (isinstance(failure, NoResults) and task.size is None)
    if own_page and may_be_empty and isinstance(failure, Empty):
        run.frontier.finish(connection, task)
    elif forum and (closed := _closes_forum(run, forum, task, failure)):
        _close(run, connection, forum, closed)
    else:
        error = str(failure) if own_page else f"an author's profile: {failure}"
        run.frontier.fail(connection, task, failure, error)
        lasting = task.attempts > 0 or failure.tries == 1
        if own_page and lasting and not isinstance(failure, Closed | NoResults):
            run.frontier.add(connection, filter(None, [task.beyond()]))


def _closes_forum(run: Run, forum: Forum, task: Task, failure: Failure) -> Closed | None:
    kind = failure.kind or task.kind
    if isinstance(failure, Closed):
        if failure.wall is Wall.CHALLENGE:
            return failure
        # Most forums have a private section, and the member route can do without the index.
        if kind is Kind.SECTION or (kind is Kind.INDEX and forum.route == MEMBERS):
            return None
        return failure if kind is not Kind.THREAD or _strike(run, forum, kind) else None
    if not isinstance(failure, Unreadable) or run.reader.has_read(forum.address, kind):
        return None
    if kind is Kind.MEMBERS:
        hopeless = task.start == 0 and task.attempts + 1 >= failure.tries
    else:
        counts = kind in (Kind.PROFILE, Kind.POSTS, Kind.THREAD) and failure.tries > 1
        hopeless = counts and task.error is None and _strike(run, forum, kind)
    return Closed(Wall.UNREADABLE, kind) if hopeless else None


def _strike(run: Run, forum: Forum, kind: Kind) -> bool:
    run.strikes[forum.id, kind] += 1
    return run.strikes[forum.id, kind] >= _STRIKES


def _close(run: Run, connection: Connection, forum: Forum, closed: Closed) -> None:
    has_other_route = run.options.route == "auto" and closed.kind in (Kind.MEMBERS, Kind.POSTS)
    if has_other_route and closed.wall is not Wall.CHALLENGE:
        if forum.route == MEMBERS:
            logger.warning("%s: %s, so its threads are read instead.", forum.address, closed)
            run.forums.take_thread_route(connection, forum)
    elif not forum.ended:
        logger.warning("%s: %s, so this forum is ended.", forum.address, closed)
        run.forums.end(connection, forum, str(closed))
