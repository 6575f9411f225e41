"""Visits to the pages of a thread."""

from dataclasses import replace

from ..failures import Closed, Failure, Wall
from ..pages.counts import read_thread_size
from ..pages.posts import read_thread
from ..run import Run
from ..state.forums import Forum
from ..state.posts import MetPost
from ..state.visit import Visit
from .paging import finish_posts, go_on, read_posts
from .profiles import meet, suggest_witnesses
from .storing import store, storing
from .trouble import handle


async def visit_thread(run: Run, forum: Forum, visit: Visit) -> None:
    """A page of a thread. Its posts wait in memory until their authors are known."""
    assert visit.item
    if not (found := await read_posts(run, forum, visit)):
        return
    page, posts = found
    thread = read_thread(page, visit.item)
    if visit.size is None:
        visit = replace(visit, size=read_thread_size(page))
    ids = filter(None, (post.author_id for post in posts))
    pseudonyms = {user_id: run.authors.pseudonym(forum.network, user_id) for user_id in ids}
    failure = await _meet_all(run, forum, pseudonyms)
    with storing(run) as connection:
        onward = finish_posts(run, connection, forum, visit, page, posts)
        known = run.authors.look_up(connection, pseudonyms.values(), even_stale=True)
        met = []
        for post in posts:
            pseudonym = pseudonyms[post.author_id] if post.author_id else None
            if standing := known.get(pseudonym) if pseudonym else "guest":
                met.append(MetPost(post, standing, pseudonym, thread.id, thread))
        run.remember_nicknames(connection, (name for post in posts for name in post.nicknames()))
        store(run, connection, forum, met)
        if failure:  # One unreadable profile holds back that author's posts, and no others.
            run.frontier.reopen(connection, visit, even_if_recent=True)
        go_on(run, connection, visit, onward)
        if failure:
            handle(run, connection, forum, visit, failure)


async def _meet_all(run: Run, forum: Forum, pseudonyms: dict[int, str]) -> Failure | None:
    """Read the profiles that are not known or are old, and return the gravest failure."""
    with run.db.read() as connection:
        known = run.authors.look_up(connection, pseudonyms.values())
    suggest_witnesses(run, forum, pseudonyms, known)
    gravest: Failure | None = None
    for user_id in [user_id for user_id, pseudonym in pseudonyms.items() if pseudonym not in known]:
        try:
            await meet(run, forum, user_id)
        except Failure as failure:
            if isinstance(failure, Closed) and failure.wall in (Wall.CHALLENGE, Wall.ROBOTS):
                return failure
            gravest = failure if gravest is None or type(gravest) is Failure else gravest
    return gravest
