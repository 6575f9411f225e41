"""PAN folders: one XML file an author, and their labels in `truth.txt`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from ..errors import CorpusError
from .files import File, open_bytes, read_lines
from .records import Record
from .values import parse_age, parse_gender, parse_label

TRUTH = "truth.txt"
MAX_XML_BYTES = 200 * 2**20


def pan_records(
    files: Sequence[File], truth: File | None, names: Collection[str]
) -> Iterator[Record]:
    """The authors in `files`; unlabelled, as in a test set, when there is no `truth`."""
    labelled = _read_truth(truth, next(iter(names), "irony")) if truth else {}
    for path in files:
        author = path.name[: -len(".xml")]
        if truth and author not in labelled:
            raise CorpusError(f"{truth} has no line for {path.name}. Add one, or remove the file.")
        labels = labelled.pop(author, Record("", "", author))
        root = _parse(path)
        for number, document in enumerate(root.iter("document"), 1):
            text = "".join(document.itertext())
            origin = f"{path}, document {number}"
            yield replace(labels, origin=origin, text=text, topic=root.get("topic"))
    for author, record in labelled.items():
        raise CorpusError(f"{record.origin}: {author}.xml is missing. Add it, or remove the line.")


def _read_truth(path: File, name: str) -> dict[str, Record]:
    labelled = {}
    for number, line in enumerate(read_lines(path), 1):
        if line.isspace():
            continue
        author, *labels = (cell.strip() for cell in line.split(":::"))
        record = Record(f"{path}, line {number}", "", author)
        try:
            if not labels or author in labelled:
                raise ValueError("write each author once, as ID:::I, ID:::NI or ID:::GENDER:::AGE")
            if len(labels) == 1:
                value = parse_label(name, labels[0])
                record.author_labels = {name: value} if value else {}
            else:
                record.gender, record.age = parse_gender(labels[0]), parse_age(labels[1])
        except ValueError as error:
            raise CorpusError(f"{record.origin}: {error}.") from None
        labelled[author] = record
    return labelled


def _parse(path: File) -> Element:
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
