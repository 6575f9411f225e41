"""Words, and how common each is in everyday language."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

# Rarer words are missing from wordfreq's short lists, and all count as this rare.
_RAREST = 1e-6
# Placeholders are skipped, and so are elisions: "quest'anno" is no quest.
_WORD = re.compile(r"\[[A-Z_]+\]|#[A-Z]+#|\w+['’](?=[aeiouhAEIOUH])|([^\W_]+)")
_INNER_ACCENTS = re.compile("[\u0300-\u036f](?!$)")


def written_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word]


def plain_words(text: str) -> list[str]:
    """The words of a text, each in the one spelling under which it is looked up."""
    return [plain(word) for word in written_words(text)]


def plain(word: str) -> str:
    """Pokémon, pokèmon and pokemon are one word. A final accent makes another: faro, farò."""
    if word.isascii():
        return word.lower()
    unaccented = _INNER_ACCENTS.sub("", unicodedata.normalize("NFD", word.lower()))
    return unicodedata.normalize("NFC", unaccented.replace("\u0301", "\u0300"))


def frequency(word: str, lang: str) -> float:
    """A plain word's share of everyday text in that language."""
    return frequencies(lang).get(word, _RAREST)


@cache
def frequencies(lang: str) -> Mapping[str, float]:
    """An unknown language gets the words of both Italian and English."""
    import wordfreq  # slow, and an export imports this package only to read decisions

    shares: dict[str, float] = defaultdict(float)
    for listed in [lang] if lang in wordfreq.available_languages("small") else ["it", "en"]:
        for word, share in wordfreq.get_frequency_dict(listed, "small").items():
            shares[plain(word)] += share
    return shares
