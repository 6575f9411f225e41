"""How strongly a forum's sample speaks for each topic.

The sample is cut into pieces of about one author each. A piece's evidence is its keywords plus its
closeness in meaning to the topic's description. Its logarithm is averaged over pieces, so a topic
wins by being widespread, not by one author's enthusiasm.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..embeddings import embed
from ..selection import MIXED_TOPIC
from ..text.language import main_language
from .keywords import Keywords
from .sampling import PIECE_WORDS, Excerpt, ForumText
from .taxonomy import Topic

# About what fits the default encoder's window of 128 tokens.
_PASSAGE_WORDS = 65
_PASSAGES_A_FORUM = 32
# These five were chosen on forums drawn from TAG-it's training authors.
_CHANCE_SIMILARITY = 0.15
_SIMILARITY_WEIGHT = 40
_EVIDENCE_SCALE = 2
_MIXED_SCORE = 0.75
_TEMPERATURE = 0.15
# A telling name settles a close call, but does not overrule what the authors write about.
_HEADING_WEIGHT = 0.3

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class TopicGuess:
    topic: str
    confidence: float
    runner_up: str


class Scorer:
    def __init__(self, taxonomy: Sequence[Topic], encoder: str) -> None:
        self.keywords = Keywords(taxonomy)
        self.names = [topic.name for topic in taxonomy]
        self._encoder = encoder
        described = self._embed([topic.descriptions for topic in taxonomy])
        meanings = _unit(np.array([vectors.mean(axis=0) for vectors in described]))
        self._directions = _unit(meanings - meanings.mean(axis=0))

    def judge(self, samples: Sequence[ForumText]) -> list[TopicGuess]:
        # The first piece of every forum is its heading.
        pieces = [[Excerpt(sample.heading, sample.lang), *_pieces(sample)] for sample in samples]
        passages = [
            _passages(piece.text, max(1, _PASSAGES_A_FORUM // len(own)))
            for own in pieces
            for piece in own
        ]
        vectors = iter(self._embed(passages))
        return [
            self._guess(np.array([self._score(piece, next(vectors)) for piece in own]))
            for own in pieces
        ]

    def _embed(self, groups: Sequence[Sequence[str]]) -> list[NDArray[np.float32]]:
        vectors = _unit(embed([text for group in groups for text in group], self._encoder))
        return np.split(vectors, np.cumsum([len(group) for group in groups])[:-1])

    def _score(self, piece: Excerpt, passages: NDArray[np.float32]) -> Scores:
        closeness = (passages @ self._directions.T - _CHANCE_SIMILARITY).clip(0)
        evidence = self.keywords.evidence(*piece)
        evidence += _SIMILARITY_WEIGHT * closeness.sum(axis=0) / max(len(passages), 1)
        scores: Scores = np.log1p(evidence.clip(0) / _EVIDENCE_SCALE)
        return scores

    def _guess(self, scores: Scores) -> TopicGuess:
        heading, pieces = scores[0], scores[1:]
        total = _HEADING_WEIGHT * heading
        if len(pieces):  # A topic's best piece counts half.
            total += (pieces.sum(axis=0) - pieces.max(axis=0) / 2) / (len(pieces) - 0.5)
        odds = np.exp(np.append(total, _MIXED_SCORE) / _TEMPERATURE)
        names = [*self.names, MIXED_TOPIC]
        best, second = np.argsort(-odds, kind="stable")[:2]
        return TopicGuess(names[best], round(float(odds[best] / odds.sum()), 3), names[second])


def _pieces(sample: ForumText) -> Iterator[Excerpt]:
    """Long excerpts are cut and short ones joined, so that all pieces weigh about the same."""
    words: list[str] = []
    languages: list[str] = []
    for text, lang in [*sample.excerpts, Excerpt(sample.titles, sample.lang)]:
        for part in _cut(text.split(), PIECE_WORDS):
            words += part
            languages.append(lang)
            if len(words) >= PIECE_WORDS / 2:
                yield Excerpt(" ".join(words), main_language(Counter(languages)))
                words, languages = [], []
    if words:
        yield Excerpt(" ".join(words), main_language(Counter(languages)))


def _passages(text: str, most: int) -> list[str]:
    return [" ".join(part) for part in _cut(text.split(), _PASSAGE_WORDS)[:most]]


def _cut(words: list[str], most: int) -> list[list[str]]:
    """The fewest parts of at most that many words, of even length."""
    parts = -(-len(words) // most)
    return [words[len(words) * i // parts : len(words) * (i + 1) // parts] for i in range(parts)]


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    unit: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return unit
