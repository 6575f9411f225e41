"""Documents as sentences of tokens, for the formats that have one token a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from ...database import batches
from ...masking import PLACEHOLDERS
from ...selection import Document
from ...text import SMILEY
from ...text.parsing import SPACY_MODELS, Token, parse, sentences

Sentence = Sequence[Token]
Post = list[Sentence]

_DOCUMENTS_AT_ONCE = 500
_TOKEN = re.compile(
    "|".join(map(re.escape, PLACEHOLDERS))
    + rf"|(?<!\S)(?:{SMILEY})(?!\w)|\d+(?:[.,:]\d+)+(?!\w)"
    # An elided word keeps its apostrophe: dell' | acqua.
    + r"|\w+(?:['’](?=[^\W\d]))?|[.!?…]+|\S"
)
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+(?=[A-ZÀ-Ý¿¡])")


def tokenised(
    documents: Iterable[Document], *, annotate: bool
) -> Iterator[tuple[str, Document, list[Post]]]:
    """Each document with a name of its own and its posts; parsed by spaCy if `annotate`."""
    numbered = (
        (f"{author}_{number}", document)
        for author, own in groupby(documents, lambda document: document.author)
        for number, document in enumerate(own, 1)
    )
    for batch in batches(numbered, _DOCUMENTS_AT_ONCE):
        posts = {
            lang: _tokens([p for _, d in batch if d.lang == lang for p in d.posts], lang, annotate)
            for lang in {document.lang for _, document in batch}
        }
        for name, document in batch:
            own = islice(posts[document.lang], len(document.posts))
            yield name, document, [sentences(tokens) for tokens in own]


def sentence_text(sentence: Sentence) -> str:
    return "".join(token.form + " " * token.space_after for token in sentence).rstrip()


def _tokens(texts: Sequence[str], lang: str, annotate: bool) -> Iterator[list[Token]]:
    return parse(texts, lang) if annotate and lang in SPACY_MODELS else map(_cut, texts)


def _cut(text: str) -> list[Token]:
    """Tokens with no annotation, which need no model."""
    return [
        Token(found[0], "", "", "", "", 0, "", not after.strip(), sentence_start=not found.start())
        for line in text.splitlines()
        for sentence in _SENTENCE_END.split(line.strip())
        for found in _TOKEN.finditer(sentence)
        for after in [sentence[found.end() : found.end() + 1]]
    ]
