"""What can be predicted. A built-in task is one entry here; any stored label is a task too."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .ages import AgeRange
from .errors import CorpusError

IRONIC, NOT_IRONIC = "ironic", "not-ironic"


class Kind(StrEnum):
    CLASSES = "classes"
    ORDERED = "ordered classes"
    NUMBER = "number"


class Facts(NamedTuple):
    """What is known about some posts of one author."""

    age: AgeRange | None
    age_class: str | None
    gender: str | None
    topic: str | None
    labels: Mapping[str, str]


@dataclass(frozen=True)
class Task:
    """Without `read` and `column`, the label is the one stored under the task's name."""

    name: str
    kind: Kind = Kind.CLASSES
    unit: str = "author"  # or "post"; `corpus.documents.settle_task` says which the data has
    read: Callable[[Facts], str | None] | None = None
    column: str | None = None  # the table and column that `read` depends on
    by_age_class: bool = False  # its classes are those of --age-classes
    all_text: bool = False  # by default a document has all of an author's text, in any language
    across_topics: bool = True  # it can be tested on topics unseen in training
    scored_class: str | None = None  # the class whose probability ranks posts and authors
    way_to_label: str = "Import a file with --label NAME=HEADER."

    def label(self, facts: Facts) -> str | None:
        return self.read(facts) if self.read else facts.labels.get(self.name)


AGE = Task(
    "age",
    Kind.ORDERED,
    read=lambda facts: facts.age_class,
    column="posts.age_min",
    by_age_class=True,
    way_to_label="Import a file with an age column, or choose other --age-classes.",
)
IRONY = Task(
    "irony",
    unit="post",
    all_text=True,
    scored_class=IRONIC,
    way_to_label="Import a labelled set, or label posts with `corpus label sample`.",
)
GENDER = Task(
    "gender",
    read=lambda facts: facts.gender,
    column="authors.gender",
    way_to_label="Import a file with a gender column.",
)
TOPIC = Task(
    "topic",
    read=lambda facts: facts.topic,
    column="forums.topic",
    across_topics=False,
    way_to_label="Run `corpus tag-topics` first.",
)
EXACT_AGE = Task(
    "exact-age",
    Kind.NUMBER,
    read=lambda facts: str(facts.age) if facts.age and facts.age.low == facts.age.high else None,
    column="posts.age_min",
    way_to_label="Import ages to the year, or use --task age.",
)
# The first that a source has labels for is its default.
TASKS = {task.name: task for task in (AGE, IRONY, GENDER, TOPIC, EXACT_AGE)}

# A label becomes a column or an XML attribute of its own name, beside these.
_TAKEN = re.compile(
    "id|author|text|age_class|age_group|birth_date|date|forum|lang|source|year|cohort|words"
    "|post_lengths|predicted_.*|xmlns"
)


def task_named(name: str) -> Task:
    """The built-in task of this name, or else that of a user's own label."""
    return TASKS.get(name) or Task(name)


def label_name(name: str) -> str:
    """The name under which a user's label is stored, if it can be one."""
    name = name.strip().lower()
    if not re.fullmatch(r"[^\W\d_][^\W_]*(?:(?:_[^\W_]+)*|(?:-[^\W_]+)*)", name):
        raise CorpusError(
            f"{name!r} cannot name a label. Use one word, such as region or first_language."
        )
    if task_named(name).read or _TAKEN.fullmatch(name.replace("-", "_")):
        raise CorpusError(f"{name!r} has a meaning of its own here. Give the label another name.")
    return name
