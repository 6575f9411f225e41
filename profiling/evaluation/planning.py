"""From the options to experiments: which documents train a model, and which test it."""

from collections.abc import Sequence

from corpus.database import Database
from corpus.errors import CorpusError
from corpus.selection import Document, Selection
from corpus.splits import Split, cv_splits, in_domain_split, out_domain_splits
from corpus.tasks import Kind

from ..features.batch import Batch
from ..placeholders import without_placeholders
from .dataset import Dataset, from_database
from .design import CV, FOLDS, GIVEN, IN_DOMAIN, OUT_DOMAIN, Design
from .experiment import Experiment, class_counts, counts_text

_MIN_AUTHORS, _FEW_AUTHORS = 3, 10


def load_dataset(db: Database | None, selection: Selection, design: Design) -> Dataset:
    design.check(selection)
    if design.splits_from:
        from .release import from_release

        dataset = from_release(db, design.splits_from, selection, design)
    elif db:
        dataset = from_database(db, selection, design)
    else:
        raise CorpusError("Only a release can be evaluated without a database: set splits_from.")
    return dataset.balanced(design.balance) if design.balance else dataset


def experiments_on(dataset: Dataset, design: Design) -> tuple[list[Experiment], list[str]]:
    """The experiments, and notes on what they leave out."""
    notes = [*dataset.notes, *_class_size_notes(dataset)]
    batch, experiments = batch_of(dataset.documents, design), list[Experiment]()
    for split in dataset.splits:
        try:
            folds = [dataset.sides] if dataset.sides else _folds(dataset, split, design)
            experiments.append(dataset.experiment(split, batch, folds))
        except CorpusError as error:
            if not experiments:
                raise
            notes.append(f"There are no {split} results. {error}")
    if design.recalibrate:
        for experiment in experiments:
            _check_recalibration(experiment)
    return experiments, notes


def batch_of(documents: Sequence[Document], design: Design) -> Batch:
    return Batch(documents if design.placeholders else map(without_placeholders, documents))


def _folds(dataset: Dataset, split: str, design: Design) -> list[Split]:
    documents, seed, earlier = dataset.documents, dataset.selection.seed, dataset.earlier
    if split == IN_DOMAIN:
        return [in_domain_split(documents, seed=seed, earlier=earlier)]
    if split == CV:
        folds, repeats = design.folds or FOLDS, design.repeats or 1
        return cv_splits(documents, seed=seed, folds=folds, repeats=repeats)
    if not dataset.task.across_topics:
        raise CorpusError("An unseen topic cannot be predicted. Use --split in-domain or cv.")
    return out_domain_splits(
        documents,
        seed=seed,
        train_topics=dataset.train_topics,
        test_topics=design.test_topics,
        earlier=earlier,
    )


def _check_recalibration(experiment: Experiment) -> None:
    if experiment.is_numeric:
        raise CorpusError(
            f"--recalibrate chooses among classes, and {experiment.task.name} has none. "
            "Leave it out."
        )
    fold, documents = experiment.folds[0], experiment.documents
    trained, tested = (
        {documents[r].topic for r in side} - {None} for side in (fold.train, fold.test)
    )
    # A sheet of labelled posts is there to set the threshold for its own source.
    unseen = experiment.split == GIVEN and experiment.task.unit == "author" and trained
    if experiment.split == OUT_DOMAIN or (unseen and tested and tested.isdisjoint(trained)):
        raise CorpusError(
            "Out of domain, --recalibrate would learn the unseen topics' class shares from the "
            "test side, and even noise would score well. Leave it out, or use --split in-domain "
            "or cv."
        )


def _class_size_notes(dataset: Dataset) -> list[str]:
    """One thin class is worth a note. Without two that can be learned, nothing can run."""
    if dataset.task.kind is Kind.NUMBER:
        return []
    rows = dataset.sides.train if dataset.sides else range(len(dataset.documents))
    documents = (dataset.documents[row] for row in rows)
    authors = class_counts({(d.author, d.label): d for d in documents if not d.extra}.values())
    ordered = dataset.task.kind is Kind.ORDERED
    merge = ", or merge classes with --age-classes (such as 2-class)" if ordered else ""
    problem = (
        f"Too few authors in a class: {counts_text(authors)}. Two classes need {_MIN_AUTHORS} "
        f"each, and a class needs {_FEW_AUTHORS} for its scores to mean much. "
        f"Collect or label more, lower --min-words{merge}."
    )
    if sum(count >= _MIN_AUTHORS for count in authors.values()) < 2:
        raise CorpusError(problem)
    return [problem] if min(authors.values()) < _FEW_AUTHORS else []
