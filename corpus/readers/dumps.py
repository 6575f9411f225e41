"""Tables that a known program wrote: Reddit's dumps, forum-dl's output and our own exports."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from ..selection import POST_SEPARATOR
from .base import InputTable, Row, Rows
from .keyed import whole_table_in
from .values import REMOVED_TEXTS

_GUEST = "[deleted]"


def recognise(table: InputTable, first: Row, *, is_only: bool) -> InputTable:
    """`table` as its writer meant it, if the `first` row shows who that was."""
    if {"author", "created_utc", "subreddit"} <= first.keys() and {"body", "selftext"} & set(first):
        return replace(_through(_reddit, table), columns={"text": "body"}, markup="markdown")
    if {"extractor", "type", "item"} <= first.keys():
        columns = {"text": "content", "date": "creation_time", "forum": "site"}
        return replace(_through(_forum_dl, table), columns=columns, markup="html")
    if {"author", "text", "age_class", "post_lengths"} <= first.keys():
        return replace(_through(_exported, table), markup="none", has_labels=True)
    if is_only and (convert := whole_table_in(first)):
        return _through(convert, table)
    return table


def _through(convert: Callable[[Row], Iterator[Row]], table: InputTable) -> InputTable:
    def rows() -> Rows:
        return ((origin, new) for origin, row in table.rows() for new in convert(row))

    return replace(table, rows=rows)


def _reddit(row: Row) -> Iterator[Row]:
    """A submission's text is its title and its `selftext`."""
    cells = {**row, "author": row.get("author") or _GUEST}
    if "selftext" in cells and not cells.get("body"):
        title, text = (str(cells.pop(key, None) or "") for key in ("title", "selftext"))
        cells["body"] = text if text in REMOVED_TEXTS else f"{title}\n\n{text}"
    yield cells


def _forum_dl(entry: Row) -> Iterator[Row]:
    """Its other entries are boards, threads and files."""
    if entry.get("type") == "post" and isinstance(item := entry.get("item"), dict):
        site = urlsplit(str(item.get("url") or "")).netloc
        yield {**item, "author": item.get("author") or _GUEST, "site": site}


def _exported(row: Row) -> Iterator[Row]:
    if isinstance(text := row.get("text"), str):
        row = {**row, "text": list(split_posts(text, str(row.get("post_lengths"))))}
    yield row


def split_posts(text: str, lengths: str) -> Iterator[str]:
    """The posts that a document joins. Text that the lengths do not cover is cut at blank lines."""
    start = 0
    for length in map(int, re.findall(r"\d+", lengths)):
        end = start + length
        if end != len(text) and not text.startswith(POST_SEPARATOR, end):
            break
        yield text[start:end]
        start = end + len(POST_SEPARATOR)
    yield from filter(None, text[start:].split(POST_SEPARATOR))
