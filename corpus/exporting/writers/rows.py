"""JSON Lines, CSV and Parquet: one row a document, with the same columns."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ...database import batches
from ...errors import CorpusError
from ...output.spreadsheets import write_csv
from ...readers.dumps import split_posts
from ...readers.tables import read_table
from ...selection import Document
from .base import Content, Format, WrittenPost, create

# With their Arrow types; `age` is a number where every age is exact.
_COLUMNS = {
    "author": "string",
    "text": "string",
    "age": "string",
    "age_class": "string",
    "gender": "string",
    "topic": "string",
    "lang": "string",
    "source": "string",
    "year": "int32",
    "irony": "bool",
    "predicted_irony_score": "float64",
    "predicted_irony_model": "string",
    "post_lengths": "string",
}
_READ_BACK = ["author", "text", "topic", "post_lengths"]
_ROW_GROUP = 1000


def _row(document: Document, content: Content) -> dict[str, object]:
    age = document.age and (document.age.low if content.exact_ages else str(document.age))
    values = (
        document.author,
        document.text,
        age,
        document.age_class,
        document.gender,
        document.topic,
        document.lang,
        document.source,
        document.year,
        document.irony,
        *(document.predicted_irony or (None, None)),
        " ".join(str(len(post)) for post in document.posts),
    )
    labels = {name: document.labels.get(name) for name in content.labels}
    return dict(zip(_COLUMNS, values, strict=True)) | labels


def _write_jsonl(path: Path, documents: Iterable[Document], content: Content) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with create(path) as file:
        file.writelines(encode(_row(document, content)) + "\n" for document in documents)


def _write_csv(path: Path, documents: Iterable[Document], content: Content) -> None:
    write_csv(
        path, [*_COLUMNS, *content.labels], (list(_row(d, content).values()) for d in documents)
    )


def _write_parquet(path: Path, documents: Iterable[Document], content: Content) -> None:
    import pyarrow
    import pyarrow.parquet

    columns = _COLUMNS | dict.fromkeys(content.labels, "string")
    schema = pyarrow.schema(columns | ({"age": "int32"} if content.exact_ages else {}))
    with pyarrow.parquet.ParquetWriter(path, schema, write_page_index=True) as writer:
        for batch in batches((_row(document, content) for document in documents), _ROW_GROUP):
            writer.write_table(pyarrow.Table.from_pylist(batch, schema))


def _read_jsonl(path: Path) -> Iterator[WrittenPost]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                posts = _posts_of(json.loads(line.decode()))
            except (ValueError, KeyError, TypeError, AttributeError):
                raise CorpusError(f"{path}, line {number}: not a row of an export.") from None
            yield from posts


def _read_csv(path: Path) -> Iterator[WrittenPost]:
    for _, row in read_table(path, _READ_BACK):
        yield from _posts_of(dict.fromkeys(_READ_BACK, "") | dict(row))


def _read_parquet(path: Path) -> Iterator[WrittenPost]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(_ROW_GROUP, columns=_READ_BACK):
                for row in batch.to_pylist():
                    yield from _posts_of(row)
    except (pyarrow.ArrowException, OSError, KeyError):
        raise CorpusError(f"{path} is not the Parquet file of an export.") from None


def _posts_of(row: Mapping[str, str]) -> list[WrittenPost]:
    author, topic = row["author"], row["topic"] or None
    texts = split_posts(row["text"], row["post_lengths"])
    return [WrittenPost(author, topic, text) for text in texts]


JSONL = Format("{side}.jsonl", _write_jsonl, _read_jsonl)
CSV = Format("{side}.csv", _write_csv, _read_csv)
HUGGING_FACE = Format("data/{side}-00000-of-00001.parquet", _write_parquet, _read_parquet)
