"""Reading the answers on filled sheets."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..database.keys import Key
from ..database.sources import IMPORTED
from ..errors import CorpusError
from ..readers.tables import read_table
from ..readers.values import parse_yes_no
from .tickets import Ticket, unseal

_ANSWER_COLUMN = re.compile(r"(?:irony|ironia|label)(?![a-z])[\W_]*(.*?)\W*")

logger = logging.getLogger(__name__)


def read_answers(
    key: Key, paths: Sequence[Path], names: Sequence[str]
) -> dict[tuple[Ticket, str], bool]:
    """Each labeller's answer on each row. `names` says who filled in each file."""
    answers: dict[tuple[Ticket, str], bool] = {}
    for path, name in zip(paths, _labellers(paths, names), strict=True):
        for place, ticket, labeller, answer in _read_sheet(key, path, name):
            if labeller == IMPORTED:
                raise CorpusError(
                    f"{path}: the name {IMPORTED!r} is taken. Give another with --by."
                )
            if answers.setdefault((ticket, labeller), answer) != answer:
                raise CorpusError(
                    f"{place}: {labeller} gave this post the opposite label too. Keep one row, or "
                    "name different people with --by."
                )
    return answers


def _labellers(paths: Sequence[Path], names: Sequence[str]) -> list[str]:
    if not names:
        stems = [path.stem.lower() for path in paths]
        if len(set(stems)) < len(stems):
            raise CorpusError("Two files have one name. Say who filled in each, with --by NAME.")
        return stems
    if len(names) not in (1, len(paths)):
        raise CorpusError(f"Give --by once, or once for each of the {len(paths)} files.")
    return [name.strip().lower() for name in names] * (len(paths) // len(names))


def _read_sheet(key: Key, path: Path, owner: str) -> Iterator[tuple[str, Ticket, str, bool]]:
    answered = False
    others: set[str] = set()
    for line, row in read_table(path, ["id"]):
        place = f"{path}, line {line}"
        others.update(header for header, cell in row.items() if cell.strip())
        for labeller, answer in _answers(place, row, owner):
            if not (ticket := unseal(key, row["id"])):
                raise CorpusError(
                    f"{place}: {row['id']!r} is not a row id of this database. Restore the id "
                    "column, or name the sheet's own database with --db."
                )
            answered = True
            yield place, ticket, labeller, answer
    if not answered:
        raise CorpusError(
            f"{path} has no labels. Write 1 or 0 under `irony`, or under `irony NAME` with a "
            "column for each person, and save it."
        )
    if unread := sorted(h for h in others - {"id", "text"} if not _ANSWER_COLUMN.fullmatch(h)):
        logger.warning("%s: left unread %s. Call a label column `irony NAME`.", path, unread)


def _answers(place: str, row: Mapping[str, str], owner: str) -> Iterator[tuple[str, bool]]:
    for header, cell in row.items():
        if column := _ANSWER_COLUMN.fullmatch(header):
            try:
                answer = parse_yes_no(cell)
            except ValueError as error:
                raise CorpusError(f"{place}, column {header}: {error}.") from None
            if answer is not None:
                yield column[1].replace("_", " ") or owner, answer
