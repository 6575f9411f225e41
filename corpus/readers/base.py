"""What every format is turned into, what the user asked for, and what was understood."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from ..ages import AgeRange
from ..errors import CorpusError
from ..tasks import label_name
from ..text.dates import ORDERS

FIELDS = ("author", "text", "age", "birth_date", "date", "gender", "forum", "topic", "irony")

Row = Mapping[str, object]
# Where each row is ("FILE, line N"), and its cells by header.
Rows = Iterator[tuple[str, Row]]


@dataclass(frozen=True)
class InputTable:
    """The rows of one file, sheet or folder."""

    name: str
    rows: Callable[[], Rows]  # from the start, each time
    ragged: bool = False  # a later row may bring a column that the first ones lack
    columns: Mapping[str, str] = field(default_factory=dict)  # those that its format fixes
    markup: str | None = None  # if its format says
    no_authors: bool = False  # its format names none
    has_labels: bool = False  # any column that is not a field is a label
    author_labels: Collection[str] = ()  # the headers that describe the author and not the post
    authors: "InputTable | None" = None  # a workbook's sheet of them
    doubtful: bool = False  # a sheet that may not be about authors at all


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The options of `corpus import` that say how to read a file."""

    columns: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    ignore: Collection[str] = ()
    sheets: Collection[str] = ()
    authors: Path | None = None
    no_authors: bool = False
    markup: str | None = None
    dates: str | None = None
    quoted: bool | None = None  # None: quoted, unless that swallows rows
    fields: Collection[str] = FIELDS  # other columns are not looked at
    strict: bool = False  # stop and ask about doubtful authors, labels and markup

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.columns) - set(FIELDS)):
            raise CorpusError(
                f"--column: {unknown[0]!r} is not one of {', '.join(FIELDS)}. "
                f"For a label of your own, use --label {unknown[0]}=HEADER."
            )
        if self.dates not in (None, *ORDERS):
            raise CorpusError(f"--dates {self.dates} is not one of {', '.join(ORDERS)}.")
        if self.markup is not None:
            from ..text.markup import own_words

            own_words("", self.markup)  # It refuses a markup that it does not know.
        if self.no_authors and (self.authors or "author" in self.columns):
            raise CorpusError("--no-authors contradicts --authors and --column author. Keep one.")
        labels = {label_name(name): header for name, header in self.labels.items()}
        object.__setattr__(self, "labels", labels)
        if "irony" in self.columns:  # A field and a label both.
            columns = dict(self.columns)
            if labels.setdefault("irony", columns["irony"]) != columns.pop("irony"):
                raise CorpusError("--column and --label name two headers for irony. Keep one.")
            object.__setattr__(self, "columns", columns)


@dataclass(slots=True)
class Record:
    """One post of a file."""

    origin: str
    text: str = field(default="", repr=False)
    author: str | None = None
    nickname: str | None = None  # where the author has both an id and a name
    age: AgeRange | None = None
    birth_date: date | None = None
    date: datetime | None = None
    gender: str | None = None
    forum: str | None = None
    topic: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    author_labels: Mapping[str, str] = field(default_factory=dict)
    markup: str = "none"  # still in `text`
    dropped: str | None = None  # "guest", or "removed" where the site had deleted the text


class Understood:
    """How the files were read. Each entry is a dict, for the order of first sight."""

    def __init__(self) -> None:
        self.columns: dict[str, dict[str, None]] = defaultdict(dict)  # by field
        self.labels: dict[str, dict[str, None]] = defaultdict(dict)  # by name
        self.ignored_columns: dict[str, None] = {}
        self.ignored_sheets: dict[str, None] = {}
        self.ignored_files: dict[str, None] = {}
        self.notes: dict[str, None] = {}
