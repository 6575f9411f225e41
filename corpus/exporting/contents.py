"""What one side of an export holds, counted as it is written."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..ages import AgeRange
from ..selection import Document


@dataclass
class SideContents:
    authors: set[str] = field(default_factory=set)
    totals: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    topics: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    ages: set[AgeRange] = field(default_factory=set)
    shortest_posts: set[int] = field(default_factory=set)
    outline: dict[str, list[Any]] = field(default_factory=dict)  # of a side of a split

    def add(self, document: Document) -> None:
        self.authors.add(document.author)
        self.totals["documents"] += 1
        self.totals["posts"] += len(document.posts)
        self.totals["words"] += document.words
        self.labels[document.label or "none"] += 1
        self.topics[document.topic or "none"] += 1
        self.languages[document.lang] += 1
        self.shortest_posts.add(document.shortest_post)
        if document.age_span:
            self.ages.add(document.age_span)

    def summary(self) -> dict[str, Any]:
        groups = {"labels": self.labels, "topics": self.topics, "languages": self.languages}
        return {
            "authors": len(self.authors),
            **{name: self.totals[name] for name in ("documents", "posts", "words")},
            **{name: dict(sorted(counts.items())) for name, counts in groups.items()},
        }


def age_bounds(sides: Iterable[SideContents]) -> dict[str, int] | None:
    """The youngest and oldest age at which any post was written; for ranges, their ends."""
    if not (ages := [age for side in sides for age in side.ages]):
        return None
    return {"youngest": min(age.low for age in ages), "oldest": max(age.high for age in ages)}
