"""Models that read no words: the scores that a real model has to beat."""

from collections.abc import Sequence

import numpy as np

from corpus.errors import CorpusError

from ..features.batch import Array, Batch, View
from ..features.habits import PostingHabits
from .base import TextClassifier, weights_by_class


class Majority(TextClassifier):
    """Always the commonest class in training."""

    def _fit(self, batch: Batch, codes: Array) -> None:
        self.shares_ = np.bincount(codes) / len(codes)

    def _scores(self, batch: Batch) -> Array:
        return np.tile(np.log(self.shares_), (len(batch), 1))

    def _calibration(self, batch: Batch, codes: Array) -> tuple[float, Array]:
        return 1.0, np.zeros(len(self.classes_))


class TopicOnly(Majority):
    """The commonest class in the document's topic, or overall if training lacked that topic."""

    def _fit(self, batch: Batch, codes: Array) -> None:
        if self.task == "topic":
            raise CorpusError("topic-only would be given the answer: use majority for this task.")
        super()._fit(batch, codes)
        # One document's worth of the overall shares settles ties and rules no class out.
        counts = {d.topic: self.shares_.copy() for d in batch if d.topic}
        for document, code in zip(batch, codes, strict=True):
            if document.topic:
                counts[document.topic][code] += 1
        self.topic_shares_ = {topic: count / count.sum() for topic, count in counts.items()}

    def _scores(self, batch: Batch) -> Array:
        return np.log([self.topic_shares_.get(d.topic or "", self.shares_) for d in batch])


class Habits(TextClassifier):
    """Logistic regression on mentions, links and hashtags per post, and the length of a post."""

    def _views(self, batch: Batch) -> Sequence[View]:
        return [PostingHabits()]

    def _fit(self, batch: Batch, codes: Array) -> None:
        from sklearn.linear_model import LogisticRegression

        habits = batch.features(PostingHabits())
        self.mean_, self.scale_ = habits.mean(axis=0), habits.std(axis=0) + 1e-6
        regression = LogisticRegression().fit((habits - self.mean_) / self.scale_, codes)
        self.coef_, self.intercept_ = weights_by_class(regression)

    def _scores(self, batch: Batch) -> Array:
        habits = (batch.features(PostingHabits()) - self.mean_) / self.scale_
        return np.asarray(habits @ self.coef_ + self.intercept_)
