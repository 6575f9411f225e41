"""Tagging the forums in a database, and reading their topics back."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select, update

from ..database import Database
from ..database.schema import POST_IS_SHOWN, authors, forums, posts
from ..database.sources import choose_sources
from ..embeddings import DEFAULT_ENCODER
from ..errors import CorpusError
from ..masking import Masker
from ..selection import MIXED_TOPIC
from .decisions import MODEL
from .evidence import distinctive_words, topic_keywords
from .sampling import ForumText, sample_forums
from .scoring import Scorer
from .taxonomy import Topic, load_taxonomy


@dataclass(frozen=True)
class ForumTopic:
    id: int
    source: str
    forum: str  # its address
    name: str | None
    topic: str | None
    confidence: float  # 1 where a person or an import gave the topic
    decided_by: str | None
    runner_up: str | None
    evidence: list[str]  # keywords; for different-topics, the forum's distinctive words


def tag_topics(
    db: Database,
    sources: Sequence[str] = (),
    *,
    taxonomy: Path | None = None,
    encoder: str = DEFAULT_ENCODER,
) -> list[ForumTopic]:
    """Give each forum a topic, except where the user or an import gave one; return them all."""
    topics = load_taxonomy(taxonomy)
    listed = forum_topics(db, sources)
    undecided = [forum for forum in listed if forum.decided_by in (None, MODEL)]
    if not undecided:
        return listed
    if not taxonomy:
        _check_built_in(undecided, topics)
    scorer = Scorer(topics, encoder)
    masker = Masker(db)
    with db.read() as connection:
        samples = sample_forums(connection, [forum.id for forum in undecided], masker)
    rows = [
        {**vars(guess), "evidence": _evidence(sample, scorer, guess.topic)}
        for sample, guess in zip(samples.values(), scorer.judge([*samples.values()]), strict=True)
    ]
    # Asked again, because a review may have been applied meanwhile.
    still_open = forums.c.decided_by.is_(None) | (forums.c.decided_by == MODEL)
    with db.write() as connection:
        for forum_id, row in zip(samples, rows, strict=True):
            this = update(forums).where(forums.c.id == forum_id, still_open)
            connection.execute(this.values(decided_by=MODEL, **row))
    return forum_topics(db, sorted({forum.source for forum in listed}))


def forum_topics(db: Database, sources: Sequence[str] = ()) -> list[ForumTopic]:
    """The forums that hold a post, with their topics as they stand."""
    with db.read() as connection:
        names = {id_: name for name, id_ in choose_sources(connection, sources).items()}
        present = select(authors.c.id).where(authors.c.source_id.in_(names), ~authors.c.withdrawn)
        with_posts = select(posts.c.forum_id).where(posts.c.author_id.in_(present), POST_IS_SHOWN)
        rows = connection.execute(select(forums).where(forums.c.id.in_(with_posts))).all()
    if not rows:
        raise CorpusError(
            f"No post in {', '.join(names.values())} belongs to a forum, and topics are given to "
            "forums. Import a file with a forum or topic column, or choose another --source."
        )
    found = (
        ForumTopic(
            id=row.id,
            source=names[row.source_id],
            forum=row.address,
            name=row.name,
            topic=row.topic,
            confidence=row.confidence or float(bool(row.topic)),
            decided_by=row.decided_by,
            runner_up=row.runner_up,
            evidence=row.evidence or [],
        )
        for row in rows
    )
    return sorted(found, key=lambda forum: (forum.source, forum.forum))


def _check_built_in(undecided: Sequence[ForumTopic], built_in: Sequence[Topic]) -> None:
    """A forgotten --taxonomy would silently undo the user's own topics."""
    known = {None, MIXED_TOPIC, *(topic.name for topic in built_in)}
    if own := [forum.topic for forum in undecided if forum.topic not in known]:
        raise CorpusError(
            f"These forums were tagged from a taxonomy with the topic {own[0]!r}. Pass it again "
            "with --taxonomy FILE; to go back, pass a fresh copy from --write-taxonomy."
        )


def _evidence(sample: ForumText, scorer: Scorer, topic: str) -> list[str]:
    if topic == MIXED_TOPIC:
        return distinctive_words(sample)
    return topic_keywords(sample, scorer.keywords, scorer.names.index(topic))
