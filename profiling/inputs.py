"""Authors to ask a model about, masked as its training text was: a Document for each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from corpus.errors import CorpusError
from corpus.masking import Masker
from corpus.selection import POST_SEPARATOR, Document
from corpus.tasks import task_named
from corpus.text import clean, count_words, language

from .model_file import Card


def from_file(
    path: Path, card: Card, columns: Mapping[str, str] = {}, **reading: Any
) -> list[Document]:
    """The authors of any file that `corpus import` reads. A row without one stands alone.

    `reading` goes to `read_records`, such as `markup="html"`.
    """
    from corpus.readers import read_records  # A sentence on standard input needs none of it.

    by_author = defaultdict(list)
    records = read_records(path, columns, fields=("author", "text", "topic"), **reading)
    for number, record in enumerate(records, 1):
        by_author[record.author, 0 if record.author else number].append(record)
    masker = Masker(keep_stated_ages=card.keep_stated_ages)
    authors = [
        replace(
            _author(author or f"row {number}", (record.text for record in own), masker),
            topic=own[0].topic,
        )
        for (author, number), own in by_author.items()
    ]
    return _with_text(authors, str(path))


def from_text(written: str | bytes, card: Card) -> list[Document]:
    """One author's text. For a model that scores posts, each line is one."""
    if isinstance(written, bytes):
        from bs4 import UnicodeDammit

        written = UnicodeDammit(written, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    text = clean(written)
    by_line = card.unit == "post" or task_named(card.task).scored_class
    posts = text.split("\n" if by_line else POST_SEPARATOR)
    masker = Masker(keep_stated_ages=card.keep_stated_ages)
    return _with_text([_author("input", posts, masker)], "The input")


def _author(name: str, texts: Iterable[str], masker: Masker) -> Document:
    posts = [post for post in map(clean, texts) if post]
    text = "\n".join(posts)
    long_enough = count_words(text) >= language.MIN_WORDS
    return Document(
        # An author who wrote nothing is still listed, with a note.
        posts=tuple(filter(None, map(masker.mask, posts))) or ("",),
        author=name,
        lang=language.detect_language(text) if long_enough else language.UNDETERMINED,
    )


def _with_text(authors: list[Document], origin: str) -> list[Document]:
    if not any(author.text for author in authors):
        raise CorpusError(
            f"{origin} holds no text, apart from any stated age, which a model never sees. "
            "`profile predict --help` shows what it takes."
        )
    return authors
