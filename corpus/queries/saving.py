"""Results as files."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..output.files import TYPESET, check_target, write_tables
from ..output.spreadsheets import write_sheet
from ..output.staging import staged
from .concordancing import Concordance
from .display import frequency_tables, keyword_tables
from .fields import with_fields
from .frequency import Frequencies, Frequency
from .index import Location, open_database
from .keyness import Keyword, Keywords

Result = Keywords | Frequencies | Concordance

SHEETS = (".csv", ".xlsx", ".json")
TABLES = (*SHEETS, *TYPESET)


def save(db: Location, result: Result, path: Path, *, overwrite: bool = False) -> None:
    """Write the file that `path`'s ending names, and note in `db` whose words it quotes."""
    check_target(path, SHEETS if isinstance(result, Concordance) else TABLES, overwrite=overwrite)
    if not (quoted := _quoted(result, path)):
        with staged(path, overwrite=overwrite) as draft:
            _write(result, draft)
        return
    from ..forgetting.releases import begin_release, record_release

    with open_database(db) as opened:
        begin_release(opened, path)
        with staged(path, overwrite=overwrite) as draft:
            _write(result, draft)
            record_release(opened, type(result).__name__.lower(), path, quoted)


def _quoted(result: Result, path: Path) -> set[str]:
    if isinstance(result, Concordance):
        return {line.author for line in result.lines}
    if isinstance(result, Keywords) and path.suffix.lower() in SHEETS:
        return {keyword.example_author for keyword in result.keywords}
    return set()


def _write(result: Result, path: Path) -> None:
    if path.suffix.lower() == ".json":
        text = json.dumps(result.as_json(), ensure_ascii=False, indent=2)
        path.write_text(text + "\n", encoding="utf-8")
    elif path.suffix.lower() in SHEETS:
        rows = [dict(_flat(row)) for row in _rows(result)]
        header = list(rows[0]) if rows else _header_alone(result)
        write_sheet(path, header, [list(row.values()) for row in rows])
    elif isinstance(result, Keywords):
        write_tables(path, keyword_tables(result, examples=False))
    elif isinstance(result, Frequencies):
        write_tables(path, frequency_tables(result))


def _rows(result: Result) -> list[dict[str, Any]]:
    key = {Keywords: "keywords", Frequencies: "rows", Concordance: "lines"}[type(result)]
    return list(result.as_json()[key])


def _flat(row: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in row.items():
        if isinstance(value, dict):
            yield from ((f"{name} {group}", rate) for group, rate in value.items())
        elif isinstance(value, tuple):
            yield from zip((f"{name}_low", f"{name}_high"), value, strict=True)
        else:
            yield name, value.strip() if isinstance(value, str) else value


def _header_alone(result: Result) -> list[str]:
    if isinstance(result, Concordance):
        own = dict.fromkeys(["left", "match", "right", "author"])
        return list(own | with_fields(dict.fromkeys(result.fields), own))
    if isinstance(result, Frequencies):
        return [*result.groups, *(field.name for field in fields(Frequency)[1:])]
    return [field.name for field in fields(Keyword)]
