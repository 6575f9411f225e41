"""`profile predict`: what a trained model says about authors and their posts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from corpus.database import Database, batches
from corpus.output.progress import track
from corpus.selection import Document
from corpus.tasks import IRONIC
from corpus.text import count_words, language

from .model_file import Card, TrainedModel
from .placeholders import without_placeholders

_AUTHORS_AT_ONCE = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Prediction:
    """About an author, or about one post.

    Irony has a `score`, which ranks. It has a `label` and `probabilities` only where the model
    was measured: on that source, and for that unit.
    """

    author: str
    label: str | None = None
    probabilities: dict[str, float] | None = None
    score: float | None = None
    words: int
    lang: str
    notes: tuple[str, ...] = ()
    text: str | None = None  # a post's, masked
    post_id: int | None = field(default=None, repr=False)
    posts: tuple["Prediction", ...] = field(default=(), repr=False)

    def as_json(self) -> dict[str, Any]:
        keys = ("author", "label", "probabilities", "score", "words", "lang", "notes", "text")
        return {key: getattr(self, key) for key in keys if getattr(self, key) is not None}


def predict(
    model: TrainedModel,
    authors: Iterable[Document],
    *,
    measured_sources: Sequence[str] = (),
    score_posts: bool = False,
) -> Iterator[Prediction]:
    """A prediction for each author's masked text; `author_profiling.inputs` provides them.

    A model of single posts scores each, and an author by their mean. With `score_posts`, a model
    of authors scores each post too.
    """
    card = model.card
    for batch in batches(track(authors, "Authors scored"), _AUTHORS_AT_ONCE):
        trusted = [card.task != "irony" or d.source in measured_sources for d in batch]
        by_post = score_posts or card.unit == "post"
        posts = [_posts(document) if by_post else [] for document in batch]
        ends = np.cumsum([len(some) for some in posts])
        of_posts = np.split(_probabilities(model, [p for some in posts for p in some]), ends[:-1])
        if card.unit == "post":
            of_authors = np.array([rows.mean(axis=0) for rows in of_posts])
        else:
            of_authors = _probabilities(model, batch)
        for n, document in enumerate(batch):
            details = tuple(
                _prediction(card, post, row, "post", trusted[n])
                for post, row in zip(posts[n], of_posts[n], strict=True)
            )
            yield replace(
                _prediction(card, document, of_authors[n], "author", trusted[n]), posts=details
            )


def source_digest(db: Database, source: str) -> int:
    """Tells this database's `crawl` from another's."""
    return db.key.digest(f"source\0{source}")


def _posts(author: Document) -> list[Document]:
    return [
        replace(author, posts=(post,), post_ids=author.post_ids[n : n + 1])
        for n, post in enumerate(author.posts)
    ]


def _probabilities(model: TrainedModel, documents: Sequence[Document]) -> Any:
    """A column for each of the card's classes."""
    if not model.card.placeholders:
        documents = [without_placeholders(document) for document in documents]
    order = [list(model.estimator.classes_).index(name) for name in model.card.classes]
    return model.estimator.predict_proba(documents)[:, order]


def _prediction(card: Card, document: Document, row: Any, unit: str, trusted: bool) -> Prediction:
    probabilities = dict(zip(card.classes, row.tolist(), strict=True))
    decided = trusted and unit == card.unit
    words = count_words(document.text)
    return Prediction(
        author=document.author,
        label=card.classes[row.argmax()] if decided else None,
        probabilities=probabilities if decided else None,
        score=probabilities[IRONIC] if card.task == "irony" else None,
        words=words,
        lang=document.lang,
        notes=tuple(_notes(card, words, document.lang)),
        text=document.text if unit == "post" else None,
        post_id=document.post_ids[0] if unit == "post" and document.post_ids else None,
    )


def _notes(card: Card, words: int, lang: str) -> Iterator[str]:
    if words < card.min_words:
        yield f"too short: {words} words, and the model learned from {card.min_words} or more"
    if lang not in (*card.languages, language.UNDETERMINED):
        yield f"another language: {lang}, and the model learned from {', '.join(card.languages)}"
