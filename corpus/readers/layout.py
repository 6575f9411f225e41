"""Which column holds which field."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from ..errors import CorpusError
from ..tasks import IRONY, label_name
from ..text.dates import ORDERS
from .base import InputTable, ReadOptions, Row
from .headers import (
    LIKELY_NAMES,
    LISTS_OF_POSTS,
    NICKNAMES,
    OF_THE_AUTHOR,
    PERSON_WORDS,
    SURE_NAMES,
    bare_name,
    header_name,
)
from .objects import REPLIES, leaves
from .tables import MissingHeaderError
from .values import cell_text, known, parse_age, parse_gender, parse_moment

# Some values of each column, by header.
Columns = Mapping[str, Sequence[object]]

FIRST_ROWS = 1000
_WRAPPERS = ("meta", "metadata")
# Elsewhere a column `id` is as likely to number the posts.
_TAG_IT_HEADERS = {"id", "gender", "age", "topic", "sentence"}
_VALUES_TRIED = 50
# With a year in it, or a spreadsheet's number for a day. If ages hang on it, it is not passed over.
_MEANT_AS_A_DATE = re.compile(r"\b(?:19|20)\d\d\b|^[1-4]\d{4}(?:[.,]\d+)?$")
_NOT_A_NAME = re.compile(r"yes|no|s[iì]|true|false|vero|falso|\{.*:.*\}", re.IGNORECASE)
_RIVAL_SHARE = 0.2


def columns_of(rows: Iterable[Row]) -> Columns:
    columns = defaultdict(list)
    for row in rows:
        for header, value in leaves(row):
            columns[header].append(value)
    return columns


def find_text(table: InputTable, columns: Columns, options: ReadOptions) -> str:
    """The header of the posts' text: the one named, or of the usual names the one with most."""
    by_name = {header_name(header): header for header in reversed(list(columns))}
    if given := options.columns.get("text") or table.columns.get("text"):
        name = header_name(given)
        nested = [header for key, header in by_name.items() if key.endswith(f".{name}")]
        found = [by_name[name]] if name in by_name else nested
    else:
        headers = [h for h in columns if header_name(h) not in map(header_name, options.ignore)]
        found = [h for name in SURE_NAMES["text"] for h in headers if bare_name(h) == name][:1]
        found = found or _likely_texts({header: columns[header] for header in headers})
    if len(found) > 1:
        raise CorpusError(
            f"{table.name}: both {found[0]!r} and {found[1]!r} could be the posts. "
            f"Choose with --column text={found[0]}."
        )
    if not found:
        raise MissingHeaderError(f"{table.name}: no text among {', '.join(columns)[:300]}.")
    return found[0]


def _likely_texts(columns: Columns) -> list[str]:
    names = {*SURE_NAMES["text"], *LIKELY_NAMES["text"], *LISTS_OF_POSTS}
    letters = {
        header: sum(len(text) for text in _strings(values) if any(map(str.isalpha, text)))
        for header, values in columns.items()
        if bare_name(header.rpartition(".")[2]) in names
    }
    least = max([1, *(_RIVAL_SHARE * count for count in letters.values())])
    depths = {header: header.count(".") for header in letters if letters[header] >= least}
    best = [header for header in depths if depths[header] == min(depths.values())]
    # However little `test.text` holds, it is no less the posts than `train.text`.
    kinds = {(header.count("."), header.rpartition(".")[2]) for header in best}
    return [h for h in letters if letters[h] and (h.count("."), h.rpartition(".")[2]) in kinds]


def _strings(values: Sequence[object]) -> Iterable[str]:
    for value in values:
        if isinstance(value, list):
            yield from _strings(value)
        elif isinstance(value, str | bytes):
            yield value if isinstance(value, str) else value.decode(errors="replace")


