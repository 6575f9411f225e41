"""A fast imitation of a model that scores posts with an encoder, for ranking a large corpus.

The model scores a sample of the posts, and a ridge regression on n-grams learns to give the same
scores. It has not been measured against people's labels, so it ranks and never labels.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from corpus.documents import DocumentSet
from corpus.selection import Document
from corpus.tasks import task_named

from .features.batch import Array, Batch
from .model_file import Card, Decisions, TrainedModel
from .models.recipes import NO_ENCODER, Recipe, recipe_for
from .models.ridge import Goals, Ridge, Training, ridge_outputs
from .prediction import single_posts

# The model scores one post in fifty, within these bounds.
_SAMPLE_SHARE, FEWEST_SCORED, _MOST_SCORED = 0.02, 1500, 10_000
_HELD_OUT_ONE_IN = 8
_LEAST_AGREEMENT = 0.5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Student:
    card: Card
    recipe: Recipe
    ridge: Ridge

    def answer(self, documents: Sequence[Document]) -> Decisions:
        probabilities = expit(ridge_outputs(self.ridge, self.recipe, Batch(documents)))
        return Decisions(np.array(self.card.classes)[probabilities.argmax(axis=1)], probabilities)


def train_student(model: TrainedModel, drawn: DocumentSet) -> Student | None:
    """None where the model is fast, the posts are few, or the student would rank them otherwise."""
    total = drawn.count_posts()
    size = min(max(round(total * _SAMPLE_SHARE), FEWEST_SCORED), _MOST_SCORED)
    if not (model.card.unit == "post" and model.estimator.uses_encoder and total > 3 * size):
        return None
    logger.info("The model scores %s of %s posts for a fast imitation.", f"{size:,}", f"{total:,}")
    student = imitate(model, _sample(drawn, total // size))
    agreement = student.card.scores["agreement"]["rank_correlation"]
    if agreement >= _LEAST_AGREEMENT:
        return student
    logger.info("The imitation is poor (%.2f), so the model itself scores every post.", agreement)
    return None


def imitate(model: TrainedModel, posts: Sequence[Document]) -> Student:
    """Learn the model's scores for most of `posts`, and measure the agreement on the rest."""
    from scipy.stats import spearmanr

    card, held_out = model.card, len(posts) // _HELD_OUT_ONE_IN
    targets = _log_odds(model.answer(posts).probabilities)
    recipe = replace(recipe_for(card.task, True, NO_ENCODER), penalty=0.3, emphasis=0)
    evenly = np.ones(len(posts) - held_out)
    training = Training(recipe, Batch(posts[held_out:]), evenly)
    (fit,) = training.fit([recipe], Goals(targets[held_out:], evenly, evenly))
    ridge, column = fit.ridge(), card.classes.index(str(task_named(card.task).scored_class))
    guesses = ridge_outputs(ridge, recipe, Batch(posts[:held_out]))
    correlation = spearmanr(guesses[:, column], targets[:held_out, column]).statistic
    agreement = {"model": card.name, "posts": held_out, "rank_correlation": round(correlation, 3)}
    own_card = replace(
        card,
        model=f"imitation of {card.name}",
        scores={"agreement": agreement},
        measured_on=None,
        markers={},
    )
    return Student(own_card, recipe, ridge)


def _sample(drawn: DocumentSet, step: int) -> list[Document]:
    """Every `step`th post, by author, so that those held out are not by the authors learned."""
    sample, start = [], 0
    for author in drawn.documents():
        sample += single_posts(replace(author, posts=author.posts[start::step], post_ids=()))
        start = (start - len(author.posts)) % step
    return sample


def _log_odds(probabilities: Array | None) -> Array:
    return np.asarray(logit(np.clip(np.asarray(probabilities), 1e-4, 1 - 1e-4)))
