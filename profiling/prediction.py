"""`profile predict`: what a trained model says about authors and their posts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from statistics import fmean
from typing import TYPE_CHECKING, Any, Protocol

from corpus.selection import Document
from corpus.tasks import task_named
from corpus.text import count_words
from corpus.text.language import UNDETERMINED

from .model_file import Card, Decisions
from .placeholders import without_placeholders

if TYPE_CHECKING:
    from corpus.database import Database

_POSTS_AT_ONCE = 4000
_NO_WORDS = "no words to judge by"


class Model(Protocol):
    """A `TrainedModel`, or a stand-in for one."""

    @property
    def card(self) -> Card: ...

    def answer(self, documents: Sequence[Document]) -> Decisions: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Prediction:
    """About an author, or about one post. A text of no words gets only a note.

    Irony has a `score`, which ranks. It has a `label` and `probabilities` only where the model
    was measured: on that source, and for that unit. An exact `age` comes with an 80% `interval`.
    """

    author: str
    label: str | None = None
    probabilities: dict[str, float] | None = None
    score: float | None = None
    age: float | None = None
    interval: tuple[float, float] | None = None
    words: int
    lang: str
    notes: tuple[str, ...] = ()
    text: str | None = None  # a post's, masked
    post_id: int | None = field(default=None, repr=False)
    posts: tuple["Prediction", ...] = field(default=(), repr=False)

    def as_json(self) -> dict[str, Any]:
        answer = ("label", "probabilities", "score", "age", "interval")
        keys = ("author", *answer, "words", "lang", "notes", "text")
        return {key: getattr(self, key) for key in keys if getattr(self, key) is not None}


def predict(
    model: Model,
    authors: Iterable[Document],
    *,
    measured_sources: Sequence[str] = (),
    score_posts: bool = False,
) -> Iterator[Prediction]:
    """A prediction for each author's masked text; `author_profiling.inputs` provides them.

    A model of single posts answers for each, and scores an author by their mean. With
    `score_posts`, a model of authors scores each post too.
    """
    for batch in in_batches(authors):
        yield from predict_batch(model, measured_sources, score_posts, batch)


def in_batches(authors: Iterable[Document]) -> Iterator[list[Document]]:
    batch, posts = [], 0
    for author in authors:
        batch.append(author)
        if (posts := posts + len(author.posts)) >= _POSTS_AT_ONCE:
            yield batch
            batch, posts = [], 0
    if batch:
        yield batch


def predict_batch(
    model: Model, measured_sources: Sequence[str], score_posts: bool, authors: Sequence[Document]
) -> list[Prediction]:
    of_authors = model.card.unit == "author"
    by_post = score_posts or not of_authors
    posts = [single_posts(author) if by_post else [] for author in authors]
    answers = _answer(model, [post for own in posts for post in own], "post", measured_sources)
    details = [tuple(islice(answers, len(own))) for own in posts]
    if of_authors:
        whole = _answer(model, authors, "author", measured_sources)
    else:
        whole = map(partial(_mean, model.card), authors, details)
    return [replace(author, posts=own) for author, own in zip(whole, details, strict=True)]


def single_posts(author: Document) -> list[Document]:
    return [
        Document(
            posts=(post,),
            author=author.author,
            topic=author.topic,
            lang=author.lang,
            source=author.source,
            post_ids=author.post_ids[n : n + 1],
        )
        for n, post in enumerate(author.posts)
    ]


def source_digest(db: "Database", source: str) -> int:
    """Tells this database's `crawl` from another's."""
    return db.key.digest(f"source\0{source}")


def _answer(
    model: Model, documents: Sequence[Document], unit: str, measured_sources: Sequence[str]
) -> Iterator[Prediction]:
    if not documents:
        return
    card, decisions = model.card, model.answer(documents)
    scored_class = task_named(card.task).scored_class
    for row, document in enumerate(documents):
        words = count_words(without_placeholders(document).text)
        answer = _row(decisions, row, card.classes) if words else {}
        score = answer["probabilities"][scored_class] if answer and scored_class else None
        trusted = not scored_class or document.source in measured_sources
        yield Prediction(
            author=document.author,
            **(answer if trusted and unit == card.unit else {}),
            score=score,
            words=words,
            lang=document.lang,
            notes=tuple(_notes(card, words, document.lang)),
            text=document.text if unit == "post" else None,
            post_id=document.post_ids[0] if unit == "post" and document.post_ids else None,
        )


def _row(decisions: Decisions, row: int, classes: Sequence[str]) -> dict[str, Any]:
    said = {name: given[row] for name, given in decisions._asdict().items() if given is not None}
    if "ages" in said:
        interval = tuple(said["intervals"].round(1).tolist())
        return {"age": round(float(said["ages"]), 1), "interval": interval}
    probabilities = dict(zip(classes, said["probabilities"].tolist(), strict=True))
    return {"label": str(said["labels"]), "probabilities": probabilities}


def _mean(card: Card, author: Document, posts: Sequence[Prediction]) -> Prediction:
    scores = [post.score for post in posts if post.score is not None]
    words = sum(post.words for post in posts)
    return Prediction(
        author=author.author,
        score=fmean(scores) if scores else None,
        words=words,
        lang=author.lang,
        notes=tuple(_notes(card, words, author.lang)),
    )


def _notes(card: Card, words: int, lang: str) -> Iterator[str]:
    if not words:
        yield _NO_WORDS
    elif words < card.min_words:
        yield f"too short: {words} words, and the model learned from {card.min_words} or more"
    if lang not in (*card.languages, UNDETERMINED):
        yield f"another language: {lang}, and the model learned from {', '.join(card.languages)}"