class Layout:
    """The header of each field and label, which grows as rows bring new columns.

    `main` is the column that makes a row: the text, or in a table of authors their id.
    """

    def __init__(self, table: InputTable, options: ReadOptions, main: Mapping[str, str]) -> None:
        self._table, self._options = table, options
        self.nesting = "".join(header_name(*main.values()).rpartition(".")[:2])
        self.headers: dict[str, str] = {}  # as written, by `header_name`
        self.fields = {field: header_name(header) for field, header in main.items()}
        self.labels: dict[str, str] = {}
        self._first: dict[str, Sequence[object]] = {}  # each column's first values

    @property
    def unused(self) -> list[str]:
        used = {"", *self.fields.values(), *self.labels.values()}
        for header in (self.nesting + name for name in REPLIES):  # They are rows of their own.
            if any(isinstance(value, list) for value in self._first.get(header, ())):
                used.add(header)
        return [written for header, written in self.headers.items() if header not in used]

    def meet(self, columns: Columns) -> None:
        """Place the columns not met before. Options come first, then the format, then names."""
        new = {header_name(h): v for h, v in columns.items() if header_name(h) not in self.headers}
        for written in columns:
            self.headers.setdefault(header_name(written), written)
        self._first |= new
        options = self._options
        self._place(self.fields, options.columns, new)
        self._place(self.labels, options.labels, new)
        for ignored in options.ignore:
            new.pop(header_name(ignored), None)
        fixed = {f: h for f, h in self._table.columns.items() if self._is_open(f)}
        self._place(self.fields, fixed, new)
        if {bare_name(header) for header in new} == _TAG_IT_HEADERS and self._is_open("author"):
            self.fields["author"] = "id"
        # A label may repeat a field, as in `--label decade=age`, but never replaces it.
        free = {h: values for h, values in new.items() if h not in self.fields.values()}
        for field in filter(self._is_open, options.fields):
            header = self._by_name(field, free)
            if header and not (field == IRONY.name and header in self.labels.values()):
                (self.labels if field == IRONY.name else self.fields)[field] = header
                del free[header]
        names = [h for h in self._of_the_author(free) if _may_be_names(free[h])]
        if "author" in options.fields and (header := self._named(NICKNAMES, names, "author")):
            self.fields.setdefault("nickname", header)
        if self._table.has_labels and IRONY.name in options.fields:
            self._take_labels(free)

    def _is_open(self, field: str) -> bool:
        options = self._options
        taken = (self.fields, self.labels, options.columns, options.labels)
        unnamed = field == "author" and (options.no_authors or self._table.no_authors)
        return field in options.fields and not unnamed and not any(field in t for t in taken)

    def _place(self, places: dict[str, str], wanted: Mapping[str, str], new: Columns) -> None:
        for name, given in wanted.items():
            headers = (header_name(given), self.nesting + header_name(given))
            header = next((header for header in headers if header in new), None)
            if header and (places is self.labels or name in self._options.fields):
                places.setdefault(name, header)

    def _by_name(self, field: str, free: Columns) -> str | None:
        likely, for_age = LIKELY_NAMES.get(field, ()), "age" not in self.fields
        fitting = [
            header
            for header in (self._of_the_author(free) if field in OF_THE_AUTHOR else free)
            if (field != "author" or _may_be_names(free[header]))
            and (
                self._short_name(header, field) not in likely or _fits(field, free[header], for_age)
            )
        ]
        return self._named((*SURE_NAMES[field], *likely), fitting, field)

    def _of_the_author(self, free: Columns) -> list[str]:
        """Where the posts in a list have other authors than the list, its age is not theirs."""
        author = self.fields.get("author", "")
        is_shared = not author.startswith(self.nesting) or self._first.get(author) in free.values()
        return [header for header in free if header.startswith(self.nesting) or is_shared]

    def _named(self, names: Sequence[str], headers: Collection[str], field: str) -> str | None:
        """The header with the best of `names`. Those beside a nested text come first."""
        ranked = [
            (not header.startswith(self.nesting), names.index(name), header)
            for header in headers
            if (name := self._short_name(header, field)) in names
        ]
        return min(ranked)[-1] if ranked else None

    def _short_name(self, header: str, field: str) -> str:
        parent, _, leaf = header.removeprefix(self.nesting).rpartition(".")
        of_author = field in OF_THE_AUTHOR and parent.partition(".")[0] in PERSON_WORDS
        return bare_name(leaf if of_author or parent in _WRAPPERS else parent + leaf)

    def _take_labels(self, headers: Iterable[str]) -> None:
        for header in headers:
            if header not in (*self.labels.values(), *self.fields.values()):
                with suppress(CorpusError):  # An export's other columns have names that none may.
                    self.labels.setdefault(label_name(self.headers[header]), header)


def _may_be_names(values: Sequence[object]) -> bool:
    """`member` may hold yes or no, and `user` a printed object."""
    cells = [value for value in values[:_VALUES_TRIED] if isinstance(value, str | bool) and value]
    return not cells or not all(_NOT_A_NAME.fullmatch(str(cell)) for cell in cells)


def _fits(field: str, values: Sequence[object], for_age: bool) -> bool:
    """Whether most of a column's values can be read as that field."""
    dates = [partial(parse_moment, order=partial(str, order)) for order in ORDERS]
    parsers: Mapping[str, Sequence[Callable[[str], object]]] = {
        "age": [parse_age],
        "gender": [parse_gender],
        "forum": [str],
    }
    cells = [value for value in values if value is not None and known(str(value))][:_VALUES_TRIED]
    read = sum(
        any(_parses(parse, cell) for parse in parsers.get(field, dates))
        or (for_age and field not in parsers and bool(_MEANT_AS_A_DATE.search(str(cell))))
        for cell in cells
    )
    return 2 * read >= len(cells)


def _parses(parse: Callable[[str], object], value: object) -> bool:
    try:
        parse(cell_text(value))
    except ValueError:
        return False
    return True
