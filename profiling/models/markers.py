"""Read a linear model's weights back as the n-grams that mark each class."""

from collections.abc import Callable, Mapping

import numpy as np

from ..features.batch import Array, Batch
from ..features.ngrams import Ngrams
from .estimator import Marker

# An n-gram of very few authors says little about a class, and could point to a person.
MIN_AUTHORS = 5
_AUTHORS_READ = 5000
_CANDIDATES = 10  # for each one shown


def markers(
    batch: Batch,
    classes: Array,
    weights: Mapping[Ngrams, tuple[Array, Array]],
    top: int,
    class_of: Callable[[str], str] = str,
) -> dict[str, list[Marker]]:
    """The `top` n-grams of each class, given each view's columns and their weights by class.

    Where documents have labels and topics, n-grams that owe their weight to one topic are left
    out. `class_of` turns a label into its class.
    """
    authors = batch.take(np.unique(batch.groups(), return_index=True)[1][:_AUTHORS_READ])
    labels = np.array([class_of(d.label) if d.label else "" for d in authors])
    topics = np.array([document.topic or "" for document in authors])
    across_topics = len(set(topics)) > 1 and all(labels) and (labels != topics).any()
    found: dict[str, list[Marker]] = {str(name): [] for name in classes}
    for view, (columns, by_class) in weights.items():
        counts = authors.features(view)[:, columns]
        shared = np.flatnonzero(np.bincount(counts.indices, minlength=len(columns)) >= MIN_AUTHORS)
        best = {}
        for code, name in enumerate(found):
            marking = shared[by_class[shared, code] > 0]
            marking = marking[np.argsort(-by_class[marking, code])[: top * _CANDIDATES]]
            if across_topics:
                used = counts[:, marking].toarray() > 0
                marking = marking[_beyond_one_topic(used, labels == name, topics)]
            best[name] = marking[:top]
        spelled = view.spell({*columns[np.concatenate(list(best.values()))]}, authors)
        for code, (name, places) in enumerate(best.items()):
            found[name] += [
                Marker(view.name, spelled[columns[at]], float(by_class[at, code])) for at in places
            ]
    return {name: sorted(some, key=lambda m: -m.weight)[:top] for name, some in found.items()}


def _beyond_one_topic(used: Array, in_class: Array, topics: Array) -> Array:
    """Which columns still lean to the class once the topic that uses them most is left out."""
    names, codes = np.unique(topics, return_inverse=True)
    commonest = np.array([used[codes == code].sum(axis=0) for code in range(len(names))]).argmax(0)
    elsewhere = codes[:, None] != commonest
    users, inside = (used & elsewhere).sum(axis=0), (used & elsewhere)[in_class].sum(axis=0)
    leans = inside * elsewhere.sum(axis=0) > users * elsewhere[in_class].sum(axis=0)
    return np.asarray((users >= MIN_AUTHORS) & leans)
