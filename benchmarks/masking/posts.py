"""The TAG-it test posts that were labelled, drawn by rules that know nothing of any masker."""

import re
from random import Random

from corpus.readers import read_records

from ..harness import DATA

FILES = ("test_task1.txt", "test_task2a.txt")
SEED = 14
RANDOM_POSTS = 1500

# Contacts are too rare for a random sample to say much about them.
_AT_SIGN_OR_LONG_NUMBER = re.compile(r"@|(?:\d[ ./-]?){9}")
_LONGEST = 600


def test_posts() -> list[str]:
    return [record.text for name in FILES for record in read_records(DATA / "tag-it" / name)]


def draw(posts: list[str]) -> dict[str, list[int]]:
    """The numbers of the posts in each stratum."""
    written = [number for number, text in enumerate(posts) if text]
    plain = Random(SEED).sample(written, RANDOM_POSTS)
    numbered = [
        number
        for number in sorted(set(written) - set(plain))
        if len(posts[number]) <= _LONGEST and _AT_SIGN_OR_LONG_NUMBER.search(posts[number])
    ]
    return {"random": plain, "numbered": numbered}
