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
from .privacy import forgotten, nicknames, release_authors, releases

__all__ = [
    "authors",
    "drops",
    "forgotten",
    "forums",
    "labels",
    "metadata",
    "nicknames",
    "posts",
    "predictions",
    "release_authors",
    "releases",
    "settings",
    "sources",
    "threads",
]
