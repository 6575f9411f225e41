"""How someone posts, whatever they say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.selection import Document

from .batch import Array

# A mention, a link and a hashtag, as we, PAN, IronITA or the author spell them.
_MARKS = (
    re.compile(r"\[USER\]|#USER#|<MENTION_|@\w"),
    re.compile(r"\[URL\]|#URL#|<URL>|https?://"),
    re.compile(r"#HASHTAG#|(?<![\w#])#\w++(?!#)"),
)


@dataclass(frozen=True)
class PostingHabits:
    """Mentions, links, hashtags and characters per post."""

    name = "habits"

    def __call__(self, documents: Sequence[Document]) -> Array:
        return np.array([_per_post(document) for document in documents], dtype=np.float32)


def _per_post(document: Document) -> list[float]:
    text = document.text
    totals = [*(len(mark.findall(text)) for mark in _MARKS), len(text)]
    return [total / max(len(document.posts), 1) for total in totals]
