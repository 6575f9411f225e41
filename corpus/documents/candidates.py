"""The posts that may go into each author's documents. No text is read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..selection import ALL_LANGUAGES, MAX_WORDS, main_group
from ..text.language import UNDETERMINED
from .groups import ID_BITS, PostGroup, StoredAuthor
from .scope import Scope

LabelAndTopic = tuple[str | None, str | None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidates:
    """An author's posts under one label and topic, in the order in which to draw them."""

    author: StoredAuthor
    label: str | None
    topic: str | None
    post_ids: NDArray[np.uint32]
    lengths: NDArray[np.int32]  # their words
    rank: int  # orders authors by seed, not by when they were stored
    document_words: int  # 0 for no limit
    documents: int
    extra: bool  # not the author's main label and topic
    in_test_set: bool  # a published one, which stays as it is


def take_candidates(scope: Scope) -> list[Candidates]:
    """Every author's, in the seed's order. Those who have none are counted in `scope.left_out`.

    It empties `scope.groups` as it goes, so that no post is in memory twice.
    """
    by_author = []
    while scope.groups:
        found = _of_author(scope, *scope.groups.popitem())
        if isinstance(found, str):
            scope.left_out[found] += 1
        else:
            by_author.append(found)
    by_author.sort(key=lambda own: (own[0].rank, own[0].author.id))
    return [candidates for own in by_author for candidates in own]


def _of_author(
    scope: Scope, author: StoredAuthor, groups: Sequence[PostGroup]
) -> list[Candidates] | str:
    """The main ones first, or else the reason why there are none."""
    if scope.lang != ALL_LANGUAGES:
        groups = [group for group in groups if group.lang in (scope.lang, UNDETERMINED)]
    if not groups:
        return "other_language"
    labelled: dict[LabelAndTopic, list[PostGroup]] = defaultdict(list)
    for group in groups:
        label = scope.label(author, group.age, group.topic) if scope.per_author else None
        if label or not scope.per_author:
            labelled[label, group.topic].append(group)
    if not labelled:
        return "no_label"
    main = main_group(_words(labelled))
    if not scope.is_sample:  # All their text under that label, whatever its topic.
        labelled = {main: [g for key, own in labelled.items() if key[0] == main[0] for g in own]}
    if _words(labelled)[main] < scope.min_words:
        return "too_few_words"
    found = list(_candidates(scope, author, labelled, main))
    return found if len(found[0].post_ids) else "no_label"


def _candidates(
    scope: Scope,
    author: StoredAuthor,
    labelled: Mapping[LabelAndTopic, Sequence[PostGroup]],
    main: LabelAndTopic,
) -> Iterator[Candidates]:
    in_test_set = author.source in scope.test_sources
    size, shares = scope.max_words, Counter[LabelAndTopic]()
    if not in_test_set and (train_words := scope.selection.train_words):
        size = size or MAX_WORDS
        shares = _share(_words(labelled), train_words // size, size, scope.min_words)
    for key, documents in (shares or {main: 1}).items():
        sort_keys = np.concatenate([group.sort_keys for group in labelled[key]])
        lengths = np.concatenate([group.lengths for group in labelled[key]])
        post_ids = sort_keys.astype(np.uint32)  # the low bits
        order = sort_keys.argsort()
        if scope.task and scope.per_post:
            given = scope.labels.of_post[scope.task.name]
            order = order[[post in given for post in post_ids[order].tolist()]]
        yield Candidates(
            author=author,
            label=key[0],
            topic=key[1],
            post_ids=post_ids[order],
            lengths=lengths[order],
            rank=int((sort_keys >> ID_BITS).sum()) % 2**31,
            document_words=size,
            documents=documents,
            extra=key != main,
            in_test_set=in_test_set,
        )


def _words(labelled: Mapping[LabelAndTopic, Sequence[PostGroup]]) -> dict[LabelAndTopic, int]:
    return {key: sum(group.words for group in own) for key, own in labelled.items()}


def _share(
    words: Mapping[LabelAndTopic, int], documents: int, size: int, least: int
) -> Counter[LabelAndTopic]:
    """Deal an author's documents one by one to the label and topic with most words left."""
    left, shares = dict(words), Counter[LabelAndTopic]()
    while shares.total() < documents and left[key := main_group(left)] >= max(least, 1):
        shares[key] += 1
        left[key] -= size
    return shares
