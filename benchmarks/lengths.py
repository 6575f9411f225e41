"""What further documents of each author add, and whether probabilities hold at every length.

Five folds of the bloggers with 5,000 words or more, in five narrow age classes. Exits with 1 if
the gain or the calibration misses its target.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from author_profiling.features.batch import Array
from author_profiling.models import make_model
from author_profiling.models.base import TextClassifier
from author_profiling.training import TRAIN_WORDS
from corpus.documents import load_documents
from corpus.output.tables import Cell, Table
from corpus.selection import POST_SEPARATOR, Document, Selection
from corpus.splits import cv_splits

from .accuracy import PROLIFIC, corpora

_CLASSES = "13-15,16-17,23-24,25-27,33-48"
_LENGTHS = (50, 200, 1000, 5000)
_PIECES = 5  # of each length from an author, at most
_FIRST = "first document"  # what `profile eval` tests
_LEAST_GAIN, _MOST_ERROR = 0.035, 0.05


def main() -> None:
    selection = Selection(task="age", age_classes=_CLASSES, train_words=TRAIN_WORDS)
    with corpora([PROLIFIC]) as db:
        documents = load_documents(db, selection)
    one, several = (_cross_validate(documents, extra) for extra in (False, True))
    rows: list[list[Cell]] = [
        [str(length), len(one[length]), *_scores(one[length]), *_scores(several[length])]
        for length in one
    ]
    header = ["words", "texts", "one: accuracy", "ECE", "several: accuracy", "ECE"]
    print(Table("Trained on one document of each author, or several", header, rows).text())
    gain = _scores(several[_FIRST])[0] - _scores(one[_FIRST])[0]
    error = max(_scores(several[length])[1] for length in _LENGTHS)
    print(f"Gain {gain:+.3f} (target {_LEAST_GAIN}), ECE {error:.3f} (under {_MOST_ERROR})")
    sys.exit(gain < _LEAST_GAIN or error >= _MOST_ERROR)


def _cross_validate(documents: Sequence[Document], extra: bool) -> dict[int | str, Array]:
    """For each length, a row for each text: `_judge`'s three numbers."""
    posts, found = defaultdict[str, list[str]](list), defaultdict[int | str, list[Array]](list)
    for document in documents:
        posts[document.author] += document.posts
    batch = make_model("stack", "age").prepare(documents)
    for fold in cv_splits(documents, seed=0):
        train = batch.take([row for row in fold.train if extra or not documents[row].extra])
        model = make_model("stack", "age").fit(train, [document.label for document in train])
        tested = [documents[row] for row in fold.test]
        found[_FIRST].append(_judge(model, [(first.text, first.label) for first in tested]))
        for length in _LENGTHS:
            pieces = [(p, d.label) for d in tested for p in _pieces(posts[d.author], length)]
            found[length].append(_judge(model, pieces))
    return {length: np.vstack(parts) for length, parts in found.items()}


def _pieces(posts: Sequence[str], length: int) -> Iterator[str]:
    """Texts of exactly `length` words that do not overlap, from all over the posts."""
    words = re.findall(r"\S+\s*", POST_SEPARATOR.join(posts))
    count = min(len(words) // length, _PIECES)
    for start in (n * (len(words) // count) for n in range(count)):
        yield "".join(words[start : start + length]).strip()


def _judge(model: TextClassifier, labelled: Sequence[tuple[str, str | None]]) -> Array:
    """Whether the label is right, the highest probability, and whether that class is right."""
    texts, truth = zip(*labelled, strict=True)
    scores = model.scores(texts)
    chances = model.probabilities(scores, texts)
    right, top_right = (model.choose(table) == truth for table in (scores, chances))
    return np.column_stack([right, chances.max(axis=1), top_right])


def _scores(judged: Array) -> tuple[float, float]:
    """Accuracy, and expected calibration error over ten equal bins of the highest probability."""
    right, confidence, top_right = judged.T
    gaps = np.bincount((confidence * 10).astype(int), confidence - top_right)
    return float(right.mean()), float(np.abs(gaps).sum() / len(judged))


if __name__ == "__main__":
    main()
