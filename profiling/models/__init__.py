"""The models by name. Each is a scikit-learn estimator over Documents or plain strings."""

from importlib import import_module
from typing import Any

from corpus.errors import CorpusError
from corpus.tasks import TASKS, Kind, Task

# A model's module is imported only when it is asked for: some need torch or spaCy.
_CLASSIFIERS = {
    "majority": ("baselines", "Majority"),
    "topic-only": ("baselines", "TopicOnly"),
    "habits": ("baselines", "Habits"),
    "ngram-svm": ("svm", "NgramSvm"),
    "lexicon": ("linguistic", "Lexicon"),
    "syntax": ("linguistic", "Syntax"),
    "all": ("linguistic", "All"),
    "style-knn": ("style", "StyleKnn"),
    "style-vote": ("style", "StyleVote"),
    "stack": ("stack", "Stack"),
    "finetune": ("finetune", "Finetune"),
}
_REGRESSORS = {
    "median": ("exact_age", "Median"),
    "majority": ("exact_age", "Median"),  # the same baseline, by its name in other tasks
    "topic-only": ("exact_age", "TopicMedian"),
    "stack": ("exact_age", "StackRegressor"),
}
MODEL_NAMES = tuple(_CLASSIFIERS | _REGRESSORS)


def model_class(name: str, task: Task | None = None) -> type[Any]:
    """A `TextClassifier`, or an `AgeRegressor` if the task's label is a number."""
    models = _REGRESSORS if task and task.kind is Kind.NUMBER else _CLASSIFIERS
    if name not in models:
        for_task = f" for {task.name}" if task and name in MODEL_NAMES else ""
        raise CorpusError(f"There is no model {name!r}{for_task}. Choose from {', '.join(models)}.")
    module, class_name = models[name]
    found: type[Any] = getattr(import_module(f".{module}", __name__), class_name)
    return found


def make_model(
    name: str, task: Task | str | None, seed: int = 0, encoder: str | None = None
) -> Any:
    """An unfitted model for a built-in `task`, or for a label of your own if that is None.

    `encoder` is a Hugging Face name or a folder.

    Example: `make_model("stack", "age").fit(texts, labels).predict_proba(other_texts)`
    """
    from .recipes import built_in

    known = built_in(task)
    return model_class(name, TASKS.get(known or ""))(task=known, seed=seed, encoder=encoder)
