"""A table of authors, joined to their posts."""

from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from ..errors import CorpusError
from .base import InputTable, ReadOptions, Record, Rows
from .date_order import DateOrder
from .files import File, kind
from .finding import plain_table
from .headers import OF_THE_AUTHOR, SURE_NAMES, author_facts, author_headers, bare_name, header_name
from .layout import FIRST_ROWS, Layout, columns_of
from .objects import unnest
from .pan import is_truth, truth_table
from .posts import PostTable
from .records import RecordParser
from .sheets import authors_table
from .tables import names_any
from .values import cell_text, parse_author

# A `date` here is when they joined, so other fields are read only if --column names them.
_FIELDS = ("author", *OF_THE_AUTHOR, "topic", "irony")
_FILLED_IN = ("nickname", *OF_THE_AUTHOR, "topic", "forum", "date")


def open_authors(path: File, options: ReadOptions) -> InputTable:
    if kind(path) == ".xlsx":
        return authors_table(path, options)
    if kind(path) in (".txt", "") and is_truth(path):
        return truth_table(path, options)
    return plain_table(path, [*author_headers(options), *author_facts(options)], options)


class NothingToJoinError(CorpusError):
    """No column holds the ids of the posts' authors."""


class Authors:
    """The authors of the first `posts` show which of the table's columns to join on."""

    def __init__(self, table: InputTable, options: ReadOptions, posts: PostTable) -> None:
        if "author" not in posts.layout.fields:
            raise NothingToJoinError(
                f"{posts.table.name}: no column is known as the author, to join {table.name} on. "
                f"Name one of {', '.join(posts.layout.unused)} with --column author=HEADER."
            )
        self.name = table.name
        self.missing: set[str] = set()
        options = replace(options, fields=(*_FIELDS, *options.columns))
        first = columns_of(row for _, row in islice(table.rows(), FIRST_ROWS))
        facts = (h for h in first if names_any([h.rpartition(".")[2]], author_facts(options)))
        rows = partial(_flat_rows, table, next(facts, ""))
        key = _join_column(table.name, rows(), posts.some_authors(), options)
        self.layout = Layout(table, options, {"author": key})
        self.layout.meet(first)
        # A table about text files may say who wrote each.
        by_file = posts.layout.fields["author"] == "file"
        ids = [header for header in self.layout.unused if names_any([header], SURE_NAMES["author"])]
        if by_file and ids:
            self.layout.fields["nickname"] = header_name(ids[0])
        self._renames = by_file
        self.dates = DateOrder(rows, options.dates)
        self._by_id = _read(rows(), RecordParser(self.layout, first, self.dates))
        spellings = Counter(map(str.lower, self._by_id))
        self._by_small_id = {
            i.lower(): r for i, r in self._by_id.items() if spellings[i.lower()] == 1
        }

    def describe(self, record: Record) -> None:
        """Give the post what it does not itself say of its author."""
        name = _id(record.author)
        if not (author := self._by_id.get(name) or self._by_small_id.get(name.lower())):
            self.missing.update(filter(None, [record.author]))
            return
        if record.gender and author.gender not in (None, record.gender):
            raise CorpusError(f"{record.origin}: another gender than at {author.origin}. Mend one.")
        for field in _FILLED_IN:
            if getattr(record, field) is None:
                setattr(record, field, getattr(author, field))
        if self._renames and author.nickname:
            record.author = parse_author(author.nickname)
        record.author_labels = {**author.labels, **record.author_labels}


def _id(author: str | None) -> str:
    return (author or "").removesuffix(".txt")


def _flat_rows(table: InputTable, path: str) -> Rows:
    return unnest(table.rows(), path)


def _join_column(name: str, rows: Rows, ids: Collection[str], options: ReadOptions) -> str:
    """The one with most of the `ids`. Without an author's name, it must hold half of them."""
    small_ids = {author.lower() for author in ids}
    met: dict[str, set[str]] = defaultdict(set)
    for _, row in rows:
        for header, value in row.items():
            with suppress(ValueError):
                if (author := _id(parse_author(cell_text(value))).lower()) in small_ids:
                    met[header].add(author)
    named = [bare_name(header) for header in author_headers(options)]
    ranks = {
        header: (is_named, len(found))
        for header, found in met.items()
        if not names_any([header], author_facts(options))
        if (is_named := bare_name(header.rpartition(".")[2]) in named) or 2 * len(found) >= len(ids)
    }
    if not ranks:
        raise NothingToJoinError(
            f"{name}: no column holds the authors of the posts, such as {min(ids, default='')!r}. "
            "Name the posts' column of the same ids with --column author=HEADER."
        )
    return max(ranks, key=ranks.__getitem__)


def _read(rows: Rows, parser: RecordParser) -> dict[str, Record]:
    by_id: dict[str, Record] = {}
    for origin, row in rows:
        record, _ = parser.parse(origin, row)
        earlier = by_id.setdefault(_id(record.author), record) if record.author else record
        if earlier is not record and replace(record, origin=earlier.origin) != earlier:
            raise CorpusError(
                f"{origin}: {earlier.origin} says otherwise of this author. Keep one of the rows."
            )
    return by_id
