"""What a crawl is asked to do: the `-a NAME=VALUE` arguments."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from corpus.errors import CorpusError
from corpus.ingest import Rules

from .targets import read_forums, with_scheme

DIRECTORY = "https://www.forumfree.it/?act=topforum"
ROUTES = ("auto", "members", "threads")
# Naming any of these starts a crawl of its own, rather than resuming the last.
TARGETS = ("forums", "directory", "top")

_LEAST = {
    "top": 1,
    "min_words": 0,
    "min_age": 0,
    "words_per_author": 1,
    "recheck_days": 0,
    "seed": 0,
}


@dataclass(frozen=True)
class Options:
    """Without `forums` or `directory`, the platform's own directory is read."""

    forums: tuple[str, ...] = ()
    directory: str | None = None
    top: int = 200
    route: str = "auto"
    min_words: int = 20
    min_age: int = 18
    words_per_author: int | None = None
    recheck_days: int = 90
    seed: int = 0
    selectors: str | None = None

    @property
    def directory_url(self) -> str | None:
        return self.directory or (None if self.forums else DIRECTORY)

    @property
    def addresses(self) -> list[str]:
        return list(filter(None, [*self.forums, self.directory_url]))

    @property
    def rules(self) -> Rules:
        return Rules(min_words=self.min_words, min_age=self.min_age)

    @property
    def scope(self) -> tuple[object, ...]:
        """Runs that agree on this continue one crawl."""
        return self.forums, self.directory, self.top, self.route


def parse_arguments(arguments: Mapping[str, object]) -> dict[str, Any]:
    """The given arguments as values for `Options`."""
    names = [field.name for field in fields(Options)]
    if unknown := [name for name in arguments if name not in names]:
        raise CorpusError(f"-a {unknown[0]} is not an option. They are: {', '.join(names)}, db.")
    return {name: _parse(name, str(value).strip()) for name, value in arguments.items()}


def _parse(name: str, value: str) -> object:
    if name == "forums":
        return read_forums(value)
    if name == "directory":
        url = re.sub(r"&p=\d+", "", with_scheme(value))
        return f"{url}?act=topforum" if re.fullmatch(r"\w+://[^/]+/", url) else url
    if name == "selectors":
        return str(Path(value).expanduser().resolve())
    if name == "route":
        if value.lower() not in ROUTES:
            raise CorpusError(f"-a route={value} is not one of {', '.join(ROUTES)}.")
        return value.lower()
    if not (value.isdecimal() and _LEAST[name] <= int(value) < 2**31):
        raise CorpusError(f"-a {name}={value} must be a whole number, {_LEAST[name]} or more.")
    return int(value)
