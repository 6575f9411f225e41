"""Tagging and dependency parsing with spaCy, once for each text."""

import json
import zlib
from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib import metadata
from itertools import pairwise
from typing import Any, NamedTuple

from ..compute.cache import cached
from ..errors import CorpusError
from ..masking import PLACEHOLDERS

SPACY_MODELS = {
    "it": "it_core_news_md",
    "en": "en_core_web_sm",
    "es": "es_core_news_md",
    "fr": "fr_core_news_md",
    "de": "de_core_news_md",
    "pt": "pt_core_news_md",
}
# A process takes as long to load its model as to parse about four jobs.
_JOBS_WORTH_PROCESSES = 12


class Token(NamedTuple):
    form: str
    lemma: str
    pos: str  # the coarse, universal tag
    tag: str  # the fine tag of the model's treebank
    morphology: str  # such as Gender=Fem|Number=Sing; may be empty
    head: int  # the distance to its head: negative to the left, 0 for a sentence's root
    dependency: str
    space_after: bool
    sentence_start: bool


def require_model(lang: str) -> str:
    """The name and version of the language's spaCy model. Call it before any long work."""
    if lang not in SPACY_MODELS:
        raise CorpusError(
            f"There is no parser for the language {lang!r}. "
            f"Choose one of {', '.join(SPACY_MODELS)} with --lang."
        )
    name = SPACY_MODELS[lang]
    try:
        return f"{name} {metadata.version(name)}"
    except metadata.PackageNotFoundError:
        raise CorpusError(
            f"Parsing needs spaCy's model {name}. Install it: python -m spacy download {name}"
        ) from None


def parse(texts: Sequence[str], lang: str) -> Iterator[list[Token]]:
    """The tokens of each text. A line break ends a sentence, and white space is never a token.

    All texts are parsed at once but unpacked one at a time, as tokens take far more memory.
    """
    packed = cached(
        f"parse {require_model(lang)}",
        texts,
        partial(_parse_and_pack, lang),
        description="Parsing",
        job_characters=50_000,
        processes_from=_JOBS_WORTH_PROCESSES,
    )
    return (list(map(Token, *json.loads(zlib.decompress(columns)))) for columns in packed)


def sentences(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    """A text's tokens, cut into sentences."""
    starts = [index for index, token in enumerate(tokens) if token.sentence_start]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


def _parse_and_pack(lang: str, texts: list[str]) -> list[bytes]:
    lines = [
        (" ".join(line.split()), index)
        for index, text in enumerate(texts)
        for line in text.splitlines()
        if line.strip()
    ]
    parsed: list[list[Token]] = [[] for _ in texts]
    for line, index in _pipeline(lang).pipe(lines, as_tuples=True, batch_size=128):
        parsed[index].extend(map(_token, line))
    return [_pack(tokens) for tokens in parsed]


def _pack(tokens: list[Token]) -> bytes:
    columns = [[token[field] for token in tokens] for field in range(len(Token._fields))]
    return zlib.compress(json.dumps(columns).encode())


def _token(token: Any) -> Token:
    return Token(
        form=token.text,
        lemma=token.lemma_,
        pos=token.pos_,
        tag=token.tag_,
        morphology=str(token.morph),
        head=token.head.i - token.i,
        dependency=token.dep_,
        space_after=bool(token.whitespace_) or token.i == len(token.doc) - 1,
        sentence_start=bool(token.is_sent_start),
    )


@cache
def _pipeline(lang: str) -> Any:
    import spacy

    pipeline: Any = spacy.load(SPACY_MODELS[lang], exclude=["ner"])
    for placeholder in PLACEHOLDERS:
        pipeline.tokenizer.add_special_case(placeholder, [{"ORTH": placeholder}])
    return pipeline
