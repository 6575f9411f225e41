"""A finished index."""

import json
import mmap
import os
from contextlib import ExitStack
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...text.tokens import Tokenizer
from .layout import ABOUT, ARRAYS, BOUNDARY, BUCKET_SIZE, Numbers


class Index:
    """Use it in a `with` block. Its files stay open, so another command may replace them."""

    def __init__(self, folder: Path) -> None:
        about = json.loads((folder / ABOUT).read_bytes())
        self.sources: list[str] = about["sources"]
        self.layer: str = about["layer"]
        self.authors_known: bool = about["authors_known"]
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
        self._text, self._forms = self["text"], self._map("forms")
        self._form_starts, self._form_terms = self["form_starts"], self["form_terms"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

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
        start, stop = self["term_starts"][number : number + 2]
        return self._map("terms")[start + 1 : stop].decode()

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

    def spell(self, forms: Numbers) -> str:
        """The text of these forms, with one space wherever there was white space."""
        edges = self._form_starts[forms].tolist(), self._form_starts[forms + 1].tolist()
        return b"".join(self._forms[a + 1 : b] for a, b in zip(*edges, strict=True)).decode()

    def in_context(self, start: int, stop: int, tokens: int) -> tuple[str, str, str]:
        """The text before, at and after these positions, within their post."""
        first = max(start - tokens, 0)
        forms = self.read("text", first, stop + tokens)
        left, right = forms[: start - first], forms[stop - first :]
        left = left[max(np.flatnonzero(left == BOUNDARY), default=-1) + 1 :]
        right = right[: min(np.flatnonzero(right == BOUNDARY), default=len(right))]
        match = self.spell(forms[start - first : stop - first])
        space = " " * match.endswith(" ")
        return self.spell(left), match.rstrip(" "), (space + self.spell(right)).rstrip(" ")

    @property
    def buckets(self) -> int:
        return -(-len(self["candidates"]) // BUCKET_SIZE)

    def bucket(self, number: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Its candidates, and the counts of them. One cell's count may come in two parts."""
        edges = self["count_starts"].reshape(-1, self.buckets + 1)[:, number : number + 2]
        counts = np.concatenate([self.read("counts", *span) for span in edges.tolist()])
        return self["candidates"][number :: self.buckets], counts

    def _map(self, name: str) -> mmap.mmap | bytes:
        if name not in self._maps:
            handle = self._files[name].fileno()
            filled = os.fstat(handle).st_size
            self._maps[name] = mmap.mmap(handle, 0, access=mmap.ACCESS_READ) if filled else b""
        return self._maps[name]
