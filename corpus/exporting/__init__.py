"""`corpus export`: documents, split, written, checked and described."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..database import Database
from ..database.crawl_state import completeness
from ..database.sources import CRAWL
from ..documents import DocumentSet, Mode
from ..errors import CorpusError
from ..forgetting.releases import record_release
from ..output.progress import track
from ..output.staging import refuse_loss, staged
from ..selection import ALL_LANGUAGES, Document, Selection
from ..splits import SIDES, Earlier, Split, in_domain_split, out_domain_splits
from ..tasks import TASKS
from ..text.parsing import require_model
from .leaks import find_leaks
from .manifest import MANIFEST, STATEMENT, Manifest, checksum, checksums, fingerprint, read_earlier
from .statement import write_statement
from .writers import FORMATS, Content

SPLITS = ("in-domain", "out-domain", "none")
UNITS = ("author", "post")


@dataclass(frozen=True, kw_only=True)
class Shape:
    """How an export is cut and written."""

    split: str = "in-domain"
    unit: str = "author"
    format: str = "jsonl"
    fold: int = 1
    train_topics: tuple[str, ...] = ()
    test_topics: tuple[str, ...] = ()
    splits_from: Path | None = None
    annotate: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("split", SPLITS), ("unit", UNITS), ("format", FORMATS)):
            if (value := getattr(self, name)) not in choices:
                raise CorpusError(f"{value!r} is not one of the {name}s {', '.join(choices)}.")
        if isinstance(self.train_topics, str) or isinstance(self.test_topics, str):
            raise CorpusError('Give the topics as a tuple, such as test_topics=("cars",).')


def export(
    db: Database, out: Path, selection: Selection, shape: Shape, *, overwrite: bool = False
) -> Manifest:
    """Write a dataset to the folder `out`, whole and free of leaks or not at all.

    >>> export(db, Path("release"), Selection(), Shape(split="out-domain"))  # doctest: +SKIP
    """
    _refuse_conflicts(shape)
    replaceable = _earlier_files(out).__contains__
    refuse_loss(out, overwrite=overwrite, replaceable=replaceable)
    earlier = read_earlier(db, shape.splits_from, shape.split) if shape.splits_from else None
    is_split = shape.split != "none"
    mode = Mode.SPLIT if is_split else Mode.WHOLE if shape.unit == "post" else Mode.UNSPLIT
    with DocumentSet(db, selection, mode) as drawn:
        if shape.annotate and drawn.scope.lang != ALL_LANGUAGES:
            require_model(drawn.scope.lang)
        splits = _splits(drawn, shape, earlier)
        split = splits[shape.fold - 1] if splits else None
        sides = split.sides if split else {"all": list(range(len(drawn)))}
        test_topics = list(split.test_topics) if split else []
        with staged(out, overwrite=overwrite, replaceable=replaceable) as folder:
            counts = {side: _write(drawn, i, folder, side, shape) for side, i in sides.items()}
            if leaks := list(find_leaks(folder, FORMATS[shape.format], sides, test_topics)):
                raise CorpusError(f"Nothing was written: {'; '.join(leaks)}. Try another --seed.")
            manifest = Manifest(
                forumcorpus=version("forumcorpus"),
                database=fingerprint(db),
                format=shape.format,
                split=shape.split,
                unit="post" if drawn.scope.per_post else shape.unit,
                seed=selection.seed,
                options=_options(drawn, shape),
                fold=shape.fold,
                folds=max(len(splits), 1),
                test_topics=test_topics,
                counts={side: count.summary() for side, count in counts.items()},
                authors_left_out=dict(sorted(drawn.scope.left_out.items())),
                crawl=_crawl(db) if CRAWL in drawn.scope.sources else None,
                checksums={},
                sides=_sides(counts, earlier) if is_split else {},
            )
            write_statement(folder, manifest)
            manifest = replace(manifest, checksums=checksums(folder))
            manifest.save(folder)
            record_release(db, "export", out, (a for c in counts.values() for a in c.authors))
    return manifest


def _refuse_conflicts(shape: Shape) -> None:
    chooses_topics = shape.train_topics or shape.test_topics or shape.fold != 1
    if chooses_topics and shape.split != "out-domain":
        raise CorpusError("--fold, --train-topics and --test-topics need --split out-domain.")
    if shape.splits_from and (shape.test_topics or shape.fold != 1 or shape.split == "none"):
        raise CorpusError("--splits-from sets the sides: drop --fold, --test-topics, --split none.")
    if shape.annotate and shape.format not in ("conllu", "vertical"):
        raise CorpusError("--annotate needs --format conllu or --format vertical.")


def _earlier_files(out: Path) -> set[Path]:
    """What an earlier export wrote at `out`, less a data statement that has been filled in."""
    if not (out / MANIFEST).is_file():
        return set()
    listed = Manifest.load(out).checksums
    statement = out / STATEMENT
    edited = statement.is_file() and checksum(statement) != listed.get(STATEMENT)
    names = {MANIFEST, *listed} - ({STATEMENT} if edited else set())
    return {folder / name for folder in (out, out.resolve()) for name in names}


def _splits(drawn: DocumentSet, shape: Shape, earlier: Earlier | None) -> list[Split]:
    seed = drawn.scope.selection.seed
    if shape.split == "none":
        return []
    if shape.split == "in-domain":
        return [in_domain_split(drawn.outline(), seed=seed, earlier=earlier)]
    splits = out_domain_splits(
        drawn.outline(),
        seed=seed,
        train_topics=shape.train_topics,
        test_topics=shape.test_topics,
        earlier=earlier,
    )
    if not 1 <= shape.fold <= len(splits):
        folds = "; ".join(f"{number} tests {s.name}" for number, s in enumerate(splits, 1))
        raise CorpusError(f"There is no --fold {shape.fold}: {folds}.")
    return splits


@dataclass
class _Count:
    """What one side holds."""

    authors: set[str] = field(default_factory=set)
    totals: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    topics: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)

    def watch(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self.authors.add(document.author)
            self.totals["documents"] += 1
            self.totals["posts"] += len(document.posts)
            self.totals["words"] += document.words
            self.labels[document.label or "none"] += 1
            self.topics[document.topic or "none"] += 1
            self.languages[document.lang] += 1
            yield document

    def summary(self) -> dict[str, Any]:
        groups = {"labels": self.labels, "topics": self.topics, "languages": self.languages}
        return {
            "authors": len(self.authors),
            **{name: self.totals[name] for name in ("documents", "posts", "words")},
            **{name: dict(sorted(counts.items())) for name, counts in groups.items()},
        }


def _write(
    drawn: DocumentSet, indexes: Sequence[int], folder: Path, side: str, shape: Shape
) -> _Count:
    form, count = FORMATS[shape.format], _Count()
    place = folder / form.place.format(side=side)
    place.parent.mkdir(parents=True, exist_ok=True)
    documents = drawn.documents(track(indexes, f"Writing {side}", len(indexes)), unit=shape.unit)
    scope = drawn.scope
    own_labels = tuple(name for name in scope.labels.names if name not in TASKS)
    content = Content(scope.task, scope.exact_ages, shape.annotate, own_labels)
    form.write(place, count.watch(documents), content)
    return count


def _options(drawn: DocumentSet, shape: Shape) -> dict[str, Any]:
    """The options as they applied, defaults settled."""
    scope = drawn.scope
    return asdict(scope.selection) | {
        "sources": tuple(scope.sources),
        "task": scope.task and scope.task.name,
        "age_classes": ",".join(map(str, scope.classes)),
        "lang": scope.lang,
        "min_words": scope.min_words,
        "max_words": scope.max_words,
        "train_topics": shape.train_topics,
        "sides_from_earlier_release": bool(shape.splits_from),
        "annotate": shape.annotate,
    }


def _crawl(db: Database) -> dict[str, Any]:
    with db.read() as connection:
        return dict(completeness(connection))


def _sides(counts: Mapping[str, _Count], earlier: Earlier | None) -> dict[str, list[str]]:
    """Absent authors of the earlier release stay listed, so that they return to their side."""
    settled = earlier.sides.items() if earlier else ()
    return {
        side: sorted(counts[side].authors | {name for name, own in settled if own == side})
        for side in SIDES
    }
