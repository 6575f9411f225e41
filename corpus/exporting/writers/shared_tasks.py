"""PAN and TAG-it: the layouts of two shared tasks, in which labels belong to authors."""

import html
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from defusedxml import ElementTree

from ...errors import CorpusError
from ...readers.files import read_lines
from ...readers.pan import TRUTH
from ...readers.tagit import LOOKS_LIKE_MARKUP, tagit_rows
from ...selection import Document
from ...tasks import IRONIC, NOT_IRONIC, Kind
from .base import Content, Format, WrittenPost, age_group, create, stored_labels

_PAN_UNKNOWN = "XX"
_PAN_IRONY = {IRONIC: "I", NOT_IRONIC: "NI"}
_TAG_IT_GENDERS = {"female": "F", "male": "M", "other": "other", None: ""}


def _write_pan(folder: Path, documents: Iterable[Document], content: Content) -> None:
    folder.mkdir()
    with create(folder / TRUTH) as truth:
        for author, group in groupby(documents, lambda document: document.author):
            own = list(group)
            truth.write(":::".join([author, *_pan_labels(own, content)]) + "\n")
            with create(folder / f"{author}.xml") as file:
                file.writelines(_pan_lines(own))


def _pan_lines(own: Sequence[Document]) -> Iterator[str]:
    """A label stands on the author if all their documents have it, and else on its posts."""
    labels = [stored_labels(document) for document in own]
    shared = {
        name: value for name, value in labels[0].items() if _shared(d.get(name) for d in labels)
    }
    about = {"lang": _shared(d.lang for d in own) or "und"}
    if topic := _shared(document.topic for document in own):
        about["topic"] = topic
    yield f"<author{_attributes(about | shared)}>\n\t<documents>\n"
    for document, given in zip(own, labels, strict=True):
        rest = _attributes({name: value for name, value in given.items() if name not in shared})
        for post in document.posts:
            yield f"\t\t<document{rest}>{html.escape(post, quote=False)}</document>\n"
    yield "\t</documents>\n</author>\n"


def _attributes(values: Mapping[str, str]) -> str:
    return "".join(f' {name}="{html.escape(value)}"' for name, value in values.items())


def _age(document: Document, content: Content) -> str:
    exact = content.task and content.task.kind is Kind.NUMBER
    return str(document.age or "") if exact else age_group(document)


def _pan_labels(own: Sequence[Document], content: Content) -> list[str]:
    if not content.task or content.task.read:
        age = _shared(_age(document, content) for document in own) or _PAN_UNKNOWN
        return [(own[0].gender or _PAN_UNKNOWN).upper(), age.replace("+", "-xx")]
    if len({document.label for document in own}) > 1:
        raise CorpusError("PAN labels authors, and here posts are labelled. Use --format jsonl.")
    label = own[0].label or _PAN_UNKNOWN
    if content.task.scored_class:
        return [_PAN_IRONY.get(label, label)]
    return [" ".join(label.replace(":::", " ").split())]


def _shared(values: Iterable[str | None]) -> str | None:
    """The value, if it is true of all an author's documents."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _write_tag_it(path: Path, documents: Iterable[Document], content: Content) -> None:
    with create(path) as file:
        for user, own in groupby(documents, partial(_user_tag, content=content)):
            file.write(f"{user}\n\n")
            for post in (post for document in own for post in document.posts):
                file.write(f"<post>\n{LOOKS_LIKE_MARKUP.sub(' ', post)}\n</post>\n\n")
            file.write("</user>\n\n")


def _user_tag(document: Document, content: Content) -> str:
    about = {
        "id": document.author,
        "topic": " ".join((document.topic or "").split()),
        "age": _age(document, content),
        "gender": _TAG_IT_GENDERS[document.gender],
    }
    return f"<user{_attributes(about | stored_labels(document))}>"


def _read_pan(folder: Path) -> Iterator[WrittenPost]:
    """In the order of the truth file, which is the written one. Files that it omits come last."""
    lines = read_lines(folder / TRUTH) if (folder / TRUTH).exists() else ()
    places = {line.partition(":::")[0]: place for place, line in enumerate(lines)}
    for path in sorted(folder.glob("*.xml"), key=lambda p: (places.get(p.stem, len(places)), p)):
        try:
            root = ElementTree.parse(path).getroot()
        except (ElementTree.ParseError, LookupError, ValueError):
            raise CorpusError(f"{path} is not the XML file of an export.") from None
        for post in root.iter("document"):
            yield WrittenPost(path.stem, root.get("topic"), post.text or "")


def _read_tag_it(path: Path) -> Iterator[WrittenPost]:
    for _, row in tagit_rows(path):
        author, topic, text = (str(row.get(name) or "") for name in ("author", "topic", "text"))
        yield WrittenPost(author, topic or None, text.removesuffix("\n"))


PAN = Format("{side}", _write_pan, _read_pan)
TAG_IT = Format("{side}.txt", _write_tag_it, _read_tag_it)
