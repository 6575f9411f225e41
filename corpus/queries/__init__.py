"""Questions put to the corpus: keywords, frequencies and concordances. See docs/queries.md.

Each function takes a `Database`, or its location as `--db` does, and counts the masked posts that
`corpus export --split none --unit post` writes.
"""

from .concordancing import Concordance, Line, concordance
from .frequency import Frequencies, Frequency, frequencies
from .index import clear as clear_indexes
from .keyness import Keyword, Keywords, keywords
from .plotting import plot
from .saving import save

__all__ = [
    "Concordance",
    "Frequencies",
    "Frequency",
    "Keyword",
    "Keywords",
    "Line",
    "clear_indexes",
    "concordance",
    "frequencies",
    "keywords",
    "plot",
    "save",
]
