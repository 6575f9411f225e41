"""Reading the answers on filled sheets."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ..database.keys import Key
from ..database.sources import IMPORTED
from ..errors import CorpusError
from ..readers.tables import header_name, read_table
from ..readers.values import parse_label
from ..tasks import IRONY
from .row_ids import SheetPost, unseal

logger = logging.getLogger(__name__)


def read_answers(
    key: Key, paths: Sequence[Path], names: Sequence[str]
) -> dict[tuple[SheetPost, str], str]:
    """Each labeller's answer on each row. `names` says who filled in each file."""
    answers: dict[tuple[SheetPost, str], str] = {}
    for path, name in zip(paths, _labellers(paths, names), strict=True):
        for place, post, labeller, answer in _read_sheet(key, path, name):
            if labeller == IMPORTED:
                raise CorpusError(
                    f"{path}: the name {IMPORTED!r} is taken. Give another with --by."
                )
            if answers.setdefault((post, labeller), answer) != answer:
                raise CorpusError(
                    f"{place}: {labeller} gave this post another label too. Keep one row, or "
                    "name different people with --by."
                )
    return answers


def _labellers(paths: Sequence[Path], names: Sequence[str]) -> list[str]:
    if not names:
        stems = [path.stem.lower() for path in paths]
        if len(set(stems)) < len(stems):
            raise CorpusError("Two files have one name. Say who filled in each, with --by NAME.")
        return stems
    if len(names) not in (1, len(paths)) or not all(map(str.strip, names)):
        raise CorpusError(f"Give --by a name once, or once for each of the {len(paths)} files.")
    return [name.strip().lower() for name in names] * (len(paths) // len(names))


def _read_sheet(key: Key, path: Path, name: str) -> Iterator[tuple[str, SheetPost, str, str]]:
    answered = False
    unread: set[str] = set()
    for line, row in read_table(path, ["id"]):
        place = f"{path}, line {line}"
        filled = {h: cell for h, cell in row.items() if h not in ("id", "text") and cell.strip()}
        post = next(filter(None, (unseal(key, row["id"], task) for task in _tasks(row))), None)
        if filled and row["id"].strip() and not post:
            raise _not_a_row_id(place, row)
        task = post.task if post else IRONY.name
        for header, cell in filled.items():
            if not (column := _answer_column(task).fullmatch(header)):
                unread.add(header)
            elif not post:
                raise _not_a_row_id(place, row)
            elif answer := _answer(f"{place}, column {header}", cell, task):
                answered = True
                yield place, post, column[1].replace("_", " ") or name, answer
    if not answered:
        raise CorpusError(
            f"{path} has no labels. Fill in its last column (1 or 0 under `irony`), or a column "
            "for each person (`irony NAME`), and save it."
        )
    if unread:
        logger.warning("%s: left unread %s. Call a label column `TASK NAME`.", path, sorted(unread))


def _tasks(headers: Iterable[str]) -> Iterator[str]:
    """The tasks that a sheet may be for. Only the right one opens its row ids."""
    yield IRONY.name
    for words in (header.split("_") for header in headers):
        yield from (joint.join(words[: n + 1]) for n in range(len(words)) for joint in "_-")


def _answer_column(task: str) -> re.Pattern[str]:
    names = "irony|ironia" if task == IRONY.name else re.escape(header_name(task))
    return re.compile(rf"(?:{names}|label)(?![a-z])[\W_]*(.*?)\W*")


def _answer(place: str, cell: str, task: str) -> str | None:
    try:
        return parse_label(task, cell)
    except ValueError as error:
        raise CorpusError(f"{place}: {error}.") from None


def _not_a_row_id(place: str, row: Mapping[str, str]) -> CorpusError:
    return CorpusError(
        f"{place}: {row['id']!r} is not a row id of this database. Restore the id column and the "
        "label column's name, or name the sheet's own database with --db."
    )
