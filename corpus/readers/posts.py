"""A table of posts, read as records."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from ..errors import CorpusError
from ..tasks import IRONY
from ..text import clean, text_hash
from . import doubts
from .base import InputTable, ReadOptions, Record, Row, Rows
from .date_order import DateOrder
from .dumps import recognise
from .headers import header_name
from .layout import FIRST_ROWS, Layout, columns_of, find_text
from .objects import unnest
from .records import RecordParser
from .values import REMOVED_TEXTS, SPREADSHEET_ERROR, cell_text

_EVERY_TENTH = 10  # After the first rows, so many are tried for markup.
_FEWEST_SAMPLED = 30
_LONGEST_NOTICE = 30


class PostTable:
    """Its first rows say which column is which. Without any rows, `first` is empty."""

    def __init__(self, table: InputTable, options: ReadOptions) -> None:
        self._options = options
        self.notes: list[str] = []
        self.table, first, rest = _open(table)
        self.first = first
        if not first:
            return
        self._text = find_text(self.table, columns_of(row for _, row in first), options)
        rows = self._flat(chain(first, rest))
        self.first, self._rest = list(islice(rows, FIRST_ROWS)), rows
        columns = defaultdict(list)
        for _, row in self.first:
            for header, value in row.items():
                columns[header].append(value)
        self.layout = Layout(self.table, options, {"text": self._text})
        self.layout.meet(columns)
        self._texts = columns[self._text]
        # A row that lists several posts is one author's.
        self._lists = any(isinstance(text, list) for text in self._texts)
        ids = [header for header in ("id", "key") if header in self.layout.headers]
        if self._lists and ids and not options.no_authors:
            self.layout.fields.setdefault("author", ids[0])
        self._dates = DateOrder(self._rows, options.dates)
        self._parser = RecordParser(self.layout, columns, self._dates)

    def some_authors(self) -> set[str]:
        return {a for row in self.first if (a := self._parser.parse(*row)[0].author)}

    def guest_ids(self) -> set[str]:
        """Forum programs give all their guests one low id, under whatever names they type."""
        names = defaultdict(set)
        for row in self.first:
            record, _ = self._parser.parse(*row)
            names[record.author].add(record.nickname)
        if {"poster_id", "post_username"} <= self.layout.headers.keys():
            return {"1", "-1"}  # phpBB's
        # Elsewhere 1 is the founder, who may have changed name.
        most_names = {"-1": 1, "0": 1, "1": 3}
        return {author for author, most in most_names.items() if len(names[author] - {None}) > most}

    def check_authors(self) -> None:
        if self._options.no_authors or self.table.no_authors:
            return
        layout, ignored = self.layout, set(map(header_name, self._options.ignore))
        headers = [header for header in layout.unused if header_name(header) not in ignored]
        if author := layout.fields.get("author"):
            if not self.table.ragged:
                first = [self._parser.parse(*row)[0] for row in self.first]
                doubts.check_authors_are_filled_down(first)
            if author.startswith(layout.nesting) or "author" in self._options.columns:
                return
            # The author around a list of posts may only have started the thread.
            headers = [
                header
                for header in headers
                if header_name(header).startswith(layout.nesting) and doubts.is_personal(header)
            ]
        rows = (
            (self._parser.parse(origin, row)[0], row, str(row.get(self._text)))
            for origin, row in self._rows()
        )
        if not self._lists:
            doubts.check_no_column_is_the_author(self.table.name, headers, rows)

    def records(self) -> Iterator[Record]:
        records = self._records()
        if self._options.strict:
            doubts.check_texts_are_not_code(self.table.name, self._texts)
            if not self.table.has_labels:
                doubts.check_texts_are_not_tokens(self.table.name, self._texts)
            if not (self._options.markup or self.table.markup):
                records = self._checking_markup(records)
            unasked = self.layout.labels.keys() - self._options.labels.keys()
            if IRONY.name in unasked and not self.table.has_labels:
                records = self._checking_irony(records)
        return records

    def _records(self) -> Iterator[Record]:
        parse, markup = self._parser.parse, self._options.markup or self.table.markup or "none"
        labels = self.layout.labels
        of_author = [name for name in labels if labels[name] in self.table.author_labels]
        for origin, row in chain(self.first, self._rest):
            record, text_key = parse(origin, row)
            record.markup = markup
            if of_author:
                own = dict(record.labels)
                record.author_labels = {name: own.pop(name) for name in of_author if name in own}
                record.labels = own
            text = row[text_key]
            if type(text) is str and len(text) > _LONGEST_NOTICE:  # as nearly always
                record.text = text
                yield record
            elif isinstance(text, list):
                yield from self._listed(record, text)
            else:
                yield _with_text(record, text)
        self._dates.finish(self.table.name)

    def _listed(self, record: Record, texts: list[object]) -> Iterator[Record]:
        posts = [_with_text(replace(record), text) for text in texts]
        if not (record.author or self._options.no_authors):
            author = str(text_hash("".join(clean(post.text) for post in posts)))
            posts = [replace(post, author=author) for post in posts]
        return iter(posts)

    def _checking_markup(self, records: Iterator[Record]) -> Iterator[Record]:
        first = list(islice(records, FIRST_ROWS))
        if markup := doubts.check_markup(self.table.name, [record.text for record in first]):
            self.notes.append(f"A few posts hold markup, which --markup {markup} would remove")
        yield from first
        sample = []
        for number, record in enumerate(records):
            yield record
            if not number % _EVERY_TENTH:
                sample.append(record.text)
                if len(sample) == FIRST_ROWS:
                    doubts.check_markup(self.table.name, sample)
                    sample.clear()
        if len(sample) >= _FEWEST_SAMPLED:
            doubts.check_markup(self.table.name, sample)

    def _checking_irony(self, records: Iterator[Record]) -> Iterator[Record]:
        labelled = posts = 0
        for record in records:
            labelled, posts = labelled + (IRONY.name in record.labels), posts + 1
            yield record
        header = self.layout.headers[self.layout.labels[IRONY.name]]
        doubts.check_irony_is_a_label(self.table.name, header, labelled, posts)

    def _rows(self) -> Rows:
        return self._flat(self.table.rows())

    def _flat(self, rows: Rows) -> Rows:
        return unnest(rows, self._text) if self.table.ragged else rows


def _open(table: InputTable) -> tuple[InputTable, list[tuple[str, Row]], Rows]:
    """The table as its writer meant it, its first rows, and the rest."""
    rows = table.rows()
    first = list(islice(rows, 2))
    if first and (meant := recognise(table, first[0][1], is_only=not first[1:])) is not table:
        table, first, rows = meant, [], meant.rows()
    return table, first + list(islice(rows, FIRST_ROWS)), rows


def _with_text(record: Record, text: object) -> Record:
    if isinstance(text, bool):
        raise CorpusError(
            f"{record.origin}: the text is true or false. Name another --column text."
        )
    try:
        record.text = cell_text(text)
    except ValueError as error:
        raise CorpusError(f"{record.origin}: {error} (the text's column).") from None
    if record.text.strip() in REMOVED_TEXTS:
        record.dropped = "removed"
    elif SPREADSHEET_ERROR.fullmatch(record.text):  # It began with = or -, and was run.
        record.dropped = "spreadsheet_error"
    return record
