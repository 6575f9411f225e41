"""From files to records, noting what was understood."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import CorpusError
from .authors import Authors, NothingToJoinError, open_authors
from .base import ReadOptions, Record, Understood
from .files import kind
from .finding import tables_in
from .headers import header_name
from .layout import Layout
from .posts import PostTable
from .tables import MissingHeaderError
from .values import age_when, is_guest

_NAMES_SHOWN = 3


class FileReader:
    """Reads the files of one import. Call `finish` after the last."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.understood = Understood()
        self._authors: dict[str, Authors] = {}  # by the name of their table
        self._headers: set[str] = set()
        self._undated = 0
        self._ageless = 0
        self._read_workbook = False

    def records(self, path: Path) -> Iterator[Record]:
        try:
            for table in tables_in(path, self.options, self.understood):
                yield from self._described(PostTable(table, self.options))
        except MissingHeaderError as error:
            way_out = ", or give a table of authors as --authors" if self.options.strict else ""
            raise CorpusError(
                f"{error} Name the column with --column text=HEADER{way_out}."
            ) from None
        self._read_workbook |= path.is_dir() or kind(path) in (".xlsx", ".zip")

    def finish(self) -> None:
        """Refuse the options that nothing answered to, and note what is missing."""
        options, notes = self.options, self.understood.notes
        if unknown := [name for name in options.ignore if header_name(name) not in self._headers]:
            raise CorpusError(f"--ignore: no column is called {unknown[0]!r}.")
        if options.sheets and not self._read_workbook:
            raise CorpusError("--sheet is for workbooks (.xlsx). Leave it out.")
        for authors in self._authors.values():
            authors.dates.finish(authors.name)
            if missing := sorted(authors.missing):
                examples = ", ".join(missing[:_NAMES_SHOWN])
                notes[f"{len(missing):,} authors are not in {authors.name}: {examples}"] = None
        if self._undated:
            notes[f"{self._undated:,} posts have no date, or a month in an unknown language"] = None
        if self._ageless:
            notes[f"{self._ageless:,} posts have a birth date but no date, and so no age"] = None

    def _described(self, posts: PostTable) -> Iterator[Record]:
        """The table's records, with what their authors' own table and their dates add."""
        if not posts.first:
            return
        authors = self._authors_of(posts)
        guest_ids = posts.guest_ids()
        if not posts.table.ragged:
            self._check_options(posts, authors)
        for record in posts.records():
            if authors:
                authors.describe(record)
            if record.author in guest_ids or is_guest(record.author) or is_guest(record.nickname):
                record.dropped = "guest"
            if record.birth_date and not record.age:
                record.age = age_when(record.date, record.birth_date) if record.date else None
                self._ageless += not record.date
            if not (record.date or record.dropped):
                self._undated += "date" in posts.layout.fields
            yield record
        self._check_options(posts, authors)
        self._note(posts.layout, "")
        self.understood.notes |= dict.fromkeys(posts.notes)
        if authors:
            self._note(authors.layout, f" in {Path(authors.name).name}")

    def _authors_of(self, posts: PostTable) -> Authors | None:
        options, table = self.options, posts.table.authors
        name = table.name if table else options.authors and str(options.authors)
        if options.strict:
            posts.check_authors()
        if name and name not in self._authors:
            # What the posts have is not looked for among the authors.
            placed = {*posts.layout.fields, *posts.layout.labels} - {"author"}
            rest = replace(
                options,
                columns={f: header for f, header in options.columns.items() if f not in placed},
                labels={n: header for n, header in options.labels.items() if n not in placed},
            )
            table = table or open_authors(Path(name), rest)
            try:
                self._authors[name] = Authors(table, rest, posts)
            except NothingToJoinError:
                if not table.doubtful:
                    raise
                self.understood.ignored_sheets[name.rpartition(", sheet ")[2]] = None
        return self._authors.get(name or "")

    def _check_options(self, posts: PostTable, authors: Authors | None) -> None:
        layouts = [posts.layout, *([authors.layout] if authors else [])]
        placed = {name for layout in layouts for name in (*layout.fields, *layout.labels)}
        options = self.options
        for name, header in {**options.columns, **options.labels}.items():
            if name not in placed and (name in options.fields or name in options.labels):
                headers = [header for layout in layouts for header in layout.headers.values()]
                raise CorpusError(
                    f"{posts.table.name} has no column {header!r}, but {', '.join(headers)[:300]}. "
                    f"Name one with {'--label' if name in options.labels else '--column'} "
                    f"{name}=HEADER."
                )

    def _note(self, layout: Layout, where: str) -> None:
        understood = self.understood
        self._headers.update(layout.headers)
        for noted, places in (
            (understood.columns, layout.fields),
            (understood.labels, layout.labels),
        ):
            for name, header in places.items():
                noted[name][layout.headers.get(header, header) + where] = None
        understood.ignored_columns |= dict.fromkeys(header + where for header in layout.unused)
