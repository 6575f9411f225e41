"""`python -m benchmarks.imitation`: how closely the fast irony scorer follows its model.

The model learns from IronITA's tweets, and both score the posts of TAG-it's first test file.
"""

import tempfile
from itertools import chain
from pathlib import Path
from random import Random

import click
from scipy.stats import spearmanr

from author_profiling.inputs import from_file
from author_profiling.prediction import predict, single_posts
from author_profiling.student import imitate
from author_profiling.training import train
from corpus.database import Database
from corpus.importing import import_files
from corpus.selection import Selection

from .harness import DATA

_COMPARED_AUTHORS = 100


@click.command()
@click.option("--sample", "sizes", type=int, multiple=True, default=(1500, 5000))
def main(sizes: tuple[int, ...]) -> None:
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "corpus.db")) as db:
        import_files(db, [DATA / "ironita" / "training_ironita2018.csv"])
        model = train(db, Path(folder, "irony.model"), Selection(task="irony"))
    authors = from_file(DATA / "tag-it" / "test_task1.txt", model.card)
    Random(0).shuffle(authors)
    compared = authors[:_COMPARED_AUTHORS]
    others = list(chain.from_iterable(map(single_posts, authors[_COMPARED_AUTHORS:])))
    Random(0).shuffle(others)
    full = list(predict(model, compared))
    for size in sizes:
        fast = list(predict(imitate(model, others[:size]), compared))
        for unit, both in (
            (
                "posts",
                [[post for author in side for post in author.posts] for side in (full, fast)],
            ),
            ("authors", [full, fast]),
        ):
            scores = [[one.score for one in side if one.score is not None] for side in both]
            correlation = spearmanr(*scores).statistic
            click.echo(f"Sample of {size:,}: {correlation:.2f} on {len(scores[0]):,} {unit}")


main()
