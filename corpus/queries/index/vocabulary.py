"""Turning posts into the numbers of their forms."""

from array import array
from collections.abc import Iterator, Sequence

from ...masking import PLACEHOLDERS
from ...selection import Document
from ...text.parsing import Token, tokens_of
from ...text.tokens import Tokenizer
from .layout import BOUNDARY

_CHUNKS_REMEMBERED = 500_000
_BOUNDARY = array("I", [BOUNDARY]).tobytes()


class Vocabulary:
    """Numbers forms and terms as they come. `layer` says what a token's term is."""

    def __init__(self, layer: str) -> None:
        self.tokenizer = Tokenizer(PLACEHOLDERS)
        self.forms = [""]
        self.form_terms = array("I", [BOUNDARY])
        self.terms = {"": BOUNDARY}
        self._layer = layer
        self._form_numbers: dict[object, int] = {}
        self._chunks = _Chunks(self)

    def encode(self, posts: Sequence[Document]) -> Iterator[bytes]:
        """The forms of each post and a boundary, as the bytes of the array `text`."""
        if self._layer == "word":
            chunk_forms = self._chunks.__getitem__
            return (b"".join(map(chunk_forms, post.text.split())) + _BOUNDARY for post in posts)
        tagged = tokens_of([(post.text, post.lang) for post in posts], annotate=True)
        return (array("I", map(self._tagged, tokens)).tobytes() + _BOUNDARY for tokens in tagged)

    def plain(self, form: str) -> int:
        known = self._form_numbers.get(form)
        return known or self._add(form, form, self.tokenizer.fold(form.rstrip(" ")))

    def _tagged(self, token: Token) -> int:
        if token.form in self.tokenizer.placeholders:
            term = token.form
        elif self._layer == "tag":
            term = token.pos or "X"
        else:  # spaCy gives "della" the lemma "di il", and a term holds no space.
            term = self.tokenizer.fold("+".join(token.lemma.split()) or token.form)
        key = token.form + " " * token.space_after, term
        return self._form_numbers.get(key) or self._add(key, *key)

    def _add(self, key: object, form: str, term: str) -> int:
        number = self._form_numbers[key] = len(self.forms)
        self.forms.append(form)
        self.form_terms.append(self.terms.setdefault(term, len(self.terms)))
        return number


class _Chunks(dict[str, bytes]):
    """The forms between two spaces. Most chunks recur, and are tokenized once."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def __missing__(self, chunk: str) -> bytes:
        if len(self) > _CHUNKS_REMEMBERED:
            self.clear()
        *glued, last = self._vocabulary.tokenizer.split(chunk)
        forms = array("I", map(self._vocabulary.plain, [*glued, last + " "]))
        return self.setdefault(chunk, forms.tobytes())
