"""The age paper's Tables 2 and 3, and its two confusion matrices."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from corpus.database import Database
from corpus.documents import load_documents
from corpus.errors import CorpusError
from corpus.output.tables import Table
from corpus.selection import MIXED_TOPIC, Document, Selection
from corpus.splits import Split, in_domain_split

from ..features.batch import Batch
from .answers import Answers
from .design import IN_DOMAIN, OUT_DOMAIN, Design
from .experiment import Experiment
from .planning import batch_of
from .report import confusion_table
from .results import Result, by_experiment, summarise
from .run import PARSING_MODELS, answer, check_models

TOGETHER = "together"

_TOPICS_A_SIDE = 3


def replicate(
    db: Database, selection: Selection, design: Design, models: Sequence[str], encoder: str | None
) -> tuple[list[Result], list[Table], list[str]]:
    models = list(dict.fromkeys(["majority", *PARSING_MODELS, *models]))
    schemes = [selection.age_classes] if selection.age_classes else ["5-class", "2-class"]
    results: list[Result] = []
    notes = []
    for scheme in schemes:
        documents = load_documents(db, replace(selection, age_classes=scheme))
        if scheme == schemes[0]:
            seen, unseen = choose_topics(documents, design)
        used = [d for d in documents if not seen or d.topic in (*seen, *unseen)]
        run = _Run(batch_of(used, design), scheme, models, design, selection.seed, encoder)
        for part in (run.in_domain(seen), run.out_domain(seen, unseen)):
            results += part
        notes += run.notes
    if not results:
        raise CorpusError(notes[0])
    return results, _tables(results, seen, unseen), notes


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


class _Run:
    """The experiments for one set of age classes. One that the corpus cannot fill is noted."""

    def __init__(
        self,
        batch: Batch,
        scheme: str,
        models: Sequence[str],
        design: Design,
        seed: int,
        encoder: str | None,
    ) -> None:
        self.batch, self.scheme, self.models = batch, scheme, models
        self.design, self.seed, self.encoder = design, seed, encoder
        self.notes: list[str] = []

    def in_domain(self, seen: Sequence[str]) -> Iterator[Result]:
        """80/20 within each topic, and within the topics together."""
        for name, topics in _each_and_together(seen).items():
            rows = self._rows(topics)
            try:
                split = in_domain_split([self.batch.documents[r] for r in rows], seed=self.seed)
                train = [rows[i] for i in (*split.train, *split.validation)]
                experiment = self._experiment(IN_DOMAIN, name, train, [rows[i] for i in split.test])
            except CorpusError as error:
                self.notes.append(f"No {self.scheme} in-domain result for {name}. {error}")
                continue
            yield from summarise(
                experiment, self._answers(experiment), age_classes=self.scheme, topics=name
            )

    def out_domain(self, seen: Sequence[str], unseen: Sequence[str]) -> Iterator[Result]:
        """One model, trained on all of the seen topics, tested on each of the others."""
        if not (seen and unseen):
            self.notes.append("Out-domain needs two topics or more. Run `corpus tag-topics`.")
            return
        train = self._rows(seen)
        try:
            whole = self._experiment(OUT_DOMAIN, TOGETHER, train, self._rows(unseen))
        except CorpusError as error:
            self.notes.append(f"No {self.scheme} out-domain results. {error}")
            return
        answers = self._answers(whole)
        for name, topics in _each_and_together(unseen).items():
            if test := self._rows(topics):
                yield from summarise(
                    self._experiment(OUT_DOMAIN, name, train, test),
                    {model: a[np.isin(a.document, test)] for model, a in answers.items()},
                    age_classes=self.scheme,
                    topics=name,
                )

    def _rows(self, topics: Collection[str]) -> list[int]:
        return [row for row, d in enumerate(self.batch) if not topics or d.topic in topics]

    def _experiment(self, split: str, name: str, train: list[int], test: list[int]) -> Experiment:
        fold = Split(f"{self.scheme}, {name}", train, [], test)
        return Experiment(task="age", split=split, batch=self.batch, folds=[fold], seed=self.seed)

    def _answers(self, experiment: Experiment) -> dict[str, Answers]:
        check_models(self.models, [experiment])
        return {name: answer(experiment, name, self.design, self.encoder) for name in self.models}


def _each_and_together(topics: Sequence[str]) -> dict[str, Sequence[str]]:
    each: dict[str, Sequence[str]] = {topic: [topic] for topic in topics if len(topics) > 1}
    return each | {TOGETHER: topics}


def _tables(results: Sequence[Result], seen: Sequence[str], unseen: Sequence[str]) -> list[Table]:
    trained = ", ".join(seen) or "all documents"
    titles = {
        IN_DOMAIN: f"Table 2. In-domain weighted F1, on {trained}",
        OUT_DOMAIN: f"Table 3. Out-domain weighted F1, trained on {trained}, "
        f"tested on {', '.join(unseen)}",
    }
    tables, figures = [], []
    for number, (split, title) in enumerate(titles.items(), 1):
        if some := [result for result in results if result.experiment.split == split]:
            tables.append(_table(title, by_experiment(some)))
            shown = [r for r in some if r.model == "all" and r.details["topics"] == TOGETHER]
            figures += [confusion_table(result, f"Figure {number}") for result in shown[:1]]
    return tables + figures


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
