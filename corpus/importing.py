"""`corpus import`: records from files, through ingest, in one transaction."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection, insert, select, update

from .ages import is_plausible
from .database import Database, batches
from .database.keys import Key
from .database.schema import authors, forgotten, forums
from .database.schema import labels as label_table
from .database.sources import CRAWL, IMPORTED, UNNAMED, ensure_source
from .errors import CorpusError
from .ingest import Author, Post, Rules, Tally, ingest
from .ingest.identity import contradicts, other_labels
from .masking.remembering import remember_nicknames
from .output.progress import track
from .readers import Record, read_records
from .tasks import label_name
from .text import MAX_POST_CHARACTERS, clean, text_hash

logger = logging.getLogger(__name__)


def import_files(
    db: Database,
    paths: Sequence[Path],
    *,
    source: str | None = None,
    columns: Mapping[str, str] = {},
    labels: Mapping[str, str] = {},
    rules: Rules | None = None,
    dates: str | None = None,
    quoted: bool = True,
) -> Tally:
    """Import files as `source` (by default the first one's name), all of them or nothing.

    `labels` maps the name of each label to its column's header. Without `rules` every post with
    any text is kept.
    """
    source = source or default_source(paths[0])
    if source == CRAWL:
        raise CorpusError(f"The source {CRAWL!r} is the crawler's. Name another with --source.")
    labels = {label_name(name): header for name, header in labels.items()}
    records = chain.from_iterable(
        read_records(Path(path), columns, labels=labels, dates=dates, quoted=quoted)
        for path in paths
    )
    with db.write() as connection:
        importer = _Importer(connection, db.key, source)
        posts = importer.posts(track(records, "Posts read"))
        tally = ingest(connection, importer.source_id, posts, rules or Rules())
        tally.labels_added += importer.labels_added
        if not tally.seen:
            raise CorpusError(
                f"{paths[0]} holds no posts. `corpus import --help` lists the formats."
            )
        if not (tally.stored or tally.labels_added):
            connection.rollback()  # Not even the funnel changes.
    return tally


def default_source(path: Path) -> str:
    return Path(Path(path).resolve().name.removesuffix(".gz")).stem


@dataclass(slots=True)
class _StoredAuthor:
    """An author, as far as the import has got."""

    id: int
    gender: str | None
    labels: dict[str, str] = field(default_factory=dict)
    posts: int = 0


class _Importer:
    """Turns records into posts, adding their authors and forums on the way."""

    def __init__(self, connection: Connection, key: Key, source: str) -> None:
        self.connection = connection
        self.key = key
        self.source = source
        self.source_id = ensure_source(connection, source)
        self.forgotten = set(connection.scalars(select(forgotten.c.pseudonym)))
        self.authors: dict[tuple[str, str], _StoredAuthor] = {}
        self.forum_ids: dict[tuple[str | None, str | None], int | None] = {(None, None): None}
        self.labels_added = 0
        self.unnamed_texts: Counter[int] = Counter()

    def posts(self, records: Iterator[Record]) -> Iterator[Post]:
        undated = 0
        for batch in batches(records):
            identities = [self._identity(record) for record in batch]
            # Reversed, so that each new author is described by their first record.
            self._meet(dict(zip(reversed(identities), reversed(batch), strict=True)))
            for identity, record in zip(identities, batch, strict=True):
                author = self.authors.get(identity)
                yield self._post(author, record) if author else Post("forgotten")
                undated += bool(record.birth_date and not (record.date or record.age))
                if not record.author:
                    self.authors.pop(identity, None)
        if self.authors and (unnamed := self.unnamed_texts.total()):
            logger.warning("%d rows name no author, so each counts as its own.", unnamed)
        if undated:
            logger.warning("%d posts have a birth date but no date, and so no age.", undated)

    def _identity(self, record: Record) -> tuple[str, str]:
        if record.author:
            return "", clean(record.author)
        # Named after its text, a row is the same author in a re-sorted or longer file.
        digest = text_hash(clean(record.text))
        self.unnamed_texts[digest] += 1
        return UNNAMED, f"{digest}#{self.unnamed_texts[digest]}"

    def _meet(self, firsts: Mapping[tuple[str, str], Record]) -> None:
        """Load the authors not met before, and add those whom the source lacks."""
        wanted = {
            pseudonym: identity
            for identity in reversed(list(firsts))
            if identity not in self.authors
            # An export names its authors by pseudonym.
            and self.forgotten.isdisjoint(
                [pseudonym := self.key.pseudonym(self.source, *identity), identity[1]]
            )
        }
        if not wanted:
            return
        stored = self._load(wanted)
        new = {name: identity for name, identity in wanted.items() if name not in stored}
        if not new:
            return
        rows = [
            {"pseudonym": name, "network": who[0], "user_id": who[1], "gender": firsts[who].gender}
            for name, who in new.items()
        ]
        self.connection.execute(insert(authors).values(source_id=self.source_id), rows)
        remember_nicknames(self.connection, self.key, (i for net, i in new.values() if not net))
        self._load(new)

    def _load(self, wanted: Mapping[str, tuple[str, str]]) -> set[str]:
        of_author = (label_table.c.author_id == authors.c.id) & label_table.c.post_id.is_(None)
        found = self.connection.execute(
            select(*authors.c["pseudonym", "id", "gender"], *label_table.c["task", "value"])
            .outerjoin_from(authors, label_table, of_author)
            .where(authors.c.pseudonym.in_(wanted))
        ).all()
        for pseudonym, author_id, gender, name, value in found:
            author = self.authors.setdefault(wanted[pseudonym], _StoredAuthor(author_id, gender))
            author.labels |= {name: value} if name else {}
        return {row.pseudonym for row in found}

    def _label(self, author: _StoredAuthor, record: Record) -> None:
        if contradicts(record.author_labels, author.labels):
            raise other_labels(record.origin)
        for name in sorted(record.author_labels.keys() - author.labels.keys()):
            value = author.labels[name] = record.author_labels[name]
            label = {"author_id": author.id, "task": name, "value": value, "given_by": IMPORTED}
            self.connection.execute(insert(label_table), label)
            self.labels_added += 1

    def _post(self, author: _StoredAuthor, record: Record) -> Post:
        if len(record.text) > MAX_POST_CHARACTERS:
            raise CorpusError(
                f"{record.origin}: a post of over {MAX_POST_CHARACTERS:,} characters. Split it, "
                "or close the quotation mark that swallowed the rows after it."
            )
        if record.gender and not author.gender:
            author.gender = record.gender
            self.labels_added += 1
            known = update(authors).where(authors.c.id == author.id).values(gender=record.gender)
            self.connection.execute(known)
        if record.gender not in (None, author.gender):
            raise other_labels(record.origin)
        if record.author_labels:
            self._label(author, record)
        born, written = record.birth_date, record.date
        author.posts += 1
        return Post(
            # The birth date gives the age and is not stored.
            Author(
                author.id,
                born if born and written and is_plausible(born, written) else None,
                author.gender,
            ),
            record.text,
            forum_id=self._forum_id(record.forum, record.topic),
            position=author.posts,
            posted_at=written,
            age=record.age,
            labels=record.labels,
            origin=record.origin,
        )

    def _forum_id(self, name: str | None, topic: str | None) -> int | None:
        """Topics belong to forums, so a topic without a forum gets one of its own."""
        if (name, topic) not in self.forum_ids:
            address = clean(" / ".join(filter(None, (name, topic))))
            forum = {"source_id": self.source_id, "address": address}
            details = {
                "name": name and clean(name),
                "topic": topic and clean(topic),
                "decided_by": topic and IMPORTED,
            }
            self.forum_ids[name, topic] = self.connection.scalar(
                select(forums.c.id).filter_by(**forum)
            ) or self.connection.scalar(
                insert(forums).values(forum | details).returning(forums.c.id)
            )
        return self.forum_ids[name, topic]
