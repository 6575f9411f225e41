"""The age paper's Tables 2 and 3, and its two confusion matrices."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from corpus.database import Database
from corpus.errors import CorpusError
from corpus.output.tables import Table
from corpus.selection import MIXED_TOPIC, Document, Selection
from corpus.splits import Split, in_domain_split

from ..features.batch import Batch
from .dataset import Dataset, from_database
from .design import IN_DOMAIN, OUT_DOMAIN, Design
from .estimators import Model, by_name
from .experiment import Experiment
from .planning import batch_of
from .report import Evaluation
from .results import Result, by_experiment, summarise
from .run import PARSING_MODELS, answer_all, check_models, conclude
from .tables import confusion_table

TOGETHER = "together"

_TOPICS_A_SIDE = 3
_FIVE, _TWO = "5-class", "2-class"


def replicate(
    db: Database,
    selection: Selection,
    design: Design,
    added: Mapping[str, Model],
    encoder: str | None,
    probabilities: bool,
) -> Evaluation:
    if design.split or design.sets_folds:
        raise CorpusError(
            "The age paper has its own splits. Leave out --split, --folds, --repeats."
        )
    models = by_name(["majority", *PARSING_MODELS, added])
    schemes = [selection.age_classes] if selection.age_classes else [_FIVE, _TWO]
    results: list[Result] = []
    notes = []
    for scheme in schemes:
        dataset = from_database(db, replace(selection, age_classes=scheme), design)
        if scheme == schemes[0]:
            seen, unseen = choose_topics([d for d in dataset.documents if not d.extra], design)
        used = [d for d in dataset.documents if not seen or d.topic in (*seen, *unseen)]
        planner = _Planner(dataset, batch_of(used, design), scheme)
        inside, outside = dict(planner.in_domain(seen)), dict(planner.out_domain(seen, unseen))
        # Out of domain one model is trained, and each topic's row is a part of its answers.
        trained = [*inside.values(), *([outside[TOGETHER]] if outside else [])]
        if trained:
            check_models(models.values(), trained, encoder)
        answers = answer_all(trained, models, design, encoder, probabilities)
        for topics, experiment in (*inside.items(), *outside.items()):
            whole = answers.get(experiment) or answers[outside[TOGETHER]]
            own = {name: a.about(experiment.tested) for name, a in whole.items()}
            results += summarise(
                experiment, own, age_classes=planner.classes_name(experiment), topics=topics
            )
        notes += planner.notes
    if not results:
        raise CorpusError(notes[0])
    dataset = replace(
        dataset, selection=replace(dataset.selection, age_classes=selection.age_classes)
    )
    tables, pictured = _tables(results, seen, unseen)
    found = conclude(results, dataset, design, encoder, notes)
    return replace(found, paper_tables=tables, pictured=pictured)


def choose_topics(documents: Sequence[Document], design: Design) -> tuple[list[str], list[str]]:
    """The topics named, else the three largest and the next three. Of a few, one stays unseen."""
    sizes = Counter(document.topic for document in documents if document.topic)
    named = [*design.train_topics, *design.test_topics]
    if unknown := [topic for topic in named if topic not in sizes]:
        raise CorpusError(
            f"No document has the topic {unknown[0]!r}. The topics are: "
            f"{', '.join(sorted(sizes)) or 'none yet; run `corpus tag-topics`'}."
        )
    if len(set(named)) < len(named) or MIXED_TOPIC in design.test_topics:
        raise CorpusError(f"Name each topic once; {MIXED_TOPIC} never counts as unseen.")
    free = sorted(set(sizes) - {*named, MIXED_TOPIC}, key=lambda topic: (-sizes[topic], topic))
    room = len(free) if design.test_topics else max(1, len(free) - 1)
    seen = list(design.train_topics or free[: min(_TOPICS_A_SIDE, room)])
    return seen, list(design.test_topics or [t for t in free if t not in seen][:_TOPICS_A_SIDE])


@dataclass
class _Planner:
    """The experiments for one set of age classes. One that the corpus cannot fill is noted."""

    dataset: Dataset
    batch: Batch
    scheme: str
    notes: list[str] = field(default_factory=list)

    def in_domain(self, seen: Sequence[str]) -> Iterator[tuple[str, Experiment]]:
        """80/20 within each topic, and within the topics together."""
        for name, topics in _each_and_together(seen).items():
            rows, seed = self._rows(topics), self.dataset.selection.seed
            try:
                split = in_domain_split([self.batch.documents[r] for r in rows], seed=seed)
                train = [rows[i] for i in (*split.train, *split.validation)]
                yield name, self._experiment(IN_DOMAIN, name, train, [rows[i] for i in split.test])
            except CorpusError as error:
                self.notes.append(f"No {self.scheme} in-domain result for {name}. {error}")

    def out_domain(
        self, seen: Sequence[str], unseen: Sequence[str]
    ) -> Iterator[tuple[str, Experiment]]:
        """Trained on all of the seen topics, tested on each of the others."""
        if not (seen and unseen):
            self.notes.append("Out-domain needs two topics or more. Run `corpus tag-topics`.")
            return
        documents, train = self.batch.documents, self._rows(seen)
        tested = [row for row in self._rows(unseen) if not documents[row].extra]
        try:
            whole = self._experiment(OUT_DOMAIN, TOGETHER, train, tested)
        except CorpusError as error:
            self.notes.append(f"No {self.scheme} out-domain results. {error}")
            return
        for name, topics in _each_and_together(unseen).items():
            if test := [row for row in tested if documents[row].topic in topics]:
                yield name, replace(whole, folds=[Split(f"{self.scheme}, {name}", train, [], test)])

    def classes_name(self, experiment: Experiment) -> str:
        """What to call the classes: a corpus may have fewer or more than the paper's five."""
        count = len(experiment.classes)
        if self.scheme != _FIVE or count == 5:
            return self.scheme
        name = f"{count}-class" if count > 2 else ",".join(experiment.classes)
        self.notes.append(
            f"{name} stands for the paper's five classes, where the corpus has only "
            f"{', '.join(experiment.classes)}. Its scores cannot be set beside the paper's."
        )
        return name

    def _rows(self, topics: Collection[str]) -> list[int]:
        """The topics' documents, by the authors who write mainly on them."""
        rows = [row for row, d in enumerate(self.batch) if not topics or d.topic in topics]
        documents = self.batch.documents
        authors = {documents[row].author for row in rows if not documents[row].extra}
        return [row for row in rows if documents[row].author in authors]

    def _experiment(self, split: str, name: str, train: list[int], test: list[int]) -> Experiment:
        fold = Split(f"{self.scheme}, {name}", train, [], test)
        return self.dataset.experiment(split, self.batch, [fold])


