"""What an index folder holds.

A *form* is a token as written, with its space; a *term* is what it counts as, such as its lower
case. A *cell* is one author's posts that agree in every field. Posts are stored cell by cell, so
a position in the text tells the cell. A *candidate* is a term or pair that may be a keyword.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

ABOUT = "about.json"
# Form and term 0, which stands before and after every post.
BOUNDARY = 0
NO_VALUE = -1
# Nothing is said about fewer: it would describe people, and not a group.
MIN_AUTHORS = 5
PAIR = "pair"
KINDS = ("word", PAIR, "emoticon", "punctuation")
# Candidates are dealt into buckets, so that keywords can be tested a bucket at a time.
BUCKET_SIZE = 4096

ARRAYS: dict[str, np.dtype[Any]] = {
    "text": np.dtype("u4"),  # the form at each position
    "forms": np.dtype("u1"),  # UTF-8, each after a line break
    "form_starts": np.dtype("i8"),
    "form_terms": np.dtype("u4"),
    "terms": np.dtype("u1"),
    "term_starts": np.dtype("i8"),
    # For each segment of the text: its positions in the order of their terms, those terms once
    # each, and where each one's positions start and stop.
    "positions": np.dtype("u4"),
    "segment_terms": np.dtype("u4"),
    "segment_spans": np.dtype([("start", "u4"), ("stop", "u4")]),
    "segment_starts": np.dtype("i8"),  # into the two arrays above
    "cells": np.dtype([("start", "u4"), ("author", "i4"), ("posts", "i4"), ("words", "i8")]),
    "cell_values": np.dtype("i4"),  # field by field, places in the lists of `ABOUT`
    "authors": np.dtype("S17"),
    "candidates": np.dtype([("first", "u4"), ("second", "u4"), ("kind", "u1")]),
    # For each segment and bucket, how often each cell has the candidate in each slot.
    "count_slots": np.dtype("u2"),
    "count_cells": np.dtype("i4"),
    "count_hits": np.dtype("i4"),
    "count_starts": np.dtype("i8"),
}
