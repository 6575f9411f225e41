"""From the options to experiments: which documents train a model, and which test it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from corpus.database import Database
from corpus.documents import load_documents, load_train_test, resolve
from corpus.errors import CorpusError
from corpus.exporting.manifest import read_earlier
from corpus.selection import Document, Selection
from corpus.splits import Earlier, Split, cv_splits, in_domain_split, out_domain_splits

from ..features.batch import Batch
from ..placeholders import without_placeholders
from .design import CV, GIVEN, IN_DOMAIN, Design
from .experiment import Experiment, class_counts, listed

_MIN_AUTHORS, _FEW_AUTHORS = 3, 10


def plan(db: Database, selection: Selection, design: Design) -> tuple[list[Experiment], list[str]]:
    """The experiments, and notes on what they leave out."""
    design.check(selection)
    task = task_of(db, selection, design)
    selection = replace(selection, task=task)
    manifest = design.splits_from
    earlier = read_earlier(db, manifest, str(design.split)) if manifest else None
    if design.train_sources:
        train, test = load_train_test(db, selection, design.train_sources, design.test_sources)
    else:
        train, test = load_documents(db, selection), []
    documents = [*train, *test]
    _check_sources(documents, [*selection.sources, *design.train_sources, *design.test_sources])
    notes = [*_class_size_notes(train, task), *_label_sheet_notes(documents)]
    batch, experiments = batch_of(documents, design), list[Experiment]()
    for split in design.splits(task):
        try:
            if split == GIVEN:
                rows = list(range(len(documents)))
                folds = [Split(GIVEN, rows[: len(train)], [], rows[len(train) :])]
            else:
                folds = _folds(documents, split, design, selection.seed, earlier)
            folds = [_measured_part(documents, fold) for fold in folds]
            experiments.append(
                Experiment(task=task, split=split, batch=batch, folds=folds, seed=selection.seed)
            )
        except CorpusError as error:
            if not experiments:
                raise
            notes.append(f"There are no {split} results. {error}")
    return experiments, notes


def task_of(db: Database, selection: Selection, design: Design) -> str:
    """The task named, else the first that the training sources have labels for."""
    sources = design.train_sources or selection.sources
    if task := selection.task or resolve(db, Selection(sources=sources)).task:
        return task
    raise CorpusError(
        "These posts have no labels to learn. Import a file with an age, gender, topic or "
        "irony column, run `corpus tag-topics`, or label posts with `corpus label sample`."
    )


def batch_of(documents: Sequence[Document], design: Design) -> Batch:
    return Batch(documents if design.placeholders else map(without_placeholders, documents))


def _folds(
    documents: Sequence[Document], split: str, design: Design, seed: int, earlier: Earlier | None
) -> list[Split]:
    """Split the documents. Beside posts from label sheets, an imported set only trains."""
    with_sheets = {document.source for document in documents if document.purpose}
    extra = {row for row, d in enumerate(documents) if with_sheets and d.source not in with_sheets}
    rows = [row for row in range(len(documents)) if row not in extra]
    return [
        replace(
            fold,
            train=[*(rows[i] for i in fold.train), *sorted(extra)],
            validation=[rows[i] for i in fold.validation],
            test=[rows[i] for i in fold.test],
        )
        for fold in _split([documents[row] for row in rows], split, design, seed, earlier)
    ]


def _split(
    documents: Sequence[Document], split: str, design: Design, seed: int, earlier: Earlier | None
) -> list[Split]:
    if split == IN_DOMAIN:
        return [in_domain_split(documents, seed=seed, earlier=earlier)]
    if split == CV:
        return cv_splits(documents, seed=seed, folds=design.folds, repeats=design.repeats)
    return out_domain_splits(
        documents,
        seed=seed,
        train_topics=design.train_topics,
        test_topics=design.test_topics,
        earlier=earlier,
    )


def _measured_part(documents: Sequence[Document], fold: Split) -> Split:
    """Posts that were chosen for their score are no fair sample, so they are never tested."""
    test = [row for row in fold.test if documents[row].purpose != "train"]
    if len(fold.test) and not test:
        raise CorpusError(
            f"No post to test on ({fold.name}) is from the random part of a label sheet, and "
            "the part chosen by score may only train. Label more with `corpus label sample`."
        )
    return replace(fold, test=test)


def _check_sources(documents: Collection[Document], named: Collection[str]) -> None:
    if idle := set(named) - {document.source for document in documents}:
        raise CorpusError(
            f"The source {min(idle)!r} gives no document here. Sources that are used together "
            "need the same language (or --lang all) and labels of one kind, all on authors or "
            "all on posts. Leave it out."
        )


def _class_size_notes(documents: Collection[Document], task: str) -> list[str]:
    """One thin class is worth a note. Without two that can be learned, nothing can run."""
    authors = class_counts({(d.author, d.label): d for d in documents}.values())
    merge = ", or merge classes with --age-classes (such as 2-class)" if task == "age" else ""
    problem = (
        f"Too few authors in a class: {listed(authors)}. Two classes need {_MIN_AUTHORS} each, "
        f"and a class needs {_FEW_AUTHORS} for its scores to mean much. "
        f"Collect or label more, lower --min-words{merge}."
    )
    if sum(count >= _MIN_AUTHORS for count in authors.values()) < 2:
        raise CorpusError(problem)
    return [problem] if min(authors.values()) < _FEW_AUTHORS else []


def _label_sheet_notes(documents: Collection[Document]) -> list[str]:
    if not any(document.purpose for document in documents):
        return []
    return [
        "Of the posts from label sheets, only the random part is tested. "
        "The part chosen by score, and any other source, only trains."
    ]
