"""Which words are first names: Faker's lists, and what forums add to them."""

import re
import tomllib
from enum import Enum, auto
from functools import cache, lru_cache
from pathlib import Path

from .vocabulary import FAMILIAR, commonness

_PET_NAME = re.compile(
    r"(?:gia[mn]|pier)?(?P<stem>\w{3,}?)(?:on[ea]|in[oa]|ett[oa]|ucci[oa]|ell[oa])?"
)


class Doubt(Enum):
    """What it takes to believe that a listed word is used as a name."""

    NONE = auto()
    NEEDS_CAPITAL = auto()
    NEEDS_CUE = auto()


@cache
def everyday_names() -> dict[str, str]:
    """Lower-case names that are looked for in any place, each with its language."""
    names = dict.fromkeys(_listed("english"), "en")
    names |= dict.fromkeys(_listed("italian"), "it")
    return {name: language for name, language in names.items() if not names_nobody(name)}


def pet_names() -> set[str]:
    """What may be made of Italian names, in lower case: "fabione", "carletto", "luisella"."""
    endings = {"o": ("one", "ino", "etto", "uccio"), "a": ("ina", "etta", "ella", "uccia")}
    return {
        (name[:-1] + ending).replace("ii", "i")
        for name, language in everyday_names().items()
        if language == "it" and 4 < len(name) < 8
        for ending in endings.get(name[-1], ())
    }


def names_nobody(word: str) -> bool:
    return word in _listed("never_names")


def is_likelier_a_word(name: str) -> bool:
    return name in _listed("likelier_words")


def is_common_surname(word: str) -> bool:
    return word in _listed("surnames")


def doubt_about(name: str) -> Doubt:
    return _doubts().get(name, Doubt.NONE)


@lru_cache(maxsize=1 << 15)
def is_first_name(word: str) -> bool:
    """Whether a lower-case word is a first name somewhere, and no familiar word besides."""
    if word in everyday_names() or word in _doubts():
        return True
    return commonness(word) < FAMILIAR and (word in _listed("elsewhere") or _is_pet_name(word))


def _is_pet_name(word: str) -> bool:
    """Whether a rare lower-case word is made from an Italian name: Fabione, Giammarco, Klaudia."""
    if commonness(word):
        return False
    stems = {word.replace("k", "c").replace("y", "i")}
    if found := _PET_NAME.fullmatch(word):
        stem = found["stem"]
        stems |= {stem, *(stem + ending for ending in ("o", "a", "e", "io"))}
    return any(
        len(s) > 3 and everyday_names().get(s) == "it" and doubt_about(s) is Doubt.NONE
        for s in stems
    )


@cache
def _doubts() -> dict[str, Doubt]:
    doubts = dict.fromkeys(_listed("words_too"), Doubt.NEEDS_CAPITAL)
    return doubts | dict.fromkeys(_listed("mostly_not_names"), Doubt.NEEDS_CUE)


@cache
def _listed(list_name: str) -> frozenset[str]:
    """The words of Faker's list of this name and of our own."""
    return frozenset(word for lists in _files() for word in lists.get(list_name, "").split())


@cache
def _files() -> list[dict[str, str]]:
    paths = (Path(__file__).with_name(name) for name in ("faker_names.toml", "name_lists.toml"))
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
