"""Preparing an index from the posts of `whole_corpus`."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import Connection, exists, func, select

from ...database import Database, batches
from ...database.schema import authors, posts
from ...database.sources import UNNAMED, choose_sources
from ...documents import whole_corpus
from ...documents.labels import label_names
from ...errors import CorpusError
from ...output.progress import track
from ...selection import ALL_LANGUAGES, Document, Selection
from ...text import count_words
from ...text.language import UNDETERMINED, main_language
from ...text.parsing import installed_models, require_model
from .cohorts import read_cohorts
from .files import Draft, write_file
from .inverting import write_counts, write_positions
from .layout import ABOUT, BOUNDARY, NO_VALUE
from .vocabulary import Vocabulary

FIELDS = ("age", "gender", "topic", "year", "cohort")
SEGMENT_TOKENS = 2_000_000
_MOST_TOKENS = 2**32 - 2**20
_UNKNOWN_AUTHORS = (
    "The authors of these posts are unknown, so each row counts as one. If some rows share an "
    "author, intervals are too narrow and q too small."
)

logger = logging.getLogger(__name__)


def named_sources(db: Database, sources: Sequence[str]) -> tuple[str, ...]:
    with db.read() as connection:
        return tuple(sorted(choose_sources(connection, sources)))


def build(db: Database, selection: Selection, layer: str, folder: Path) -> None:
    logger.info("Preparing the index. Queries are quick from then on, until the corpus changes.")
    with db.read() as connection:
        source_ids = list(choose_sources(connection, selection.sources).values())
        chosen = authors.c.source_id.in_(source_ids)
        notes = _parser_notes(connection, source_ids, selection.lang) if layer != "word" else []
        if connection.scalar(select(exists().where(chosen, authors.c.network == UNNAMED))):
            notes.append(_UNKNOWN_AUTHORS)
        total = connection.scalar(select(func.count()).join_from(authors, posts).where(chosen))
        cells = _Cells(label_names(connection, source_ids), read_cohorts(connection, source_ids))
    draft, vocabulary = Draft(folder), Vocabulary(layer)
    unread = whole_corpus(db, selection)
    first = next(unread)  # Before it, all are read and masked, under a progress bar of their own.
    documents = track(chain([first], unread), "Posts indexed", total)
    segments = _write_text(draft, cells, vocabulary, documents)
    cells.write(draft)
    draft.write_lines("forms", "form_starts", vocabulary.forms)
    draft.write_lines("terms", "term_starts", vocabulary.terms)
    draft.extend("form_terms", vocabulary.form_terms)
    write_positions(draft, segments)
    write_counts(draft, segments, [None, *map(vocabulary.tokenizer.kind, [*vocabulary.terms][1:])])
    about = {
        "sources": selection.sources,
        "layer": layer,
        "notes": notes,
        "values": {field: list(values) for field, values in cells.values.items()},
        "placeholders": sorted(vocabulary.tokenizer.placeholders),
        "sizes": draft.finish(),
    }
    write_file(folder / ABOUT, json.dumps(about).encode())


def _parser_notes(connection: Connection, source_ids: Sequence[int], lang: str | None) -> list[str]:
    """Fail if the main language has no model, and name the others that have none."""
    own = func.coalesce(posts.c.lang, authors.c.lang, UNDETERMINED).label("own")
    query = select(own, func.sum(posts.c.words)).join_from(authors, posts).group_by("own")
    words = Counter(
        dict(connection.execute(query.where(authors.c.source_id.in_(source_ids))).all())
    )
    require_model(lang if lang and lang != ALL_LANGUAGES else main_language(words))
    lacking = words.keys() - installed_models().keys()
    if lang != ALL_LANGUAGES:
        lacking &= {UNDETERMINED}
    return [
        f"Posts in {', '.join(sorted(lacking))} have no spaCy model here, so their lemmas are "
        "their words and their tags X."
    ] * bool(lacking)


class _Cells:
    """Sorts each author's posts into cells, and keeps count."""

    def __init__(self, labels: Sequence[str], cohorts: Mapping[str, int]) -> None:
        self.values: dict[str, dict[Any, int]] = {field: {} for field in (*FIELDS, *labels)}
        self._labels, self._cohorts = labels, cohorts
        self._authors: list[str] = []
        self._rows: list[tuple[int, int, int]] = []  # author, posts and words
        self._codes: list[list[int]] = []
        self.starts: list[int] = []

    def in_order(self, documents: Iterable[Document]) -> Iterator[tuple[Document, bool]]:
        """The posts cell by cell, each with whether it opens its cell."""
        for author, own in groupby(documents, attrgetter("author")):
            cohort = self._cohorts.get(author)
            by_values = defaultdict(list)
            for post in own:
                labels = map(post.labels.get, self._labels)
                by_values[post.age, post.gender, post.topic, post.year, cohort, *labels].append(
                    post
                )
            for values, cell in by_values.items():
                self._add(values, cell)
                yield from ((post, not place) for place, post in enumerate(cell))
            self._authors.append(author)

    def write(self, draft: Draft) -> None:
        draft.extend_columns("cells", self.starts, *zip(*self._rows, strict=True))
        draft.extend("cell_values", np.transpose(self._codes).ravel())
        draft.extend("authors", self._authors)

    def _add(self, values: Sequence[object], cell: Sequence[Document]) -> None:
        words = sum(count_words(post.text) for post in cell)
        self._rows.append((len(self._authors), len(cell), words))
        self._codes.append(
            [
                NO_VALUE if value is None else known.setdefault(value, len(known))
                for value, known in zip(values, self.values.values(), strict=True)
            ]
        )


def _write_text(
    draft: Draft, cells: _Cells, vocabulary: Vocabulary, documents: Iterable[Document]
) -> list[tuple[int, int]]:
    """Return the segments: stretches of whole posts, each small enough to sort in memory."""
    draft.extend("text", [BOUNDARY])
    edges, position = [1], 1
    for batch in batches(cells.in_order(documents)):
        encoded = list(vocabulary.encode([post for post, _ in batch]))
        for (_, opens_cell), forms in zip(batch, encoded, strict=True):
            if opens_cell:
                cells.starts.append(position)
            if position - edges[-1] >= SEGMENT_TOKENS:
                edges.append(position)
            position += len(forms) // 4
        if position > _MOST_TOKENS:
            raise CorpusError("An index holds 4 billion tokens. Take fewer by --source or --lang.")
        draft.extend("text", np.frombuffer(b"".join(encoded), np.uint32))
    return list(zip(edges, [*edges[1:], position], strict=True))
