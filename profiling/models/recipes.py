"""What `stack` reads for each task. Cross-validation on training data chose these numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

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
    shares: Mapping[View, float]  # of the total variance, in proportion
    penalty: float  # ridge's, for a total variance of 1
    idf: bool = True
    emphasis: float = 0  # the power of (1 + relevance) that multiplies each n-gram
    lean: float = 0  # towards rare classes: 0 is best for accuracy, 1 for mean recall
    encoder: str = NO_ENCODER
    encoder_share: float = 0.3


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


def recipe_for(task: str, short_texts: bool, encoder: str | None) -> Recipe:
    """The task's recipe, with a view from `encoder`, else from the recipe's own if it has one."""
    irony = _IRONIC_POSTS if short_texts else _IRONIC_AUTHORS
    recipe = {"age": _AGE, "topic": _TOPIC, "irony": irony}.get(task, _GENDER)
    encoder = encoder or recipe.encoder
    if encoder == NO_ENCODER:
        return recipe
    view = MeanEmbedding(encoder, _POST_ENCODER_LAYERS if encoder == POST_ENCODER else ())
    return replace(recipe, shares={**recipe.shares, view: recipe.encoder_share})
