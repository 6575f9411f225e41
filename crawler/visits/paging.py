"""Going from one page of a listing to the next. Offsets only grow, and a repeat ends it."""

from collections.abc import Sequence

from sqlalchemy import Connection

from ..failures import Repeated
from ..pages.page import Page
from ..pages.pager import read_pager
from ..run import Run
from ..state.tasks import Task


def finish_page(
    run: Run, connection: Connection, task: Task, page: Page, rows: Sequence[object]
) -> Task | None:
    """Mark as done a page that holds `rows`, and return the page after it."""
    fingerprint = run.frontier.fingerprint(rows)
    if run.frontier.repeats(connection, task, fingerprint):
        raise Repeated("the server sent an earlier page again")
    run.frontier.finish(connection, task, fingerprint)
    run.pages_read[task.kind] += 1
    return task.following(read_pager(page, task.start, len(rows)), len(rows))
