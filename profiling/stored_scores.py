"""Predictions for the database's authors. Irony scores are stored, apart from any label."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection, delete, insert, select

from corpus.compute.parallel import stream
from corpus.database import Database, batches
from corpus.database.schema import authors, posts, predictions
from corpus.documents import DocumentSet, Mode
from corpus.output.progress import track
from corpus.selection import Selection
from corpus.tasks import task_named

from .model_file import Card, TrainedModel
from .prediction import Model, Prediction, in_batches, predict_batch, source_digest
from .student import train_student


def predict_database(
    db: Database,
    model: TrainedModel,
    sources: Sequence[str] = (),
    *,
    keep_posts: bool = False,
    full: bool = False,
) -> tuple[Card, list[Prediction]]:
    """The card of the model that answered, and its prediction for each author.

    Irony scores replace the sources' old ones, and are stored as they come. On many posts a
    student stands in for a model with an encoder, unless `full` is set or posts are to get labels.
    The posts' own predictions, which hold their text, are returned only with `keep_posts`.
    """
    card, found = model.card, []
    stores = bool(task_named(card.task).scored_class)
    selection = Selection(
        sources=tuple(sources),
        max_words=card.max_words,
        keep_stated_ages=card.keep_stated_ages,
        keep_duplicates=True,
    )
    with DocumentSet(db, selection, Mode.WHOLE) as drawn:
        chosen = drawn.scope.sources
        measured = [name for name in chosen if source_digest(db, name) == card.measured_on]
        may_imitate = stores and not full and not (keep_posts and measured)
        student = train_student(model, drawn) if may_imitate else None
        answering: Model = student or model
        work = partial(predict_batch, answering, [] if student else measured, stores)
        # A full model is too large to send, and its encoder fills the cores by itself.
        answers = (stream if student else map)(work, in_batches(drawn.documents()))
        if stores:
            answers = _storing(db, chosen.values(), answering.card, answers)
        each = (author for batch in answers for author in batch)
        for author in track(each, "Authors scored", len(drawn)):
            found.append(author if keep_posts else replace(author, posts=()))
    return answering.card, found


def _storing(
    db: Database, source_ids: Collection[int], card: Card, answers: Iterator[list[Prediction]]
) -> Iterator[list[Prediction]]:
    """Scores of two models do not rank together, so the first batch displaces any other's."""
    name = card.name
    in_sources = select(authors.c.id).where(authors.c.source_id.in_(source_ids))
    displaced = predictions.c.author_id.in_(in_sources) & (predictions.c.model != name)
    for number, batch in enumerate(answers):
        with db.write() as connection:
            if number == 0:
                connection.execute(
                    delete(predictions).where(predictions.c.task == card.task, displaced)
                )
            for some in batches(batch):
                _store(connection, card.task, name, some)
        yield batch


def _store(connection: Connection, task: str, model: str, batch: Sequence[Prediction]) -> None:
    # Looking them up again skips whoever and whatever was erased while the model ran.
    named = authors.c.pseudonym.in_([author.author for author in batch])
    ids = dict(connection.execute(select(authors.c.pseudonym, authors.c.id).where(named)).all())
    held = set(connection.scalars(select(posts.c.id).where(posts.c.author_id.in_(ids.values()))))
    rows = [
        {"author_id": ids[author.author], "post_id": scored.post_id, "score": scored.score}
        for author in batch
        if author.author in ids
        for scored in (author, *(post for post in author.posts if post.post_id in held))
        if scored.score is not None
    ]
    earlier = predictions.c.author_id.in_(ids.values())
    connection.execute(delete(predictions).where(predictions.c.task == task, earlier))
    if rows:
        connection.execute(insert(predictions).values(task=task, model=model), rows)
