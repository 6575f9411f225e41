"""Accuracy of `corpus tag-topics` on nameless forums of five TAG-it authors.

python -m benchmarks.topics              the test files, to report
python -m benchmarks.topics --training   the training file, to choose settings
"""

import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import click

from corpus.database import Database
from corpus.importing import import_files
from corpus.readers import read_records
from corpus.selection import MIXED_TOPIC
from corpus.topics import ForumTopic, tag_topics

from .harness import DATA

AUTHORS_A_FORUM = 5
FORUMS_A_TOPIC = 5
MIXED_FORUMS = 10
OUR_NAMES = {
    "ANIME": "anime-manga",
    "AUTO-MOTO": "cars",
    "BIKES": "bicycles",
    "CELEBRITIES": "celebrities",
    "ENTERTAINMENT": "films",
    "GAMES": "gaming",
    "MEDICINE-AESTHETICS": "aesthetic-medicine",
    "METAL-DETECTING": "metal-detecting",
    "NATURE": "nature",
    "ROLE-GAMES": "role-playing",
    "SMOKE": "smoking",
    "SPORTS": "sport",
    "TECHNOLOGY": "technologies",
}

Posts = list[str]
Forum = tuple[str, list[Posts]]  # its true topic, and each author's posts


def authors_by_topic(files: Sequence[str]) -> dict[str, list[Posts]]:
    posts = defaultdict(list)
    for file in files:
        for record in read_records(DATA / "tag-it" / file):
            posts[OUR_NAMES[str(record.topic)], file, record.author].append(record.text)
    grouped = defaultdict(list)
    for (topic, *_), own in posts.items():
        grouped[topic].append(own)
    return grouped


def draw_forums(authors: dict[str, list[Posts]], random: Random) -> Iterator[Forum]:
    """Forums of one topic, then forums whose every author comes from another."""
    for topic, own in authors.items():
        shuffled = random.sample(own, len(own))
        for number in range(min(FORUMS_A_TOPIC, len(own) // AUTHORS_A_FORUM)):
            yield topic, shuffled[number * AUTHORS_A_FORUM : (number + 1) * AUTHORS_A_FORUM]
    for _ in range(MIXED_FORUMS):
        topics = random.sample(sorted(authors), AUTHORS_A_FORUM)
        yield MIXED_TOPIC, [random.choice(authors[topic]) for topic in topics]


def tag(forums: Sequence[Forum]) -> list[ForumTopic]:
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "corpus.db")) as db:
        rows = (
            {"forum": f"{number:03}", "author": f"{number}_{author}", "text": text}
            for number, (_, authors) in enumerate(forums)
            for author, posts in enumerate(authors)
            for text in posts
        )
        path = Path(folder, "forums.jsonl")
        path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        import_files(db, [path])
        return tag_topics(db)


@click.command()
@click.option("--training", is_flag=True, help="Use the training file.")
@click.option("--draws", default=5, show_default=True, help="Random groupings of the authors.")
def main(training: bool, draws: int) -> None:
    files = ["training_filtered.csv"] if training else ["test_task1.txt", "test_task2a.txt"]
    authors = authors_by_topic(files)
    outcomes: list[tuple[str, ForumTopic]] = []
    for seed in range(draws):
        forums = list(draw_forums(authors, Random(seed)))
        drawn = [(truth, found) for (truth, _), found in zip(forums, tag(forums), strict=True)]
        right = [truth == found.topic for truth, found in drawn if truth != MIXED_TOPIC]
        click.echo(f"draw {seed}: {sum(right)} of {len(right)}")
        outcomes += drawn
    summarise(outcomes)


def summarise(outcomes: Sequence[tuple[str, ForumTopic]]) -> None:
    single = [(truth, found) for truth, found in outcomes if truth != MIXED_TOPIC]
    groups = {
        "accuracy": single,
        "  at confidence 0.9 or more": [pair for pair in single if pair[1].confidence >= 0.9],
        "  below": [pair for pair in single if pair[1].confidence < 0.9],
        "mixed forums recognised": [pair for pair in outcomes if pair[0] == MIXED_TOPIC],
    }
    for name, pairs in groups.items():
        right = sum(truth == found.topic for truth, found in pairs)
        click.echo(f"{name}: {right / max(len(pairs), 1):.3f} ({right} of {len(pairs)})")
    errors = Counter((truth, found.topic) for truth, found in single if truth != found.topic)
    for (truth, guess), count in errors.most_common():
        click.echo(f"  {truth} taken for {guess}: {count}")


if __name__ == "__main__":
    main()
