"""The platform's layouts: selectors read from `layouts.toml`, and from a user's own file."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from cssselect import HTMLTranslator, SelectorError
from lxml.etree import XPath
from lxml.etree import _Element as Element

from corpus.errors import CorpusError

LAYOUTS_FILE = Path(__file__).with_name("layouts.toml")

_COMMON = "common"
_LABELS = "birth_date_label"
# The platform has this layout too, but nobody has described its markup.
_RESPONSIVE = {"responsive": {"number": 3}}


class Layout:
    """The selectors of one layout, by name."""

    def __init__(self, name: str, number: int | None, selectors: dict[str, list[str]]) -> None:
        self.name = name
        self.number = number
        self.birth_date_labels = {
            " ".join(label.lower().split()).strip(": ") for label in selectors[_LABELS]
        }
        self._selectors = selectors

    def choices(self, name: str, node: Element) -> Iterator[list[Element]]:
        """What each of the selectors called `name` finds under `node`."""
        return (_compile(css)(node) for css in self._selectors[name])

    def all(self, name: str, node: Element) -> list[Element]:
        """What is found under `node` by the first selector called `name` to find anything."""
        for css in self._selectors.get(name, ()):
            if found := _compile(css)(node):
                return list(found)
        return []

    def one(self, name: str, node: Element) -> Element | None:
        return next(iter(self.all(name, node)), None)


class Layouts:
    """Every known layout. `overrides` is a TOML file whose selectors replace ours."""

    def __init__(self, overrides: Path | None = None) -> None:
        ours = tomllib.loads(LAYOUTS_FILE.read_text("utf-8"))
        theirs = _read_overrides(overrides, ours) if overrides else {}
        self.common = _layout(_COMMON, ours, theirs)
        names = [name for name in ours | theirs if name != _COMMON]
        self._layouts = [_layout(name, _RESPONSIVE | ours, theirs) for name in names]

    def numbered(self, number: int) -> Layout | None:
        return next((layout for layout in self._layouts if layout.number == number), None)

    def marked(self, root: Element) -> Layout | None:
        return next((layout for layout in self._layouts if layout.all("marks", root)), None)


def _layout(name: str, ours: dict[str, Any], theirs: dict[str, Any]) -> Layout:
    own = dict(ours[name])
    number = own.pop("number", None)
    selectors = {
        key: list(dict.fromkeys(_listed(own.get(key, [])) + _listed(ours[_COMMON].get(key, []))))
        for key in own | ours[_COMMON]
    }
    replaced = theirs.get(_COMMON, {}) | theirs.get(name, {})
    return Layout(name, number, selectors | {key: _listed(css) for key, css in replaced.items()})


def _read_overrides(path: Path, ours: dict[str, Any]) -> dict[str, Any]:
    from corpus.readers.files import open_text

    try:
        with open_text(path) as file:
            theirs = tomllib.loads(file.read())
    except tomllib.TOMLDecodeError as error:
        raise CorpusError(f"{path} is not valid TOML: {error}.") from None
    layouts, keys = [*ours, *_RESPONSIVE], [*ours[_COMMON], "marks"]
    for name, selectors in theirs.items():
        if name not in layouts or not isinstance(selectors, dict):
            raise CorpusError(f"{path}: {name!r} is not a layout. Use [{'], ['.join(layouts)}].")
        for key, value in selectors.items():
            if key not in keys:
                raise CorpusError(f"{path}: no selector is called {key!r}. Use {', '.join(keys)}.")
            for css in () if key == _LABELS else _listed(value):
                try:
                    _compile(css)
                except SelectorError as error:
                    raise CorpusError(f"{path}: {key} is not a CSS selector: {error}.") from None
    return theirs


def _listed(value: object) -> list[str]:
    return [str(css) for css in value] if isinstance(value, list) else [str(value)]


@cache
def _compile(css: str) -> XPath:
    return XPath(HTMLTranslator().css_to_xpath(css.strip()), regexp=False)
