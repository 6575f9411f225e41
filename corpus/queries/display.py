"""Results as text and tables for people to read."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from ..output.tables import Table
from .concordancing import Concordance
from .frequency import Frequencies
from .keyness import Keyword, Keywords

# They would reorder a line in the terminal.
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_NARROWEST_CONTEXT = 15


def keywords_text(found: Keywords) -> str:
    tables = (table.text() for table in keyword_tables(found, examples=True))
    return _paragraphs(*tables, keywords_summary(found))


def keywords_headline(found: Keywords) -> str:
    held = f"within {' and '.join(found.control)}" if found.control else "with no control"
    return (
        f"{found.significant:,} keywords by {found.by} in {', '.join(found.sources)}, of "
        f"{found.tested:,} tested, at a false discovery rate of {found.fdr * 100:g}%. "
        f"{sum(found.groups.values()):,} authors were compared, {held}."
    )


def keywords_summary(found: Keywords) -> str:
    headline = keywords_headline(found)
    if len(found.keywords) < found.significant:
        headline += f" These are the surest {len(found.keywords):,}; --top 0 gives all."
    return "\n".join([headline, *found.notes])


def keyword_tables(found: Keywords, *, examples: bool) -> list[Table]:
    """One for each direction or group."""

    def side(keyword: Keyword) -> str:
        if keyword.trend:
            return f"{keyword.trend.capitalize()} with {found.by}"
        return f"Typical of {found.by} {keyword.group}"

    tables = []
    for title, group in groupby(sorted(found.keywords, key=side), side):
        own = list(group)
        # A column for each of thirty topics would fit no page.
        groups = [*own[0].per_million] if len(own[0].per_million) <= 8 or own[0].trend else []
        groups = groups or [own[0].group]
        rows = [
            [
                *(k.word, f"{k.effect:.1f}", _q(k.q), f"{k.authors:,}"),
                *(_rate(k.per_million[group]) for group in groups),
                *[_DIRECTION_MARKS.sub("", k.example)] * examples,
            ]
            for k in own
        ]
        header = ["word", "effect", "q", "authors", *map(str, groups), *["example"] * examples]
        tables.append(Table(f"{title} (rates per million words)", header, rows))
    return tables


def frequencies_text(found: Frequencies) -> str:
    return _paragraphs(*(table.text() for table in frequency_tables(found)), "\n".join(found.notes))


def frequency_tables(found: Frequencies) -> list[Table]:
    header = [*found.groups, "per million", "95% interval", "hits", "words", "authors", "using it"]
    return [
        Table(
            f"{query} in {', '.join(found.sources)}",
            header,
            [
                [
                    *map(str, row.group.values()),
                    _rate(row.per_million),
                    " to ".join(map(_rate, row.interval)),
                    *(f"{n:,}" for n in (row.hits, row.words, row.authors, row.authors_using)),
                ]
                for row in rows
            ],
        )
        for query, rows in groupby(found.rows, attrgetter("query"))
    ]


def concordance_text(found: Concordance, width: int | None = None) -> str:
    """Lines with their matches aligned, cut to `width` columns if there is one."""
    from rich.cells import cell_len, set_cell_size

    shown = ["age", "gender", "topic"]
    about = _aligned([[line.author, *(line.fields[f] for f in shown)] for line in found.lines])
    sides = [
        (_DIRECTION_MARKS.sub("", k.left), _DIRECTION_MARKS.sub("", k.right)) for k in found.lines
    ]
    middle = min(max((cell_len(line.match) for line in found.lines), default=0), 30)
    room = max((cell_len(side) for pair in sides for side in pair), default=0)
    if width and about:
        room = min(room, max((width - len(about[0]) - middle - 7) // 2, _NARROWEST_CONTEXT))
    lines = []
    for line, (left, right), label in zip(found.lines, sides, about, strict=True):
        before = set_cell_size(left.rstrip()[::-1], room)[::-1]
        match = _DIRECTION_MARKS.sub("", line.match)
        after = set_cell_size(match, max(middle, cell_len(match))) + "  " + right.lstrip()
        lines.append(f"{before}  {set_cell_size(after, middle + 2 + room)}  {label}".rstrip())
    return _paragraphs("\n".join(lines), concordance_summary(found))


def concordance_summary(found: Concordance) -> str:
    total = f"{found.total:,} hits by {found.authors:,} authors in {', '.join(found.sources)}."
    if len(found.lines) < found.total:
        total += f" These {len(found.lines):,} are spread over authors; --limit 0 gives all."
    return "\n".join([total, *found.notes])


def _aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    columns = [[" ".join(str(v or "").split()) for v in c] for c in zip(*rows, strict=True)]
    padded = [[v.ljust(size) for v in c] for c in columns if (size := max(map(len, c)))]
    return ["  ".join(row) for row in zip(*padded, strict=True)]


def _rate(per_million: float) -> str:
    return f"{per_million:,.0f}" if per_million >= 100 or not per_million else f"{per_million:.3g}"


def _q(q: float) -> str:
    return "<0.001" if q < 0.001 else f"{q:.3f}"


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
