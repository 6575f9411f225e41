"""Visits to the pages that hold posts."""

from collections.abc import Sequence

from sqlalchemy import Connection

from corpus.ages import age_on
from corpus.ingest import Author

from ..failures import Closed, Failure, Unreadable, Wall
from ..kinds import Kind
from ..pages.posts import PagePost, Thread, read_owner, read_readable_posts, read_thread
from ..run import Run
from ..state.forums import Forum
from ..state.people import Standing
from ..state.posts import DOCUMENT_WORDS, document_words, mark_of, store_posts, usable_among
from ..state.tasks import Stage, Task
from .paging import finish_page
from .profiles import meet
from .trouble import handle


async def visit_posts(run: Run, forum: Forum, task: Task) -> None:
    """A page of a member's posts, fetched only if their profile lets us keep them."""
    if not await _is_wanted(run, forum, task):
        return
    page, posts = await run.reader.read(
        forum.address, Kind.POSTS, read_readable_posts, task.item, task.start
    )
    named = {post.author_id for post in posts} - {None} or {read_owner(page)}
    if named - {None, task.item}:
        raise Unreadable("the page lists someone else's posts")
    person = str(task.pseudonym)
    with run.db.write() as connection:
        author = run.people.look_up(connection, [person]).get(person)
        if not isinstance(author, Author):  # forgotten while the page was in flight
            run.frontier.drop_person(connection, person)
            return
        following = finish_page(run, connection, task, page, [mark_of(post) for post in posts])
        last_is_new = _store(run, connection, forum, [(post, author) for post in posts])
        newest_first = _is_newest_first(posts)
        if not (newest_first and _was_under_age(run, author, posts[-1])):
            _queue(run, connection, following, again=last_is_new)
        if task.start == 0 and not last_is_new and not newest_first:
            run.frontier.reopen_end(connection, task)
        lacked_document = task.stage == Stage.DOCUMENTS
        if lacked_document and document_words(connection, author.id) >= DOCUMENT_WORDS:
            run.frontier.put_off(connection, person)


async def visit_thread(run: Run, forum: Forum, task: Task) -> None:
    """A page of a thread. Its posts wait in memory until their authors are known."""
    assert task.item
    page, posts = await run.reader.read(
        forum.address, Kind.THREAD, read_readable_posts, task.item, task.start
    )
    ids = filter(None, (post.author_id for post in posts))
    people = {user_id: run.people.pseudonym(forum.network, user_id) for user_id in ids}
    failure = await _meet_all(run, forum, people)
    with run.db.write() as connection:
        following = finish_page(run, connection, task, page, [mark_of(post) for post in posts])
        known = run.people.look_up(connection, people.values())
        found = [
            (post, standing)
            for post in posts
            if (standing := known.get(people[post.author_id]) if post.author_id else "guest")
        ]
        last_is_new = _store(run, connection, forum, found, read_thread(page, task.item))
        _queue(run, connection, following, again=last_is_new)
        if failure:  # One unreadable profile holds back that person's posts, and no others.
            run.frontier.reopen(connection, task, even_if_recent=True)
            handle(run, connection, forum, task, failure)


async def _is_wanted(run: Run, forum: Forum, task: Task) -> bool:
    """Whether to fetch the page. If not, the task is taken out of the way."""
    assert task.item and task.pseudonym
    limit = run.options.words_per_author
    if task.start and not limit:  # The pages of someone not kept are never queued.
        return True
    author, profile = await meet(run, forum, task.item)
    has_enough = False
    if isinstance(author, Author) and limit:
        with run.db.read() as connection:
            has_enough = document_words(connection, author.id) >= limit
    never_posted = task.size is None and profile and profile.posts == 0
    if isinstance(author, Author) and not has_enough and not never_posted:
        return True
    with run.db.write() as connection:
        if has_enough:
            run.frontier.park(connection, task)
        elif isinstance(author, Author):
            run.frontier.finish(connection, task)
        else:
            run.frontier.drop_person(connection, task.pseudonym)
    return False


async def _meet_all(run: Run, forum: Forum, people: dict[int, str]) -> Failure | None:
    """Read the profiles of the strangers among `people`, and return the last failure."""
    with run.db.read() as connection:
        known = run.people.look_up(connection, people.values())
    last: Failure | None = None
    for user_id in [user_id for user_id, person in people.items() if person not in known]:
        try:
            await meet(run, forum, user_id)
        except Closed as closed:
            if closed.wall is not Wall.DENIED or isinstance(last, Closed):
                return closed
            last = closed  # One private profile is not yet a wall.
        except Failure as failure:
            last = last if isinstance(last, Closed) else failure
    return last


def _queue(run: Run, connection: Connection, following: Task | None, *, again: bool) -> None:
    """Queue the next page; `again`, even if it was read, since new posts may have moved onto it."""
    if following and again:
        run.frontier.reopen(connection, following, even_if_recent=following.kind is Kind.POSTS)
    elif following:
        run.frontier.add(connection, [following])


def _store(
    run: Run,
    connection: Connection,
    forum: Forum,
    found: Sequence[tuple[PagePost, Standing]],
    thread: Thread | None = None,
) -> bool:
    """Store the posts and count them for the display. True if the last one is new."""
    stored = store_posts(connection, run.db.key, run.crawl, forum.id, found, thread)
    run.tally.stored += stored.tally.stored
    run.tally.dropped += stored.tally.dropped
    writers = {standing.id for _, standing in found if isinstance(standing, Author)}
    if stored.tally.stored and (short := writers - run.usable_authors):
        run.usable_authors |= usable_among(connection, list(short))
    return stored.last_is_new


def _is_newest_first(posts: Sequence[PagePost]) -> bool:
    times = [post.posted_at for post in posts if post.posted_at]
    return times[0] > times[-1] and times == sorted(times, reverse=True)


def _was_under_age(run: Run, author: Author, post: PagePost) -> bool:
    if not (post.posted_at and author.birth_date):
        return False
    return age_on(post.posted_at, author.birth_date) < run.options.min_age
