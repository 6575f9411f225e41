"""An export from start to finish."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from ..database import Database
from ..documents import DocumentSet, Mode, settle_task
from ..errors import CorpusError
from ..forgetting.releases import begin_release, record_release
from ..output.progress import track
from ..output.staging import refuse_loss, staged
from ..selection import ALL_LANGUAGES, Document, Selection
from ..splits import SIDES, Earlier, Split, in_domain_split, out_domain_splits
from ..splits.outline import Outline, outline_of
from ..tasks import TASKS
from ..text.parsing import require_model
from ..topics import topic_decisions
from .contents import SideContents, age_bounds
from .leaks import find_leaks
from .manifest import Manifest, checksums, earlier_files, fingerprint, read_earlier
from .provenance import applied_options, count_unknown_authors, crawl_state
from .shape import Shape
from .statement import write_statement
from .writers import FORMATS, Content

logger = logging.getLogger(__name__)


def export(
    db: Database, out: Path | str, selection: Selection, shape: Shape, *, overwrite: bool = False
) -> Manifest:
    """Write a dataset to the folder `out`, whole and free of leaks or not at all.

    >>> export(db, Path("release"), Selection(), Shape(split="out-domain"))  # doctest: +SKIP
    """
    out = Path(out)
    replaceable = earlier_files(out).__contains__
    refuse_loss(out, overwrite=overwrite, replaceable=replaceable)
    earlier = read_earlier(db, shape.splits_from, shape.split) if shape.splits_from else None
    with db.read() as connection:
        settled = settle_task(connection, selection)
    shape.check_fits(selection, settled.task)
    begin_release(db, out)
    with DocumentSet(db, selection, _mode(shape), settled=settled) as drawn:
        if shape.annotate and drawn.scope.lang != ALL_LANGUAGES:
            require_model(drawn.scope.lang)
        split, folds = _split(drawn, shape, earlier)
        indexes = split.sides if split else {"all": list(range(len(drawn)))}
        test_topics = list(split.test_topics) if split else []
        with staged(out, overwrite=overwrite, replaceable=replaceable) as folder:
            sides = {side: _write(drawn, own, folder, side, shape) for side, own in indexes.items()}
            if leaks := list(find_leaks(folder, FORMATS[shape.format], sides, test_topics)):
                raise CorpusError(f"Nothing was written: {'; '.join(leaks)}. Try another --seed.")
            manifest = _describe(db, drawn, shape, sides, test_topics, folds)
            if split:
                outline = {name: side.outline for name, side in sides.items()}
                manifest = replace(manifest, sides=_authors(sides, earlier), outline=outline)
            write_statement(folder, manifest)
            manifest = replace(manifest, checksums=checksums(folder))
            manifest.save(folder)
            record_release(db, "export", out, (a for side in sides.values() for a in side.authors))
    return manifest


def _mode(shape: Shape) -> Mode:
    if shape.split != "none":
        return Mode.SPLIT
    return Mode.WHOLE if shape.unit == "post" else Mode.UNSPLIT


def _split(drawn: DocumentSet, shape: Shape, earlier: Earlier | None) -> tuple[Split | None, int]:
    """The split to write, and the number of folds that it is one of."""
    seed = drawn.scope.selection.seed
    if shape.split == "none":
        return None, 1
    if shape.split == "in-domain":
        return in_domain_split(drawn.outline(), seed=seed, earlier=earlier), 1
    splits = out_domain_splits(
        drawn.outline(),
        seed=seed,
        train_topics=shape.train_topics,
        test_topics=shape.test_topics,
        earlier=earlier,
    )
    if (fold := shape.fold or 1) > len(splits):
        folds = "; ".join(f"{number} tests {s.name}" for number, s in enumerate(splits, 1))
        raise CorpusError(f"There is no --fold {fold}: {folds}.")
    return splits[fold - 1], len(splits)


def _write(
    drawn: DocumentSet, indexes: Sequence[int], folder: Path, side: str, shape: Shape
) -> SideContents:
    form, contents, scope = FORMATS[shape.format], SideContents(), drawn.scope
    unit, outline = shape.unit or "author", Outline()

    def documents() -> Iterator[Document]:
        tracked = track(indexes, f"Writing {side}", len(indexes))
        for document in drawn.documents(tracked, unit=unit):
            contents.add(document)
            if unit == "author":
                outline.add(document)
            yield document

    place = folder / form.place.format(side=side)
    place.parent.mkdir(parents=True, exist_ok=True)
    content = Content(scope.task, scope.exact_ages, shape.annotate, _own_labels(drawn))
    form.write(place, documents(), content)
    if shape.split != "none":
        whole = outline.columns if unit == "author" else outline_of(drawn.documents(indexes))
        contents.outline = whole
    return contents


def _own_labels(drawn: DocumentSet) -> tuple[str, ...]:
    return tuple(name for name in drawn.scope.labels.names if name not in TASKS)


def _describe(
    db: Database,
    drawn: DocumentSet,
    shape: Shape,
    sides: Mapping[str, SideContents],
    test_topics: list[str],
    folds: int,
) -> Manifest:
    scope = drawn.scope
    topics = topic_decisions(db, scope.sources, (t for side in sides.values() for t in side.topics))
    if warning := topics.warning():
        logger.warning(warning)
    return Manifest(
        forumcorpus=version("forumcorpus"),
        database=fingerprint(db),
        format=shape.format,
        split=shape.split,
        unit="post" if scope.per_post else shape.unit or "author",
        seed=scope.selection.seed,
        options=applied_options(scope, shape),
        fold=shape.fold or 1,
        folds=folds,
        test_topics=test_topics,
        counts={name: side.summary() for name, side in sides.items()},
        authors_left_out=dict(sorted(scope.left_out.items())),
        crawl=crawl_state(db, scope, sides.values()),
        checksums={},
        sides={},
        ages=age_bounds(sides.values()),
        labels=list(_own_labels(drawn)),
        topics=topics.summary(),
        unknown_authors=count_unknown_authors(db, scope, sides.values()),
    )


def _authors(sides: Mapping[str, SideContents], earlier: Earlier | None) -> dict[str, list[str]]:
    """Absent authors of the earlier release stay listed, so that they return to their side."""
    settled = earlier.sides.items() if earlier else ()
    return {
        side: sorted(sides[side].authors | {name for name, own in settled if own == side})
        for side in SIDES
    }
