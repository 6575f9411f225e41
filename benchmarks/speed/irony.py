"""From an irony model to a ranking and a label sheet for a whole corpus.

The first release would take hours, so its time for a few posts, less its time for one, is
extrapolated.
"""

import json
import shutil
from collections.abc import Iterator

from .. import synthetic
from ..harness import DATA, Bench, Row, timed, timed_release

_TWEETS, _POSTS = 400, 600


def run(bench: Bench) -> Iterator[Row]:
    folder, model = bench.folder, bench.folder / "irony.model"
    lines = (DATA / "ironita" / "training_ironita2018.csv").read_bytes().splitlines(keepends=True)
    (folder / "tweets.csv").write_bytes(b"".join([lines[0], *lines[1 :: len(lines) // _TWEETS]]))
    synthetic.write_corpus(folder / "few.jsonl", posts=_POSTS, authors=20, forums=3)
    small = ("--db", folder / "irony-release.db")
    for name in ("tweets.csv", "few.jsonl"):
        timed_release(bench, "corpus", "import", folder / name, *small)
    timed_release(bench, "profile", "train", "--source", "tweets", "--out", model, *small)
    few = timed_release(bench, "profile", "predict", model, "--source", "few", *small).seconds
    loading = timed_release(bench, "profile", "predict", model, "-", stdin="Che bello.").seconds
    posts = round(synthetic.PAPER_POSTS * bench.share)
    theirs = loading + (few - loading) / _POSTS * posts

    database = shutil.copy(synthetic.database(bench, bench.share), folder / "irony.db")
    scoring = timed("profile", "predict", model, "--db", database, "--json")
    sheet = timed("corpus", "label", "sample", "--db", database, "--out", folder / "sheet.csv")
    seconds = scoring.seconds + sheet.seconds
    details: dict[str, object] = {
        "posts": posts,
        "seconds": seconds,
        "baseline_seconds": theirs,
        "mb": scoring.megabytes,
        "agreement": json.loads(scoring.stdout)["agreement"]["rank_correlation"],
    }
    yield Row("irony scoring, first release", theirs / seconds, 20, details)
