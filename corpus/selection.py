"""What to take from the database, and the documents that come out."""

from dataclasses import dataclass, field

from .ages import AgeRange

ALL_LANGUAGES = "all"
MIXED_TOPIC = "different-topics"
IRONIC, NOT_IRONIC = "ironic", "not-ironic"
POST_SEPARATOR = "\n\n"


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The options that `corpus export` and `profile` share: equal options, equal documents."""

    sources: tuple[str, ...] = ()
    task: str | None = (
        None  # age if the sources have ages, else the first task they have labels for
    )
    age_classes: str | None = None
    min_words: int = 200
    max_words: int = 1000  # stop after the post that passes it; 0 takes everything
    lang: str | None = None  # the sources' main language; `all` keeps every one
    keep_stated_ages: bool = False
    keep_duplicates: bool = False
    seed: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """Masked posts of one author under one true label: a single post, where posts are labelled.

    Only `posts` is needed to ask a model for a prediction.
    """

    posts: tuple[str, ...] = field(repr=False)
    author: str = ""  # a pseudonym
    label: str | None = None  # the class, for the selection's task
    age: AgeRange | None = None
    age_class: str | None = None
    gender: str | None = None
    topic: str | None = None
    lang: str = "und"
    year: int | None = None  # of a single post
    irony: bool | None = None
    predicted_irony: tuple[float, str] | None = None  # a stored score, and the model that gave it
    source: str = ""
    words: int = 0  # as counted before masking
    post_ids: tuple[int, ...] = ()  # rows of the `posts` table; they never leave the database
    purpose: str | None = None  # "measure" or "train", for a post from a label sheet

    @property
    def text(self) -> str:
        return POST_SEPARATOR.join(self.posts)
