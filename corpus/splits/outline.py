"""What a release says of each document beside its text, so that a reader can rebuild it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from ..selection import Document

_FIELDS = ("words", "label", "age_class", "gender", "topic", "lang", "extra")


class Outline:
    """A column for each field, with the documents in their written order. It names no author."""

    def __init__(self) -> None:
        self.columns: dict[str, list[Any]] = {name: [] for name in ("posts", *_FIELDS)}

    def add(self, document: Document) -> None:
        self.columns["posts"].append(len(document.posts))
        for name in _FIELDS:
            self.columns[name].append(getattr(document, name))


def outline_of(documents: Iterable[Document]) -> dict[str, list[Any]]:
    outline = Outline()
    for document in documents:
        outline.add(document)
    return outline.columns


def rebuild(
    columns: Mapping[str, Sequence[Any]], posts: Iterable[tuple[str, str]]
) -> Iterator[Document]:
    """The documents of an outline, from each post's author and text in the written order.

    Raises ValueError if the posts do not fit the outline.
    """
    unread = iter(posts)
    for count, *values in zip(*(columns[name] for name in ("posts", *_FIELDS)), strict=True):
        authors, texts = zip(*islice(unread, count), strict=True)
        if len(texts) < count or len(set(authors)) > 1:
            raise ValueError("a document lacks some of its posts")
        yield Document(posts=texts, author=authors[0], **dict(zip(_FIELDS, values, strict=True)))
    if next(unread, None):
        raise ValueError("some posts belong to no document")
