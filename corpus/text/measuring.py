"""What is stored of a post's text. Worker processes run this, so it imports little."""

from collections.abc import Sequence

from . import clean, count_words, text_hash
from .language import MIN_WORDS, detect_language

# The text if cleaning changed it, its words, its hash, and its language if it is long enough.
Measures = tuple[str | None, int, int, str | None]


def measure(posts: Sequence[tuple[str, str]]) -> tuple[list[Measures], set[str]]:
    """The measures of each text and markup, and the nicknames of the people whom they quote."""
    measures, quoted = [], set[str]()
    for written, markup in posts:
        text = written
        if markup != "none":
            from .markup import own_words, people_named

            quoted.update(people_named(written, markup))
            text = own_words(written, markup)
        text = clean(text)
        tokens = text.split()
        words = count_words(text, tokens)
        lang = detect_language(text, tokens) if words >= MIN_WORDS else None
        measures.append((None if text == written else text, words, text_hash(text, tokens), lang))
    return measures, quoted
