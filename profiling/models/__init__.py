"""The models by name. Each is a scikit-learn classifier over Documents or plain strings."""

from importlib import import_module
from typing import TYPE_CHECKING

from corpus.errors import CorpusError

if TYPE_CHECKING:
    from .base import TextClassifier

# A model's module is imported only when it is asked for: some need torch or spaCy.
_MODELS = {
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
MODEL_NAMES = tuple(_MODELS)


def model_class(name: str) -> type["TextClassifier"]:
    if name not in _MODELS:
        raise CorpusError(f"There is no model {name!r}. Choose from {', '.join(MODEL_NAMES)}.")
    module, class_name = _MODELS[name]
    found: type[TextClassifier] = getattr(import_module(f".{module}", __name__), class_name)
    return found


def make_model(name: str, task: str, seed: int = 0, encoder: str | None = None) -> "TextClassifier":
    """An unfitted model for `task`. `encoder` is a Hugging Face name or a folder.

    Example: `make_model("stack", "age").fit(texts, labels).predict_proba(other_texts)`
    """
    return model_class(name)(task=task, seed=seed, encoder=encoder)
