"""The corpus in figures: counted, as text, and as a web page."""

from .counting import corpus_stats
from .figures import Count, Stats

__all__ = ["Count", "Stats", "corpus_stats"]
