"""Files and folders that appear whole or not at all, and never at the cost of other work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import CorpusError
from .scratch import remove_abandoned, scratch_folder

# Tells whether a file in an existing folder is only the command's own earlier output.
Replaceable = Callable[[Path], bool]

_SQLITE = b"SQLite format 3\0"


def refuse_taken(target: Path, way_out: str = "Choose another --out, or pass --overwrite.") -> None:
    """Fail if `target` is a file, or a folder with anything in it."""
    if any(target.iterdir()) if target.is_dir() else target.exists():
        raise CorpusError(f"{target} already exists. {way_out}")


def refuse_loss(target: Path, *, overwrite: bool, replaceable: Replaceable | None = None) -> None:
    """Fail if writing `target` would cost more than was asked, or more than can be made again."""
    if Path.cwd().is_relative_to(target.resolve()):
        raise CorpusError(f"{target} is the folder that you work in. Name a new one inside it.")
    if not overwrite:
        refuse_taken(target)
    elif target.is_file():
        with target.open("rb") as file:
            if file.read(len(_SQLITE)) == _SQLITE:
                raise CorpusError(
                    f"{target} is a database, which is never replaced. Name a new file."
                )
    else:
        files = (path for path in sorted(target.rglob("*")) if not path.is_dir())
        for path in files:
            if path.name != ".DS_Store" and not (replaceable and replaceable(path)):
                raise CorpusError(
                    f"{target} already exists, and replacing it would lose {path}. Move that "
                    "away, or choose another --out."
                )


@contextmanager
def staged(
    target: Path, *, overwrite: bool = False, replaceable: Replaceable | None = None
) -> Iterator[Path]:
    """Yield a path at which to make a file or folder; it becomes `target` if all goes well."""
    refuse_loss(target, overwrite=overwrite, replaceable=replaceable)
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent, _draft_prefix(target)) as stage:
        draft = stage / target.name
        yield draft
        if target.is_dir() and draft.is_dir():
            refuse_loss(target, overwrite=overwrite, replaceable=replaceable)
            target.rename(stage / f"{target.name}.replaced")
        draft.replace(target)


def remove_drafts(target: Path) -> list[Path]:
    """Remove what killed commands left unfinished beside `target`. Return the drafts that stay."""
    return remove_abandoned(target.parent, _draft_prefix(target))


def _draft_prefix(target: Path) -> str:
    return f"{target.name}.unfinished-"
