"""The tokenizer of the queries and of the token exports. It needs no model.

No token holds white space, so a text's tokens are those of its space-separated chunks.
"""

from collections.abc import Iterable
from enum import StrEnum

import regex

from . import SMILEY

_EMOJI = r"(?=[\p{Emoji_Presentation}\p{Extended_Pictographic}]|[0-9#*]\ufe0f?\u20e3)(?![©®™])\X"
# A face with letters may follow a word, as in "ciao:D", but not begin one, as in "nota:Dio".
# "8)" is more often the end of a bracket, or the number of an item.
_LETTERED_FACE = rf"(?![B8]\))(?::[\w+-]+:|{SMILEY}|[:;]-?d)(?!\w)"
_SIDEWAYS_FACE = r">?[:;=]['’]?-?(?:\)+|\(+(?!\w)|[\]\[|*@$/\\](?![/\\\w]))"
_UPRIGHT_FACE = (
    r"\^[_.o-]*\^+|-[_.]+-|>[_.]*<|>[_.]+>|<[_.]+<|\*-\*|\\o/"
    r"|(?P<eye>[*@=;+°çùèòé])(?:_+|\.)(?P=eye)(?!\w)"
)
_EMOTICON = f"{_EMOJI}|{_LETTERED_FACE}|{_SIDEWAYS_FACE}|{_UPRIGHT_FACE}"
_NUMBER = r"\d+(?:[.,:]\d+)+(?!\w)"
_ENGLISH_CLITIC = r"(?i:n['’]t|['’](?:s|m|d|re|ve|ll))(?![\w'’])"
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
_WORD = (
    rf"(?<=\p{{L}}){_ENGLISH_CLITIC}|\p{{L}}+?(?={_ENGLISH_CLITIC})"
    # An elided word keeps its apostrophe: dell' | acqua.
    rf"|(?i:po)['’]|{_LETTERS}(?:_+{_LETTERS})*(?:['’](?=[\p{{L}}\[]))?"
)
_IS_EMOTICON = regex.compile(_EMOTICON).fullmatch


class TokenKind(StrEnum):
    WORD = "word"
    EMOTICON = "emoticon"
    PUNCTUATION = "punctuation"
    PLACEHOLDER = "placeholder"


class Tokenizer:
    """Cuts text into words, emoticons, punctuation and the masker's `placeholders`.

    >>> Tokenizer(["[URL]"]).split("Dell'acqua?! ^^ [URL]")
    ["Dell'", 'acqua', '?!', '^^', '[URL]']
    """

    def __init__(self, placeholders: Iterable[str]) -> None:
        self.placeholders = frozenset(placeholders)
        shapes = [*map(regex.escape, sorted(self.placeholders)), _EMOTICON, _NUMBER, _WORD]
        self.pattern = "|".join([*shapes, r"[.!?…]+|\S\p{M}*"])
        self._token = regex.compile(self.pattern)

    def split(self, text: str) -> list[str]:
        return [found[0] for found in self._token.finditer(text)]

    def spaced(self, text: str) -> list[tuple[str, bool]]:
        """Each token, and whether white space or the end of the text follows it."""
        return [
            (token, place == len(tokens))
            for tokens in map(self.split, text.split())
            for place, token in enumerate(tokens, 1)
        ]

    def kind(self, token: str) -> TokenKind:
        if token in self.placeholders:
            return TokenKind.PLACEHOLDER
        if _IS_EMOTICON(token):
            return TokenKind.EMOTICON
        return TokenKind.WORD if any(map(str.isalnum, token)) else TokenKind.PUNCTUATION

    def fold(self, token: str) -> str:
        """The spelling under which a token is counted: one letter case, and one apostrophe."""
        if token in self.placeholders:
            return token
        token = token.replace("’", "'").replace("\ufe0f", "") or token
        is_face = token[0] in ":;=" and not token.endswith(":")
        return token.upper() if is_face else token.lower()
