"""Storing a page's posts, and counting them for the display."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection

from ..run import Run
from ..state.forums import Forum
from ..state.posts import MetPost, store_posts


@contextmanager
def storing(run: Run) -> Iterator[Connection]:
    """A transaction, after which the run's listener hears how many posts it stored."""
    before = run.tally.stored
    with run.db.write() as connection:
        yield connection
    if run.on_stored and run.tally.stored > before:
        run.on_stored(run.tally.stored - before)


def store(run: Run, connection: Connection, forum: Forum, met: Sequence[MetPost]) -> None:
    tally, edits = store_posts(connection, run.db.key, run.crawl, forum, met)
    if tally.stored and not forum.gave_text:
        forum.gave_text = True
        run.forums.note(connection, forum, gave_text=True)
    run.tally.stored += tally.stored
    run.tally.dropped += tally.dropped
    run.edits += edits
