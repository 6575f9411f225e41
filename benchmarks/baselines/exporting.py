"""An out-domain export in pandas: read, group, cut, write. It neither masks nor de-duplicates."""

import sqlite3
import sys
from pathlib import Path

import pandas

QUERY = """
SELECT author_id, age_min AS age, gender, topic, posts.lang, words, text
FROM posts JOIN authors ON authors.id = author_id JOIN forums ON forums.id = forum_id
"""


def main(database: str, out: str) -> None:
    posts = pandas.read_sql(QUERY, sqlite3.connect(database))
    posts = posts[(posts.lang == posts.lang.mode()[0]) & posts.age.between(20, 69)]
    posts["age_class"] = posts.age // 10 * 10
    cell = ["author_id", "age_class", "topic"]
    words = posts.groupby(cell).words.sum()
    largest = words[words >= 200].sort_values().reset_index().groupby("author_id").tail(1)
    posts = posts.merge(largest[cell]).sample(frac=1, random_state=0)
    posts = posts[posts.groupby("author_id").words.cumsum() - posts.words <= 1000]
    documents = posts.groupby(cell, as_index=False).agg(
        text=("text", "\n\n".join), age=("age", "median"), gender=("gender", "first")
    )
    unseen = documents.topic.isin(
        documents.topic.drop_duplicates().sample(frac=0.2, random_state=0)
    )
    validation = documents[~unseen].sample(frac=1 / 8, random_state=0)
    train = documents[~unseen].drop(validation.index)
    Path(out).mkdir()
    for name, side in (("train", train), ("validation", validation), ("test", documents[unseen])):
        side.to_json(Path(out, f"{name}.jsonl"), orient="records", lines=True, force_ascii=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
