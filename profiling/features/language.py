"""The language of documents, for the views that need a parser or a word list."""

from collections import Counter
from collections.abc import Iterable

from corpus.selection import Document
from corpus.text import language


def main_language(documents: Iterable[Document]) -> str:
    """The commonest language. Documents made from plain strings carry none, so it is detected."""
    return language.main_language(
        Counter(
            language.detect_language(d.text) if d.lang == language.UNDETERMINED else d.lang
            for d in documents
        )
    )
