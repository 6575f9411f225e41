"""JSON Lines and Parquet, whose rows name their own fields."""

import json
from collections.abc import Mapping
from functools import lru_cache

from ..errors import CorpusError
from .files import File, open_bytes, read_lines
from .records import Rows
from .tables import header_name

_header_name = lru_cache(maxsize=1024)(header_name)


def jsonl_rows(path: File) -> Rows:
    for number, line in enumerate(read_lines(path), 1):
        if line.isspace():
            continue
        origin = f"{path}, line {number}"
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "too large")
            raise CorpusError(f"{origin}: not JSON ({problem}). Write one object a line.") from None
        if not isinstance(row, dict):
            raise CorpusError(f'{origin}: not an object. Write one a line, like {{"text": "..."}}.')
        yield from _cells(origin, row)


def parquet_rows(path: File) -> Rows:
    import pyarrow
    import pyarrow.parquet

    with open_bytes(path) as file:
        try:
            batches = pyarrow.parquet.ParquetFile(file).iter_batches(batch_size=2000)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield from _cells(f"{path}, row {number}", row)
        except (pyarrow.ArrowException, OSError) as error:
            raise CorpusError(f"{path} is not whole Parquet ({error}). Copy it again.") from None


def _cells(origin: str, row: Mapping[str, object]) -> Rows:
    """One row of text cells, or one for each post where `text` is a list of them."""
    cells = {_header_name(name): "" if value is None else str(value) for name, value in row.items()}
    texts = row.get("text")
    if isinstance(texts, list):
        yield from ((origin, {**cells, "text": str(text)}) for text in texts)
    else:
        yield origin, cells
