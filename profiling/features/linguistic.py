"""The age paper's features: n-grams of words, lemmas, tags and dependencies."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from corpus.selection import Document
from corpus.text.parsing import Token, parse

from .batch import Matrix
from .ngrams import Ngrams

LONGEST = 3  # the paper does not say


@dataclass(frozen=True)
class Annotations(Ngrams):
    """N-grams over one layer of a parse, weighted as the paper describes."""

    layer: Callable[[Sequence[Token]], Iterable[str]]
    weight: Literal["presence", "frequency", "logarithm"]
    lang: str

    def __call__(self, documents: Sequence[Document]) -> Matrix:
        rewritten = list(self._rewrite(documents))
        counts = super().__call__([document for document, _ in rewritten]).astype(np.float32)
        tokens = np.repeat([length for _, length in rewritten], np.diff(counts.indptr))
        if self.weight == "presence":
            counts.data[:] = 1
        elif self.weight == "frequency":
            counts.data /= tokens
        else:
            # The plain logarithm would erase every n-gram that occurs once.
            counts.data[:] = np.log1p(counts.data) / tokens
        return counts

    def spell(self, columns: Collection[int], documents: Iterable[Document]) -> dict[int, str]:
        return super().spell(columns, (document for document, _ in self._rewrite(list(documents))))

    def _rewrite(self, documents: Sequence[Document]) -> Iterator[tuple[Document, int]]:
        """Each document with this layer's items for words, and its number of tokens."""
        parses = parse([post for document in documents for post in document.posts], self.lang)
        for document in documents:
            tokens = [token for post in islice(parses, len(document.posts)) for token in post]
            items = (item.replace(" ", "_") for item in self.layer(tokens))
            yield Document(posts=(" ".join(items),)), len(tokens)


def lexical_views(lang: str) -> list[Annotations]:
    return [
        Annotations("words", str.split, 1, LONGEST, _words, "presence", lang),
        Annotations("lemmas", str.split, 1, LONGEST, _lemmas, "frequency", lang),
    ]


def syntactic_views(lang: str) -> list[Annotations]:
    return [
        Annotations("coarse tags", str.split, 1, LONGEST, _coarse_tags, "logarithm", lang),
        Annotations("fine tags", str.split, 1, LONGEST, _fine_tags, "logarithm", lang),
        Annotations("dependencies", str.split, 1, LONGEST, _dependencies, "frequency", lang),
        Annotations("dependency chains", str.split, 1, 1, dependency_chains, "logarithm", lang),
    ]


def dependency_chains(tokens: Sequence[Token]) -> Iterator[str]:
    """The relations from each token up to its ancestors, as in `det:left>obj:right>ROOT`."""
    steps = [
        token.dependency + (":left" if token.head > 0 else ":right" if token.head else "")
        for token in tokens
    ]
    for position, chain in enumerate(steps):
        yield chain
        for _ in range(LONGEST - 1):
            if not tokens[position].head:
                break
            position += tokens[position].head
            chain += ">" + steps[position]
            yield chain


def _words(tokens: Sequence[Token]) -> Iterator[str]:
    return (token.form.lower() for token in tokens)


def _lemmas(tokens: Sequence[Token]) -> Iterator[str]:
    return (token.lemma.lower() for token in tokens)


def _coarse_tags(tokens: Sequence[Token]) -> Iterator[str]:
    return (token.pos for token in tokens)


def _fine_tags(tokens: Sequence[Token]) -> Iterator[str]:
    return (token.tag for token in tokens)


def _dependencies(tokens: Sequence[Token]) -> Iterator[str]:
    return (token.dependency for token in tokens)
