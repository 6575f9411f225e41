"""Near-duplicate texts: those that share over half of their word pairs.

The share is estimated by MinHash, so case, punctuation and a few changed words do not matter.
Texts without a word must be the same. A text pasted inside a much longer one is missed.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..text import text_hash

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

_HASHES = 64
_MIN_AGREEING = 36
_BAND = 4
# In a larger bucket, texts this far apart meet only through a third, or in another band.
_NEIGHBOURS = 100
_CHARACTERS_AT_ONCE = 400_000
_PAIRS_AT_ONCE = 200_000

_random = np.random.RandomState(0)  # Its stream is frozen, so old exports check the same.
_MULTIPLIERS = _random.randint(2**32, size=_HASHES, dtype=np.uint32) | 1
_BANDS = np.concatenate([np.arange(_HASHES), _random.permutation(_HASHES)]).reshape(-1, _BAND)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_END = 0xFF  # No UTF-8 holds this byte.
_LETTERS = bytes(b if b > 127 or chr(b).isalnum() else 0 for b in range(256))
_WIDE_PUNCTUATION = (re.compile(rb"\xe2\x80.", re.DOTALL), re.compile(rb"\xc2[\xa0-\xbf]"))
_FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(9)], dtype=np.uint64)


class Signatures:
    """64 bytes for each text added, enough to find its near-duplicates."""

    def __init__(self) -> None:
        self._bytes = bytearray()
        self._waiting: list[str] = []
        self._characters = 0

    def add(self, text: str) -> None:
        self._waiting.append(text)
        self._characters += len(text) + 1
        if self._characters > _CHARACTERS_AT_ONCE:
            self._sign_waiting()

    def add_signed(self, signed: bytes) -> None:
        """Add the texts that `sign` gave these bytes for, perhaps in another process."""
        self._sign_waiting()
        self._bytes += signed

    def groups(self, fixed: Flags | None = None) -> Numbers:
        """For each text, the number of the text that it repeats, or else its own.

        A text repeats only one that it resembles itself, and no two originals are alike. Texts
        marked `fixed`, such as a test set, come first: whatever resembles one is in its group.
        """
        signatures = self._array()
        distinct, first = _identical(signatures)
        chains = _chains(signatures, distinct, first.copy())
        if fixed is None:
            fixed = np.zeros(len(first), bool)
        elif len(marked := np.flatnonzero(fixed)):
            originals = np.arange(len(first))
            kinds, places = np.unique(first[marked], return_index=True)
            originals[kinds] = marked[places]
            distinct, first = originals[distinct], originals[first]
        linked = np.bincount(chains[distinct], minlength=len(first)) > 1
        return _originals(signatures, distinct[linked[chains[distinct]]], chains, fixed)[first]

    def chains(self) -> Numbers:
        """For each text, the first that near-duplicates link it to, through however many others."""
        signatures = self._array()
        return _chains(signatures, *_identical(signatures))

    def _array(self) -> Bytes:
        self._sign_waiting()
        return np.frombuffer(self._bytes, np.uint8).reshape(-1, _HASHES)

    def _sign_waiting(self) -> None:
        self._bytes += sign(self._waiting)
        self._waiting, self._characters = [], 0


def sign(texts: Sequence[str]) -> bytes:
    """The signatures of `texts`, for `Signatures.add_signed`."""
    if not texts:
        return b""
    words, ends = _hash_words(texts)
    pairs = (_mix(words * _ODD + np.roll(words, -1)) >> 32).astype(np.uint32)
    starts = np.concatenate([[0], ends[:-1] + 1])
    pairs[ends] = pairs[starts]  # No pair reaches into the next text.
    for wordless in np.flatnonzero(starts == ends).tolist():  # `:)` is not `:(`.
        pairs[ends[wordless]] = text_hash(texts[wordless]) % 2**32 | 1
    lowest = np.stack([np.minimum.reduceat(pairs * factor, starts) for factor in _MULTIPLIERS], 1)
    return np.asarray(lowest >> 1, dtype=np.uint8).tobytes()


def _alike(signatures: Bytes, left: Numbers, right: Numbers) -> Flags:
    return np.asarray((signatures[left] == signatures[right]).sum(axis=1) >= _MIN_AGREEING)


def _chains(signatures: Bytes, distinct: Numbers, first: Numbers) -> Numbers:
    for band in _BANDS:
        for left, right in _candidates(signatures, distinct, band):
            apart = first[left] != first[right]
            left, right = left[apart], right[apart]
            alike = _alike(signatures, left, right)
            first = _join(first, left[alike], right[alike])
    return first


def _originals(signatures: Bytes, rows: Numbers, chains: Numbers, fixed: Flags) -> Numbers:
    """Each round, the first text left in every chain takes those that resemble it."""
    originals = np.arange(len(signatures))
    rows = rows[np.lexsort((rows, ~fixed[rows], chains[rows]))]
    while len(rows):
        starts = np.flatnonzero(np.diff(chains[rows], prepend=-1))
        heads = rows[starts].repeat(np.diff(starts, append=len(rows)))
        taken = _alike(signatures, rows, heads) & ~fixed[rows]
        originals[rows[taken]] = heads[taken]
        rows = rows[~taken & (rows != heads)]
    return originals


def _hash_words(texts: Sequence[str]) -> tuple[NDArray[np.uint64], Numbers]:
    """A hash for each word, with a closing mark after each text, and where those marks are."""
    joined = b"".join(b" %b %c" % (text.lower().encode(), _END) for text in texts)
    for punctuation in _WIDE_PUNCTUATION:
        joined = punctuation.sub(b" ", joined)
    data = np.frombuffer(joined.translate(_LETTERS) + bytes(8), np.uint8)
    in_word = data > 0
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    starts, stops = edges[::2], edges[1::2]
    # A word is known by its first and last eight bytes, each read as one integer.
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    keep = _FIRST_BYTES[np.minimum(stops - starts, 8)]
    head, tail = eights[starts] & keep, eights[np.maximum(starts, stops - 8)] & keep
    return _mix(_mix(head) + tail), np.flatnonzero(head == _END)


def _mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    spread = (values ^ values >> 29) * _ODD
    return np.asarray(spread ^ spread >> 32)


def _identical(signatures: Bytes) -> tuple[Numbers, Numbers]:
    """The first text with each signature, and that text for every text."""
    digests = np.zeros(len(signatures), np.uint64)
    for column in signatures.view(np.uint64).T:
        digests ^= column
        digests *= _ODD
        digests ^= digests >> 32
    order = digests.argsort(kind="stable")
    digests.sort()
    starts = np.ones(len(order), bool)
    starts[1:] = digests[1:] != digests[:-1]
    del digests  # At millions of posts, these arrays set the peak of memory.
    distinct, first = order[starts], np.empty_like(order)
    first[order] = distinct[starts.cumsum(dtype=np.int32) - 1]
    return distinct, first


def _candidates(
    signatures: Bytes, rows: Numbers, band: Numbers
) -> Iterator[tuple[Numbers, Numbers]]:
    """Pairs of `rows` that agree on the hashes in `band`."""
    keys = signatures.take(band, axis=1).view(np.uint32)[rows, 0].astype(np.uint64)
    keys <<= 32
    keys |= np.arange(len(rows), dtype=np.uint64)
    keys.sort()
    places = np.flatnonzero(keys[1:] ^ keys[:-1] < 2**32)
    for distance in range(1, _NEIGHBOURS):
        places = places[places + distance < len(keys)]
        places = places[keys[places] ^ keys[places + distance] < 2**32]
        if not len(places):
            return
        for some in np.array_split(places, len(places) // _PAIRS_AT_ONCE + 1):
            yield rows[keys[some] % 2**32], rows[keys[some + distance] % 2**32]


def _join(first: Numbers, left: Numbers, right: Numbers) -> Numbers:
    """Merge the groups of each pair, keeping every text pointed at its group's first."""
    while len(left):
        ours, theirs = first[left], first[right]
        np.minimum.at(first, np.maximum(ours, theirs), np.minimum(ours, theirs))
        while not np.array_equal(onward := first[first], first):
            first = onward
        apart = first[left] != first[right]
        left, right = left[apart], right[apart]
    return first
