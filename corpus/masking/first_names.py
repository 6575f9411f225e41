"""Which words are first names: Faker's lists (MIT licence), and what forums add to them."""

import tomllib
from enum import Enum, auto
from functools import cache
from importlib import import_module, resources

from .vocabulary import FAMILIAR, commonness

_OTHER_LOCALES = ("en", "es_ES", "fr_FR", "de_DE", "pt_PT", "ro_RO")


class Doubt(Enum):
    """What it takes to believe that a listed word is used as a name."""

    NONE = auto()
    NEEDS_CAPITAL = auto()
    NEEDS_CUE = auto()


@cache
def everyday_names() -> dict[str, str]:
    """Lower-case names that are looked for in any place, each with its language."""
    names = dict.fromkeys(_listed("en_US", "en_GB") | _ours("english"), "en")
    names |= dict.fromkeys(_listed("it_IT") | _ours("italian"), "it")
    return {name: language for name, language in names.items() if not names_nobody(name)}


def names_nobody(word: str) -> bool:
    return word in _ours("never_names")


def is_common_surname(word: str) -> bool:
    return word in _ours("surnames") or word in _listed_surnames()


def doubt_about(name: str) -> Doubt:
    return _doubts().get(name, Doubt.NONE)


def is_first_name(word: str) -> bool:
    """Whether a lower-case word is a first name somewhere, and no familiar word besides."""
    if word in everyday_names() or word in _doubts():
        return True
    return word in _names_elsewhere() and commonness(word) < FAMILIAR


@cache
def _doubts() -> dict[str, Doubt]:
    doubts = dict.fromkeys(_ours("words_too"), Doubt.NEEDS_CAPITAL)
    return doubts | dict.fromkeys(_ours("mostly_not_names"), Doubt.NEEDS_CUE)


@cache
def _names_elsewhere() -> set[str]:
    return _listed(*_OTHER_LOCALES)


@cache
def _listed_surnames() -> set[str]:
    return _listed("it_IT", "en_GB", part="last_names")


def _listed(*locales: str, part: str = "first_names") -> set[str]:
    providers = [import_module(f"faker.providers.person.{locale}").Provider for locale in locales]
    return {name.lower() for provider in providers for name in getattr(provider, part)}


@cache
def _ours(list_name: str) -> set[str]:
    lists = resources.files(__package__).joinpath("name_lists.toml").read_text(encoding="utf-8")
    return set(tomllib.loads(lists)[list_name].split())
