"""From the options to experiments: which documents train a model, and which test it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from corpus.database import Database
from corpus.documents import load_documents, load_train_test
from corpus.errors import CorpusError
from corpus.selection import Document, Selection
from corpus.splits import Split, cv_splits, in_domain_split, out_domain_splits

from ..features.batch import Batch
from ..placeholders import without_placeholders
from .experiment import Experiment, class_counts, listed

IN_DOMAIN, OUT_DOMAIN, CV, GIVEN = "in-domain", "out-domain", "cv", "train-test"

_MIN_AUTHORS, _FEW_AUTHORS = 3, 10


@dataclass(frozen=True, kw_only=True)
class Design:
    """How models are tested. The fields are the options of `profile eval`."""

    split: str | None = None  # in-domain and out-domain; cv for irony
    train_sources: tuple[str, ...] = ()
    test_sources: tuple[str, ...] = ()
    train_topics: tuple[str, ...] = ()
    test_topics: tuple[str, ...] = ()
    folds: int = 5
    repeats: int = 1
    placeholders: bool = True
    recalibrate: bool = False

    def splits(self, task: str) -> list[str]:
        if self.train_sources:
            return [GIVEN]
        if self.split:
            return [self.split]
        if self.train_topics or self.test_topics:
            return [OUT_DOMAIN]
        if task == "irony" or self.sets_folds:
            return [CV]
        return [IN_DOMAIN] if task == "topic" else [IN_DOMAIN, OUT_DOMAIN]

    @property
    def sets_folds(self) -> bool:
        return (self.folds, self.repeats) != (Design.folds, Design.repeats)

    def check(self, selection: Selection) -> None:
        """Refuse options that contradict each other, or that would be ignored."""
        sets_topics = bool(self.train_topics or self.test_topics)
        if self.split not in (None, IN_DOMAIN, OUT_DOMAIN, CV):
            raise CorpusError(f"No split is called {self.split!r}: in-domain, out-domain or cv.")
        if bool(self.train_sources) != bool(self.test_sources):
            raise CorpusError("--train and --test go together. To split one set, use --source.")
        if self.train_sources and (
            selection.sources or self.split or sets_topics or self.sets_folds
        ):
            raise CorpusError(
                "--train and --test are the split. Leave out --source, --split, --folds, "
                "--repeats, --train-topics and --test-topics."
            )
        if both := set(self.train_sources) & set(self.test_sources):
            raise CorpusError(
                f"{min(both)!r} is given to both --train and --test. Name each source with "
                "--source instead, and its authors are split between the sides."
            )
        if sets_topics and (self.split not in (None, OUT_DOMAIN) or self.sets_folds):
            raise CorpusError("--train-topics and --test-topics need --split out-domain.")
        if self.sets_folds and self.split not in (None, CV):
            raise CorpusError("--folds and --repeats need --split cv.")
        if self.split == OUT_DOMAIN and selection.task == "topic":
            raise CorpusError("An unseen topic cannot be predicted. Use --split in-domain or cv.")


DEFAULT_DESIGN = Design()


def plan(db: Database, selection: Selection, design: Design) -> tuple[list[Experiment], list[str]]:
    """The experiments, and notes on what they leave out."""
    design.check(selection)
    if design.train_sources:
        train, test = load_train_test(db, selection, design.train_sources, design.test_sources)
    else:
        train, test = load_documents(db, selection), []
    documents = [*train, *test]
    task = selection.task or task_of(documents[0])
    notes = [*_class_size_notes(train, task), *_label_sheet_notes(documents)]
    batch, experiments = batch_of(documents, design), list[Experiment]()
    for split in design.splits(task):
        try:
            if split == GIVEN:
                rows = list(range(len(documents)))
                folds = [Split(GIVEN, rows[: len(train)], [], rows[len(train) :])]
            else:
                folds = _folds(documents, split, design, selection.seed)
            folds = [_measured_part(documents, fold) for fold in folds]
            experiments.append(
                Experiment(task=task, split=split, batch=batch, folds=folds, seed=selection.seed)
            )
        except CorpusError as error:
            if not experiments:
                raise
            notes.append(f"There are no {split} results. {error}")
    return experiments, notes


def task_of(document: Document) -> str:
    """The task that a selection without one came to: the one whose label its documents carry."""
    if document.label is None:
        raise CorpusError(
            "These posts have no labels to learn. Import a file with an age, gender, topic or "
            "irony column, run `corpus tag-topics`, or label posts with `corpus label sample`."
        )
    tasks = {document.topic: "topic", document.gender: "gender", document.age_class: "age"}
    return tasks.get(document.label, "irony")


def batch_of(documents: Sequence[Document], design: Design) -> Batch:
    return Batch(documents if design.placeholders else map(without_placeholders, documents))


def _folds(documents: Sequence[Document], split: str, design: Design, seed: int) -> list[Split]:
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
        for fold in _split([documents[row] for row in rows], split, design, seed)
    ]


def _split(documents: Sequence[Document], split: str, design: Design, seed: int) -> list[Split]:
    if split == IN_DOMAIN:
        return [in_domain_split(documents, seed=seed)]
    if split == CV:
        return cv_splits(documents, seed=seed, folds=design.folds, repeats=design.repeats)
    return out_domain_splits(
        documents, seed=seed, train_topics=design.train_topics, test_topics=design.test_topics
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
