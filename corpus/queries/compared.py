"""The authors whom a search for keywords compares."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..errors import CorpusError
from .fields import Field, crossed
from .index import Index
from .index.layout import MIN_AUTHORS, NO_VALUE, Floats, Numbers

MOST_GROUPS = 200


class ComparedAuthors:
    """Each author counts once, in the group and stratum where they wrote most words.

    A stratum is the authors who agree in every control. The matrix `of_cells` adds up the cells
    that are compared into authors, in the order of `groups`, `strata` and `words`.
    """

    def __init__(self, index: Index, field: Field, controls: Sequence[Field]) -> None:
        strata = crossed(controls, len(index.cells))
        author = Field("author", [], index.cells["author"])
        parts = crossed([author, field, *controls], len(strata))
        cells = np.unique(parts, return_index=True)[1]  # one of each part
        words = np.bincount(parts, index.cells["words"] * (field.codes != NO_VALUE))
        order = np.lexsort((-words, author.codes[cells]))
        main = order[np.diff(author.codes[cells][order], prepend=-1) != 0]
        main = main[words[main] > 0]
        kept = main[_comparable(field.codes[cells[main]], strata[cells[main]])]
        self.groups: Numbers = field.codes[cells[kept]]
        self.strata: Numbers = np.unique(strata[cells[kept]], return_inverse=True)[1]
        self.words: Floats = words[kept]
        places = np.full(len(cells), NO_VALUE, np.int32)
        places[kept] = np.arange(len(kept))
        used = np.flatnonzero(places[parts] != NO_VALUE).astype(np.int32)
        entries = np.ones_like(used), (used, places[parts[used]])
        self.of_cells = sparse.csr_array(entries, (len(parts), len(kept)))
        sizes = np.bincount(self.groups).tolist()
        self.sizes = {field.groups[group]: size for group, size in enumerate(sizes) if size}
        held = " and ".join(control.name for control in controls)
        _refuse_if_incomparable(len(self.sizes), field.name, held)
        alone = f", or only one {field.name} in their {held}" if held else ""
        self.notes = [
            f"Not compared: {len(main) - len(kept):,} authors, with under five in their "
            f"{field.name}{alone}."
        ] * (len(kept) < len(main))


def _comparable(groups: Numbers, strata: Numbers) -> Numbers:
    """The places of those in a group large enough, and a stratum that has another group."""
    kept = np.arange(len(groups))
    while len(kept):
        pairs = np.unique(np.stack([strata[kept], groups[kept]]), axis=1)
        large = np.bincount(groups[kept])[groups[kept]] >= MIN_AUTHORS
        fit = large & (np.bincount(pairs[0])[strata[kept]] > 1)
        if fit.all():
            break
        kept = kept[fit]
    return kept


def _refuse_if_incomparable(groups: int, name: str, held: str) -> None:
    if groups < 2:
        way_out = f" and share a {held}. --control none compares across {held}" if held else ""
        raise CorpusError(
            f"Keywords by {name} need two groups that have five authors each{way_out}. "
            "`corpus stats` shows what there is."
        )
    if groups > MOST_GROUPS:
        raise CorpusError(f"{name} has {groups:,} groups, and keywords take {MOST_GROUPS} at most.")
