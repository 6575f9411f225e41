"""Requests spent by a crawl, beside the age paper's strategy: `python -m benchmarks.thrift`."""

import argparse
import json
import sqlite3
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from corpus.ages import age_on
from corpus.text import count_words
from crawler.kinds import POSTS_A_PAGE, Kind
from crawler.practice import Network, Served, serve

from .harness import timed
from .simulation import TAG_IT, real_posts, simulate

_DOCUMENT_WORDS = 1000


def measure(network: Network, folder: Path) -> dict[str, object]:
    """Requests as the server counted them. Each crawl is checked against what it must hold."""
    with serve(network) as served:
        forums = ",".join(served.addresses.values())

        def crawl(database: str, *options: str) -> int:
            served.log.clear()
            pace = "-s", "DOWNLOAD_DELAY=0"
            where = "-a", f"forums={forums}", "--db", folder / database
            timed("scrapy", "crawl", "forumfree", *where, *pace, *options)
            return len(served.log)

        documents = crawl("documents.db", "-a", f"words_per_author={_DOCUMENT_WORDS}")
        profiles = sum(ask.kind is Kind.PROFILE for ask in served.log)
        _last_needed(served)  # fails if anyone lacks their document
        full = crawl("full.db")
        with closing(sqlite3.connect(folder / "full.db")) as connection:
            ((kept, authors),) = connection.execute(
                "SELECT count(*), count(DISTINCT author_id) FROM posts"
            )
        assert kept == len(network.expected())
        again = crawl("full.db")
        served.log.clear()
        timed("python", "-m", "benchmarks.baselines.spiders", "paper", forums)
        paper_documents, paper_full = _last_needed(served), len(served.log)
    return {
        "members": sum(len(forum.members) for forum in network.forums),
        "authors": authors,
        "kept_posts": kept,
        "documents": {
            "ours": documents,
            "of_which_profiles": profiles,
            "paper": paper_documents,
            "ratio": round(paper_documents / documents, 2),
        },
        "full": {"ours": full, "paper": paper_full, "ratio": round(paper_full / full, 2)},
        "unchanged_recrawl": {"ours": again, "share_of_full": round(again / full, 4)},
    }


def _last_needed(served: Served) -> int:
    """How many of the logged requests it took until every author had their document.

    That is 1,000 words of one age class or, for someone who has fewer, all that they have.
    """
    on_page: dict[tuple[int | None, int], Counter[int]] = defaultdict(Counter)
    in_all: dict[int, Counter[int]] = defaultdict(Counter)
    for forum in served.network.forums:
        place: Counter[int] = Counter()
        for post in sorted(forum.posts, key=lambda post: (post.time, post.id), reverse=True):
            if (author := post.author) and author.has_public_age:
                start = place[author.id] // POSTS_A_PAGE * POSTS_A_PAGE
                place[author.id] += 1
                if (words := count_words(post.text)) >= 20:
                    decade = age_on(post.time, author.birth_date) // 10
                    on_page[author.id, start][decade] += words
                    in_all[author.id][decade] += words
    lacking = {id_: min(_DOCUMENT_WORDS, max(words.values())) for id_, words in in_all.items()}
    fetched: dict[int, Counter[int]] = defaultdict(Counter)
    for number, ask in enumerate(served.log, 1):
        if ask.kind is Kind.POSTS and ask.item in lacking:
            fetched[ask.item] += on_page.pop((ask.item, ask.start), Counter())
            if max(fetched[ask.item].values(), default=0) >= lacking[ask.item]:
                del lacking[ask.item]
            if not lacking:
                return number
    raise AssertionError(f"{len(lacking)} authors never got their document")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--authors", type=int, default=130, help="the paper has 43 to a forum")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--posts", nargs="+", default=TAG_IT, help="TAG-it files to draw posts from"
    )
    options = parser.parse_args()
    texts = real_posts(tuple(options.posts))
    forums = max(1, round(options.authors / 43))
    network = simulate(texts, authors=options.authors, forums=forums, seed=options.seed)
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(network, Path(folder)), indent=2))


if __name__ == "__main__":
    main()
