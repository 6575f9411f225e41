"""The tables. Only `migrations/` creates or changes them; a test keeps the two in step."""

from .content import (
    authors,
    drops,
    forums,
    labels,
    metadata,
    posts,
    predictions,
    settings,
    sources,
    threads,
)
from .crawl import crawl_forums, crawls, frontier, profiles, seen_posts
from .privacy import forgotten, nicknames, release_authors, releases

__all__ = [
    "authors",
    "crawl_forums",
    "crawls",
    "drops",
    "forgotten",
    "forums",
    "frontier",
    "labels",
    "metadata",
    "nicknames",
    "posts",
    "predictions",
    "profiles",
    "release_authors",
    "releases",
    "seen_posts",
    "settings",
    "sources",
    "threads",
]
