"""How each task is learned. Cross-validation on training data chose these numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from corpus.errors import CorpusError
from corpus.tasks import AGE, EXACT_AGE, GENDER, IRONY, TASKS, TOPIC, Task

from ..features.batch import View
from ..features.encoded import MeanEmbedding
from ..features.text import (
    CHARACTERS,
    ENDINGS,
    NUMBERS,
    PUNCTUATION,
    SHAPES,
    STEMS,
    WORD_PAIRS,
    WORDS,
)

POST_ENCODER = "FacebookAI/xlm-roberta-base"
NO_ENCODER = "none"

_POST_ENCODER_LAYERS = (6, 8, 10)  # the last layers serve its pretraining task, not ours


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What `stack` reads, and the settings that its tuning starts from."""

    shares: Mapping[View, float]  # of the total variance, in proportion
    penalty: float  # ridge's, for a total variance of 1
    idf: bool = True
    emphasis: float = 0  # the power of (1 + relevance) that multiplies each n-gram
    lean: float = 0  # towards rare classes: 0 is best for accuracy, 1 for mean recall
    encoder: str = NO_ENCODER
    encoder_share: float = 0.3


@dataclass(frozen=True)
class Approach:
    """All that profiling knows about a task."""

    for_authors: Recipe
    for_posts: Recipe | None = None  # for short texts, where that makes a difference
    models: tuple[str, ...] = ("majority", "topic-only", "ngram-svm", "stack")  # eval's default
    of_ages: bool = False  # the classes are ages, which an author may state


_GENERAL = Recipe(
    shares={WORDS: 1, WORD_PAIRS: 0.5, CHARACTERS: 1, SHAPES: 0.15, PUNCTUATION: 0.1},
    penalty=0.2,
    emphasis=0.7,
    lean=0.3,
)
_AGE = Recipe(
    shares={WORDS: 1, WORD_PAIRS: 0.5, CHARACTERS: 1, SHAPES: 0.15, PUNCTUATION: 0.1, NUMBERS: 0.1},
    penalty=0.2,
    emphasis=0.7,
    lean=0.4,
)
_GENDER = Recipe(shares={WORDS: 1, ENDINGS: 1, CHARACTERS: 1, SHAPES: 0.1}, penalty=0.2, emphasis=1)
_TOPIC = Recipe(shares={WORDS: 1, STEMS: 2, CHARACTERS: 0.5}, penalty=0.1, emphasis=0.5)
_IRONIC_AUTHORS = Recipe(
    shares={WORDS: 1, WORD_PAIRS: 1, CHARACTERS: 1, SHAPES: 0.2},
    penalty=0.1,
    idf=False,
    emphasis=1.5,
    lean=0.4,
)
_IRONIC_POSTS = Recipe(
    shares={WORDS: 0.4, WORD_PAIRS: 0.4, CHARACTERS: 1, SHAPES: 0.2},
    penalty=1.2,
    emphasis=0.7,
    lean=0.4,
    encoder=POST_ENCODER,
    encoder_share=1.6,
)

# A task that is not named here, such as a user's own label, gets the general approach.
_ANY_LABEL = Approach(_GENERAL, replace(_GENERAL, penalty=1.2))
_APPROACHES = {
    AGE.name: Approach(_AGE, of_ages=True),
    EXACT_AGE.name: Approach(_AGE, models=("median", "topic-only", "stack"), of_ages=True),
    GENDER.name: Approach(_GENDER),
    TOPIC.name: Approach(_TOPIC, models=("majority", "ngram-svm", "stack")),
    IRONY.name: Approach(
        _IRONIC_AUTHORS, _IRONIC_POSTS, models=("majority", "habits", "ngram-svm", "stack")
    ),
}


def built_in(task: Task | str | None) -> str | None:
    """The task's name, or None for a user's label. A bare name that is unknown is refused."""
    if isinstance(task, Task):
        return task.name if task.name in TASKS else None
    if task is not None and task not in TASKS:
        raise CorpusError(
            f"There is no task {task!r}. Choose from {', '.join(TASKS)}, "
            "or give None for a label of your own."
        )
    return task


def approach_for(task: Task | str | None) -> Approach:
    return _APPROACHES.get(built_in(task) or "", _ANY_LABEL)


def recipe_for(task: Task | str | None, short_texts: bool, encoder: str | None) -> Recipe:
    """The task's recipe, with a view from `encoder`, else from the recipe's own if it has one."""
    approach = approach_for(task)
    recipe = (short_texts and approach.for_posts) or approach.for_authors
    encoder = encoder or recipe.encoder
    if encoder == NO_ENCODER:
        return recipe
    view = MeanEmbedding(encoder, _POST_ENCODER_LAYERS if encoder == POST_ENCODER else ())
    return replace(recipe, shares={**recipe.shares, view: recipe.encoder_share})
