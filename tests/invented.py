"""Invented people and text, and short ways to load and read them."""

import json
from functools import cache
from random import Random

from click.testing import CliRunner
from sqlalchemy import select
from wordfreq import top_n_list

from corpus.commands import main
from corpus.importing import import_files
from corpus.masking import Masker


@cache
def _vocabulary(lang):
    words = [word for word in top_n_list(lang, 3000, "small") if word.isalpha()]
    masker = Masker()
    words = [word for word in words if word in masker.mask(f"sotto {word} sopra")]  # no names
    return words, [1 / (rank + 15) for rank in range(len(words))]


def prose(seed, words=40, lang="it"):
    """Common words in random order: of a clear language, and like no other seed's."""
    return " ".join(Random(str(seed)).choices(*_vocabulary(lang), k=words))


def people(count=30, *, posts=6, topics=("cars", "pets", "sport"), prefix="u"):
    """Rows for authors of every age class in every topic, each with 40 words a post."""
    return [
        {
            "author": f"{prefix}{number}",
            "text": prose((prefix, number, post)),
            "age": 25 + 10 * (number // len(topics) % 5),
            "gender": "FM"[number % 2],
            "topic": topics[number % len(topics)],
        }
        for number in range(count)
        for post in range(posts)
    ]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def read_jsonl(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def load(db, folder, rows, source="study", **options):
    return import_files(db, [write_jsonl(folder / "rows.jsonl", rows)], source=source, **options)


def column(db, *columns):
    """A column's values, or several columns' tuples, in the order stored."""
    with db.read() as connection:
        query = select(*columns).order_by(*columns[0].table.primary_key)
        return [row[0] if len(row) == 1 else tuple(row) for row in connection.execute(query)]


def corpus(*arguments):
    """Run the `corpus` program. A traceback fails the test."""
    return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)
