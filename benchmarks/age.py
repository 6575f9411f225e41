"""Age, gender and topic on TAG-it's test files, and age in classes and in years on blogs."""

from dataclasses import replace

from author_profiling.evaluation import Design
from corpus.selection import Selection

from .accuracy import Trial, main

_MODELS = ("majority", "topic-only", "ngram-svm", "stack")
_WITH_PAPER = ("majority", "topic-only", "lexicon", "syntax", "all", "ngram-svm", "stack")
_SCORES = ("accuracy", "macro_f1")
_TEST_1 = Design(train_sources=("tagit-train",), test_sources=("tagit-1",))
_TEST_2A = replace(_TEST_1, test_sources=("tagit-2a",))
_AGE = Selection(task="age", keep_stated_ages=True)
_BLOGS = replace(_AGE, sources=("blogs",), age_classes="13-17,23-27,33-48")
_EXACT = Selection(task="exact-age", sources=("blogs",))
_ERRORS = ("mae", "coverage")


def _and_masked(trial: Trial) -> tuple[Trial, Trial]:
    """The trial with stated ages kept, as in published work, and masked, as by default."""
    masked = replace(trial.selection, keep_stated_ages=False)
    return trial, replace(trial, name=f"{trial.name}-masked", selection=masked, models=_MODELS)


TRIALS = (
    *_and_masked(Trial("test-1", _AGE, _TEST_1, _WITH_PAPER, _SCORES)),
    *_and_masked(Trial("test-2a", _AGE, _TEST_2A, _WITH_PAPER, _SCORES)),
    *_and_masked(
        Trial(
            "2-class", replace(_AGE, age_classes="2-class"), _TEST_1, _WITH_PAPER, ["weighted_f1"]
        )
    ),
    Trial("gender", replace(_AGE, task="gender"), _TEST_1, _MODELS, _SCORES),
    Trial("topic", replace(_AGE, task="topic"), _TEST_1, ("majority", *_MODELS[2:]), _SCORES),
    *_and_masked(Trial("blogs", _BLOGS, Design(split="cv"), _MODELS, _SCORES)),
    Trial("exact-age", _EXACT, Design(split="cv"), ("median", "topic-only", "stack"), _ERRORS),
    Trial(
        "exact-age-train-words",
        replace(_EXACT, train_words=8000),  # what `profile train` takes of so many authors
        Design(split="cv"),
        ("stack",),
        _ERRORS,
    ),
)

if __name__ == "__main__":
    main(TRIALS, __doc__)
