"""`stack` beside `ngram-svm` on labels that it has no recipe for, or the wrong one."""

from author_profiling.evaluation import Design
from corpus.selection import Selection

from .accuracy import PROLIFIC, Trial, main

_TASKS = {
    "tagit-train": ("decade", "sex", "subject"),
    PROLIFIC: ("sex", "industry", "irony"),
}
TRIALS = tuple(
    Trial(
        f"{source}-{task}",
        Selection(task=task, sources=(source,), max_words=1000),
        Design(split="cv"),
        ("ngram-svm", "stack"),
        ("accuracy", "macro_f1"),
    )
    for source, tasks in _TASKS.items()
    for task in tasks
)

if __name__ == "__main__":
    main(TRIALS, __doc__)
