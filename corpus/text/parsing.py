"""Texts as sentences of tokens, tagged and parsed by spaCy once for each text."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import metadata
from itertools import pairwise
from typing import Any, NamedTuple

from ..compute.cache import cached
from ..errors import CorpusError
from ..masking import PLACEHOLDERS
from .tokens import Tokenizer, TokenKind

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
_TOKENIZER = Tokenizer(PLACEHOLDERS)
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+(?=[A-ZÀ-Ý¿¡])")
# What a model has seen too seldom to tag: it calls them nouns, or even white space.
_UNIVERSAL_TAGS = {TokenKind.EMOTICON: "SYM", TokenKind.PUNCTUATION: "PUNCT"}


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


def installed_models() -> dict[str, str]:
    """`require_model` of each language that has one."""
    found = {}
    for lang in SPACY_MODELS:
        with suppress(CorpusError):
            found[lang] = require_model(lang)
    return found


def tokens_of(texts: Sequence[tuple[str, str]], *, annotate: bool) -> Iterator[list[Token]]:
    """Our tokens of each text and language, parsed if `annotate` and a model is installed."""
    langs = {lang for _, lang in texts} & installed_models().keys() if annotate else set()
    parsed = {
        lang: parse([text for text, own in texts if own == lang], lang, our_tokens=True)
        for lang in langs
    }
    return (next(parsed[lang]) if lang in parsed else _unparsed(text) for text, lang in texts)


def parse(texts: Sequence[str], lang: str, *, our_tokens: bool = False) -> Iterator[list[Token]]:
    """The tokens of each text. A line break ends a sentence, and white space is never a token.

    Tokens are spaCy's, which trained models expect, unless `our_tokens`. All texts are parsed at
    once but unpacked one at a time, as tokens take far more memory.
    """
    packed = cached(
        f"parse {require_model(lang)}" + f" {_TOKENIZER.pattern}" * our_tokens,
        texts,
        partial(_parse_and_pack, lang, our_tokens),
        description="Parsing",
        job_characters=50_000,
        processes_from=_JOBS_WORTH_PROCESSES,
    )
    return (list(map(Token, *json.loads(zlib.decompress(columns)))) for columns in packed)


def sentences(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    """A text's tokens, cut into sentences."""
    starts = [index for index, token in enumerate(tokens) if token.sentence_start]
    return [tokens[start:end] for start, end in pairwise([*starts, len(tokens)])]


def _unparsed(text: str) -> list[Token]:
    return [
        Token(form, "", "", "", "", 0, "", space_after, sentence_start=not place)
        for line in text.splitlines()
        for sentence in _SENTENCE_END.split(line)
        for place, (form, space_after) in enumerate(_TOKENIZER.spaced(sentence))
    ]


def _parse_and_pack(lang: str, our_tokens: bool, texts: list[str]) -> list[bytes]:
    pipeline = _pipeline(lang)
    lines = [
        (_cut(pipeline, line) if our_tokens else " ".join(line.split()), index)
        for index, text in enumerate(texts)
        for line in text.splitlines()
        if line.strip()
    ]
    parsed: list[list[Token]] = [[] for _ in texts]
    for line, index in pipeline.pipe(lines, as_tuples=True, batch_size=128):
        tokens = map(_token, line)
        parsed[index].extend(map(_retagged, tokens) if our_tokens else tokens)
    return [_pack(tokens) for tokens in parsed]


def _cut(pipeline: Any, line: str) -> Any:
    from spacy.tokens import Doc

    forms, spaces = zip(*_TOKENIZER.spaced(line), strict=True)
    return Doc(pipeline.vocab, list(forms), list(spaces))


def _retagged(token: Token) -> Token:
    kind = _TOKENIZER.kind(token.form)
    if kind == TokenKind.EMOTICON or token.pos == "SPACE":
        pos = _UNIVERSAL_TAGS.get(kind, "X")
        return token._replace(lemma=token.form, pos=pos, tag="", morphology="")
    return token._replace(lemma=token.form) if kind == TokenKind.PLACEHOLDER else token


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
