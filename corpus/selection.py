"""What to take from the database, and the documents that come out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, TypeVar

from .ages import AgeRange
from .errors import CorpusError
from .tasks import IRONIC, IRONY

ALL_LANGUAGES = "all"
MIXED_TOPIC = "different-topics"
POST_SEPARATOR = "\n\n"
# The age paper's rule, which holds wherever a document is a sample of its author's text.
MIN_WORDS, MAX_WORDS = 200, 1000
MAX_SEED = 2**31 - 1

K = TypeVar("K", bound=tuple[object, object])


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The options that `corpus export` and `profile` share: equal options, equal documents."""

    sources: tuple[str, ...] = ()
    task: str | None = None  # age if the sources have ages, else the first they have labels for
    age_classes: str | None = None
    min_words: int | None = None
    max_words: int | None = None  # stop after the post that passes it; 0 takes everything
    train_words: int | None = None  # of each training author, in several documents
    lang: str | None = None  # the sources' main language; `all` keeps every one
    keep_stated_ages: bool = False
    keep_duplicates: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        require_several("sources", self.sources)
        for name in ("min_words", "max_words", "train_words", "seed"):
            value = getattr(self, name)
            if value is not None or name == "seed":
                require_count(name, value)


def require_count(name: str, value: Any) -> None:
    """Check an option given from Python, as the commands' parser does."""
    if not (hasattr(value, "__index__") and 0 <= value <= MAX_SEED):
        raise CorpusError(f"{name} is {value!r}. Give a whole number from 0 to {MAX_SEED}.")


def require_several(name: str, value: object) -> None:
    """A lone string would be read letter by letter."""
    if isinstance(value, str | PathLike):
        raise CorpusError(f"{name} takes several values: write {name}=({value!r},).")


def main_group(words: Mapping[K, int]) -> K:
    """The (label, topic or forum) that stands for an author: where they wrote most words.

    A group without a label wins only if none has one.
    """
    return max(words, key=lambda group: (group[0] is not None, words[group], str(group)))


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """Masked posts of one author under one true label: a single post, where posts are labelled.

    Only `posts` is needed to ask a model for a prediction.
    """

    posts: tuple[str, ...] = field(repr=False)
    author: str = ""  # a pseudonym
    label: str | None = None  # for the selection's task
    age: AgeRange | None = None
    age_span: AgeRange | None = None  # of its posts, whose median is `age`
    age_class: str | None = None
    gender: str | None = None
    topic: str | None = None
    lang: str = "und"
    year: int | None = None  # of a single post
    labels: Mapping[str, str] = field(default_factory=dict, hash=False)  # stored ones, by name
    predicted_irony: tuple[float, str] | None = None  # a stored score, and the model that gave it
    source: str = ""
    words: int = 0  # as counted before masking
    shortest_post: int = 0  # in words
    post_ids: tuple[int, ...] = ()  # rows of the `posts` table; they never leave the database
    purpose: str | None = None  # "measure" or "train", for a post from a label sheet
    extra: bool = False  # an author's further document, from `train_words`; it only trains

    @property
    def text(self) -> str:
        return POST_SEPARATOR.join(self.posts)

    @property
    def irony(self) -> bool | None:
        return self.labels[IRONY.name] == IRONIC if IRONY.name in self.labels else None
