"""Dealing authors to sides."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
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
class Person:
    """An author, under the label and topic of most of their documents."""

    pseudonym: str
    label: str
    topic: str


def in_domain_split(
    documents: Sequence[Document], *, seed: int = 0, earlier: Earlier | None = None
) -> Split:
    """70, 10 and 20% of each topic's authors. A topic with under three only trains."""
    settled = earlier.sides if earlier else {}
    sides = deal(people(documents), _IN_DOMAIN_SHARES, Random(seed), settled)
    split = gather("in-domain", documents, sides)
    if not (split.train and split.test):
        counts = census(person.topic or "no topic" for person in people(documents))
        raise CorpusError(
            f"Too few authors to split ({counts}): a topic needs three. Collect more, lower "
            "--min-words, or use --split none."
        )
    return split


def cv_splits(
    documents: Sequence[Document], *, seed: int = 0, folds: int = 5, repeats: int = 1
) -> list[Split]:
    """Shuffled folds of whole authors, stratified by label and then by topic."""
    everyone = people(documents)
    if len(everyone) < folds:
        raise CorpusError(
            f"{folds} folds need {folds} authors, and there are {len(everyone)}. Collect more, "
            "lower --min-words, or ask for fewer --folds."
        )
    random = Random(seed)
    splits: list[Split] = []
    for _ in range(repeats):
        order = sorted(random.sample(everyone, len(everyone)), key=lambda p: (p.label, p.topic))
        for fold in range(folds):
            sides = {p.pseudonym: TEST if i % folds == fold else TRAIN for i, p in enumerate(order)}
            splits.append(gather(f"fold {len(splits) + 1}", documents, sides))
    return splits


def people(documents: Sequence[Document]) -> list[Person]:
    own = defaultdict(list)
    for document in (document for document in documents if not document.extra):
        own[document.author].append((document.label or "", document.topic or ""))
    return [
        Person(author, *max(pairs, key=Counter(pairs).__getitem__)) for author, pairs in own.items()
    ]


def deal(
    everyone: Sequence[Person],
    shares: Mapping[str, float],
    random: Random,
    settled: Mapping[str, str],
) -> dict[str, str]:
    """Give each side its share of every topic, spread evenly over labels. The rest train."""
    by_topic = defaultdict(list)
    for person in everyone:
        by_topic[person.topic].append(person)
    sides = {p.pseudonym: settled.get(p.pseudonym, TRAIN) for p in everyone}
    for _, group in sorted(by_topic.items()):
        if len(group) <= len(shares):
            continue
        free = [person for person in group if person.pseudonym not in settled]
        free = sorted(random.sample(free, len(free)), key=lambda person: person.label)
        held = Counter(settled.get(person.pseudonym) for person in group)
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
    test_topics: tuple[str, ...] = (),
) -> Split:
    """The split that puts each author's documents on their side, unless the topic forbids it."""
    split = Split(name, [], [], [], test_topics)
    indexes = split.sides
    for index, document in enumerate(documents):
        side = sides.get(document.author)
        if document.extra and side != TRAIN:
            continue
        if side and (not test_topics or (document.topic in test_topics) == (side == TEST)):
            indexes[side].append(index)
    return split


def census(names: Iterable[str]) -> str:
    """Counts for a message: `cars 12, sport 3`."""
    return ", ".join(f"{name} {count}" for name, count in sorted(Counter(names).items()))
