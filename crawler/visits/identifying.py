"""Telling from a forum's first list which forum it is, whatever its address."""

import logging
from collections.abc import Sequence

from sqlalchemy import Connection

from ..pages import lists
from ..pages.page import Page
from ..run import Run
from ..state import moves
from ..state.forums import Forum

logger = logging.getLogger(__name__)


def is_known_forum(
    run: Run, connection: Connection, forum: Forum, page: Page, rows: Sequence[int]
) -> bool:
    """Whether `forum` is a new address of a known one, which then takes its place in the crawl."""
    run.forums.settle_network(connection, forum, lists.read_account_links(page))
    if page.board_id is None:
        return False
    name, marks = lists.read_forum(page).name, [run.frontier.mark(row) for row in rows]
    known = moves.find_by_board(connection, forum, page.board_id, name, marks)
    # Of two forums that both hold posts, an id alone is too little to drop one for.
    if known is None or (forum.held_posts and not moves.find_by_posts(connection, forum, [known])):
        run.forums.note(connection, forum, board_id=page.board_id)
        return False
    take_over(run, connection, forum, known)
    return True


def take_over(run: Run, connection: Connection, forum: Forum, known_id: int) -> Forum:
    """Go on with the known forum in place of `forum`, at whichever address has answered."""
    known = run.forums.by_id.get(known_id)
    has_answered = known is not None and run.listings.has_read_a_list(connection, known_id)
    address = moves.merge(connection, forum, known_id, moving=not has_answered)
    del run.forums.by_id[forum.id]
    if known is not None and has_answered:
        logger.info("%s is the same forum as %s.", forum.address, address)
        return known
    logger.info("%s is a forum that was crawled at another address.", address)
    entered = run.forums.enter(connection, known_id)
    run.authors.queue_rechecks(connection, known_id)
    return entered
