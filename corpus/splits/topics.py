"""Out-domain folds: whole topics held out of training."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from ..errors import CorpusError
from ..selection import MIXED_TOPIC, Document
from .authors import TEST, VALIDATION, Author, Earlier, Split, authors_to_deal, census, deal, gather

logger = logging.getLogger(__name__)

_MAX_FOLDS = 5
_TRIES = 200
_SHARES = {VALIDATION: 1 / 8}

Fold = tuple[str, ...]


def out_domain_splits(
    documents: Sequence[Document],
    *,
    seed: int = 0,
    train_topics: Sequence[str] = (),
    test_topics: Sequence[str] = (),
    earlier: Earlier | None = None,
) -> list[Split]:
    """Up to five folds that together test every topic; or one, if topics are named.

    `different-topics` may hold anything, so it only trains. Authors with no topic are left out.
    """
    everyone = authors_to_deal(documents)
    tagged = [author for author in everyone if author.topic]
    if not tagged:
        raise CorpusError("No forum has a topic. Run `corpus tag-topics` first.")
    if untagged := len(everyone) - len(tagged):
        logger.info("%d authors have no topic and stay out of the out-domain split.", untagged)
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for author in tagged:
        labels[author.topic][author.label] += 1
    counts = census(author.topic for author in tagged)
    _check_names(train_topics, test_topics, labels, counts)
    testable = sorted(set(labels) - {MIXED_TOPIC, *train_topics})
    random = Random(seed)
    if earlier:
        folds = [earlier.test_topics]
    elif train_topics or test_topics:
        folds = [tuple(sorted(set(test_topics or testable)))]
    else:
        folds = _folds(testable, labels, random)
    splits = [
        _hold_out(documents, tagged, fold, train_topics, random, earlier.sides if earlier else {})
        for fold in folds
    ]
    if not all(split.train and split.test for split in splits):
        raise CorpusError(
            f"An out-domain split needs a topic to train on and another, not {MIXED_TOPIC}, to "
            f"test on. Authors by topic: {counts}. Add forums on other topics, review the topics, "
            "or use --split in-domain."
        )
    return splits


def _check_names(
    train: Sequence[str], test: Sequence[str], labels: Mapping[str, Counter[str]], counts: str
) -> None:
    if unknown := [topic for topic in (*train, *test) if topic not in labels]:
        raise CorpusError(f"No document has the topic {unknown[0]!r}. Authors by topic: {counts}.")
    if both := sorted(set(train) & set(test)):
        raise CorpusError(f"{both[0]!r} is in --train-topics and --test-topics. Name it in one.")
    if MIXED_TOPIC in test:
        raise CorpusError(f"{MIXED_TOPIC} may hold any topic, so it is never unseen. Test another.")


def _folds(topics: Sequence[str], labels: Mapping[str, Counter[str]], random: Random) -> list[Fold]:
    """As many folds as can keep every label on both sides, as even in size as chance finds."""
    if len(topics) < 2:
        return [tuple(topics)]

    def faults(folds: Sequence[Fold]) -> tuple[int, int]:
        every = {label for topic in labels for label in labels[topic]}
        # A label that one topic has alone is missing from a side whatever we do.
        avoidable = {label for label in every if sum(label in labels[t] for t in topics) > 1}
        missing = sum(len(avoidable.difference(*(labels[t] for t in fold))) for fold in folds)
        sizes = [sum(labels[topic].total() for topic in fold) for fold in folds]
        return missing, max(sizes) - min(sizes)

    for count in range(min(_MAX_FOLDS, len(topics)), 1, -1):
        best = min((_some_folds(topics, labels, count, random) for _ in range(_TRIES)), key=faults)
        if not faults(best)[0]:
            break
    return sorted(best)


def _some_folds(
    topics: Sequence[str], labels: Mapping[str, Counter[str]], count: int, random: Random
) -> list[Fold]:
    """Give each topic, in random order, to the fold that gains most labels, else the smallest."""
    folds: list[tuple[list[str], Counter[str]]] = [([], Counter()) for _ in range(count)]
    for topic in random.sample(topics, len(topics)):
        names, held = min(
            folds, key=lambda f: (-len(labels[topic].keys() - f[1].keys()), f[1].total())
        )
        names.append(topic)
        held.update(labels[topic])
    return [tuple(sorted(names)) for names, _ in folds]


def _hold_out(
    documents: Sequence[Document],
    everyone: Sequence[Author],
    fold: Fold,
    train_topics: Sequence[str],
    random: Random,
    settled: Mapping[str, str],
) -> Split:
    learners = [
        author
        for author in everyone
        if author.topic not in fold and (not train_topics or author.topic in train_topics)
    ]
    sides = deal(learners, _SHARES, random, settled)
    sides |= {a.pseudonym: settled.get(a.pseudonym, TEST) for a in everyone if a.topic in fold}
    split = gather("+".join(fold), documents, sides, settled, fold)
    # An author's other documents may be from other topics, or from an untagged forum.
    return replace(
        split,
        train=[
            index
            for index in split.train
            if not (document := documents[index]).extra
            or (document.topic and (not train_topics or document.topic in train_topics))
        ],
    )
