"""Which sources a command works on. They never pool by accident."""

import logging
from collections.abc import Sequence

from sqlalchemy import Connection, exists, select

from ..errors import CorpusError
from . import insert_new
from .schema import authors, posts, sources

CRAWL = "crawl"
# Who gave a label, or decided a topic, that came with a file.
IMPORTED = "import"
# The `network` of an author whom their file does not name.
UNNAMED = "row"

logger = logging.getLogger(__name__)


def ensure_source(connection: Connection, name: str) -> int:
    """The id of the source called `name`, which is added if new."""
    find = select(sources.c.id).where(sources.c.name == name)
    if connection.scalar(find) is None:
        insert_new(connection, sources, [{"name": name}])
    return int(connection.execute(find).scalar_one())


def filled_sources(connection: Connection) -> dict[str, int]:
    """The sources that hold a post, name to id."""
    has_post = exists().where(
        authors.c.source_id == sources.c.id, posts.c.author_id == authors.c.id
    )
    query = select(sources.c.name, sources.c.id).where(has_post).order_by(sources.c.name)
    return {row.name: row.id for row in connection.execute(query)}


def choose_sources(connection: Connection, names: Sequence[str] = ()) -> dict[str, int]:
    """The named sources, name to id; without names, the only one, or else `crawl`."""
    filled = filled_sources(connection)
    if not filled:
        raise CorpusError(
            "The database has no posts. Run `scrapy crawl forumfree` or `corpus import FILE` "
            "first, or name another database with --db."
        )
    choices = ", ".join(filled)
    if unknown := [name for name in names if name not in filled]:
        raise CorpusError(f"No source is called {unknown[0]!r}. The sources are: {choices}.")
    if names:
        return {name: filled[name] for name in names}
    if len(filled) == 1:
        return filled
    if CRAWL not in filled:
        raise CorpusError(f"The database has several sources ({choices}). Choose with --source.")
    logger.info("Using the source %r of %s; choose with --source.", CRAWL, choices)
    return {CRAWL: filled[CRAWL]}
