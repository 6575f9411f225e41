"""What is checked when nothing is left to read. Any of it may lead to more pages."""

from sqlalchemy import Connection

from ..failures import Closed, Failure, Missing, Outage
from ..kinds import Kind
from ..run import Run
from ..state import moves
from ..state.crawls import in_scope
from ..state.forums import MEMBERS, THREADS, Forum
from .identifying import take_over
from .profiles import seek_birth_dates
from .reading import is_bad_news, witness_reads_well
from .trouble import give_up

_SECOND_CHANCES = 2


async def conclude(run: Run) -> None:
    for forum in list(run.forums.by_id.values()):
        try:
            if not await _has_recovered(run, forum):
                await _judge_route(run, forum)
        except Closed as challenge:
            with run.db.write() as connection:
                give_up(run, connection, forum, forum.entrance, challenge)
    with run.db.write() as connection:
        run.passes.settle_all(connection, in_scope(run.crawl.id))
        if run.frontier.claim(connection, 1):
            return
        for forum in list(run.forums.by_id.values()):
            if not forum.ended and run.listings.has_read_a_list(connection, forum.id):
                _review_stored_posts(run, connection, forum)


def suspend_closed_forums(run: Run, connection: Connection) -> None:
    """Suspend the authors whose profiles were due on a forum that now turns guests away.

    The forum's own word counts at once. A bare 403 or a 404 may be a server's passing fault, so
    it takes two runs in a row.
    """
    for forum in run.forums.by_id.values():
        news = run.checks[forum.id].ended_by if forum.ended else None
        unread = run.authors.overdue(connection, forum.id) if news and is_bad_news(news) else ()
        says_so = isinstance(news, Closed) and not news.is_bare
        if says_so or forum.was_closed:
            run.authors.suspend(connection, unread)
        run.forums.note(connection, forum, was_closed=bool(unread))


def _review_stored_posts(run: Run, connection: Connection, forum: Forum) -> None:
    checks = run.checks[forum.id]
    if checks.rechecked_route != forum.route:
        checks.rechecked_route = forum.route
        origins = moves.possible_origins(connection, forum)
        if origin := moves.find_by_posts(connection, forum, origins):
            run.forums.read_again(connection, take_over(run, connection, forum, origin))
            return
        run.listings.queue_rechecks(connection, forum.id, forum.listing_kind)
    if forum.route == THREADS and forum.held_posts:
        run.passes.hide_threadless(connection, forum.id)


async def _has_recovered(run: Run, forum: Forum) -> bool:
    """Queue a forum's failed pages again if a witness reads well where earlier none did."""
    for kind in (Kind.PROFILE, forum.listing_kind):
        health = run.health[forum.id, kind]
        news, health.unbelieved = health.unbelieved, None
        was_ended_for_good = forum.ended and not (isinstance(news, Missing) and health.was_given_up)
        if news is None or was_ended_for_good or health.second_chances == _SECOND_CHANCES:
            continue
        health.second_chances += 1
        if not (forum.ended or health.unread) or await witness_reads_well(run, forum, kind, news):
            run.failed_profiles.clear()
            with run.db.write() as connection:
                run.forums.take_up(connection, forum)
                if run.frontier.claim(connection, 1):
                    return True
    return False


async def _judge_route(run: Run, forum: Forum) -> None:
    """Give up a kind of page that has failed to the last, however few of them there were."""
    for kind in (Kind.PROFILE, forum.listing_kind):
        health = run.health[forum.id, kind]
        failure: Failure | None = health.last_failure
        health.last_failure = None
        # An outage says nothing against a forum, but its threads may be spared by it.
        if failure is None or forum.ended or (isinstance(failure, Outage) and kind != Kind.POSTS):
            continue
        if not await witness_reads_well(run, forum, kind, failure):
            with run.db.write() as connection:
                give_up(run, connection, forum, kind, failure)
            return
    checks = run.checks[forum.id]
    if forum.ended or forum.held_posts:
        return
    if forum.route == MEMBERS and checks.lists_posters is False and run.options.route == "auto":
        with run.db.write() as connection:
            give_up(run, connection, forum, Kind.MEMBERS, "its member list shows nobody with posts")
    elif (
        forum.route == MEMBERS
        and checks.met_empty_list
        and not run.reader.has_read(forum.address, Kind.POSTS)
    ):
        with run.db.write() as connection:
            give_up(run, connection, forum, Kind.POSTS, "every list of a member's posts is empty")
    elif not checks.shows_birth_dates:
        await seek_birth_dates(run, forum)
