"""Who decided each topic, so that a model's guess says so wherever it goes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import select

from ..database import Database
from ..database.schema import forums
from ..database.sources import IMPORTED, choose_sources

MODEL, USER = "model", "user"
# On TAG-it, the model is wrong for about one forum in three below this confidence.
DOUBTFUL_BELOW = 0.9


@dataclass(frozen=True)
class Doubt:
    forum: str  # its address, which is for the user and never for a published file
    topic: str
    confidence: float
    runner_up: str | None


@dataclass(frozen=True)
class TopicDecisions:
    decided_by: dict[str, Counter[str]]  # for each topic, its forums by "model", "user" or "import"
    doubts: list[Doubt]  # the least certain first

    @property
    def by_model(self) -> list[str]:
        """The topics under which a model put at least one forum."""
        return [topic for topic, deciders in self.decided_by.items() if deciders[MODEL]]

    def summary(self) -> dict[str, dict[str, int]]:
        """For each topic, counts of forums. It names none, so it may be published."""
        doubtful = Counter(doubt.topic for doubt in self.doubts)
        return {
            topic: {name: deciders[name] for name in (MODEL, USER, IMPORTED)}
            | {"doubtful": doubtful[topic]}
            for topic, deciders in self.decided_by.items()
        }

    def warning(self) -> str | None:
        """What to tell the user about the doubtful topics, if there are any."""
        if not self.doubts:
            return None
        listed = "".join(
            f"\n  {doubt.forum}: {doubt.topic} ({doubt.confidence:.2f}; else {doubt.runner_up})"
            for doubt in self.doubts
        )
        return (
            "A model chose these doubtful topics. Check them with `corpus tag-topics --review "
            f"topics.csv`:{listed}"
        )


def topic_decisions(
    db: Database, sources: Collection[str], topics: Iterable[str | None]
) -> TopicDecisions:
    """How the forums of these sources came by these topics."""
    wanted = set(filter(None, topics))
    with db.read() as connection:
        source_ids = choose_sources(connection, tuple(sources)).values()
        tagged = select(forums).where(forums.c.source_id.in_(source_ids))
        rows = [row for row in connection.execute(tagged) if row.topic in wanted]
    decided_by: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        decided_by[row.topic][row.decided_by] += 1
    doubts = [
        Doubt(row.address, row.topic, row.confidence or 0, row.runner_up)
        for row in rows
        if row.decided_by == MODEL and (row.confidence or 0) < DOUBTFUL_BELOW
    ]
    doubts.sort(key=lambda doubt: (doubt.confidence, doubt.forum))
    return TopicDecisions(dict(sorted(decided_by.items())), doubts)
