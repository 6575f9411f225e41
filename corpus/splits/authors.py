"""Dealing authors to sides."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from ..errors import CorpusError
from ..selection import Document

TRAIN, VALIDATION, TEST = SIDES = ("train", "validation", "test")
_IN_DOMAIN_SHARES = {TEST: 0.2, VALIDATION: 0.1}


@dataclass(frozen=True)
class Split:
    """Indexes into the documents that were split."""

    name: str
    train: list[int]
    validation: list[int]
    test: list[int]
    test_topics: tuple[str, ...] = ()  # the unseen topics, out of domain

    @property
    def sides(self) -> dict[str, list[int]]:
        return {TRAIN: self.train, VALIDATION: self.validation, TEST: self.test}


@dataclass(frozen=True)
class Earlier:
    """What a release settled and later ones keep: each pseudonym's side, and the unseen topics."""

    sides: Mapping[str, str] = field(default_factory=dict)
    test_topics: tuple[str, ...] = ()


@dataclass(frozen=True)
class Author:
    """An author to be dealt to a side, under the label and topic of most of their documents."""

    pseudonym: str
    label: str
    topic: str


def in_domain_split(
    documents: Sequence[Document], *, seed: int = 0, earlier: Earlier | None = None
) -> Split:
    """70, 10 and 20% of each topic's authors. A topic with under three only trains."""
    settled = earlier.sides if earlier else {}
    sides = deal(authors_to_deal(documents), _IN_DOMAIN_SHARES, Random(seed), settled)
    split = gather("in-domain", documents, sides, settled)
    if not (split.train and split.test):
        counts = census(author.topic or "no topic" for author in authors_to_deal(documents))
        raise CorpusError(
            f"Too few authors to split ({counts}): a topic needs three. Collect more, lower "
            "--min-words, or use --split none."
        )
    return split


def cv_splits(
    documents: Sequence[Document], *, seed: int = 0, folds: int = 5, repeats: int = 1
) -> list[Split]:
    """Shuffled folds of whole authors, stratified by label and then by topic."""
    everyone = authors_to_deal(documents)
    if len(everyone) < folds:
        raise CorpusError(
            f"{folds} folds need {folds} authors, and there are {len(everyone)}. Collect more, "
            "lower --min-words, or ask for fewer --folds."
        )
    random = Random(seed)
    splits: list[Split] = []
    for _ in range(repeats):
        order = sorted(random.sample(everyone, len(everyone)), key=lambda a: (a.label, a.topic))
        for fold in range(folds):
            sides = {a.pseudonym: TEST if i % folds == fold else TRAIN for i, a in enumerate(order)}
            splits.append(gather(f"fold {len(splits) + 1}", documents, sides, {}))
    return splits


def authors_to_deal(documents: Sequence[Document]) -> list[Author]:
    own, only_train = defaultdict(list), _sources_that_only_train(documents)
    for document in documents:
        if not (document.extra or document.source in only_train):
            own[document.author].append((document.label or "", document.topic or ""))
    return [
        Author(author, *max(pairs, key=Counter(pairs).__getitem__)) for author, pairs in own.items()
    ]


def deal(
    everyone: Sequence[Author],
    shares: Mapping[str, float],
    random: Random,
    settled: Mapping[str, str],
) -> dict[str, str]:
    """Give each side its share of every topic, spread evenly over labels. The rest train."""
    by_topic = defaultdict(list)
    for author in everyone:
        by_topic[author.topic].append(author)
    sides = {a.pseudonym: settled.get(a.pseudonym, TRAIN) for a in everyone}
    for _, group in sorted(by_topic.items()):
        if len(group) <= len(shares):
            continue
        free = [author for author in group if author.pseudonym not in settled]
        free = sorted(random.sample(free, len(free)), key=lambda author: author.label)
        held = Counter(settled.get(author.pseudonym) for author in group)
        for side, share in shares.items():
            count = min(max(1, round(share * len(group))) - held[side], len(free))
            start = random.random()
            places = [int((start + step) * len(free) / count) for step in range(count)]
            sides.update((free.pop(place).pseudonym, side) for place in reversed(places))
    return sides


def gather(
    name: str,
    documents: Sequence[Document],
    sides: Mapping[str, str],
    settled: Mapping[str, str],
    test_topics: tuple[str, ...] = (),
) -> Split:
    """The split that puts each author's documents on their side, where they may stand there."""
    split, only_train = Split(name, [], [], [], test_topics), _sources_that_only_train(documents)
    indexes, barred = split.sides, 0
    for index, document in enumerate(documents):
        dealt = document.source not in only_train
        side = sides.get(document.author) if dealt else settled.get(document.author, TRAIN)
        if side and side != TRAIN and not (dealt and _may_be_tested(document)):
            barred += side == TEST and not document.extra
        elif side and (not test_topics or (document.topic in test_topics) == (side == TEST)):
            indexes[side].append(index)
    if barred and not split.test:
        raise _nothing_to_test(name)
    return split


def given_split(documents: Sequence[Document], test_sources: Collection[str]) -> Split:
    """Published sides: the documents of `test_sources` are tested, and the others train."""
    rows = range(len(documents))
    train = [row for row in rows if documents[row].source not in test_sources]
    test = [row for row in rows if documents[row].source in test_sources]
    if not (test := [row for row in test if _may_be_tested(documents[row])]):
        raise _nothing_to_test(", ".join(test_sources))
    return Split("train-test", train, [], test)


def _may_be_tested(document: Document) -> bool:
    """A post that a label sheet chose for its score is no fair sample."""
    return not document.extra and document.purpose != "train"


def _nothing_to_test(name: str) -> CorpusError:
    return CorpusError(
        f"No post to test on ({name}) is from the random part of a label sheet, and the part "
        "chosen by score may only train. Label more with `corpus label sample`."
    )


def _sources_that_only_train(documents: Sequence[Document]) -> set[str]:
    """Label sheets measure a model on their own source, so beside them any other only trains."""
    with_sheets = {document.source for document in documents if document.purpose}
    return {document.source for document in documents} - with_sheets if with_sheets else set()


def census(names: Iterable[str]) -> str:
    """Counts for a message: `cars 12, sport 3`."""
    return ", ".join(f"{name} {count}" for name, count in sorted(Counter(names).items()))
