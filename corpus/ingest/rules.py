"""Posts on their way in, and what they need to be kept."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from ..ages import OLDEST, AgeRange, age_on
from ..compute.parallel import stream
from ..database import batches
from ..text import ESCAPED, MAX_POST_CHARACTERS, clean, count_words
from ..text.measuring import measure
from .crawled import Row

# Posts dropped, by reason, age and gender.
Funnel = Counter[tuple[str, AgeRange | None, str | None]]

_POSTS_A_JOB = 1000
_JOBS_WORTH_PROCESSES = 16  # Each takes half a second to start.


@dataclass(frozen=True, slots=True)
class Author:
    """A row of `authors`, as far as ingest needs it."""

    id: int
    birth_date: date | None = None
    gender: str | None = None


@dataclass(slots=True)
class Post:
    """A post on its way in.

    `author` is a stored author, or else the reason why the author is not kept, such as `guest`.
    `text` is never looked at in that case, so a caller need not extract it.
    """

    author: Author | str
    text: str = field(default="", repr=False)
    forum_id: int | None = None
    platform_id: int | None = None
    thread_id: int | None = None
    position: int | None = None
    posted_at: datetime | None = None
    age: AgeRange | None = None  # else worked out from the birth date
    labels: Mapping[str, str] = field(default_factory=dict)
    origin: str = ""  # file and line, for a refusal
    markup: str = "none"  # still in `text`


@dataclass(frozen=True)
class Rules:
    """What a post needs to be kept. With `min_age`, that includes a known age."""

    min_words: int = 0
    min_age: int | None = None
    append: bool = False  # an import may bring other posts by authors whom its source holds


def objection(post: Post, rules: Rules) -> str | None:
    """The reason for which `ingest` would drop the post, if any. Nothing is stored or counted."""
    if isinstance(post.author, str):
        return post.author
    text = clean(post.text)
    age = _age(post, post.author)
    return _age_objection(age, rules) or _text_objection(text, count_words(text), rules)


def _age(post: Post, author: Author) -> AgeRange | None:
    if post.age or not (author.birth_date and post.posted_at):
        return post.age
    years = age_on(post.posted_at, author.birth_date)
    return AgeRange(years, years) if 0 <= years <= OLDEST else None


def _age_objection(age: AgeRange | None, rules: Rules) -> str | None:
    if rules.min_age is None:
        return None
    return "no_age" if age is None else "under_age" if age.low < rules.min_age else None


def _text_objection(text: str, words: int, rules: Rules) -> str | None:
    if words < rules.min_words:
        return "too_short"
    if len(text) > MAX_POST_CHARACTERS:
        return "too_long"
    return None if text else "empty"


def passing(
    incoming: Iterable[Post], rules: Rules, funnel: Funnel
) -> Iterator[tuple[list[Row], set[str]]]:
    """In batches, the rows of the posts that pass, and the people whom they quote."""
    waiting: deque[list[tuple[Post, Author, AgeRange | None]]] = deque()

    def texts() -> Iterator[list[tuple[str, str]]]:
        for batch in batches(iter(incoming), _POSTS_A_JOB):
            waiting.append(list(_of_age(batch, rules, funnel)))
            yield [(post.text, post.markup) for post, _, _ in waiting[-1]]

    for measures, quoted in stream(measure, texts(), processes_from=_JOBS_WORTH_PROCESSES):
        rows = []
        for (post, author, age), (cleaned, words, text_hash, lang) in zip(
            waiting.popleft(), measures, strict=True
        ):
            text = post.text if cleaned is None else cleaned
            if reason := _text_objection(text, words, rules):
                funnel[reason, age, author.gender] += 1
                continue
            rows.append(
                {
                    "author_id": author.id,
                    "forum_id": post.forum_id,
                    "platform_id": post.platform_id,
                    "thread_id": post.thread_id,
                    "position": post.position,
                    "posted_at": post.posted_at,
                    "age_min": age and age.low,
                    "age_max": age and age.high,
                    "lang": lang,
                    "words": words,
                    "text_hash": text_hash,
                    "text": text,
                    "labels": post.labels,
                    "origin": post.origin,
                    "escaped": post.text if post.markup == ESCAPED else None,
                }
            )
        yield rows, quoted


def _of_age(
    batch: Iterable[Post], rules: Rules, funnel: Funnel
) -> Iterator[tuple[Post, Author, AgeRange | None]]:
    for post in batch:
        if isinstance(author := post.author, str):
            funnel[author, None, None] += 1
        elif reason := _age_objection(age := _age(post, author), rules):
            funnel[reason, age, author.gender] += 1
        else:
            yield post, author, age
