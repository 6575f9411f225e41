import json
from random import Random

import numpy as np
import pytest
from scipy import sparse, stats

from benchmarks import keywords as benchmark
from corpus.errors import CorpusError
from corpus.queries import frequencies, keywords
from corpus.queries.index import building, inverting
from corpus.queries.significance import Comparison, q_values
from tests.invented import corpus, load, people


def planted(rows, *rules):
    """Put each rule's text somewhere into the rows that it picks."""
    random = Random(0)
    for row in rows:
        words = row["text"].split()
        for text, picks in rules:
            if picks(row):
                words.insert(random.randrange(len(words)), text)
        row["text"] = " ".join(words)
    return rows


def test_what_is_planted_is_found_and_nothing_else(any_db, any_location, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "SEGMENT_TOKENS", 2000)
    monkeypatch.setattr(inverting, "_PAIRS_REMEMBERED", 3000)
    rows = planted(
        people(90, posts=3),
        ("orbene", lambda row: row["age"] > 50),
        ("^^", lambda row: row["age"] < 30),
        ("?!", lambda row: row["age"] < 40),
        ("dunque pertanto", lambda row: row["age"] > 60),
        ("pertanto dunque", lambda row: row["age"] < 60),
        ("ada@example.org", lambda row: row["age"] > 50),
        ("tormentone " * 300, lambda row: row["author"] in ("u12", "u13")),
        ("raro", lambda row: row["author"] in ("u12", "u13", "u14", "u27")),
        ("ossessione " * 200, lambda row: row["author"] in ("u0", "u1")),
        ("ossessione", lambda row: row["author"] in ("u3", "u6", "u9", "u12", "u20")),
    )
    load(any_db, tmp_path, rows)
    found = json.loads(corpus("keywords", "--db", any_location, "--fdr", 0.001, "--json").stdout)
    by_word = {keyword["word"]: keyword for keyword in found["keywords"]}
    assert {word: (k["kind"], k["trend"], k["authors"]) for word, k in by_word.items()} == {
        "orbene": ("word", "rising", 36),
        "^^": ("emoticon", "falling", 18),
        "?!": ("punctuation", "falling", 36),
        "dunque pertanto": ("pair", "rising", 18),
        "pertanto dunque": ("pair", "falling", 72),
    }
    assert (by_word["^^"]["group"], by_word["dunque pertanto"]["group"]) == ("20-29", "60-69")
    for word, keyword in by_word.items():
        assert word in keyword["example"]
        assert keyword["effect"] > 1
        rates = {row.group["age"]: row.per_million for row in frequencies(any_db, word, "age").rows}
        assert keyword["per_million"] == pytest.approx(rates)
    assert [k.word for k in keywords(any_db, kinds=["emoticon"]).keywords] == ["^^"]
    assert len(keywords(any_db, top=1).keywords) == 2


def test_a_word_of_the_topic_is_no_mark_of_age(db, tmp_path):
    rows = people(150, posts=2)
    for row in rows:
        atypical = int(row["author"][1:]) % 7 == 0
        row["topic"] = "cars" if (row["age"] > 50) != atypical else "manga"
    load(db, tmp_path, planted(rows, ("turbina", lambda row: row["topic"] == "cars")))
    assert not keywords(db).keywords
    assert [k.word for k in keywords(db, control="none").keywords] == ["turbina"]
    (found,) = keywords(db, by="topic").keywords
    assert (found.word, found.group, found.trend) == ("turbina", "cars", None)


def test_a_label_can_be_compared_unless_the_control_decides_it(db, tmp_path):
    rows = [row | {"region": f"r{int(row['author'][1:]) % 3}"} for row in people(60, posts=2)]
    rows = planted(rows, ("daje", lambda row: row["region"] == "r1"))
    load(db, tmp_path, rows, labels={"region": "region"})
    with pytest.raises(CorpusError, match="--control none"):
        keywords(db, by="region")
    found = keywords(db, by="region", control=["gender"])
    assert [(k.word, k.group) for k in found.keywords] == [("daje", "r1")]


@pytest.mark.parametrize("lengths", [(1, 1, 1), (1, 3, 9)], ids=["even", "the old write more"])
def test_p_values_hold_far_into_the_tail(lengths):
    random = np.random.default_rng(0)
    groups = random.choice(3, 300, p=[0.6, 0.3, 0.1])
    words = random.lognormal(6, 0.7, 300) * np.array(lengths)[groups]
    habits = random.gamma(0.4, 1 / 0.4, (20_000, 300)) * random.lognormal(-9, 1, (20_000, 1))
    hits = sparse.csr_array(random.poisson(habits * words))
    rows = np.flatnonzero(np.diff(hits.indptr) >= 5)
    p = Comparison(groups, np.arange(300) % 4, words, ordered=True).test(hits, rows)["p"]
    assert 0.03 < (p < 0.05).mean() < 0.065
    assert (p < 0.001).mean() < 0.002
    assert p.min() > 1e-6


def test_q_values_are_benjamini_and_hochbergs_or_stricter():
    p = np.random.default_rng(0).random(200) ** 4
    ratios = q_values(p, np.full(200, 3.0)) / stats.false_discovery_control(p)
    assert ratios.min() >= 1
    assert (ratios.max(), np.median(ratios)) == pytest.approx((2, 1), abs=0.01)


def test_shuffled_ages_of_real_authors_seldom_give_a_keyword(real_data, db):
    benchmark.import_tag_it(db, ["train"])
    assert "xd" in [k.word for k in keywords(db).keywords if k.trend == "falling"][:3]
    assert np.count_nonzero(benchmark.after_shuffles(db, 20)["ours"]) <= 3
