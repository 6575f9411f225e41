"""From a file's records to posts, adding their authors and forums on the way."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, insert, select, update

from ..ages import AgeRange
from ..database import batches
from ..database.keys import Key
from ..database.schema import authors, forgotten, forums, labels
from ..database.sources import IMPORTED, UNNAMED, ensure_source
from ..errors import CorpusError
from ..readers import Record
from ..readers.values import is_guest
from ..text import MAX_POST_CHARACTERS, clean, text_hash
from .identity import contradicts, other_labels
from .rules import Author, Post

# An author's `network` and `user_id`.
Identity = tuple[str, str]

# How much further apart than their dates one person's ages may be, and how far without dates.
_SPARE_YEARS, _MOST_YEARS = 10, 25
_STRAY_AGES = 11  # So many may be slips of typing.


@dataclass(slots=True)
class _Met:
    """An author, as far as the import has got."""

    author: Author
    labels: dict[str, str] = field(default_factory=dict)
    posts: int = 0
    ages: dict[AgeRange, datetime | None] = field(default_factory=dict)  # and when first stated


class Importer:
    """Turns the records of one import into the posts of `source`.

    `network` is that of the authors whom the records name.
    """

    def __init__(self, connection: Connection, key: Key, source: str, network: str) -> None:
        self._connection, self._key, self._source = connection, key, source
        self._network = network
        self.source_id = ensure_source(connection, source)
        self.labels_added = 0  # to authors
        self._names: set[str | None] = set()
        self._forgotten = set(connection.scalars(select(forgotten.c.pseudonym)))
        self._met: dict[Identity, _Met] = {}
        self._forum_ids: dict[tuple[str | None, str | None], int | None] = {(None, None): None}
        self._unnamed_texts: Counter[int] = Counter()
        self._spellings: dict[str, dict[str, str]] = {}

    def posts(self, records: Iterator[Record]) -> Iterator[Post]:
        for batch in batches(records):
            yield from (Post(record.dropped) for record in batch if record.dropped)
            kept = [(self._identity(record), record) for record in batch if not record.dropped]
            self._meet(kept)
            for identity, record in kept:
                met = self._met.get(identity)
                yield self._post(met, record) if met else Post("forgotten")
                if not record.author:
                    self._met.pop(identity, None)
            self._names.update(record.nickname for record in batch)
            self._names.update(name for (network, name), _ in kept if not network)

    def nicknames(self) -> set[str]:
        """Those of the authors met so far, whether new to the source or not."""
        return {name for name in self._names if name and not is_guest(name)}

    def _identity(self, record: Record) -> Identity:
        if record.author:
            return self._network, record.author
        # Named after its text, a row is the same author in a re-sorted or longer file.
        digest = text_hash(clean(record.text))
        self._unnamed_texts[digest] += 1
        return UNNAMED, f"{digest}#{self._unnamed_texts[digest]}"

    def _meet(self, records: list[tuple[Identity, Record]]) -> None:
        """Load the authors not met before, and add those whom the source lacks."""
        genders: dict[Identity, str | None] = {}
        for identity, record in records:
            if identity not in self._met:
                genders.setdefault(identity, record.gender)
        pseudonyms = {self._key.pseudonym(self._source, *who): who for who in genders}
        wanted = {
            pseudonym: who
            for pseudonym, who in pseudonyms.items()
            if self._forgotten.isdisjoint([pseudonym, who[1]])  # An export's ids are pseudonyms.
        }
        stored = self._load(wanted)
        if not (new := {name: who for name, who in wanted.items() if name not in stored}):
            return
        rows = [
            {"pseudonym": name, "network": who[0], "user_id": who[1], "gender": genders[who]}
            for name, who in new.items()
        ]
        self._connection.execute(insert(authors).values(source_id=self.source_id), rows)
        self._load(new)

    def _load(self, wanted: Mapping[str, Identity]) -> set[str]:
        if not wanted:
            return set()
        of_author = (labels.c.author_id == authors.c.id) & labels.c.post_id.is_(None)
        found = self._connection.execute(
            select(*authors.c["pseudonym", "id", "gender"], *labels.c["task", "value"])
            .outerjoin_from(authors, labels, of_author)
            .where(authors.c.pseudonym.in_(wanted))
        ).all()
        for pseudonym, author_id, gender, name, value in found:
            met = self._met.setdefault(wanted[pseudonym], _Met(Author(author_id, gender=gender)))
            met.labels |= {name: value} if name else {}
        return {row.pseudonym for row in found}

    def _post(self, met: _Met, record: Record) -> Post:
        if len(record.text) > MAX_POST_CHARACTERS:
            raise CorpusError(
                f"{record.origin}: a post of over {MAX_POST_CHARACTERS:,} characters. Split it, "
                "or close the quotation mark that swallowed the rows after it."
            )
        if record.gender and record.gender != met.author.gender:
            self._add_gender(met, record)
        if record.author_labels:
            self._add_labels(met, self._respelled(record.author_labels), record.origin)
        if record.age and record.age not in met.ages:
            met.ages[record.age] = record.date
            _check_one_person(record.origin, met.ages)
        met.posts += 1
        return Post(
            met.author,
            record.text,
            forum_id=self._forum_id(record.forum, record.topic),
            position=met.posts,
            posted_at=record.date,
            age=record.age,
            labels=record.labels and self._respelled(record.labels),
            origin=record.origin,
            markup=record.markup,
        )

    def _add_gender(self, met: _Met, record: Record) -> None:
        if met.author.gender:
            raise other_labels(record.origin)
        met.author = Author(met.author.id, gender=record.gender)
        known = update(authors).where(authors.c.id == met.author.id).values(gender=record.gender)
        self._connection.execute(known)
        self.labels_added += 1

    def _add_labels(self, met: _Met, given: Mapping[str, str], origin: str) -> None:
        if contradicts(given, met.labels):
            raise other_labels(origin)
        for name in sorted(given.keys() - met.labels.keys()):
            met.labels[name] = given[name]
            label = {"author_id": met.author.id, "task": name, "value": given[name]}
            self._connection.execute(insert(labels).values(given_by=IMPORTED), label)
            self.labels_added += 1

    def _respelled(self, given: Mapping[str, str]) -> dict[str, str]:
        """`lazio` and `Lazio` are one class, spelled as the source first had it."""
        for name in given.keys() - self._spellings.keys():
            query = select(labels.c.value).join(authors).distinct()
            query = query.where(labels.c.task == name, authors.c.source_id == self.source_id)
            self._spellings[name] = {_folded(v): v for v in self._connection.scalars(query)}
        return {name: self._spellings[name].setdefault(_folded(v), v) for name, v in given.items()}

    def _forum_id(self, name: str | None, topic: str | None) -> int | None:
        """Topics belong to forums, so a topic without a forum gets one of its own."""
        if (name, topic) not in self._forum_ids:
            address = clean(" / ".join(filter(None, (name, topic))))
            forum = {"source_id": self.source_id, "address": address}
            details = {
                "name": name and clean(name),
                "topic": topic and clean(topic),
                "decided_by": topic and IMPORTED,
            }
            self._forum_ids[name, topic] = self._connection.scalar(
                select(forums.c.id).filter_by(**forum)
            ) or self._connection.scalar(
                insert(forums).values(forum | details).returning(forums.c.id)
            )
        return self._forum_ids[name, topic]


def _check_one_person(origin: str, ages: Mapping[AgeRange, datetime | None]) -> None:
    young, old = min(ages), max(ages)
    first, last = ages[young], ages[old]
    allowed = abs(last.year - first.year) + _SPARE_YEARS if first and last else _MOST_YEARS
    if len(ages) > _STRAY_AGES and old.low - young.high > allowed:
        raise CorpusError(
            f"{origin}: this author has {len(ages)} ages, from {young} to {old}, so is not one "
            "person. If the name stands for guests or for no name, replace it with [deleted]."
        )


def _folded(value: str) -> str:
    return value.lower().replace("’", "'")
