"""Erasing a person, and knowing which files still hold their text."""

from .erasing import Erasure, forget

__all__ = ["Erasure", "forget"]
