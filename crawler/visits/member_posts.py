"""Visits to the pages of a member's posts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Connection

from corpus.ages import age_on
from corpus.ingest import Author
from corpus.selection import MAX_WORDS

from ..failures import Unreadable
from ..pages.posts import PagePost, read_owner
from ..run import Run
from ..state.forums import Forum
from ..state.posts import MetPost, document_words
from ..state.visit import Stage, Visit
from .comparing import agrees_with_threads
from .paging import Onward, finish_empty, finish_posts, go_on, read_posts
from .profiles import meet
from .storing import store, storing


async def visit_posts(run: Run, forum: Forum, queued: Visit) -> None:
    """A page of a member's posts, fetched only if their profile lets us keep them."""
    visit = await _if_wanted(run, forum, queued)
    if not (visit and (found := await read_posts(run, forum, visit))):
        return
    page, posts = found
    named = {post.author_id for post in posts} - {None} or {read_owner(page)}
    if named - {None, visit.item}:
        raise Unreadable("the page lists someone else's posts")
    if not await agrees_with_threads(run, forum, visit, posts):
        return
    pseudonym = str(visit.pseudonym)
    with storing(run) as connection:
        author = run.authors.look_up(connection, [pseudonym], even_stale=True).get(pseudonym)
        if not isinstance(author, Author):  # forgotten while the page was in flight
            run.frontier.drop_author(connection, pseudonym)
            return
        onward = finish_posts(run, connection, forum, visit, page, posts)
        run.remember_nicknames(connection, (name for post in posts for name in post.nicknames()))
        met = [MetPost(post, author, pseudonym, post.thread_id()) for post in posts]
        store(run, connection, forum, met)
        _go_on(run, connection, visit, onward, author, posts)
        lacked_document = visit.stage == Stage.DOCUMENTS
        if lacked_document and document_words(connection, author.id) >= MAX_WORDS:
            run.frontier.put_off(connection, pseudonym)


async def _if_wanted(run: Run, forum: Forum, visit: Visit) -> Visit | None:
    """The visit, with any count that the profile adds. If not wanted, it is put out of the way."""
    assert visit.item and visit.pseudonym
    limit = run.options.words_per_author
    if visit.start and not limit:  # The pages of someone not kept are never queued.
        return visit
    author = await meet(run, forum, visit.item)
    if not isinstance(author, Author):
        with run.db.write() as connection:
            run.frontier.drop_author(connection, visit.pseudonym)
        return None
    if visit.size is None:
        visit = replace(visit, size=run.checks[forum.id].post_counts.get(visit.item))
    if not limit and visit.size != 0:
        return visit
    with run.db.write() as connection:
        if visit.size == 0 and not run.passes.holds_posts(connection, visit):
            finish_empty(run, connection, visit)
        elif (
            limit
            and document_words(connection, author.id) >= limit
            and _is_checked(run, connection, visit)
        ):
            run.frontier.park(connection, visit)
        else:
            return visit
    return None


def _is_checked(run: Run, connection: Connection, visit: Visit) -> bool:
    """Whether no stored post waits for this listing's pass to confirm it."""
    if visit.start == 0 and visit.began_at is None:
        return not run.passes.holds_posts(connection, visit)
    return not run.passes.has_unconfirmed(connection, visit)


def _go_on(
    run: Run,
    connection: Connection,
    visit: Visit,
    onward: Onward,
    author: Author,
    posts: Sequence[PagePost],
) -> None:
    times = [post.posted_at for post in posts if post.posted_at]
    newest_first = times[0] > times[-1] and times == sorted(times, reverse=True)
    assert author.birth_date
    was_minor = newest_first and age_on(times[-1], author.birth_date) < run.options.min_age
    if newest_first and onward.following and (was_minor or run.options.words_per_author):
        # This pass may stop before the end, so what it has gone past is judged now.
        run.passes.hide_unconfirmed(connection, visit, later_than=times[-1] + timedelta(minutes=1))
    if was_minor and onward.following and not run.passes.has_unconfirmed(connection, visit):
        run.passes.settle(connection, visit, counting=False)
        return
    if visit.start == 0 and not onward.last_is_new and not newest_first:
        run.listings.reopen_end(connection, visit)
    go_on(run, connection, visit, onward)
