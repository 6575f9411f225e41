"""What each kind of page leads to. A page's results and its being done commit together."""

from ..failures import Failure, Refusal
from ..kinds import Kind
from ..run import Run
from ..state.tasks import Task
from .lists import visit_directory, visit_index, visit_members, visit_section
from .posts import visit_posts, visit_thread
from .profiles import visit_profile
from .trouble import handle

_VISITS = {
    Kind.INDEX: visit_index,
    Kind.SECTION: visit_section,
    Kind.THREAD: visit_thread,
    Kind.MEMBERS: visit_members,
    Kind.PROFILE: visit_profile,
    Kind.POSTS: visit_posts,
}


async def visit(run: Run, task: Task) -> None:
    """Do one task. Afterwards it is no longer waiting, whatever came of it."""
    forum = run.forums.by_id.get(task.forum_id)
    try:
        if task.kind is Kind.DIRECTORY:
            await visit_directory(run, task)
        elif forum is None or forum.ended:
            with run.db.write() as connection:
                run.frontier.park_forum(connection, task.forum_id)
        elif task.kind in forum.kinds_off_route:
            with run.db.write() as connection:
                run.frontier.discard(connection, forum.id, forum.kinds_off_route)
        elif task.is_past_belief:
            raise Refusal("the pages go on far beyond the listing's stated size")
        else:
            await _VISITS[task.kind](run, forum, task)
            run.strikes.pop((forum.id, task.kind), None)
    except Failure as failure:
        with run.db.write() as connection:
            handle(run, connection, forum, task, failure)
