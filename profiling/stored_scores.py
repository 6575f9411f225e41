"""Predictions for the database's authors. Irony scores are stored, apart from any label."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Float, bindparam, delete, insert, literal, null, select

from corpus.database import Database, batches
from corpus.database.schema import authors, posts, predictions
from corpus.database.sources import choose_sources

from .inputs import from_database
from .model_file import TrainedModel
from .prediction import Prediction, predict, source_digest

_TASK = "irony"


def predict_database(
    db: Database, model: TrainedModel, sources: Sequence[str] = (), *, keep_posts: bool = False
) -> list[Prediction]:
    """A prediction for each author. For irony, the new scores replace the sources' old ones.

    The posts' own predictions, which hold their text, are returned only with `keep_posts`.
    """
    with db.read() as connection:
        chosen = choose_sources(connection, sources)
    irony = model.card.task == _TASK
    found, of_posts = [], []
    for author in predict(
        model,
        from_database(db, model.card, list(chosen)),
        measured_sources=[s for s in chosen if source_digest(db, s) == model.card.measured_on],
        score_posts=irony,
    ):
        of_posts += [(post.post_id, post.score) for post in author.posts]
        found.append(author if keep_posts else replace(author, posts=()))
    if irony:
        of_authors = [(author.author, author.score) for author in found]
        _store(db, list(chosen.values()), model.card.name, of_posts, of_authors)
    return found


def _store(
    db: Database,
    source_ids: Sequence[int],
    model: str,
    of_posts: Sequence[tuple[object, object]],
    of_authors: Sequence[tuple[object, object]],
) -> None:
    # Selecting the owner skips anyone who was forgotten while the model ran.
    values = literal(_TASK), bindparam("value", type_=Float), literal(model)
    post = select(posts.c.author_id, posts.c.id, *values).where(posts.c.id == bindparam("owner"))
    author = select(authors.c.id, null(), *values).where(authors.c.pseudonym == bindparam("owner"))
    in_sources = select(authors.c.id).where(authors.c.source_id.in_(source_ids))
    with db.write() as connection:
        connection.execute(
            delete(predictions).where(
                predictions.c.task == _TASK, predictions.c.author_id.in_(in_sources)
            )
        )
        for row, scores in ((post, of_posts), (author, of_authors)):
            add = insert(predictions).from_select(
                ["author_id", "post_id", "task", "score", "model"], row
            )
            for batch in batches(scores):
                connection.execute(add, [{"owner": o, "value": value} for o, value in batch])
