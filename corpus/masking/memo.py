"""Remembering answers about words. A plain dict is quicker than `functools.lru_cache`."""

from collections.abc import Callable
from typing import TypeVar

_REMEMBERED = 100_000

Answer = TypeVar("Answer")


class _Memo(dict[str, Answer]):
    def __init__(self, function: Callable[[str], Answer]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Answer:
        if len(self) >= _REMEMBERED:
            self.clear()
        answer = self[word] = self._function(word)
        return answer


def remembered(function: Callable[[str], Answer]) -> Callable[[str], Answer]:
    return _Memo(function).__getitem__
