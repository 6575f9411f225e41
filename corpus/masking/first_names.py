"""Which words are first names: Faker's lists, and what forums add to them."""

import tomllib
from enum import Enum, auto
from functools import cache
from itertools import groupby
from pathlib import Path

from .memo import remembered
from .vocabulary import FAMILIAR, commonness

_PET_ENDINGS = ("one", "ona", "ino", "ina", "etto", "etta", "uccio", "uccia", "uzzo", "ella")
_UNACCENTED = str.maketrans("àèéìòù", "aeeiou")


class Doubt(Enum):
    """What it takes to believe that a listed word is used as a name."""

    NONE = auto()
    NEEDS_CAPITAL = auto()
    NEEDS_CUE = auto()


@cache
def everyday_names() -> dict[str, str]:
    """Lower-case names that are looked for in any place, each with its language."""
    names = dict.fromkeys(_listed("spanish"), "es") | dict.fromkeys(_listed("english"), "en")
    names |= dict.fromkeys(_listed("italian"), "it")
    return {name: names[name] for name in names.keys() - _listed("never_names")}


def begins_with_name(word: str) -> bool:
    """Whether a lower-case word is an Italian name with something added: "stefaniagio"."""
    return word.startswith(_italian_by_beginning().get(word[:4], ()))


def names_nobody(word: str) -> bool:
    return word in _listed("never_names")


def is_likelier_a_word(name: str) -> bool:
    return name in _listed("likelier_words")


def is_common_surname(word: str) -> bool:
    return word in _listed("surnames")


def doubt_about(name: str) -> Doubt:
    return _doubts().get(name, Doubt.NONE)


@cache
def all_names() -> frozenset[str]:
    return frozenset(everyday_names()) | _listed("elsewhere") | frozenset(_doubts())


@remembered
def is_first_name(word: str) -> bool:
    """Whether a lower-case word is a first name somewhere, and no familiar word besides."""
    if word in everyday_names() or word in _doubts():
        return True
    if word in _listed("elsewhere"):
        return commonness(word) < FAMILIAR
    return _is_pet_name(word) and not commonness(word)


def _is_pet_name(word: str) -> bool:
    """Whether a lower-case word is made from an Italian name: Fabione, Giammarco, Maurì."""
    if word[-1] in "àèéìòù":
        return word.translate(_UNACCENTED) in _beginnings()
    names = _plain_italian()
    if word.endswith(_PET_ENDINGS):
        stem = next(word.removesuffix(ending) for ending in _PET_ENDINGS if word.endswith(ending))
        return not names.isdisjoint([stem + ending for ending in ("", "o", "a", "e", "io")])
    if word.startswith(("gian", "giam", "pier")):
        return word[4:] in names
    return word.replace("k", "c").replace("y", "i") in names


@cache
def _plain_italian() -> frozenset[str]:
    return frozenset(name for name in _listed("italian") - _doubts().keys() if len(name) > 3)


@cache
def _italian_by_beginning() -> dict[str, tuple[str, ...]]:
    names = groupby(sorted(_listed("italian")), key=lambda name: name[:4])
    return {beginning: tuple(group) for beginning, group in names if len(beginning) == 4}


@cache
def _beginnings() -> frozenset[str]:
    return frozenset(name[:length] for name in _plain_italian() for length in (5, 6, 7))


@cache
def _doubts() -> dict[str, Doubt]:
    doubts = dict.fromkeys(_listed("words_too"), Doubt.NEEDS_CAPITAL)
    return doubts | dict.fromkeys(_listed("mostly_not_names"), Doubt.NEEDS_CUE)


@cache
def _listed(list_name: str) -> frozenset[str]:
    """The words of Faker's list of this name and of our own."""
    return frozenset(" ".join(lists.get(list_name, "") for lists in _files()).split())


@cache
def _files() -> list[dict[str, str]]:
    paths = (Path(__file__).with_name(name) for name in ("faker_names.toml", "name_lists.toml"))
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
