"""Writing the files of an index, which only their owner may read."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .layout import ARRAYS


def write_file(path: Path, content: bytes | memoryview) -> None:
    """Add to the end of the file."""
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)


class Draft:
    """The arrays of an index in the making."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.lengths = dict.fromkeys(ARRAYS, 0)
        for name in ARRAYS:
            write_file(folder / name, b"")

    def extend(self, name: str, values: object) -> None:
        added = np.ascontiguousarray(values, ARRAYS[name])
        write_file(self._folder / name, added.view(np.uint8).data)
        self.lengths[name] += len(added)

    def extend_columns(self, name: str, *columns: Any) -> None:
        self.extend(name, np.rec.fromarrays(columns, ARRAYS[name]))

    def write_lines(self, name: str, starts: str, lines: Iterable[str]) -> None:
        joined = np.frombuffer("\n".join(["", *lines, ""]).encode(), np.uint8)
        self.extend(name, joined)
        self.extend(starts, np.flatnonzero(joined == ord("\n")))

    def read(self, name: str, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        offset, stop = start * ARRAYS[name].itemsize, stop or self.lengths[name]
        return np.fromfile(self._folder / name, ARRAYS[name], stop - start, offset=offset)

    def finish(self) -> dict[str, int]:
        """Make sure that the files outlast a power cut, and return their sizes."""
        for name in ARRAYS:
            with (self._folder / name).open("r+b") as file:
                os.fsync(file.fileno())
        return {name: length * ARRAYS[name].itemsize for name, length in self.lengths.items()}
