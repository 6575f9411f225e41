"""Authors to ask a model about, masked as its training text was: a Document for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bs4 import UnicodeDammit

from corpus.database import Database
from corpus.documents import every_author
from corpus.errors import CorpusError
from corpus.masking import Masker
from corpus.readers import Record, read_records
from corpus.selection import POST_SEPARATOR, Document, Selection
from corpus.text import clean, count_words, language

from .model_file import Card


def from_database(db: Database, card: Card, sources: Sequence[str] = ()) -> Iterator[Document]:
    """Every author, labelled or not, with as much text as the model's documents had."""
    selection = Selection(
        sources=tuple(sources),
        max_words=card.max_words,
        keep_stated_ages=card.keep_stated_ages,
        keep_duplicates=True,
    )
    return every_author(db, selection)


def from_file(path: Path, card: Card, columns: Mapping[str, str] = {}) -> list[Document]:
    """The authors of any file that `corpus import` reads. A row without one stands alone."""
    by_author: dict[tuple[str | None, int], list[Record]] = {}
    records = read_records(path, columns, fields=("author", "text", "topic"))
    for number, record in enumerate(records, 1):
        by_author.setdefault((record.author, 0 if record.author else number), []).append(record)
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
    """One author's text. For irony each line is a post."""
    if isinstance(written, bytes):
        written = UnicodeDammit(written, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    text = clean(written)
    posts = text.split("\n" if card.task == "irony" else POST_SEPARATOR)
    masker = Masker(keep_stated_ages=card.keep_stated_ages)
    return _with_text([_author("input", posts, masker)], "The input")


def _author(name: str, texts: Iterable[str], masker: Masker) -> Document:
    posts = [post for post in map(clean, texts) if post]
    text = "\n".join(posts)
    long_enough = count_words(text) >= language.MIN_WORDS
    return Document(
        # An author who wrote nothing still gets an answer, noted as too short.
        posts=tuple(map(masker.mask, posts)) or ("",),
        author=name,
        lang=language.detect_language(text) if long_enough else language.UNDETERMINED,
    )


def _with_text(authors: list[Document], origin: str) -> list[Document]:
    if not any(author.text for author in authors):
        raise CorpusError(f"{origin} holds no text. `profile predict --help` shows what it takes.")
    return authors
