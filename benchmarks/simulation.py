"""A practice network shaped like the age paper's corpus, with TAG-it's posts."""

from datetime import date, datetime, timedelta
from math import exp
from statistics import NormalDist, fmean

from corpus.readers import read_records
from corpus.text import clean, count_words
from crawler.practice.model import Forum, Network
from crawler.practice.prose import Inventor

from .harness import DATA

# Unlike the training file, these still hold their shortest posts.
TAG_IT = ("test_task1.txt", "test_task2a.txt")
KEPT_POSTS_AN_AUTHOR = 348
SIGMA = 1.5

_LAST_DAY = datetime(2019, 12, 31)
_POSTS_A_THREAD = 60


def real_posts(files: tuple[str, ...] = TAG_IT) -> list[str]:
    records = (record for name in files for record in read_records(DATA / "tag-it" / name))
    return [text for record in records if (text := clean(record.text))]


def simulate(
    texts: list[str], *, authors: int, forums: int, seed: int = 0, real_size: bool = False
) -> Network:
    """Half the members never post, and a quarter of the rest, the `authors`, show a birth date.

    Each member is on one forum, and writes `texts` drawn at random over one to ten adult years.
    """
    inventor = Inventor(seed)
    random = inventor.random
    boards = [Forum(f"Forum {n}", layout="quirks", real_size=real_size) for n in range(forums)]
    share_kept = fmean(count_words(text) >= 20 for text in texts)
    activity = _lognormal(authors, mean=KEPT_POSTS_AN_AUTHOR / share_kept)
    members = [(count, n == 0) for count in activity for n in range(4)]
    members += [(0, n % 4 == 0) for n in range(4 * authors)]
    random.shuffle(members)
    for count, shows_birth_date in members:
        forum = random.choice(boards)
        member = inventor.person(
            date(random.randint(1952, 1989), 1, 1) + timedelta(random.randrange(365))
        )
        member.shows = "date" if shows_birth_date else "nothing"
        forum.members.append(member)
        seconds = random.randint(1, 10) * 365 * 86_400
        for number in range(count):
            if number % _POSTS_A_THREAD == 0:
                thread = inventor.thread("Discussione", 1, "Generale")
            time = _LAST_DAY - timedelta(seconds=random.randrange(seconds))
            post = inventor.post(member, time, thread, random.choice(texts))
            forum.posts.append(post)
    return Network(boards)


def _lognormal(count: int, mean: float) -> list[int]:
    """Evenly spaced quantiles, scaled to `mean`: a small random draw would miss it by far."""
    spread = [exp(NormalDist(0, SIGMA).inv_cdf((n + 0.5) / count)) for n in range(count)]
    return [max(1, round(value * mean / fmean(spread))) for value in spread]
