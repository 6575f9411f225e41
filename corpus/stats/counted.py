"""The posts that statistics may count."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Select, select

from ..database.schema import POST_IS_SHOWN, authors, posts
from ..database.sources import UNNAMED

AUTHOR_IS_KNOWN = authors.c.network != UNNAMED


def select_counted(source_ids: Collection[int], *columns: Any) -> Select[*tuple[Any, ...]]:
    """These columns of the posts that are still public, and of their authors."""
    present = authors.c.source_id.in_(source_ids) & ~authors.c.withdrawn
    return select(*columns).select_from(posts.join(authors)).where(present, POST_IS_SHOWN)
