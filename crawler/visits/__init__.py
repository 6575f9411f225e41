"""What each kind of page leads to. A page's results and its being done commit together."""

from ..failures import Failure, Refusal
from ..kinds import Kind
from ..run import Run
from ..state.visit import Visit
from .lists import visit_directory, visit_index, visit_members, visit_section
from .member_posts import visit_posts
from .profiles import visit_profile
from .threads import visit_thread
from .trouble import handle

_VISITS = {
    Kind.INDEX: visit_index,
    Kind.SECTION: visit_section,
    Kind.THREAD: visit_thread,
    Kind.MEMBERS: visit_members,
    Kind.PROFILE: visit_profile,
    Kind.POSTS: visit_posts,
}


async def make(run: Run, visit: Visit) -> None:
    """Make one visit. Afterwards it is no longer waiting, whatever came of it."""
    forum = run.forums.by_id.get(visit.forum_id)
    try:
        if visit.kind is Kind.DIRECTORY:
            await visit_directory(run, visit)
        elif forum is None or forum.ended:
            with run.db.write() as connection:
                run.frontier.park_forum(connection, visit.forum_id)
        elif visit.kind in forum.kinds_off_route:
            with run.db.write() as connection:
                run.frontier.discard(connection, forum.id, forum.kinds_off_route)
        elif visit.exceeds_stated_size:
            raise Refusal("the pages go on far beyond the listing's stated size")
        else:
            await _VISITS[visit.kind](run, forum, visit)
    except Failure as failure:
        if forum is run.forums.by_id.get(visit.forum_id):  # else it has just been found elsewhere
            with run.db.write() as connection:
                handle(run, connection, forum, visit, failure)
