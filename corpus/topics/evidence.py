"""The words shown as the reason for a forum's topic. None of them is one author's own."""

from collections import Counter
from collections.abc import Sequence

from .keywords import Keywords, surprise
from .sampling import ForumText
from .words import plain, plain_words, written_words

_FEWEST_AUTHORS = 3
_WORDS_SHOWN = 15
_SHORTEST_WORD = 4
_LEAST_SURPRISE = 0.3
# Frequent in every forum, whatever it is about.
_FORUM_TALK = frozenset(
    """forum topic thread post postare postato posting sezione discussione utente utenti admin
    ciao salve saluti grazie benvenuto benvenuta complimenti ahah ahahah haha hahaha perchè
    quoto boh vabbè qualcuno aver cmq dont didnt thats""".split()  # noqa: SIM905
)


def topic_keywords(sample: ForumText, keywords: Keywords, topic: int) -> list[str]:
    """The keywords that speak most for the topic at that position in the taxonomy."""
    used = [
        [word for word in keywords.find(plain_words(text)) if topic in keywords.topics(word)]
        for text in (sample.heading, *(excerpt.text for excerpt in sample.excerpts))
    ]
    return list(dict.fromkeys(used[0] + _most_telling(used[1:], sample, 0)))[:_WORDS_SHOWN]


def distinctive_words(sample: ForumText) -> list[str]:
    """Words far more frequent here than in everyday language.

    Only those written in lower case count, which leaves out the names that masking cannot know.
    """
    used = [
        [plain(word) for word in written_words(excerpt.text) if _may_be_telling(word)]
        for excerpt in sample.excerpts
    ]
    return _most_telling(used, sample, _LEAST_SURPRISE)[:_WORDS_SHOWN]


def _may_be_telling(word: str) -> bool:
    ordinary = word.isalpha() and word.islower()
    return ordinary and len(word) >= _SHORTEST_WORD and word not in _FORUM_TALK


def _most_telling(used: Sequence[Sequence[str]], sample: ForumText, least: float) -> list[str]:
    """Of the words that each author used, those that several share, the most telling first."""
    length = sum(len(excerpt.text.split()) for excerpt in sample.excerpts)
    lang = sample.lang
    counts = Counter(word for words in used for word in words)
    authors = Counter(word for words in used for word in set(words))
    surprises = {
        word: surprise(word, counts[word] / length, lang)
        for word in authors
        if authors[word] >= _FEWEST_AUTHORS
    }
    telling = [word for word in surprises if surprises[word] > least]
    return sorted(telling, key=lambda word: (-authors[word] * surprises[word], word))
