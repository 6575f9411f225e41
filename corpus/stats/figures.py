"""What `corpus stats` finds."""

from dataclasses import dataclass, field
from typing import Any

from .audit import AgeAudit
from .measures import Association, Concentration

NO_TOPIC, UNKNOWN, OTHER_AGES = "(no topic)", "unknown", "other"


@dataclass
class Count:
    """An author counts in every group that they wrote in, so only posts and words add up."""

    authors: int = 0
    posts: int = 0
    words: int = 0


@dataclass
class Stats:
    """Withdrawn authors are in `withdrawn` alone. Forums and authors need a post to count."""

    posts: int
    authors: int
    forums: int
    words: int
    posts_of_unknown_authors: int  # from files that name none; they add to no count of authors
    withdrawn: Count
    sources: dict[str, Count]
    age_classes: list[str]
    by_topic: dict[str, Count]
    by_age: dict[str, Count]
    by_topic_and_age: dict[str, dict[str, Count]]
    by_gender: dict[str, Count]
    by_language: dict[str, Count]
    concentration: Concentration
    topic_predicts_age: Association | None
    crawl: dict[str, Any]
    by_label: dict[str, dict[str, Count]] = field(default_factory=dict)
    age_audit: AgeAudit | None = None
    dropped: dict[str, int] = field(default_factory=dict)
    dropped_by_age: dict[str, dict[str, int]] = field(default_factory=dict)
    dropped_by_gender: dict[str, dict[str, int]] = field(default_factory=dict)


def age_order(group: str) -> tuple[bool, int, str]:
    """Sorts age groups from the youngest, with those that name no age last."""
    start = group.lstrip(">").split("-")[0].rstrip("+")
    return group.isalpha(), int(start) if start.isdigit() else -1, group