def _each_and_together(topics: Sequence[str]) -> dict[str, Sequence[str]]:
    each: dict[str, Sequence[str]] = {topic: [topic] for topic in topics if len(topics) > 1}
    return each | {TOGETHER: topics}


def _tables(
    results: Sequence[Result], seen: Sequence[str], unseen: Sequence[str]
) -> tuple[list[Table], list[Result]]:
    """The paper's tables and figures, and the results that the figures show."""
    trained = ", ".join(seen) or "all documents"
    titles = {
        IN_DOMAIN: f"Table 2. In-domain weighted F1, on {trained}",
        OUT_DOMAIN: f"Table 3. Out-domain weighted F1, trained on {trained}, "
        f"tested on {', '.join(unseen)}",
    }
    tables, figures, pictured = [], [], []
    for number, (split, title) in enumerate(titles.items(), 1):
        if some := [result for result in results if result.experiment.split == split]:
            tables.append(_table(title, by_experiment(some)))
            shown = [r for r in some if r.model == "all" and r.details["topics"] == TOGETHER]
            figures += [confusion_table(result, f"Figure {number}") for result in shown[:1]]
            pictured += shown[:1]
    return tables + figures, pictured


def _table(title: str, groups: Sequence[Sequence[Result]]) -> Table:
    return Table(
        title,
        ["classes", "topic", "trained", "tested", *(result.model for result in groups[0])],
        [
            [
                *group[0].details.values(),
                group[0].n_train,
                group[0].n_test,
                *(result.scores["weighted_f1"] for result in group),
            ]
            for group in groups
        ],
    )
