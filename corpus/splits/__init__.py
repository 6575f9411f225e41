"""Seeded, stratified splits that never put an author on two sides."""

from .authors import SIDES, Earlier, Split, cv_splits, given_split, in_domain_split
from .topics import out_domain_splits

__all__ = [
    "SIDES",
    "Earlier",
    "Split",
    "cv_splits",
    "given_split",
    "in_domain_split",
    "out_domain_splits",
]
