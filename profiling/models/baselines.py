"""Models that read no words: the scores that a real model has to beat."""

from collections.abc import Sequence

import numpy as np

from corpus.errors import CorpusError
from corpus.tasks import task_named

from ..features.batch import Array, Batch, View
from ..features.habits import PostingHabits
from ..features.lengths import author_shares
from .base import TextClassifier
from .calibration import Calibration, at_any_length


class Majority(TextClassifier):
    """Always the commonest class in training."""

    always_calibrated = True

    def _fit(self, batch: Batch, codes: Array) -> None:
        counts = np.bincount(codes, author_shares(batch))
        self.shares_ = counts / counts.sum()

    def _scores(self, batch: Batch) -> Array:
        return np.tile(np.log(self.shares_), (len(batch), 1))

    def _calibration(self, batch: Batch, codes: Array) -> Calibration:
        return at_any_length(1.0, np.zeros(len(self.classes_)))


class TopicOnly(Majority):
    """The commonest class in the document's topic, or overall if training lacked that topic."""

    def _fit(self, batch: Batch, codes: Array) -> None:
        if self.task and not task_named(self.task).across_topics:
            raise CorpusError("topic-only would be given the answer: use majority for this task.")
        super()._fit(batch, codes)
        # One document's worth of the overall shares settles ties and rules no class out.
        counts = {d.topic: self.shares_.copy() for d in batch if d.topic}
        for document, code, share in zip(batch, codes, author_shares(batch), strict=True):
            if document.topic:
                counts[document.topic][code] += share
        self.topic_shares_ = {topic: count / count.sum() for topic, count in counts.items()}

    def _scores(self, batch: Batch) -> Array:
        return np.log([self.topic_shares_.get(d.topic or "", self.shares_) for d in batch])


class Habits(TextClassifier):
    """A random forest on mentions, links and hashtags per post, and the length of a post."""

    def _views(self, batch: Batch) -> Sequence[View]:
        return [PostingHabits()]

    def _fit(self, batch: Batch, codes: Array) -> None:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(max_leaf_nodes=64, random_state=self.seed)
        forest.fit(batch.features(PostingHabits()), codes)
        # Kept as bare arrays: scikit-learn's trees are unsafe to load from a stranger's file.
        self.trees_ = [
            [tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.value]
            for tree in (estimator.tree_ for estimator in forest.estimators_)
        ]

    def _scores(self, batch: Batch) -> Array:
        habits = batch.features(PostingHabits())
        return np.asarray(np.mean([_leaf_shares(habits, *tree) for tree in self.trees_], axis=0))


def _leaf_shares(
    rows: Array, left: Array, right: Array, feature: Array, threshold: Array, shares: Array
) -> Array:
    nodes = np.zeros(len(rows), dtype=int)
    for _ in range(len(left)):
        inner = np.flatnonzero(left[nodes] >= 0)
        if not len(inner):
            break
        at = nodes[inner]
        nodes[inner] = np.where(rows[inner, feature[at]] <= threshold[at], left[at], right[at])
    return np.asarray(shares[nodes, 0])
