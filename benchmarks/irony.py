"""Irony of authors (PAN 2022) and of posts (IronITA, MultiPICo), with 95% intervals."""

from author_profiling.evaluation import Design
from corpus.selection import Selection

from .accuracy import Trial, main

_MODELS = ("majority", "habits", "ngram-svm", "stack")
_PAN = Selection(task="irony", sources=("pan",))


def _posts(name: str, train: tuple[str, ...], test: str, models: tuple[str, ...]) -> Trial:
    design = Design(train_sources=train, test_sources=(test,))
    return Trial(name, Selection(task="irony"), design, models, ("macro_f1", "auc"))


TRIALS = (
    Trial("pan-paper", _PAN, Design(split="cv"), ("style-knn", "style-vote"), ("accuracy",)),
    Trial("pan", _PAN, Design(split="cv", repeats=3), _MODELS, ("accuracy",)),
    Trial(
        "pan-no-placeholders",
        _PAN,
        Design(split="cv", repeats=3, placeholders=False),
        _MODELS,
        ("accuracy",),
    ),
    _posts("ironita", ("ironita-train",), "ironita-test", (*_MODELS, "finetune")),
    _posts("ironita-sentipolc", ("ironita-train", "sentipolc"), "ironita-test", _MODELS),
    _posts("multipico", ("ironita-train",), "multipico", _MODELS),
)

if __name__ == "__main__":
    main(TRIALS, __doc__)
