"""`--splits-from`: an export's own sides, for its publisher and for its readers."""

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from sqlalchemy import select

from corpus.ages import AgeRange, age_classes
from corpus.database import Database
from corpus.database.schema import authors
from corpus.database.sources import choose_sources
from corpus.errors import CorpusError
from corpus.exporting.manifest import Manifest, fingerprint, read_earlier
from corpus.selection import Selection
from corpus.splits import Split
from corpus.tasks import task_named

from .dataset import Dataset, from_database
from .design import IN_DOMAIN, OUT_DOMAIN, Design
from .release_files import read_side

_UNSET = Selection()
_EXACT_AGE, _AGE_RANGE = AgeRange(25, 25), AgeRange(20, 29)  # `2-class` depends on which there are


def from_release(db: Database | None, path: Path, selection: Selection, design: Design) -> Dataset:
    """The documents of the export at `path`, on its sides.

    The database that made it draws them again, since it may have grown or forgotten people.
    Anyone else reads them from the export's files, as they were written.
    """
    manifest = Manifest.load(path)
    if manifest.split not in (IN_DOMAIN, OUT_DOMAIN):
        raise CorpusError(f"{path} has no sides. Import the export, and leave out --splits-from.")
    if design.split not in (None, manifest.split):
        raise CorpusError(f"{path} was made with --split {manifest.split}. Leave out --split.")
    published = _published(manifest)
    given = {
        field.name: getattr(selection, field.name)
        for field in fields(Selection)
        if getattr(selection, field.name) != getattr(_UNSET, field.name)
    }
    if db and manifest.database == fingerprint(db):
        dataset = from_database(db, replace(published, **given), design)
        return replace(
            dataset,
            splits=[manifest.split],
            earlier=read_earlier(db, path, manifest.split),
            train_topics=manifest.options.get("train_topics", ()),
        )
    chosen = {name: given.pop(name) for name in ("task", "seed") if name in given}
    _check_options(db, given, published, manifest)
    return _from_files(
        path if path.is_dir() else path.parent, manifest, replace(published, **chosen)
    )


def _from_files(folder: Path, manifest: Manifest, selection: Selection) -> Dataset:
    task = task_named(str(selection.task).strip().lower())
    train, test = (read_side(folder, manifest, side, task) for side in ("train", "test"))
    is_of_posts = manifest.unit == "post" and all(len(d.posts) == 1 for d in (*train, *test))
    task = replace(task, unit="post" if is_of_posts else "author")
    rows, topics = list(range(len(train) + len(test))), tuple(manifest.test_topics)
    name = "+".join(topics) or manifest.split
    return Dataset(
        task=task,
        selection=replace(selection, task=task.name),
        documents=[*train, *test],
        splits=[manifest.split],
        topics=manifest.topics,
        has_unknown_authors=bool(manifest.unknown_authors),
        sides=Split(name, rows[: len(train)], [], rows[len(train) :], topics),
        notes=[f"The documents and sides were read from the release's files in {folder}."],
    )


def _published(manifest: Manifest) -> Selection:
    """The options that the export was made with."""
    names = (field.name for field in fields(Selection))
    options = {name: manifest.options[name] for name in names if name in manifest.options}
    options["sources"] = tuple(options["sources"])
    options["age_classes"] = options["age_classes"] or None
    return Selection(**options)


def _check_options(
    db: Database | None, given: Mapping[str, Any], published: Selection, manifest: Manifest
) -> None:
    """The files cannot be drawn or masked again, so an option must say what they hold already."""
    for name, asked in sorted(given.items()):
        made = getattr(published, name)
        if name == "sources" and db and asked != made:
            agrees = _holds_release(db, asked, manifest)
        elif name == "age_classes" and made:
            meanings = (age_classes(asked, [age]) for age in (_EXACT_AGE, _AGE_RANGE))
            agrees = age_classes(made, ()) in meanings
        else:
            agrees = asked == made
        if not agrees:
            option = "--source" if name == "sources" else f"--{name.replace('_', '-')}"
            raise CorpusError(
                f"{option} is not as in this release, whose documents are used as they were "
                f"published. Leave out {option}, or import the release and leave out --splits-from."
            )


def _holds_release(db: Database, sources: tuple[str, ...], manifest: Manifest) -> bool:
    """Whether the sources are the release, imported: their author ids are its pseudonyms."""
    with db.read() as connection:
        chosen = authors.c.source_id.in_(choose_sources(connection, sources).values())
        imported = set(connection.scalars(select(authors.c.user_id).where(chosen)))
    return imported <= {name for names in manifest.sides.values() for name in names}
