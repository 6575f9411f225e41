"""The corpus in figures: counted, as text, and as a web page."""

from .counting import Count, Stats, corpus_stats

__all__ = ["Count", "Stats", "corpus_stats"]
