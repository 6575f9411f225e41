"""PAN folders: one XML file an author, and their labels in a truth file."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import cast
from xml.etree.ElementTree import Element

from ..errors import CorpusError
from ..text import ESCAPED
from .base import InputTable, ReadOptions, Rows
from .files import File, open_bytes, opening, read_lines
from .headers import header_name
from .values import known

TRUTH = "truth.txt"
MAX_XML_BYTES = 200 * 2**20

_SEPARATOR = ":::"
# A truth file has no header, so its values say what each column is.
_VALUES_OF = {
    "irony": "n?i",
    "bot": "bot|human",
    "gender": "f|m|female|male|other|bot",
    "age": r"\d\d?(?:-\d+|-xx|\+)|[1-9]\d",
}
# PAN's own attributes, some of which repeat the truth or stand in for it.
_NO_LABELS = {"id", "lang", "url", "type", "class", "gender", "age_group"}


class Truth:
    """Each author's line, as `ID:::VALUE:::VALUE`."""

    def __init__(self, files: Sequence[File]) -> None:
        self.name = str(files[0])
        self.lines: dict[str, tuple[str, list[str]]] = {}  # its origin and its values
        self._width = 0
        for path in files:
            for number, line in enumerate(read_lines(path), 1):
                if not line.isspace():
                    self._add(f"{path}, line {number}", line)
        self.headers = [self._header(place) for place in range(self._width)]

    def _add(self, origin: str, line: str) -> None:
        author, *values = (cell.strip() for cell in line.split(_SEPARATOR))
        self._width = self._width or len(values)
        if not values or len(values) != self._width or author in self.lines:
            raise CorpusError(
                f"{origin}: write each author once, and all alike, such as ID:::I or "
                "ID:::GENDER:::AGE."
            )
        self.lines[author] = origin, values

    def _header(self, place: int) -> str:
        """A column that its values do not name goes by its number in the line."""
        values = {value for _, own in self.lines.values() if (value := known(own[place]))}
        if not values and self._width > 1 and place < 2:
            return ("gender", "age")[place]
        for header, pattern in _VALUES_OF.items():
            if 2 * sum(bool(re.fullmatch(pattern, v, re.I)) for v in values) > len(values):
                return header  # Any other value is then refused, with its line.
        is_variety = (self._width, place) == (2, 1) and not any(map(str.isdigit, "".join(values)))
        return "variety" if is_variety else str(place + 2)

    def name_columns(self, given: Collection[str], strict: bool) -> None:
        """Give the headers that --label asks for to the columns that are not gender or age."""
        given = [header_name(header) for header in given]
        new = (header for header in given if header not in self.headers)
        self.headers = [h if h in ("gender", "age", *given) else next(new, h) for h in self.headers]
        if strict and self.headers == ["2"] and not given:
            example = next(iter(self.lines.values()))[1][0]
            raise CorpusError(
                f"{self.name} does not say what its values, such as {example!r}, stand for. Name "
                "them with --label, such as --label hate_speech or --label irony."
            )

    def cells(self, author: str) -> dict[str, str]:
        cells = dict(zip(self.headers, self.lines[author][1], strict=True))
        return cells | ({"gender": ""} if cells.get("gender", "").lower() == "bot" else {})

    def rows(self) -> Rows:
        for author, (origin, _) in self.lines.items():
            yield origin, {"author": author, **self.cells(author)}


def is_truth(path: File) -> bool:
    return _SEPARATOR in opening(path).partition("\n")[0]


def truth_table(path: File, options: ReadOptions) -> InputTable:
    truth = Truth([path])
    truth.name_columns(options.labels.values(), options.strict)
    return InputTable(str(path), truth.rows, has_labels=True)


def truth_files(author_file: File) -> list[File]:
    """Editions differ: `truth.txt`, `en.txt` beside `en/` or `text/`, or one for each side."""
    folder = cast("File", author_file.parent)
    above = cast("File", folder.parent)
    if (folder / TRUTH).is_file():
        return [folder / TRUTH]
    choices = [
        [folder / "truth-train.txt", folder / "truth-dev.txt"],
        [folder / f"{folder.name}.txt"],
        [above / f"{folder.name}.txt"],
        [above / f"{folder.name}-{TRUTH}"],
        [above / f"{above.name}.txt"],
        [above / TRUTH],
    ]
    for files in choices:
        are_truths = all(path.is_file() and is_truth(path) for path in files)
        if are_truths and _author(author_file) in Truth(files).lines:
            return files
    return []


def pan_table(files: Sequence[File], truths: Sequence[File], options: ReadOptions) -> InputTable:
    """The authors in `files`; unlabelled, as in a test set, when there is no truth."""
    truth = Truth(truths) if truths else None
    if truth:
        # Our own exports name their label in an attribute.
        about = _labels(_parse(files[0]))
        _, values = truth.lines.get(_author(files[0]), ("", []))
        if named := [name for name in about if name != "topic" and [about[name]] == values]:
            truth.headers = named[:1]
        given = () if options.authors else set(options.labels.values()) - about.keys()
        truth.name_columns([h for h in options.labels.values() if h in given], options.strict)
    return InputTable(
        str(files[0].parent) if files[1:] else str(files[0]),
        partial(_rows, files, truth),
        ragged=True,
        markup=ESCAPED if any(map(_has_cdata, files)) else "none",
        has_labels=True,
        author_labels=truth.headers if truth else (),
    )


def _has_cdata(path: File) -> bool:
    """PAN keeps tweets in CDATA as Twitter sent them, with `&amp;`. Our exports have none."""
    with open_bytes(path) as file:
        return b"<![CDATA[" in file.read(MAX_XML_BYTES).replace(b"\0", b"")  # UTF-16 too


def _rows(files: Sequence[File], truth: Truth | None) -> Rows:
    for path in files:
        author = _author(path)
        if truth and author not in truth.lines:
            raise CorpusError(
                f"{truth.name} has no line for {path.name}. Add one, or remove the file."
            )
        root = _parse(path)
        about = {"author": author, **_labels(root), **(truth.cells(author) if truth else {})}
        for number, document in enumerate(root.iter("document"), 1):
            text = "".join(document.itertext())
            yield f"{path}, document {number}", {**about, **_labels(document), "text": text}
    for author in sorted(truth.lines.keys() - map(_author, files)) if truth else ():
        origin = truth and truth.lines[author][0]
        raise CorpusError(f"{origin}: {author}.xml is missing. Add it, or remove the line.")


def _author(path: File) -> str:
    return path.name[: path.name.lower().rindex(".xml")]


def _labels(element: Element) -> Mapping[str, str]:
    return {name: value for name, value in element.items() if name not in _NO_LABELS}


def _parse(path: File) -> Element:
    from defusedxml import DefusedXmlException, ElementTree

    with open_bytes(path) as file:
        markup = file.read(MAX_XML_BYTES + 1)
    if len(markup) > MAX_XML_BYTES:
        raise CorpusError(f"{path} is over {MAX_XML_BYTES >> 20} MB. Write one author a file.")
    try:
        root: Element = ElementTree.fromstring(markup)
    except DefusedXmlException:
        raise CorpusError(f"{path} declares XML entities. Remove its DOCTYPE.") from None
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise CorpusError(f"{path} is not XML: {error}. Mend it there, saved as UTF-8.") from None
    if root.tag != "author":
        raise CorpusError(f"{path} is not a PAN file, whose root is <author>. Move it elsewhere.")
    return root
