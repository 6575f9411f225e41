"""Where indexes are kept, and when they are made and removed.

An index is named after all that it depends on, so one that is out of date is never found.
"""

import errno
import hashlib
import logging
import os
import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ...compute.folder import cache_folder
from ...errors import CorpusError
from ...selection import ALL_LANGUAGES, Selection
from .reading import Index
from .versions import CONTENT_VERSION, code_version, peek_content_version

if TYPE_CHECKING:
    from ...database import Database

Location: TypeAlias = "Database | str | Path | None"

LAYERS = ("word", "lemma", "tag")
MOST_KEPT = 8
_DRAFT = "draft"
_ORIGIN = "origin"  # a file that tells which database an index came from
_DEFAULT = "default"  # a file in the index of the sources that need no --source

logger = logging.getLogger(__name__)


def open_index(
    db: Location, sources: Sequence[str] = (), lang: str | None = None, layer: str = "word"
) -> Index:
    """The index of these posts as they are now. It is prepared first, if need be."""
    if layer not in LAYERS:
        raise CorpusError(f"--layer takes {', '.join(LAYERS)}, not {layer!r}.")
    selection = Selection(sources=sources, lang=lang or ALL_LANGUAGES)  # type: ignore[arg-type]
    version = peek_content_version(db) if isinstance(db, str | Path | None) else None
    if version and (index := _find(version, selection, layer)):
        return index
    with open_database(db) as opened:
        index = _find(_content_version(opened), selection, layer)
        return index or _prepare(opened, selection, layer)


def open_database(db: Location) -> AbstractContextManager["Database"]:
    """One that is open already stays so."""
    from ...database import Database

    return nullcontext(db) if isinstance(db, Database) else Database(db, create=False)


def clear() -> None:
    """Erase every index. One being prepared goes too, and its command starts afresh."""
    for folder in _root().glob("*/"):
        while folder.exists():  # Its command may add a file, or rename it, meanwhile.
            try:
                shutil.rmtree(folder)
            except OSError as error:
                if error.errno not in (errno.ENOENT, errno.ENOTEMPTY):
                    raise CorpusError(f"Cannot erase {folder}: {error}. Delete it.") from None


def _root() -> Path:
    return cache_folder() / "queries"


def _content_version(db: "Database") -> str:
    with db.read() as connection:
        return str(connection.exec_driver_sql(CONTENT_VERSION).scalar_one())


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _name(version: str, selection: Selection, layer: str) -> str:
    """The state of the data and code, then the options, then the sources."""
    models: object = None
    if layer != "word":
        from ...text.parsing import installed_models

        models = installed_models()
    sources = _digest(sorted(set(selection.sources))) if selection.sources else "*"
    return f"{_digest(version, code_version())}-{_digest(selection.lang, layer, models)}-{sources}"


def _find(version: str, selection: Selection, layer: str) -> Index | None:
    for folder in _root().glob(_name(version, selection, layer)):
        if selection.sources or (folder / _DEFAULT).exists():
            with suppress(OSError, ValueError):  # Removed just now, or damaged: it is made anew.
                os.utime(folder)
                return Index(folder)
    return None


def _prepare(db: "Database", selection: Selection, layer: str) -> Index:
    from filelock import FileLock, Timeout

    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    _root().mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(_root() / "lock", mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("Waiting for another command, which is preparing an index.")
        lock.acquire()
    draft = _root() / _DRAFT
    try:
        while True:
            shutil.rmtree(draft, ignore_errors=True)  # A killed command leaves one.
            draft.mkdir(mode=0o700)
            try:
                return _find_or_build(db, selection, layer, draft)
            except FileNotFoundError:
                if (draft / _ORIGIN).exists():
                    raise
                logger.info("The cache was cleared meanwhile. Starting again.")
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        lock.release()


def _find_or_build(db: "Database", selection: Selection, layer: str, draft: Path) -> Index:
    from .building import build, named_sources
    from .files import write_file

    origin = os.fsencode(Path(str(db)).resolve() if db.is_sqlite else str(db))
    write_file(draft / _ORIGIN, origin)
    # Read before the posts: if they change meanwhile, the next command finds no index.
    version = _content_version(db)
    is_default = not selection.sources
    selection = replace(selection, sources=named_sources(db, selection.sources))
    folder = _root() / _name(version, selection, layer)
    if not (index := _find(version, selection, layer)):
        _remove_unneeded(origin, folder.name)
        build(db, selection, layer, draft)
        index = Index(draft.rename(folder))
    if is_default:
        write_file(folder / _DEFAULT, b"")
    return index


def _remove_unneeded(origin: bytes, name: str) -> None:
    """Make room for the index `name`: drop the outdated, the orphaned and the least used."""
    state = name.partition("-")[0]
    kept = 1
    for folder in sorted(_root().glob("*-*-*"), key=os.path.getmtime, reverse=True):
        own = (folder / _ORIGIN).read_bytes() if (folder / _ORIGIN).exists() else b""
        outdated = folder.name == name or (own == origin and not folder.name.startswith(state))
        orphaned = b"://" not in own and not os.path.exists(own)  # noqa: PTH110
        if outdated or orphaned or kept == MOST_KEPT:
            shutil.rmtree(folder, ignore_errors=True)
        else:
            kept += 1
