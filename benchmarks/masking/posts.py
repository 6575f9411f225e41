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
RANDOM_POSTS = 1500

# Contacts are too rare for a random sample to say much about them.
_AT_SIGN_OR_LONG_NUMBER = re.compile(r"@|(?:\d[ ./-]?){9}")
_LONGEST = 600


def read_test_posts() -> list[str]:
    return [record.text for name in FILES for record in read_records(DATA / "tag-it" / name)]


def draw(posts: list[str]) -> dict[str, list[int]]:
    """The numbers of the posts in each stratum.

    The masker was changed after its errors on "first" and "numbered" were read, so only "second"
    is a fair test. It has been scored twice, and its errors never read.
    Draw and label a third sample before you learn from the errors on that.
    """
    written = [number for number, text in enumerate(posts) if text]
    plain = Random(SEED).sample(written, RANDOM_POSTS)
    numbered = [
        number
        for number in sorted(set(written) - set(plain))
        if len(posts[number]) <= _LONGEST and _AT_SIGN_OR_LONG_NUMBER.search(posts[number])
    ]
    unseen = sorted(set(written) - set(plain) - set(numbered))
    return {
        "first": plain,
        "numbered": numbered,
        "second": Random(SEED).sample(unseen, RANDOM_POSTS),
    }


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
