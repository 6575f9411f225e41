"""N-grams of characters, words or anything else, counted with a rolling hash."""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy import sparse

from corpus.compute.parallel import spread
from corpus.selection import Document

from .batch import Array, Matrix

HASH_BITS = 22
COLUMNS = 1 << HASH_BITS

_MULTIPLIER = np.uint32(0x9E3779B1)
_MOST = np.iinfo(np.uint16).max
# Documents are counted in runs, by sorting keys of 32 bits: a row of the run, then a column.
_RUN_DOCUMENTS = 1 << (32 - HASH_BITS)
_RUN_CHARACTERS = 100_000
_RUNS_FOR_THREADS = 30
_WORDS_REMEMBERED = 1 << 17


@dataclass(frozen=True)
class Ngrams:
    """Counts of runs of `shortest` to `longest` units: a string's characters, or a list's items."""

    name: str
    units: Callable[[str], Sequence[str]]
    shortest: int
    longest: int

    def __call__(self, documents: Sequence[Document]) -> Matrix:
        runs = list(_runs(documents))
        # Words are looked up in Python, where threads would only wait for each other.
        if len(runs) > _RUNS_FOR_THREADS and self.units is str:
            counted = spread(
                self._count, runs, f"Counting {self.name}", processes=False, threads=True
            )
        else:
            counted = map(self._count, runs)
        # These grow in place, where joining arrays at the end would need the memory twice.
        columns, counts, sizes = bytearray(), bytearray(), [0]
        for found, times, by_row in counted:
            columns += found.data
            counts += times.data
            sizes += by_row.tolist()
        ends = np.cumsum(sizes, dtype=sparse.get_index_dtype(maxval=sum(sizes)))
        return sparse.csr_array(
            (np.frombuffer(counts, np.uint16), np.frombuffer(columns, np.int32), ends),
            (len(documents), COLUMNS),
        )

    def spell(self, columns: Collection[int], documents: Iterable[Document]) -> dict[int, str]:
        """The n-gram behind each of `columns`, as far as `documents` hold them."""
        missing = np.zeros(COLUMNS, dtype=bool)
        missing[list(columns)] = True
        spelled: dict[int, str] = {}
        for document in documents:
            units = self.units(document.text)
            joint = "" if isinstance(units, str) else " "
            for length, hashes in self._hashes(codes_of(units)):
                for start in np.flatnonzero(missing[hashes]).tolist():
                    spelled[int(hashes[start])] = joint.join(units[start : start + length])
                    missing[hashes[start]] = False
            if len(spelled) == len(columns):
                break
        return spelled

    def _codes(self, text: str) -> Array:
        return codes_of(self.units(text))

    def _count(self, documents: Sequence[Document]) -> tuple[Array, Array, Array]:
        """The columns found, how often each occurs, and how many each document has."""
        codes = [self._codes(document.text) for document in documents]
        row_keys = np.arange(len(codes), dtype=np.uint32) << HASH_BITS
        rows = np.repeat(row_keys, [len(some) for some in codes])
        keys = [
            (rows[: len(hashes)] | hashes)[rows[: len(hashes)] == rows[length - 1 :]]
            for length, hashes in self._hashes(np.concatenate(codes))
        ]
        found, times = np.unique(np.concatenate(keys), return_counts=True)
        sizes = np.diff(np.searchsorted(found, row_keys), append=len(found))
        return found & (COLUMNS - 1), np.minimum(times, _MOST).astype(np.uint16), sizes

    def _hashes(self, codes: Array) -> Iterator[tuple[int, Array]]:
        """Each length, with the column of the n-gram that starts at each unit."""
        state = np.ones(len(codes) + 1, dtype=np.uint32)
        for length in range(1, self.longest + 1):
            state = ((state ^ (state >> 15))[:-1] + codes[length - 1 :]) * _MULTIPLIER
            if length >= self.shortest:
                yield length, state >> (32 - HASH_BITS)


class TokenNgrams(Ngrams):
    """For units that never span a space, so that each spelling needs cutting up only once."""

    def _codes(self, text: str) -> Array:
        return np.frombuffer(b"".join(map(_word_coder(self.units), text.split())), "<u4")


def codes_of(units: Sequence[str]) -> Array:
    """A number for each unit."""
    if isinstance(units, str):
        return np.frombuffer(units.encode("utf-32-le", "replace"), dtype=np.uint32)
    return np.frombuffer(_checksums(units), "<u4")


def _checksums(units: Sequence[str]) -> bytes:
    return b"".join([zlib.crc32(u.encode(errors="replace")).to_bytes(4, "little") for u in units])


@cache
def _word_coder(units: Callable[[str], Sequence[str]]) -> Callable[[str], bytes]:
    return lru_cache(_WORDS_REMEMBERED)(lambda word: _checksums(units(word)))


def _runs(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    start = characters = 0
    for end, document in enumerate(documents, 1):
        characters += sum(map(len, document.posts))
        if characters > _RUN_CHARACTERS or end in (start + _RUN_DOCUMENTS, len(documents)):
            yield documents[start:end]
            start, characters = end, 0
