"""What a reader of the scores must be told."""

from collections.abc import Iterator, Sequence

import numpy as np

from corpus.selection import Selection
from corpus.tasks import AGE, TOPIC

from .dataset import Dataset
from .design import Design
from .results import Result, by_experiment

_FEW_AUTHORS = 30


def on_settings(result: Result, selection: Selection, design: Design) -> Iterator[str]:
    if selection.sources:
        yield f"The documents are from {', '.join(selection.sources)}."
    if selection.keep_stated_ages:
        yield 'Stated ages ("ho 25 anni") were kept: they can give an age away.'
    elif result.experiment.task.column == AGE.column:
        yield 'Stated ages ("ho 25 anni") were masked; --keep-stated-ages keeps them.'
    if selection.keep_duplicates:
        yield "Repeated posts were kept, so the scores may be too high."
    if not design.placeholders:
        yield "Placeholders such as [URL] and #USER# were removed from the text."
    if design.recalibrate:
        yield (
            "Each decision was recalibrated on the answers for other test authors, so the scores "
            "assume that the test set's class shares are known."
        )


def on_dataset(dataset: Dataset) -> Iterator[str]:
    task, topics = dataset.task, dataset.topics
    if dataset.has_unknown_authors:
        yield (
            "Some texts came without an author, and each was taken for another person's. "
            "Whether one person is on both sides could not be checked."
        )
    if not (guessed := [topic for topic, forums in topics.items() if forums["model"]]):
        return
    doubtful = [topic for topic in guessed if topics[topic]["doubtful"]]
    consequence = (
        "so these scores measure agreement with the tagger's guesses, and not with the truth"
        if task.column == TOPIC.column
        else "and splits by topic and topic-only rest on its guesses"
    )
    yield (
        f"A model chose the topic of forums under {', '.join(guessed)}, {consequence}. "
        + (f"Some under {', '.join(doubtful)} are doubtful. " if doubtful else "")
        + "Check them with `corpus tag-topics --review topics.csv`."
    )


def on_results(results: Sequence[Result]) -> Iterator[str]:
    for group in by_experiment(results):
        first, experiment = group[0], group[0].experiment
        if any(document.purpose for document in experiment.documents):
            yield (
                "Of the posts from label sheets, only the random part is tested. "
                "The part chosen by score, and any other source, only trains."
            )
        has_topics = any(document.topic for document in experiment.documents)
        if not has_topics and any(result.model == "topic-only" for result in group):
            yield "No document has a topic, so topic-only equals majority. Run `corpus tag-topics`."
        if first.answers.n_authors < _FEW_AUTHORS:
            yield (
                f"Some {experiment.split} scores rest on fewer than {_FEW_AUTHORS} authors: "
                "even their intervals are rough."
            )
        with_auc = sum("auc" in fold for fold in first.folds)
        if 0 < with_auc < len(first.folds):
            yield (
                f"AUC rests on the {with_auc} of {len(first.folds)} folds that test both classes "
                f"({first.title})."
            )
        for result in group:
            if "auc" in result.scores and not result.is_baseline and _is_one_hot(result):
                yield f"{result.model} gives labels and no scores, so its AUC is its mean recall."
        always = first.test_majority
        best = max(result.scores.get("accuracy", 1) for result in group)
        if always and always["accuracy"] > best and not first.details:
            yield (
                f"Always answering {always['class']}, the test set's commonest class, has an "
                f"accuracy of {always['accuracy']:.3f} ({first.title}), above every model's."
            )
        for fold in experiment.folds if experiment.classes else ():
            untrained = set(experiment.labels[fold.test]) - set(experiment.labels[fold.train])
            if untrained:
                names = ", ".join(experiment.classes[code] for code in sorted(untrained))
                yield f"Training had no author of {names} ({fold.name}): those count as errors."


def _is_one_hot(result: Result) -> bool:
    return bool(np.isin(result.answers.scores, (0, 1)).all())
