"""A finished index."""

import json
import mmap
import os
from contextlib import ExitStack
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from ...text.tokens import Tokenizer
from .layout import ABOUT, ARRAYS, BUCKET_SIZE, Numbers

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Index:
    """Use it in a `with` block. Its files stay open, so another command may replace them."""

    def __init__(self, folder: Path) -> None:
        about = json.loads((folder / ABOUT).read_bytes())
        self.sources: list[str] = about["sources"]
        self.layer: str = about["layer"]
        self.notes: list[str] = about["notes"]  # what holds for every result
        self.values: dict[str, list[Any]] = about["values"]
        self.tokenizer = Tokenizer(about["placeholders"])
        self._maps: dict[str, mmap.mmap | bytes] = {}
        with ExitStack() as opened:
            self._files = {n: opened.enter_context((folder / n).open("rb")) for n in ARRAYS}
            for name, file in self._files.items():
                if os.fstat(file.fileno()).st_size != about["sizes"][name]:
                    raise ValueError(f"{file.name} is incomplete")
            self._opened = opened.pop_all()
        self.cells = self["cells"]
        self._text, self._form_terms = self["text"], self["form_terms"]
        self._form = cache(lambda number: self._line("form", number) or "\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()
        del self._form  # It refers to this index, and would keep its maps open.

    def __getitem__(self, name: str) -> NDArray[Any]:
        """One of `layout.ARRAYS`, mapped into memory."""
        return np.frombuffer(self._map(name), ARRAYS[name])

    def read(self, name: str, start: int, stop: int) -> NDArray[Any]:
        """A copy of part of an array. Unlike the mapped one, it leaves memory when dropped."""
        size, file = ARRAYS[name].itemsize, self._files[name]
        file.seek(int(start) * size)
        return np.frombuffer(file.read(int(stop - start) * size), ARRAYS[name])

    @cached_property
    def cell_edges(self) -> Numbers:
        """Where each cell starts in the text, and where the last one ends."""
        return np.append(self.cells["start"], np.uint32(len(self._text)))

    def lines(self, name: str) -> list[str]:
        """All the `forms`, or all the `terms`."""
        return self._map(name)[1:-1].decode().split("\n")

    def codes(self, field: str) -> Numbers:
        """Each cell's place in `values[field]`."""
        by_field: Numbers = self["cell_values"].reshape(len(self.values), -1)
        return np.asarray(by_field[list(self.values).index(field)])

    def term_number(self, term: str) -> int | None:
        found = self._map("terms").find(f"\n{term}\n".encode(errors="replace"))
        return None if found < 0 else int(self["term_starts"].searchsorted(found))

    def term(self, number: int) -> str:
        return self._line("term", number)

    def terms_of(self, forms: Numbers) -> Numbers:
        return np.asarray(self._form_terms.take(forms))

    def terms_at(self, positions: Numbers) -> Numbers:
        """Past either end of the text there are only boundaries."""
        return self.terms_of(self._text.take(positions, mode="clip"))

    def spans(self, terms: Numbers) -> NDArray[Any]:
        """The stretches of the array `positions` that belong to these terms."""
        starts, held = self["segment_starts"].tolist(), self["segment_terms"]
        terms = terms.astype(held.dtype)
        places = []
        for start, stop in pairwise(starts):
            found = np.minimum(start + held[start:stop].searchsorted(terms), stop - 1)
            places.append(found[held[found] == terms])
        return np.asarray(self["segment_spans"][np.concatenate(places)])

    def positions(self, spans: NDArray[Any]) -> Numbers:
        """The positions in these stretches, in the order of the text."""
        every = self["positions"]
        found = np.concatenate([every[:0], *(every[a:b] for a, b in spans.tolist())])
        if (found[1:] < found[:-1]).any():
            found.sort()
        return found

    def in_context(self, start: int, stop: int, tokens: int) -> tuple[str, str, str]:
        """The text before, at and after these positions, within their post."""
        first = max(start - tokens, 0)
        forms = list(map(self._form, self.read("text", first, stop + tokens).tolist()))
        left = "".join(forms[: start - first]).rpartition("\n")[2]
        match = "".join(forms[start - first : stop - first])
        right = " " * match.endswith(" ") + "".join(forms[stop - first :]).partition("\n")[0]
        return left, match.rstrip(" "), right.rstrip(" ")

    @property
    def buckets(self) -> int:
        return -(-len(self["candidates"]) // BUCKET_SIZE)

    def candidates(self, bucket: int) -> NDArray[Any]:
        return self["candidates"][bucket :: self.buckets]

    def counts(self, bucket: int) -> "csr_array":
        """The hits of each of the bucket's candidates in each cell."""
        from scipy.sparse import csr_array

        spans = self["count_starts"].reshape(-1, self.buckets + 1)[:, bucket : bucket + 2].tolist()
        hits, slots, cells = (
            np.concatenate([self.read(name, *span) for span in spans])
            for name in ("count_hits", "count_slots", "count_cells")
        )
        return csr_array((hits, (slots, cells)), (len(self.candidates(bucket)), len(self.cells)))

    def _line(self, name: str, number: int) -> str:
        start, stop = self[f"{name}_starts"][number : number + 2].tolist()
        return self._map(f"{name}s")[start + 1 : stop].decode()

    def _map(self, name: str) -> mmap.mmap | bytes:
        if name not in self._maps:
            handle = self._files[name].fileno()
            filled = os.fstat(handle).st_size
            self._maps[name] = mmap.mmap(handle, 0, access=mmap.ACCESS_READ) if filled else b""
        return self._maps[name]
