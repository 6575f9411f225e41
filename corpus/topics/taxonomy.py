"""The topics to choose from, read from a TOML file that users can edit."""

import re
import shutil
import tomllib
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ..errors import CorpusError
from ..output.staging import staged
from ..readers.files import open_text
from ..selection import MIXED_TOPIC

BUILT_IN = Path(__file__).with_name("taxonomy.toml")
_EXAMPLE = "`corpus tag-topics --write-taxonomy FILE` writes an example."


@dataclass(frozen=True)
class Topic:
    name: str
    descriptions: tuple[str, ...]
    keywords: tuple[str, ...]


def load_taxonomy(path: Path | None = None) -> list[Topic]:
    """The topics in a file, or the built-in ones. `different-topics` always goes without saying."""
    path = path or BUILT_IN
    try:
        with open_text(path) as file:
            # Word processors leave no-break spaces and detached accents.
            entries = tomllib.loads(unicodedata.normalize("NFKC", file.read()))
        topics = [_topic(name, entry) for name, entry in entries.items()]
    except ValueError as error:
        raise CorpusError(f"{path} is not a taxonomy: {error}. {_EXAMPLE}") from None
    names = [topic.name for topic in topics]
    if twice := [name for name in names if names.count(name) > 1]:
        raise CorpusError(f"{path} has the topic {twice[0]!r} twice. Merge the two.")
    if len(set(names) - {MIXED_TOPIC}) < 2:
        raise CorpusError(f"{path} needs at least two topics to choose from. {_EXAMPLE}")
    return [topic for topic in topics if topic.name != MIXED_TOPIC]


def write_taxonomy(path: Path, *, overwrite: bool = False) -> None:
    """Copy the built-in taxonomy, for editing."""
    with staged(path, overwrite=overwrite) as draft:
        shutil.copyfile(BUILT_IN, draft)


def topic_name(typed: str) -> str:
    """A name as people type it: `Rail Modelling` is `rail-modelling`."""
    return re.sub(r"[\s_]+", "-", typed.strip().lower())


def _topic(name: str, entry: object) -> Topic:
    if not isinstance(entry, dict):
        raise ValueError(f"{name} stands outside any [topic]")
    if unknown := sorted(set(entry) - {"description", "keywords"}):
        raise ValueError(f"[{name}] has {unknown[0]!r}; a topic takes description and keywords")
    descriptions = tuple(filter(str.strip, _texts(entry.get("description", ""), name)))
    if not descriptions:
        raise ValueError(f"[{name}] has no description")
    listed = ",".join(_texts(entry.get("keywords", ""), name))
    keywords = tuple(filter(None, map(str.strip, re.split("[,;\n]", listed))))
    if not keywords and topic_name(name) != MIXED_TOPIC:
        raise ValueError(f"[{name}] has no keywords, and a description alone seldom wins")
    return Topic(topic_name(name), descriptions, keywords)


def _texts(value: object, name: str) -> list[str]:
    """The strings in a string, a list, or a table of either by language."""
    if isinstance(value, str):
        return [value]
    if not isinstance(value, dict | list):
        raise ValueError(f"[{name}] has {value!r} without quotation marks")
    parts = value.values() if isinstance(value, dict) else value
    return [text for part in parts for text in _texts(part, name)]
