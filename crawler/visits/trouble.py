"""What a page that could not be read means for its task and its forum."""

import logging

from sqlalchemy import Connection

from ..failures import Closed, Empty, Failure, NoResults, Refusal, Repeated, Unreadable, Wall
from ..kinds import Kind
from ..run import Run
from ..state.forums import MEMBERS, Forum
from ..state.tasks import Task

# So many pages of one kind in a row, and the trouble is the forum's rather than the page's.
_CLOSED_IN_A_ROW, _UNREADABLE_IN_A_ROW = 3, 5
_ONE_OF_MANY = (Kind.PROFILE, Kind.POSTS, Kind.THREAD)

logger = logging.getLogger(__name__)


def handle(
    run: Run, connection: Connection, forum: Forum | None, task: Task, failure: Failure
) -> None:
    own_page = failure.kind in (None, task.kind)
    if own_page and isinstance(failure, Empty) and not task.promised:
        run.frontier.remove(connection, task)  # It lay past the end.
        return
    if own_page and isinstance(failure, NoResults) and task.size is None:
        run.frontier.finish(connection, task)
        return
    error = str(failure) if own_page else f"an author's profile: {failure}"
    run.frontier.fail(connection, task, failure, error)
    if forum and isinstance(failure, Closed) and _is_the_forums_wall(run, forum, task, failure):
        _close(run, connection, forum, failure)
    elif forum and isinstance(failure, Unreadable) and _is_hopeless(run, forum, task, failure):
        _close(run, connection, forum, Closed(Wall.UNREADABLE, failure.kind))
    elif own_page and (task.attempts == 1 or type(failure) in (Refusal, Repeated)):
        # The pages after it need not wait for one that may never come.
        run.frontier.add(connection, filter(None, [task.beyond()]))


def _is_the_forums_wall(run: Run, forum: Forum, task: Task, closed: Closed) -> bool:
    """Most forums have a private section, and some a private thread or profile."""
    kind = closed.kind or task.kind
    if closed.wall is Wall.CHALLENGE:
        return True
    if kind is Kind.SECTION or (kind is Kind.INDEX and forum.route == MEMBERS):
        return False
    if kind is not Kind.THREAD and (closed.wall is not Wall.DENIED or kind not in _ONE_OF_MANY):
        return True
    if task.error:  # Pages that failed before are tried in a row, and prove nothing.
        return False
    never_open = kind is not Kind.THREAD and not run.reader.has_read(forum.address, kind)
    return never_open or _strike(run, forum, kind) >= _CLOSED_IN_A_ROW


def _is_hopeless(run: Run, forum: Forum, task: Task, failure: Unreadable) -> bool:
    """Whether no page of this kind can be read on the forum."""
    kind = failure.kind or task.kind
    if run.reader.has_read(forum.address, kind):
        return False
    if kind is Kind.MEMBERS:
        return task.start == 0 and task.attempts + 1 >= failure.tries
    counts = kind in _ONE_OF_MANY and failure.tries > 1 and not task.error
    return counts and _strike(run, forum, kind) >= _UNREADABLE_IN_A_ROW


def _strike(run: Run, forum: Forum, kind: Kind) -> int:
    run.strikes[forum.id, kind] += 1
    return run.strikes[forum.id, kind]


def _close(run: Run, connection: Connection, forum: Forum, closed: Closed) -> None:
    has_other_route = run.options.route == "auto" and closed.kind in (Kind.MEMBERS, Kind.POSTS)
    if has_other_route and closed.wall is not Wall.CHALLENGE:
        if forum.route == MEMBERS:
            logger.warning("%s: %s, so its threads are read instead.", forum.address, closed)
            run.forums.take_thread_route(connection, forum)
    elif not forum.ended:
        logger.warning("%s: %s, so this forum is ended.", forum.address, closed)
        run.forums.end(connection, forum, str(closed))
