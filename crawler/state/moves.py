"""Knowing a forum at a new address, so that its posts and its authors stay what they were."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, delete, func, select, update

from corpus.addresses import NETWORKS
from corpus.database.schema import authors, crawl_forums, forums, frontier, posts

from .forums import Forum

_POSTS_COMPARED = 100


def find_by_board(
    connection: Connection, forum: Forum, board_id: int, name: str | None, marks: Collection[int]
) -> int | None:
    """The known forum with this `ff_cid`, unless its network or its first list belies that.

    `name` and `marks` are what `forum` shows on its own first list.
    """
    same_id = (
        select(forums.c.id, forums.c.name, crawl_forums.c.network)
        .join(crawl_forums)
        .where(crawl_forums.c.board_id == board_id, forums.c.id != forum.id)
    )
    for other in connection.execute(same_id.order_by(forums.c.id)).all():
        # Each network may number its boards from one.
        if len({other.network, forum.network} & set(NETWORKS.values())) > 1:
            continue
        first_list = frontier.c.forum_id == other.id, frontier.c.kind == forum.entrance
        theirs = connection.scalar(
            select(frontier.c.marks).where(*first_list, frontier.c.start == 0)
        )
        shared = len(set(theirs or ()) & set(marks))
        is_alike = not theirs or 2 * shared >= max(len(theirs), len(marks))
        if is_alike or (name and name == other.name):
            return int(other.id)
    return None


def possible_origins(connection: Connection, forum: Forum) -> list[int]:
    """The forums stored before this one whose `ff_cid` is the same, or was never read."""
    board = crawl_forums.c.board_id
    ours = connection.scalar(select(board).where(crawl_forums.c.forum_id == forum.id))
    earlier = select(crawl_forums.c.forum_id).where(crawl_forums.c.forum_id < forum.id)
    possible = earlier.where(board.is_(None) | (board == ours))
    return [] if ours is None else list(connection.scalars(possible))


def find_by_posts(connection: Connection, forum: Forum, others: Collection[int]) -> int | None:
    """One of the `others` that holds most of this forum's oldest posts, or of its own."""
    if not others:
        return None
    signed = select(authors.c.user_id, posts.c.posted_at, posts.c.text_hash).join(authors)
    oldest = signed.where(posts.c.forum_id == forum.id).order_by(posts.c.posted_at)
    ours = connection.execute(oldest.limit(_POSTS_COMPARED)).all()
    alike = signed.add_columns(posts.c.forum_id).where(
        authors.c.user_id.in_({post.user_id for post in ours}),
        posts.c.text_hash.in_({post.text_hash for post in ours}),
        posts.c.forum_id.in_(others),
    )
    signatures = set(map(_signature, ours))
    shared = Counter(
        row.forum_id for row in connection.execute(alike) if _signature(row) in signatures
    )
    for other, count in shared.most_common(1):
        theirs = connection.scalar(select(func.count()).where(posts.c.forum_id == other))
        if 2 * count > min(len(signatures), theirs or 0):
            return int(other)
    return None


def _signature(post: Any) -> tuple[object, ...]:
    """By the day, since a member's list may lack the seconds that a thread shows."""
    return post.user_id, post.posted_at.date(), post.text_hash


def merge(connection: Connection, forum: Forum, into: int, *, moving: bool) -> str:
    """Drop `forum` for the known one that it is. If `moving`, that takes its address.

    Returns the address that the known one then has.
    """
    known = connection.execute(
        select(forums.c.address, crawl_forums.c.former_addresses)
        .join(crawl_forums)
        .where(forums.c.id == into)
    ).one()
    address, former = (forum.address, known.address) if moving else (known.address, forum.address)
    formers = sorted({*(known.former_addresses or ()), former} - {address})
    connection.execute(delete(forums).where(forums.c.id == forum.id))
    connection.execute(update(forums).where(forums.c.id == into).values(address=address))
    its_state = update(crawl_forums).where(crawl_forums.c.forum_id == into)
    connection.execute(its_state.values(former_addresses=formers))
    return str(address)
