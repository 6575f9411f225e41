"""What a corpus holds, and what was dropped on the way in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select

from .. import ages
from ..ages import AgeRange
from ..database import Database, schema
from ..database.crawl_state import completeness
from ..database.schema import POST_IS_SHOWN, authors, drops, forums, posts
from ..database.sources import CRAWL, choose_sources, filled_sources
from ..documents import main_group
from ..errors import CorpusError
from ..text.language import UNDETERMINED
from .audit import AUDITED_POSTS, audit_ages
from .breakdowns import by_label
from .counted import AUTHOR_IS_KNOWN, select_counted
from .figures import NO_TOPIC, OTHER_AGES, UNKNOWN, Count, Stats, age_order
from .measures import association, concentration


class _Cell(NamedTuple):
    """One author's posts of one forum, age and language."""

    author: int
    source: int
    gender: str | None
    withdrawn: bool
    known: bool  # else the author only stands for a row of a file
    forum: int | None
    age_min: int | None
    age_max: int | None
    lang: str
    posts: int
    words: int


def corpus_stats(
    db: Database,
    sources: Sequence[str] = (),
    age_classes: str | None = None,
    *,
    audit_posts: int = AUDITED_POSTS,
) -> Stats:
    """Count the named sources; without names, the crawl, or else every source.

    The audit of ages reads a sample of about `audit_posts`; 0 reads every post.
    """
    if audit_posts < 0:
        raise CorpusError(f"--audit-posts is {audit_posts}. Give 0 or more.")
    with db.read() as connection:
        names = _sources(connection, sources)
        classes = _classes(connection, names, age_classes)
        topics = dict(connection.execute(select(forums.c.id, forums.c.topic)).all())
        counter = _Counter(topics, classes)
        for _, cells in groupby(_cells(connection, names), attrgetter("author")):
            counter.add_author(list(cells))
        stats = counter.stats(names, completeness(connection) if CRAWL in names.values() else {})
        _add_drops(connection, names, stats, counter.age_group)
        stats.by_label = by_label(connection, names)
        if aged := stats.posts - stats.by_age.get(UNKNOWN, Count()).posts:
            stats.age_audit = audit_ages(connection, names, aged, audit_posts)
    return stats


def _sources(connection: Connection, asked: Sequence[str]) -> dict[int, str]:
    """A source with no post still has a funnel, which says why it has none."""
    every = {source.name: source.id for source in connection.execute(select(schema.sources))}
    if asked and every.keys() >= set(asked):
        chosen = {name: every[name] for name in asked}
    elif asked or CRAWL in filled_sources(connection):
        chosen = choose_sources(connection, asked)
    else:
        chosen = every
    return {chosen[name]: name for name in sorted(chosen)}


def _classes(
    connection: Connection, source_ids: Collection[int], name: str | None
) -> tuple[AgeRange, ...]:
    held = select_counted(source_ids, *posts.c["age_min", "age_max"]).distinct()
    ranges = {AgeRange(low, high) for low, high in connection.execute(held) if low is not None}
    try:
        return ages.age_classes(name, ranges)
    except CorpusError:
        if name:
            raise
        return ages.FIVE_CLASSES  # The sources' own ranges overlap.


def _cells(connection: Connection, source_ids: Collection[int]) -> Iterator[_Cell]:
    """In author order, from the index that covers them: no text is read."""
    key = posts.c["author_id", "forum_id", "age_min", "age_max", "lang"]
    chosen = select(authors.c.id).where(authors.c.source_id.in_(source_ids))
    cells = (
        select(*key, func.count().label("posts"), func.sum(posts.c.words).label("words"))
        .where(posts.c.author_id.in_(chosen), POST_IS_SHOWN)
        .group_by(*key)
        .subquery()
    )
    query = (
        select(
            *authors.c["id", "source_id", "gender", "withdrawn"],
            AUTHOR_IS_KNOWN,
            *cells.c["forum_id", "age_min", "age_max"],
            func.coalesce(cells.c.lang, authors.c.lang, UNDETERMINED),
            *cells.c["posts", "words"],
        )
        .join_from(cells, authors, cells.c.author_id == authors.c.id)
        .order_by(authors.c.id)
    )
    return map(_Cell._make, connection.execute(query.execution_options(yield_per=2000)))


