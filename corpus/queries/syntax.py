"""What a query means: phrases of words, wildcards and expressions, or one over running text."""

import math
import unicodedata
from dataclasses import dataclass
from itertools import chain, islice, product
from typing import TypeAlias

import regex

from ..errors import CorpusError
from ..text.tokens import Tokenizer

Pattern: TypeAlias = regex.Pattern
# A token to match: a term itself, or a pattern for whole terms.
Step: TypeAlias = str | Pattern

MOST_CHARACTERS, MOST_IN_AN_EXPRESSION = 10_000, 500
# Compiling writes out counted repeats, so (a{999}){999} would fill the memory.
_MOST_REPEATS = 100_000
_EXPRESSION = regex.compile(r"[\\\[\](){}+^$|]|(?<!\.)\.[*?]")
# An escape, a set, or a bracket with all that it holds: a space or bar in these separates nothing.
_UNIT = regex.compile(r"(\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\((?:(?1)|[^()])*+\))|.", regex.DOTALL)
_SYNTAX = regex.compile(r"\(\?(?:<?[=!]|[a-z-]*[:)])|\{[\d,]*\}|\\p\{[^}]*\}")
_SPACE = regex.compile(r"\\[sW]| ")
_LETTER = regex.compile(r"(?<!\\)\w|\\[wd]")
_SIGN = regex.compile(r"\\\W|[^\w\\\[\](){}+^$|.*?-]|-(?![^\[]*\])")
# Letters that stand in for wildcards while a query is tokenized.
_ANY_RUN, _ANY_ONE = "\U00010450", "\U00010451"


@dataclass(frozen=True)
class Query:
    """Either of `phrases` and `in_text`. The first matches where any one of them does."""

    phrases: tuple[tuple[Step, ...], ...] = ()
    in_text: Pattern | None = None


def parse(query: str, tokenizer: Tokenizer, *, in_text: bool = False) -> Query:
    """Read a query. With `in_text`, it is a regular expression over running text.

    >>> parse("Ti prego|:D", Tokenizer([])).phrases
    (('ti', 'prego'), (':D',))
    """
    query = unicodedata.normalize("NFC", query).replace("’", "'")
    if not query.strip():
        raise CorpusError("The query is empty. Give a word, such as cmq.")
    if regex.search(r"\p{Surrogate}", query):
        raise CorpusError("The query is not valid text. Set the terminal's encoding to UTF-8.")
    if len(query) > MOST_CHARACTERS:
        raise CorpusError(f"A query has at most {MOST_CHARACTERS:,} characters. Split it.")
    if in_text:
        return Query(in_text=_compile(query))
    for alternatives in ([query], query.split("|")):
        phrases = [alternative.split() for alternative in alternatives]
        if all(p and all(_is_plain(chunk, tokenizer) for chunk in p) for p in phrases):
            return _of_tokens(phrases, tokenizer)
    if len(query) > MOST_IN_AN_EXPRESSION:
        raise CorpusError(
            f"An expression has at most {MOST_IN_AN_EXPRESSION} characters. Split it."
        )
    phrases = [[*filter(None, _split(alternative, " "))] for alternative in _split(query, "|")]
    expressions = [c for phrase in phrases for c in phrase if not _is_plain(c, tokenizer)]
    if any(map(_spans_tokens, expressions)):
        _compile(query)  # so that a mistake is reported as it was typed
        return Query(in_text=_compile(rf"(?!\B\w)(?:{query})(?<!\w\B)"))
    if not all(phrases):
        raise CorpusError(f"{query!r} has an empty alternative. Write it like cmq|comunque.")
    return _of_tokens(phrases, tokenizer)


def doubts(query: str) -> list[str]:
    """Notes on what may have been meant as text, as in "come stai?" or "c++"."""
    return [
        f"{chunk} was read as a pattern. To find the sign {chunk[-1]}, write \\{chunk[-1]}."
        for chunk in query.split()
        if regex.fullmatch(r"\w+(?:\?|\$|\+\+)", chunk)
    ]


def _is_plain(chunk: str, tokenizer: Tokenizer) -> bool:
    """Whether it is text, perhaps with wildcards. An emoticon is, whatever its characters."""
    return len(tokenizer.split(chunk)) == 1 or not _EXPRESSION.search(chunk)


def _spans_tokens(expression: str) -> bool:
    """Whether it asks for more than one token can hold: a space, or letters beside a sign."""
    asked = _SYNTAX.sub("", expression)
    return bool(_SPACE.search(asked) or (_LETTER.search(asked) and _SIGN.search(asked)))


def _split(expression: str, separator: str) -> list[str]:
    parts = [""]
    for unit in _UNIT.finditer(expression):
        if unit[0] == separator:
            parts.append("")
        else:
            parts[-1] += unit[0]
    return parts


def _of_tokens(phrases: list[list[str]], tokenizer: Tokenizer) -> Query:
    readings = (
        tuple(chain.from_iterable(parts))
        for phrase in phrases
        for parts in product(*(_readings(chunk, tokenizer) for chunk in phrase))
    )
    query = Query(tuple(islice(readings, MOST_CHARACTERS + 1)))
    if len(query.phrases) > MOST_CHARACTERS:
        raise CorpusError("The query has too many words that end in an apostrophe. Shorten it.")
    return query


def _readings(chunk: str, tokenizer: Tokenizer) -> list[list[Step]]:
    """Its tokens. A last apostrophe is a word's own in dell'acqua, but apart in perche' no."""
    if not _is_plain(chunk, tokenizer):
        return [[_compile(chunk)]]
    if chunk == "*" or any(map(str.isalnum, chunk)):
        chunk = chunk.replace("*", _ANY_RUN).replace("?", _ANY_ONE)
    tokens = [tokenizer.fold(token) for token in tokenizer.split(chunk)]
    readings = [tokens]
    if len(tokens) > 1 and tokens[-1] == "'":
        readings.append([*tokens[:-2], tokens[-2] + "'"])
    return [list(map(_wildcard, reading)) for reading in readings]


def _wildcard(term: str) -> Step:
    if _ANY_RUN not in term and _ANY_ONE not in term:
        return term
    return _compile(regex.escape(term).replace(_ANY_RUN, ".*").replace(_ANY_ONE, "."))


def _compile(expression: str) -> Pattern:
    repeats = (max(int(count), 1) for count in regex.findall(r"\{\s*(\d{1,99})", expression))
    if math.prod(repeats) > _MOST_REPEATS:
        raise CorpusError(f"{expression!r} has too many counted repeats. Use + or * for some.")
    try:
        return regex.compile(expression, regex.IGNORECASE)
    except (regex.error, ValueError, RecursionError, OverflowError) as error:
        raise CorpusError(
            f"{expression!r} is not a valid regular expression: {error}. To find one of the "
            r"signs \ [ ] ( ) { } + ^ $ itself, put a backslash before it."
        ) from None
