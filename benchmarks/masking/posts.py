"""The labelled TAG-it test posts, drawn by rules that know nothing of any masker.

TAG-it is by Cimino, Dell'Orletta and Nissim (EVALITA 2020). `labels.csv` is model-labelled, and
holds positions only: a post's number in the two test files, and characters within that post.
"""

import csv
import re
from collections import defaultdict
from pathlib import Path
from random import Random

from corpus.readers import read_records

from ..harness import DATA
from .scoring import Detail, LabelledPost

FILES = ("test_task1.txt", "test_task2a.txt")
SEED = 14

# Contacts are too rare for a random sample to say much about them.
_AT_SIGN_OR_LONG_NUMBER = re.compile(r"@|(?:\d[ ./-]?){9}")
_LONGEST = 600


def read_test_posts() -> list[str]:
    return [record.text for name in FILES for record in read_records(DATA / "tag-it" / name)]


def draw(posts: list[str]) -> dict[str, list[int]]:
    """The numbers of the posts in each stratum.

    The errors on "first" and "numbered" have been read, and the masker was made stricter after
    "second" and "third" were scored, so "fourth" is the fairest test. Draw and label another
    sample before you learn anything from that.
    """
    unused = {number for number, text in enumerate(posts) if text}

    def take(numbers: list[int]) -> list[int]:
        unused.difference_update(numbers)
        return numbers

    return {
        "first": take(Random(SEED).sample(sorted(unused), 1500)),
        "numbered": take([n for n in sorted(unused) if _may_hold_contact(posts[n])]),
        "second": take(Random(SEED).sample(sorted(unused), 1500)),
        "third": take(Random(SEED).sample(sorted(unused), 3000)),
        "fourth": take(Random(SEED).sample(sorted(unused), 4000)),
    }


def _may_hold_contact(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_AT_SIGN_OR_LONG_NUMBER.search(text))


def labelled_strata() -> dict[str, list[LabelledPost]]:
    details = defaultdict(list)
    with Path(__file__).with_name("labels.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            details[int(row["post"])].append(
                Detail(int(row["start"]), int(row["end"]), row["kind"])
            )
    posts = read_test_posts()
    return {
        stratum: [LabelledPost(posts[number], details[number]) for number in numbers]
        for stratum, numbers in draw(posts).items()
    }
