"""JSON and Parquet, whose rows name their own cells and may nest them."""

import json
import re
from collections.abc import Iterator

from ..errors import CorpusError
from .base import Row, Rows
from .files import MAX_LINE_CHARACTERS, File, open_bytes, read_blocks

_BETWEEN_OBJECTS = re.compile(r"[\s,\ufeff]*")
_LONGEST_TOKEN = len("-Infinity")
_NESTED = {dict, list}
REPLIES = ("replies", "comments", "children", "risposte", "commenti")
_decode = json.JSONDecoder().raw_decode


def json_rows(path: File) -> Rows:
    """The objects of a JSON array or of JSON Lines, holding only a few in memory."""
    blocks, name = read_blocks(path), str(path)
    text, start, line, counted = "", 0, 1, 0
    items: int | None = None  # read so far, while inside an array
    while True:
        start = _BETWEEN_OBJECTS.match(text, start).end()  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        mark, problem = text[start : start + 1], ""
        if mark == ("[" if items is None else "]"):
            start, items = start + 1, 0 if items is None else None
            continue
        origin = f"{name}, line {line}" + ("" if items is None else f", item {items + 1}")
        if mark == "{":
            try:
                row, start = _decode(text, start)
            except json.JSONDecodeError as error:
                problem = error.msg
                if error.pos < len(text) - _LONGEST_TOKEN and "Unterminated" not in problem:
                    raise _not_json(origin, problem) from None
            except (ValueError, RecursionError):
                raise _not_json(origin, "too large") from None
            else:
                items = None if items is None else items + 1
                yield origin, row
                continue
        elif mark:
            raise CorpusError(f'{origin}: not an object. Write each post like {{"text": "..."}}.')
        text, start, counted = text[start:], 0, 0
        if more := _read_more(blocks, len(text), origin):
            text += more
        elif problem or items is not None:
            raise _not_json(origin, problem or "the file ends before its array does")
        else:
            return


def _read_more(blocks: Iterator[str], held: int, origin: str) -> str:
    """As much again, so that a large object is parsed only a few times."""
    if held > MAX_LINE_CHARACTERS:
        raise CorpusError(
            f"{origin}: an object of over {MAX_LINE_CHARACTERS:,} characters. Save its posts as "
            "an array of their own, or one a line."
        )
    more = next(blocks, "")
    while len(more) < held and (block := next(blocks, "")):
        more += block
    return more


def _not_json(origin: str, problem: str) -> CorpusError:
    return CorpusError(f"{origin}: not JSON ({problem}). Mend it there, or save it again whole.")


def parquet_rows(path: File) -> Rows:
    import pyarrow
    import pyarrow.parquet

    with open_bytes(path) as file:
        try:
            batches = pyarrow.parquet.ParquetFile(file).iter_batches(batch_size=2000)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield f"{path}, row {number}", row
        except (pyarrow.ArrowException, OSError) as error:
            raise CorpusError(f"{path} is not whole Parquet ({error}). Copy it again.") from None


def leaves(row: Row, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Each value with its path, such as `user.id`, also inside lists of objects."""
    for key, value in row.items():
        if isinstance(value, dict) and value:
            yield from leaves(value, f"{prefix}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for item in value:
                yield from leaves(item, f"{prefix}{key}.") if isinstance(item, dict) else ()
        else:
            yield f"{prefix}{key}", value


def unnest(rows: Rows, path: str) -> Rows:
    """Flat rows. Each item of a list on the way to `path` makes a row, as does a reply."""
    for origin, row in rows:
        if "." in path or not _NESTED.isdisjoint(map(type, row.values())):
            yield from _flat_rows(origin, row, path)
        else:
            yield origin, row


def _flat_rows(origin: str, row: Row, path: str) -> Rows:
    flat = dict(_flatten(row))
    for key, value in flat.items():
        if isinstance(value, list) and path.startswith(f"{key}."):
            for number, item in enumerate(value, 1):
                yield from _flat_rows(f"{origin}, {key} {number}", flat | {key: item}, path)
            return
    yield origin, flat
    nesting, text_key = "".join(path.rpartition(".")[:2]), path.rpartition(".")[2]
    for name in REPLIES:
        if isinstance(replies := flat.get(nesting + name), list):
            around = {key: value for key, value in flat.items() if not key.startswith(nesting)}
            for number, reply in enumerate(replies, 1):
                if isinstance(reply, dict) and text_key in reply:
                    cells = around | dict(_flatten(reply, nesting))
                    yield from _flat_rows(f"{origin}, {name} {number}", cells, path)


def _flatten(row: Row, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in row.items():
        if isinstance(value, dict) and value:
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
