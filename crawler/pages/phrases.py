"""The platform's words in Italian, English and Spanish, read from `phrases.toml`."""

import re
import tomllib
from functools import cache
from pathlib import Path

LANGUAGES: dict[str, dict[str, list[str]]] = tomllib.loads(
    Path(__file__).with_name("phrases.toml").read_text("utf-8")
)


def phrases(*names: str) -> list[str]:
    """The phrases called `names`, in every language."""
    return [
        phrase for language in LANGUAGES.values() for name in names for phrase in language[name]
    ]


@cache
def any_of(*names: str) -> str:
    """A regular expression for those phrases, as whole words."""
    longest_first = sorted(phrases(*names), key=len, reverse=True)
    return rf"(?i:(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w))"