def _age_group(classes: Sequence[AgeRange], low: int | None, high: int | None) -> str:
    if low is None or high is None:
        return UNKNOWN
    if found := ages.class_of(AgeRange(low, high), classes):
        return str(found)
    if high < classes[0].low:
        return f"<{classes[0].low}"
    return f">{classes[-1].high}" if low > classes[-1].high else OTHER_AGES


class _Counter:
    """Takes one author at a time, so that memory does not grow with the posts."""

    def __init__(self, topics: Mapping[int, str | None], classes: Sequence[AgeRange]) -> None:
        self.age_group = cache(partial(_age_group, classes))
        self._topics: dict[int | None, str] = {id_: t for id_, t in topics.items() if t}
        self._classes = [str(age_class) for age_class in classes]
        self._counts: dict[str, dict[Any, Count]] = defaultdict(lambda: defaultdict(Count))
        self._outputs: Counter[tuple[int, int]] = Counter()
        self._main_groups: Counter[tuple[str, str]] = Counter()
        self._posts_of_unknown_authors = 0

    def add_author(self, cells: Sequence[_Cell]) -> None:
        if cells[0].withdrawn:
            self._add("withdrawn", cells, [None] * len(cells))
            return
        topics = [self._topics.get(cell.forum, NO_TOPIC) for cell in cells]
        groups = [self.age_group(cell.age_min, cell.age_max) for cell in cells]
        pairs = list(zip(topics, groups, strict=True))
        self._add("topic", cells, topics)
        self._add("age", cells, groups)
        self._add("table", cells, pairs)
        for name in ("source", "forum", "gender", "lang"):
            self._add(name, cells, [getattr(cell, name) or UNKNOWN for cell in cells])
        if not cells[0].known:
            self._posts_of_unknown_authors += sum(cell.posts for cell in cells)
            return
        self._outputs[sum(cell.posts for cell in cells), sum(cell.words for cell in cells)] += 1
        words: Counter[tuple[str, str]] = Counter()
        for (topic, group), cell in zip(pairs, cells, strict=True):
            if topic != NO_TOPIC and group in self._classes:
                words[group, topic] += cell.words
        if words:
            group, topic = main_group(words)
            self._main_groups[topic, group] += 1

    def stats(self, sources: Mapping[int, str], crawl: dict[str, Any]) -> Stats:
        by_source = {name: self._counts["source"][id_] for id_, name in sources.items()}
        by_topic = self._largest_first("topic")
        groups = sorted(self._counts["age"], key=age_order)
        table = self._counts["table"]
        return Stats(
            posts=sum(count.posts for count in by_source.values()),
            authors=sum(count.authors for count in by_source.values()),
            forums=len(self._counts["forum"].keys() - {UNKNOWN}),
            words=sum(count.words for count in by_source.values()),
            posts_of_unknown_authors=self._posts_of_unknown_authors,
            withdrawn=self._counts["withdrawn"][None],
            sources=by_source,
            age_classes=self._classes,
            by_topic=by_topic,
            by_age={group: self._counts["age"][group] for group in groups},
            by_topic_and_age={t: {group: table[t, group] for group in groups} for t in by_topic},
            by_gender=self._largest_first("gender"),
            by_language=self._largest_first("lang"),
            concentration=concentration(self._outputs),
            topic_predicts_age=association(self._main_groups),
            crawl=crawl,
        )

    def _add(self, grouping: str, cells: Sequence[_Cell], keys: Sequence[object]) -> None:
        counts = self._counts[grouping]
        for key, cell in zip(keys, cells, strict=True):
            counts[key].posts += cell.posts
            counts[key].words += cell.words
        for key in set(keys):
            counts[key].authors += cells[0].known

    def _largest_first(self, grouping: str) -> dict[str, Count]:
        return dict(sorted(self._counts[grouping].items(), key=lambda c: (-c[1].posts, c[0])))


def _add_drops(
    connection: Connection, source_ids: Collection[int], stats: Stats, age_group: Callable[..., str]
) -> None:
    rows = connection.execute(select(drops).where(drops.c.source_id.in_(source_ids))).all()
    totals: Counter[str] = Counter()
    for row in sorted(rows, key=attrgetter("reason")):
        totals[row.reason] += row.posts
        for funnel, group in (
            (stats.dropped_by_age, age_group(row.age_min, row.age_max)),
            (stats.dropped_by_gender, row.gender or UNKNOWN),
        ):
            counts = funnel.setdefault(row.reason, {})
            counts[group] = counts.get(group, 0) + row.posts
    stats.dropped = dict(totals.most_common())
