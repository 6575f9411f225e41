"""An export's manifest: how it was made, what it holds, and who is on which side."""

import hashlib
import json
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, get_origin

from sqlalchemy import select

from ..database import Database
from ..database.schema import forgotten
from ..errors import CorpusError
from ..readers.files import open_text
from ..splits import Earlier

MANIFEST = "manifest.json"
STATEMENT = "README.md"


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """It holds no time of day and no path, so a repeated export is the same to the byte."""

    forumcorpus: str  # the version
    database: str  # tells whether two exports share their pseudonyms
    format: str
    split: str
    unit: str
    seed: int
    options: dict[str, Any]
    fold: int
    folds: int
    test_topics: list[str]
    counts: dict[str, dict[str, Any]]  # by side
    authors_left_out: dict[str, int]
    crawl: dict[str, Any] | None
    checksums: dict[str, str]
    sides: dict[str, list[str]]  # pseudonyms, with those of earlier releases
    # The first release's manifests have none of these.
    ages: dict[str, int] | None = None  # "youngest" and "oldest", over every post written
    labels: list[str] = field(default_factory=list)  # the names of the user's own
    topics: dict[str, dict[str, int]] = field(default_factory=dict)  # forums, by who decided
    unknown_authors: int | None = None  # rows of a file that names none, each taken for a person
    outline: dict[str, dict[str, list[Any]]] = field(default_factory=dict)  # by side

    def save(self, folder: Path) -> None:
        entries = (
            f"{json.dumps(name)}: "
            + json.dumps(value, ensure_ascii=False, indent=None if name == "outline" else 1)
            for name, value in vars(self).items()
        )
        text = "{\n " + ",\n".join(entries).replace("\n", "\n ") + "\n}\n"
        (folder / MANIFEST).write_text(text, encoding="utf-8", newline="\n")

    @classmethod
    def load(cls, path: Path) -> "Manifest":
        """Read a manifest, or the one in the folder `path`."""
        path = Path(path, MANIFEST) if Path(path).is_dir() else Path(path)
        try:
            with open_text(path) as file:
                return cls._from_json(json.load(file))
        except (FileNotFoundError, ValueError) as error:
            problem = "no such file" if isinstance(error, FileNotFoundError) else error
            raise CorpusError(
                f"{path} is not a whole manifest ({problem}). Name a folder that `corpus export` "
                f"wrote, or its {MANIFEST}."
            ) from None

    @classmethod
    def _from_json(cls, given: object) -> "Manifest":
        values = given if isinstance(given, dict) else {}
        for entry in fields(cls):
            is_required = entry.default is MISSING and entry.default_factory is MISSING
            if is_required and entry.name not in values:
                raise ValueError(f"it has no {entry.name!r}")
            if get_origin(entry.type) is dict and not isinstance(values.get(entry.name, {}), dict):
                raise ValueError(f"its {entry.name!r} is not an object")
        return cls(**{name: values[name] for name in cls.__annotations__ if name in values})


def fingerprint(db: Database) -> str:
    return db.key.pseudonym("", "", "database")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksums(folder: Path) -> dict[str, str]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): checksum(path) for path in files}


def read_earlier(db: Database, path: Path, split: str) -> Earlier:
    """What an earlier export of this database settled, for another `split` of the same kind."""
    manifest = Manifest.load(path)
    if manifest.database != fingerprint(db):
        raise CorpusError(
            f"{path} comes from another database, whose pseudonyms differ. Use that database, "
            "or leave out --splits-from."
        )
    if manifest.split != split:
        raise CorpusError(f"{path} was made with --split {manifest.split}. Use the same again.")
    with db.read() as connection:
        gone = set(connection.scalars(select(forgotten.c.pseudonym)))
    sides = {name: side for side, names in manifest.sides.items() for name in set(names) - gone}
    return Earlier(sides, tuple(manifest.test_topics))


def earlier_files(out: Path) -> set[Path]:
    """What an earlier export wrote at `out`, less a data statement that has been filled in."""
    if not (out / MANIFEST).is_file():
        return set()
    listed = Manifest.load(out).checksums
    statement = out / STATEMENT
    edited = statement.is_file() and checksum(statement) != listed.get(STATEMENT)
    names = {MANIFEST, *listed} - ({STATEMENT} if edited else set())
    return {folder / name for folder in (out, out.resolve()) for name in names}
