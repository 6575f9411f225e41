"""Documents as sentences of tokens, for the formats that have one token a line."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from ...database import batches
from ...selection import Document
from ...text.language import main_language
from ...text.parsing import (
    SPACY_MODELS,
    Token,
    installed_models,
    require_model,
    sentences,
    tokens_of,
)
from .base import age_group

Sentence = Sequence[Token]
Post = list[Sentence]

_DOCUMENTS_AT_ONCE = 500

logger = logging.getLogger(__name__)


def tokenised(
    documents: Iterable[Document], *, annotate: bool
) -> Iterator[tuple[str, Document, list[Post]]]:
    """Each document with a name of its own and its posts; parsed by spaCy if `annotate`."""
    numbered = (
        (f"{author}_{number}", document)
        for author, own in groupby(documents, lambda document: document.author)
        for number, document in enumerate(own, 1)
    )
    languages: Counter[str] = Counter()
    for batch in batches(numbered, _DOCUMENTS_AT_ONCE):
        for _, document in batch:
            languages[document.lang] += document.words
        if annotate and main_language(languages) in SPACY_MODELS:
            require_model(main_language(languages))
        texts = [(text, document.lang) for _, document in batch for text in document.posts]
        posts = tokens_of(texts, annotate=annotate)
        for name, document in batch:
            yield name, document, [sentences(own) for own in islice(posts, len(document.posts))]
    if annotate and (lacking := sorted(languages.keys() - installed_models().keys())):
        logger.info("No spaCy model here for %s: those posts have tokens only.", ", ".join(lacking))


def described(document: Document, labels: Iterable[str]) -> dict[str, str]:
    """What is known about a document, each value on one line. An unknown one is empty."""
    about = {
        "author": document.author,
        "age": document.age,
        "age_group": age_group(document),
        "gender": document.gender,
        "topic": document.topic,
        "year": document.year,
        "irony": None if document.irony is None else str(int(document.irony)),
        **{name: document.labels.get(name) for name in labels},
    }
    return {name: " ".join(str(value or "").split()) for name, value in about.items()}


def sentence_text(sentence: Sentence) -> str:
    return "".join(token.form + " " * token.space_after for token in sentence).rstrip()
