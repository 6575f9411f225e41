import json
from collections import Counter
from dataclasses import replace
from datetime import datetime

import pytest
from scrapy import Selector
from sqlalchemy import insert, select, update

from corpus.database.schema import authors, missing_posts, posts
from corpus.errors import CorpusError
from corpus.ingest import Rules
from corpus.stats import Count, corpus_stats
from corpus.stats.measures import association, concentration
from corpus.stats.report import write_report
from corpus.stats.summary import as_text
from tests.invented import corpus, load, people, prose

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
    assert corpus_stats(db).sources == {"first": Count(0, 1, 1), "second": Count(0, 2, 2)}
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


def test_a_post_that_the_site_no_longer_shows_is_not_counted(any_db, tmp_path):
    load(any_db, tmp_path, ROWS)
    with any_db.write() as connection:
        longest = connection.scalar(select(posts.c.id).where(posts.c.words == 9))
        connection.execute(insert(missing_posts).values(post_id=longest, missed_at=datetime.now()))
    stats = corpus_stats(any_db)
    assert (stats.posts, stats.authors, "sport" in stats.by_topic) == (7, 3, False)


def test_labels_are_counted_whether_an_authors_or_a_posts(any_db, tmp_path):
    rows = [
        row | {"region": ["north", "south"][n // 4], "mood": ["glad", "sad", None][n % 3]}
        for n, row in enumerate(ROWS)
    ]
    regions = {"north": Count(1, 4, 13), "south": Count(3, 4, 15)}
    load(any_db, tmp_path, rows, labels={"region": "region"})
    assert corpus_stats(any_db).by_label == {"region": regions}
    load(any_db, tmp_path, rows, labels={"region": "region", "mood": "mood"})
    moods = {"glad": Count(2, 3, 6), "sad": Count(3, 3, 15)}
    assert corpus_stats(any_db).by_label == {"mood": moods, "region": regions}
    assert "By region" in corpus("stats", "--db", any_db.url.render_as_string(False)).stdout


def test_rows_without_an_author_are_not_called_authors(db, tmp_path):
    load(db, tmp_path, [{"text": prose(n), "age": 20 + n, "topic": "ab"[n % 2]} for n in range(40)])
    stats = corpus_stats(db)
    assert (stats.authors, stats.posts_of_unknown_authors) == (0, 40)
    assert stats.topic_predicts_age is None
    text = corpus("stats", "--db", db).stdout
    assert "authors unknown" in text
    assert "Authors" not in text
    write_report(db, tmp_path / "report.html")
    page = Selector(text=(tmp_path / "report.html").read_text(encoding="utf-8"))
    assert page.css(".totals b::text").getall() == ["40", "1,600", "2"]
    assert "40 authors" not in page.xpath("string()").get()


def test_stated_ages_are_audited_as_a_share_only(any_db, tmp_path):
    stated = [30, 30, 31, 29, 30, 30, 45, 18]
    rows = [
        {"author": f"u{n}", "age": 30, "text": f"Ciao, ho {age} anni e mio nonno ha 80 anni."}
        for n, age in enumerate(stated)
    ]
    load(any_db, tmp_path, rows[:4], source="few")
    assert corpus_stats(any_db).age_audit.share_agreeing is None
    load(any_db, tmp_path, [*rows, *people(10, prefix="other")])
    audit = corpus_stats(any_db, ["study"]).age_audit
    assert vars(audit) == {"posts": 68, "sampled": False, "authors": 8, "share_agreeing": 0.75}
    sampled = corpus_stats(any_db, ["study"], audit_posts=20).age_audit
    assert sampled.sampled
    assert 5 < sampled.posts < 40


def test_the_corpus_table_for_latex(db, tmp_path):
    load(db, tmp_path, people(topics=("cars & 100%",), posts=2))
    out = tmp_path / "corpus.tex"
    printed = corpus("stats", "--db", db, "--latex", "--out", out).stdout
    assert printed in out.read_text(encoding="utf-8")
    assert r"cars \& 100\% & 6 / 12 &" in printed
    assert ".tex, .md" in corpus("stats", "--db", db, "--out", tmp_path / "corpus.doc").stderr


def test_the_report_has_years_and_keywords_but_quotes_nobody(any_db, tmp_path):
    rows = [
        row | {"date": f"{2010 + n % 2}-06-01", "text": row["text"] + " orbene" * (row["age"] > 50)}
        for n, row in enumerate(people(90, posts=2))
    ]
    load(any_db, tmp_path, rows)
    write_report(any_db, tmp_path / "report.html")
    page = Selector(text=(tmp_path / "report.html").read_text(encoding="utf-8"))
    assert page.css(".pair tbody th::text").getall() == ["orbene"]
    years = page.xpath("//section[h2='Posts by year']//*[self::th or self::td]/text()").getall()
    assert " ".join(years).split() == ["2010", "90", "2011", "90"]
    assert not any(" ".join(row["text"].split()[-3:]) in page.get() for row in rows)


def test_each_forums_coverage_is_shown_with_the_reason_for_a_gap(db):
    counts = {"route": "threads", "stated": 900, "listed": 500}
    forums = [
        counts | {"address": "https://a.example/", "met": 480, "stored": 310, "note": None},
        counts | {"address": "https://b.example/", "met": 0, "stored": 0, "note": "it is closed"},
    ]
    crawl = {"finished": True, "pages": {"done": 3}, "forums_ended": {}, "forums": forums}
    first, second = as_text(replace(corpus_stats(db), crawl=crawl)).splitlines()[-2:]
    assert all(part in first for part in ("a.example", "480", "500", "900"))
    assert all(part in second for part in ("b.example", "it is closed"))
