"""Drawing posts until each document is full, replacing those that turn out to be duplicates."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from ..database import batches
from ..output.progress import track
from .duplicates import Numbers
from .scope import Offer, Scope
from .shelf import Shelf, fetch_posts

# A little more than the average length suggests, so that few authors need a second round.
_SPARE = 1.1


def draw(
    connection: Connection,
    offers: Sequence[Offer],
    scope: Scope,
    shelf: Shelf,
    *,
    keep_own_repeats: bool,
    test_sources: Collection[str],
) -> list[Numbers]:
    """Fill `shelf`, and return the numbers of each offer's usable posts, in the order drawn."""
    drawn = np.zeros(len(offers), np.int64)
    available = np.array([len(offer.post_ids) for offer in offers], np.int64)
    mean_words = np.maximum([offer.words for offer in offers] / available, 1)
    in_test = np.array([offer.writer.source in test_sources for offer in offers])
    missing = np.full(len(offers), scope.max_words + 1 if scope.max_words else np.inf)
    usable = np.zeros(0, bool)
    spare = _SPARE
    while (wanted := np.minimum(np.ceil(missing / mean_words * spare), available - drawn)).any():
        stops = drawn + wanted.astype(np.int64)
        for batch in batches(track(_ids(offers, drawn, stops), "Posts read", int(wanted.sum()))):
            batch_owners, ids = zip(*batch, strict=True)
            for owner, post in zip(batch_owners, fetch_posts(connection, ids), strict=True):
                shelf.put(post, owner)
        drawn, spare = stops, spare * 2
        usable = _usable(shelf, in_test, scope.whole or scope.labels_posts, keep_own_repeats)
        held = np.bincount(shelf.owners, np.array(shelf.words) * usable, len(offers))
        missing = np.maximum(scope.max_words + 1 - held, 0)
    numbers = np.flatnonzero(usable)
    owners = np.array(shelf.owners)[numbers]
    ends = np.cumsum(np.bincount(owners, minlength=len(offers)))
    by_owner = np.split(numbers[np.argsort(owners, kind="stable")], ends)[:-1]
    words = np.array(shelf.words)
    return [_up_to_limit(own, words[own], scope.max_words) for own in by_owner]


def _ids(offers: Sequence[Offer], starts: Numbers, stops: Numbers) -> Iterator[tuple[int, int]]:
    for owner in np.flatnonzero(stops > starts).tolist():
        for post_id in offers[owner].post_ids[starts[owner] : stops[owner]].tolist():
            yield owner, post_id


def _usable(
    shelf: Shelf, in_test: NDArray[np.bool_], keep_one_copy: bool, keep_own_repeats: bool
) -> NDArray[np.bool_]:
    """Which posts survive. Text that several authors posted says nothing of any of them."""
    if not shelf.signatures:
        return np.ones(len(shelf), bool)
    first, owners = shelf.signatures.groups(), np.array(shelf.owners)
    by_first_owner = owners == owners[first]
    usable = by_first_owner.copy() if keep_own_repeats else first == np.arange(len(first))
    if not keep_one_copy:
        usable &= ~_any_in_group(first, ~by_first_owner)
    tested = in_test[owners]
    return np.asarray(tested | (usable & ~_any_in_group(first, tested)))


def _any_in_group(first: Numbers, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    groups = np.zeros(len(first), bool)
    groups[first[marked]] = True
    return groups[first]


def _up_to_limit(numbers: Numbers, words: Numbers, max_words: int) -> Numbers:
    """The posts up to and including the one that passes `max_words`."""
    if not max_words:
        return numbers
    return numbers[: np.searchsorted(np.cumsum(words), max_words, side="right") + 1]
