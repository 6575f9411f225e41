"""The tables. Only `migrations/` creates or changes them; a test keeps the two in step."""

from .content import (
    POST_IS_SHOWN,
    authors,
    drops,
    forums,
    labels,
    metadata,
    missing_posts,
    posts,
    predictions,
    settings,
    sources,
    threads,
)
from .crawl import (
    crawl_forums,
    crawls,
    erased_titles,
    frontier,
    profiles,
    seen_posts,
    thread_authors,
    unconfirmed_posts,
)
from .privacy import forgotten, nicknames, release_authors, releases

__all__ = [
    "POST_IS_SHOWN",
    "authors",
    "crawl_forums",
    "crawls",
    "drops",
    "erased_titles",
    "forgotten",
    "forums",
    "frontier",
    "labels",
    "metadata",
    "missing_posts",
    "nicknames",
    "posts",
    "predictions",
    "profiles",
    "release_authors",
    "releases",
    "seen_posts",
    "settings",
    "sources",
    "thread_authors",
    "threads",
    "unconfirmed_posts",
]
