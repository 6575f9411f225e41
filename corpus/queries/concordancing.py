"""`corpus concordance`: a query's hits in their context."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from ..ages import AgeRange
from ..errors import CorpusError
from .fields import Field, Fields, Value, with_fields
from .index import Index, Location, open_index
from .index.layout import Numbers
from .searching import Hits, hits_by_cell, search
from .syntax import doubts

LINES, MOST_LINES = 100, 1_000_000
CONTEXT, MOST_CONTEXT = 10, 200


@dataclass(frozen=True)
class Line:
    """`left + match + right` is a stretch of one post, with single spaces."""

    left: str
    match: str
    right: str
    author: str  # a pseudonym
    fields: dict[str, Value | None]

    def as_json(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "fields"}
        return own | with_fields(self.fields, own)


@dataclass(frozen=True)
class Concordance:
    """`total` hits by `authors` authors, of which `lines` may be a sample."""

    query: str
    sources: list[str]
    fields: list[str]
    total: int
    authors: int
    lines: list[Line]
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"lines": [line.as_json() for line in self.lines]}


def concordance(
    db: Location,
    query: str,
    where: Mapping[str, Value | Sequence[Value]] | None = None,
    *,
    limit: int = LINES,
    seed: int = 0,
    sort: str | None = None,
    context: int = CONTEXT,
    regex: bool = False,
    sources: Sequence[str] = (),
    lang: str | None = None,
    age_classes: str | None = None,
    layer: str = "word",
) -> Concordance:
    """Up to `limit` lines, spread over authors; 0 takes all. `context` counts tokens a side.

    >>> concordance("corpus.db", "ti prego", {"age": "50-59"}, sort="right")  # doctest: +SKIP
    """
    if limit < 0 or not 0 <= context <= MOST_CONTEXT:
        raise CorpusError(f"--limit takes 0 or more, and --context 0 to {MOST_CONTEXT}.")
    with open_index(db, sources, lang, layer) as index:
        fields = Fields(index, age_classes)
        shown = [fields.ages(), *(fields.get(name) for name in index.values if name != "age")]
        order = _order(sort, index)
        hits = search(index, query, in_text=regex)
        by_cell = hits_by_cell(index, hits)
        for name, wanted in (where or {}).items():
            by_cell *= fields.where(name, [wanted] if isinstance(wanted, str | int) else wanted)
        total = int(by_cell.sum())
        if min(limit or total, total) > MOST_LINES:
            raise CorpusError(
                f"{query!r} has {total:,} hits, and a concordance at most {MOST_LINES:,} lines. "
                "Take a sample with --limit."
            )
        by_author = np.bincount(index.cells["author"], by_cell).astype(np.int64)
        chosen = _spread(by_author, limit, Random(seed)) if 0 < limit < total else np.arange(total)
        lines = _lines(index, hits, by_cell, chosen, shown, context)
        return Concordance(
            query=query,
            sources=index.sources,
            fields=list(index.values),
            total=total,
            authors=int(np.count_nonzero(by_author)),
            lines=sorted(lines, key=order) if order else lines,
            notes=[*([] if regex else doubts(query)), *index.notes],
        )


def _spread(by_author: Numbers, size: int, random: Random) -> Numbers:
    """Which hits to show. No author gets a second line before every other has one."""
    quotas = np.zeros_like(by_author)
    while missing := size - int(quotas.sum()):
        able = np.flatnonzero(by_author > quotas)
        if missing < len(able):
            quotas[able[random.sample(range(len(able)), missing)]] += 1
        else:
            quotas = np.minimum(quotas + missing // len(able), by_author)
    firsts = by_author.cumsum() - by_author
    return np.sort(
        [
            firsts[author] + place
            for author in np.flatnonzero(quotas)
            for place in random.sample(range(by_author[author]), quotas[author])
        ]
    )


def _lines(
    index: Index, hits: Hits, by_cell: Numbers, chosen: Numbers, fields: Sequence[Field], width: int
) -> list[Line]:
    """`chosen` numbers the hits that `by_cell` counts."""
    ends = by_cell.cumsum()
    cells = ends.searchsorted(chosen, "right")
    places = hits.starts.searchsorted(index.cell_edges[cells]) + chosen - (ends - by_cell)[cells]
    names = index["authors"][index.cells["author"][cells]].tolist()
    found = hits.starts[places].tolist(), hits.lengths[places].tolist(), cells.tolist(), names
    return [
        Line(
            *index.in_context(start, start + length, width),
            name.decode(),
            {field.name: field.value(cell) for field in fields},
        )
        for start, length, cell, name in zip(*found, strict=True)
    ]


def _order(sort: str | None, index: Index) -> Callable[[Line], Any] | None:
    def terms(text: str) -> list[str]:
        return index.tokenizer.split(text.casefold())

    def by_field(line: Line) -> Any:
        value = line.fields[str(sort)]
        is_age = sort == "age" and value is not None
        return value is None, AgeRange.parse(str(value)) if is_age else value or ""

    orders: dict[str | None, Callable[[Line], Any]] = {
        **dict.fromkeys(index.values, by_field),
        "left": lambda line: terms(line.left)[::-1],
        "match": lambda line: (terms(line.match), terms(line.right)),
        "right": lambda line: terms(line.right),
        "author": lambda line: line.author,
    }
    if sort is not None and sort not in orders:
        raise CorpusError(f"--sort takes {', '.join(map(str, orders))}, not {sort!r}.")
    return orders.get(sort)
