"""The irony paper's models: a profile joins the class whose nearest profiles are most like it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from corpus.embeddings import DEFAULT_ENCODER

from ..features.batch import Array, Batch, Matrix, View
from ..features.language import main_language
from ..features.style import REPRESENTATIONS, AuxiliaryWords, Punctuation, Semantic, similarities
from .base import TextClassifier

KS = (1, 7, 13, 19, 25, 31, 37, 41)
COMBINATIONS = tuple(chosen for size in (1, 2, 3) for chosen in combinations(range(3), size))
COMBINATION_NAMES = tuple("+".join(REPRESENTATIONS[i] for i in c) for c in COMBINATIONS)

Setting = tuple[int, int]  # positions in COMBINATIONS and in KS

# Choosing a setting costs this many rows of similarities, however large the training set.
_JUDGED = 1000


class StyleKnn(TextClassifier):
    """The combination of representations, and the k, that do best on the training authors."""

    voters = 1
    uses_encoder = True

    def profiles(self, batch: Batch, lang: str) -> list[Matrix]:
        """The documents in each of the three representations."""
        return [batch.features(view) for view in self._representations(lang)]

    def _views(self, batch: Batch) -> Sequence[View]:
        return self._representations(main_language(batch))

    def _representations(self, lang: str) -> Sequence[View]:
        return Semantic(self.encoder or DEFAULT_ENCODER), Punctuation(), AuxiliaryWords(lang)

    def _fit(self, batch: Batch, codes: Array) -> None:
        self.lang_, self.codes_ = main_language(batch), codes
        self.profiles_ = self.profiles(batch, self.lang_)
        rows = judged_rows(len(batch), self.seed)
        alike = similarities([profiles[rows] for profiles in self.profiles_], self.profiles_)
        self.settings_ = best_settings(alike, rows, codes, batch.groups())[: self.voters]

    def _scores(self, batch: Batch) -> Array:
        alike = similarities(self.profiles(batch, self.lang_), self.profiles_)
        return decide(grid(alike, self.codes_), self.settings_)


class StyleVote(StyleKnn):
    """A majority of the three best combinations, each with its own best k."""

    voters = 3


def grid(alike: Array, codes: Array) -> Array:
    """Each class's mean over its k most similar profiles, by combination, k, profile and class.

    The mean ranks classes as the paper's sum does. k stops at the size of the smallest class,
    which could otherwise never win.
    """
    members = [codes == code for code in range(codes.max() + 1)]
    fewest = min(np.isfinite(alike[0][:, member]).sum(axis=1).min() for member in members)
    ks = np.minimum(KS, max(fewest, 1))
    means = np.empty((len(COMBINATIONS), len(KS), alike.shape[1], len(members)))
    for position, combination in enumerate(COMBINATIONS):
        combined = alike[list(combination)].mean(axis=0)
        for code, member in enumerate(members):
            nearest = -np.sort(-combined[:, member], axis=1)[:, : ks[-1]]
            means[position, :, :, code] = (nearest.cumsum(axis=1)[:, ks - 1] / ks).T
    return means


def judged_rows(n_training: int, seed: int) -> Array:
    """The training profiles on which settings are tried."""
    return np.random.default_rng(seed).permutation(n_training)[:_JUDGED]


def best_settings(alike: Array, rows: Array, codes: Array, authors: Array) -> list[Setting]:
    """Each combination with its best k, best first, by accuracy with each author left out.

    `alike` compares the training profiles at `rows` with all the training profiles.
    """
    others = np.where(authors[rows, None] == authors, -np.inf, alike)
    accuracy = (grid(others, codes).argmax(axis=3) == codes[rows]).mean(axis=2)
    ranked = np.argsort(-accuracy.max(axis=1), kind="stable")
    return [(int(combination), int(accuracy[combination].argmax())) for combination in ranked]


def decide(means: Array, settings: Sequence[Setting]) -> Array:
    """Scores by profile and class: one setting's own, or the votes of several."""
    first = means[settings[0]]
    if len(settings) == 1:
        return np.asarray(first)
    votes = sum(np.eye(first.shape[1])[means[setting].argmax(axis=1)] for setting in settings)
    # The best setting breaks ties. Two cosines differ by 2 at most, so it never outweighs a vote.
    return np.asarray(votes + first / 4)
