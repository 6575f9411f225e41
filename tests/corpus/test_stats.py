import json
from collections import Counter

import pytest
from scrapy import Selector
from sqlalchemy import update

from corpus.database.schema import authors
from corpus.errors import CorpusError
from corpus.ingest import Rules
from corpus.stats import Count, corpus_stats
from corpus.stats.measures import association, concentration
from corpus.stats.report import write_report
from tests.invented import corpus, load, people

ROWS = [
    {"author": author, "age": age, "gender": gender, "topic": topic, "text": "una " * words}
    for author, age, gender, topic, words in [
        ("ada_1", 29, "F", "cars", 3),
        ("ada_1", 30, "F", "cars", 4),
        ("ada_1", 30, "F", "pets", 5),
        ("ada_1", 30, "F", "pets", 1),
        ("bo_2", 18, "M", "cars", 2),
        ("bo_2", 75, "M", "cars", 2),
        ("cy_3", None, None, None, 2),
        ("gone_4", 40, "M", "sport", 9),
    ]
]


def test_every_post_is_counted_once(any_db, tmp_path):
    load(any_db, tmp_path, ROWS, rules=Rules(min_words=2))
    with any_db.write() as connection:
        gone = update(authors).where(authors.c.user_id == "gone_4")
        connection.execute(gone.values(withdrawn=True))
    stats = corpus_stats(any_db)
    assert (stats.posts, stats.authors, stats.forums, stats.words) == (6, 3, 2, 18)
    assert stats.withdrawn == Count(1, 1, 9)
    assert [(age, count.posts) for age, count in stats.by_age.items()] == [
        ("<20", 1), ("20-29", 1), ("30-39", 2), (">69", 1), ("unknown", 1)
    ]  # fmt: skip
    assert stats.by_topic["cars"] == Count(2, 4, 11)
    assert stats.by_topic_and_age["pets"]["30-39"] == Count(1, 1, 5)
    assert stats.dropped == {"too_short": 1}
    assert stats.dropped_by_age == {"too_short": {"30-39": 1}}
    assert stats.dropped_by_gender == {"too_short": {"female": 1}}
    assert (stats.concentration.authors, stats.concentration.share_of_posts) == (1, 0.5)
    assert corpus_stats(any_db, age_classes="2-class").by_age["other"].posts == 2


def test_an_empty_database_gives_zeros(db):
    stats = json.loads(corpus("stats", "--db", db, "--json").stdout)
    assert [stats[key] for key in ("posts", "authors", "forums", "dropped")] == [0, 0, 0, {}]
    assert "0 posts" in corpus("stats", "--db", db).stdout


def test_several_sources_are_listed_by_stats_and_refused_by_the_report(db, tmp_path):
    load(db, tmp_path, [{"text": "uno", "age": "18-24"}], source="first")
    load(db, tmp_path, [{"text": text, "age": "20-29"} for text in "ab"], source="second")
    assert corpus_stats(db).sources == {"first": Count(1, 1, 1), "second": Count(2, 2, 2)}
    assert "counted together" in corpus("stats", "--db", db).stdout
    assert corpus_stats(db, ["first"]).age_classes == ["18-24"]
    with pytest.raises(CorpusError, match="first, second"):
        corpus_stats(db, ["third"])
    with pytest.raises(CorpusError, match="--source"):
        write_report(db, tmp_path / "report.html")


def test_the_top_percent():
    top = concentration(Counter({(1, 10): 198, (101, 10): 2}))
    assert (top.authors, top.share_of_posts, top.share_of_words) == (2, 0.505, 0.01)


def test_association_runs_from_unrelated_to_decided():
    decided = association(Counter({("cars", "old"): 30, ("manga", "young"): 10}))
    assert (decided.cramers_v, decided.guess_by_topic, decided.guess_majority) == (1, 1, 0.75)
    unrelated = association(Counter({(topic, age): 5 for topic in "ab" for age in "xy"}))
    assert (unrelated.cramers_v, unrelated.guess_by_topic) == (0, 0.5)
    assert association(Counter({("cars", "old"): 1, ("manga", "young"): 1})) is None


def test_the_report_is_self_contained_and_text_stays_text(db, tmp_path):
    markup = '<img src="x">'
    rows = people(topics=("cars", markup), posts=1)
    load(db, tmp_path, [*rows, {**rows[0], "text": "no"}], rules=Rules(min_words=2))
    out = tmp_path / "report.html"
    assert corpus("report", "--db", db, "--out", out).exit_code == 0
    page = Selector(text=out.read_text(encoding="utf-8"))
    assert not page.css("script, link, [src], [href]")
    assert {markup, "too short"} <= set(page.css("th::text").getall())
    assert page.css(".totals b::text").getall() == ["30", "1,200", "30", "2"]
    assert "Cramér's V" in page.xpath("string()").get()


def test_the_report_replaces_only_an_earlier_report(db, tmp_path):
    load(db, tmp_path, [{"text": "senza età e senza forum"}])
    for _ in range(2):
        write_report(db, tmp_path / "report.html")
    with pytest.raises(CorpusError, match="already exists"):
        write_report(db, tmp_path / "rows.jsonl")
