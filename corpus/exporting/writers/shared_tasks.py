"""PAN and TAG-it: the layouts of two shared tasks, in which labels belong to authors."""

import html
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ...errors import CorpusError
from ...readers import read_records
from ...readers.pan import TRUTH
from ...readers.tagit import LOOKS_LIKE_MARKUP
from ...selection import Document
from ...tasks import IRONIC, NOT_IRONIC
from .base import Content, Format, WrittenPost, age_group, create

_PAN_UNKNOWN = "XX"
_PAN_IRONY = {IRONIC: "I", NOT_IRONIC: "NI"}
_TAG_IT_GENDERS = {"female": "F", "male": "M", "other": "other", None: ""}


def _write_pan(folder: Path, documents: Iterable[Document], content: Content) -> None:
    folder.mkdir()
    with create(folder / TRUTH) as truth:
        for author, group in groupby(documents, lambda document: document.author):
            own = list(group)
            truth.write(":::".join([author, *_pan_labels(own, content)]) + "\n")
            lang, topic = _shared(d.lang for d in own) or "und", _shared(d.topic for d in own)
            about = f' topic="{html.escape(topic)}"' if topic else ""
            with create(folder / f"{author}.xml") as file:
                file.write(f'<author lang="{lang}"{about}>\n\t<documents>\n')
                for post in (post for document in own for post in document.posts):
                    file.write(f"\t\t<document>{html.escape(post, quote=False)}</document>\n")
                file.write("\t</documents>\n</author>\n")


def _pan_labels(own: Sequence[Document], content: Content) -> list[str]:
    if not content.task or content.task.read:
        age = _shared(map(age_group, own)) or _PAN_UNKNOWN
        return [(own[0].gender or _PAN_UNKNOWN).upper(), age.replace("+", "-xx")]
    if len({document.label for document in own}) > 1:
        raise CorpusError("PAN labels authors, and here posts are labelled. Use --format jsonl.")
    label = own[0].label or _PAN_UNKNOWN
    return [_PAN_IRONY.get(label) or " ".join(label.replace(":::", " ").split())]


def _shared(values: Iterable[str | None]) -> str | None:
    """The value, if it is true of all an author's documents."""
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _write_tag_it(path: Path, documents: Iterable[Document], _: Content) -> None:
    with create(path) as file:
        for user, own in groupby(documents, _user_tag):
            file.write(f"{user}\n\n")
            for post in (post for document in own for post in document.posts):
                file.write(f"<post>\n{LOOKS_LIKE_MARKUP.sub(' ', post)}\n</post>\n\n")
            file.write("</user>\n\n")


def _user_tag(document: Document) -> str:
    return (
        f'<user id="{document.author}" topic="{html.escape(document.topic or "")}" '
        f'age="{age_group(document)}" gender="{_TAG_IT_GENDERS[document.gender]}">'
    )


def _read(path: Path) -> Iterator[WrittenPost]:
    if path.is_dir() or path.stat().st_size:
        for record in read_records(path):
            yield WrittenPost(record.author or "", record.topic, record.text)


PAN = Format("{side}", _write_pan, _read)
TAG_IT = Format("{side}.txt", _write_tag_it, _read)
