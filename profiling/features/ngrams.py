"""N-grams of characters, words or anything else, counted with a rolling hash."""

import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from corpus.output.progress import track
from corpus.selection import Document

from .batch import Array, Matrix

HASH_BITS = 22
COLUMNS = 1 << HASH_BITS

_MULTIPLIER = np.uint32(0x9E3779B1)
_COUNTED_QUIETLY = 20_000
_MOST = np.iinfo(np.uint16).max


@dataclass(frozen=True)
class Ngrams:
    """Counts of runs of `shortest` to `longest` units: a string's characters, or a list's items."""

    name: str
    units: Callable[[str], Sequence[str]]
    shortest: int
    longest: int

    def __call__(self, documents: Sequence[Document]) -> Matrix:
        columns, counts = [np.empty(0, np.int32)], [np.empty(0, np.uint16)]
        many = len(documents) > _COUNTED_QUIETLY
        for document in track(documents, f"Counting {self.name}") if many else documents:
            hashes = np.concatenate(list(self._hashes(self.units(document.text))))
            found, times = np.unique(hashes, return_counts=True)
            columns.append(found)
            counts.append(times.clip(max=_MOST).astype(np.uint16))
        ends = np.cumsum([len(found) for found in columns])
        ends = ends.astype(sparse.get_index_dtype(maxval=ends[-1]))
        return sparse.csr_array(
            (np.concatenate(counts), np.concatenate(columns), ends), (len(documents), COLUMNS)
        )

    def spell(self, columns: Collection[int], documents: Iterable[Document]) -> dict[int, str]:
        """The n-gram behind each of `columns`, as far as `documents` hold them."""
        missing = np.zeros(COLUMNS, dtype=bool)
        missing[list(columns)] = True
        spelled: dict[int, str] = {}
        for document in documents:
            units = self.units(document.text)
            joint = "" if isinstance(units, str) else " "
            for length, hashes in enumerate(self._hashes(units), self.shortest):
                for start in np.flatnonzero(missing[hashes]).tolist():
                    spelled[int(hashes[start])] = joint.join(units[start : start + length])
                    missing[hashes[start]] = False
            if len(spelled) == len(columns):
                break
        return spelled

    def _hashes(self, units: Sequence[str]) -> Iterator[Array]:
        """For each length, the column of the n-gram that starts at each unit."""
        codes = codes_of(units)
        state = np.ones(len(codes) + 1, dtype=np.uint32)
        for length in range(1, self.longest + 1):
            state = ((state ^ (state >> 15))[:-1] + codes[length - 1 :]) * _MULTIPLIER
            if length >= self.shortest:
                yield (state >> (32 - HASH_BITS)).view(np.int32)


def codes_of(units: Sequence[str]) -> Array:
    """A number for each unit."""
    if isinstance(units, str):
        return np.frombuffer(units.encode("utf-32-le", "replace"), dtype=np.uint32)
    encoded = "\n".join(units).encode(errors="replace").split(b"\n")
    return np.fromiter(map(zlib.crc32, encoded), np.uint32, len(units))
