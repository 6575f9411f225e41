"""Frequencies and concordances."""

import csv
import json
import re
from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest
from openpyxl import load_workbook

from corpus.database import Database
from corpus.errors import CorpusError
from corpus.exporting import Shape, export
from corpus.forgetting import forget
from corpus.queries import concordance, frequencies, save, searching
from corpus.queries.index import building
from corpus.queries.intervals import rate_interval
from corpus.selection import Selection
from corpus.text import parsing
from corpus.text.parsing import require_model
from tests.conftest import unavailable
from tests.invented import corpus, load, people, prose, read_jsonl

SPRINKLED = ["xD", "cmq", "Comunque,", "ti prego!", "Ti\nprego", "ti", "prego", "perchè", "perché"]
# Each query, and the same as a plain regular expression.
PLAIN = {
    "xd": "xd",
    "di": "di",
    "cmq|comunque": "cmq|comunque",
    "ti prego": r"ti\s+prego",
    "ti prego|ti|cmq": "ti|cmq",
    "perch*": r"perch\w*",
    "perch[èé]": "perch[èé]",
    r"ti\s+pre\w+": r"ti\s+pre\w+",
    "inesistente": "inesistente",
}


def varied_rows():
    """Authors who age and change topic, with a pasted post and a stated age among their own."""
    random, rows = Random(0), people(45, posts=4)
    for number, row in enumerate(rows):
        words = row["text"].split() + random.choices(SPRINKLED, k=3)
        random.shuffle(words)
        later = number % 2
        row |= {"text": " ".join(words), "date": f"{2010 + 5 * later}-06-01"}
        row |= {"age": row["age"] + 5 * later, "region": "ns"[number // 4 % 2]}
        row["topic"] = random.choice([row["topic"], "cars"])
    pasted = [row | {"text": prose("news") + " xd"} for row in rows[:40:4]]
    return [*rows, *pasted, rows[0] | {"text": "Ho 25 anni. Scrivi a xd@example.org, cmq"}]


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("varied")
    with Database(folder / "corpus.db") as db:
        load(db, folder, varied_rows(), labels={"region": "region"})
        yield db


def with_texts(db, folder, *texts):
    load(db, folder, [{"author": f"u{n}", "text": text} for n, text in enumerate(texts)])
    return db


def test_counts_equal_a_plain_count_over_the_export(any_db, any_location, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "SEGMENT_TOKENS", 700)
    monkeypatch.setattr(searching, "_TOKENS_AT_ONCE", 30)
    load(any_db, tmp_path, varied_rows(), labels={"region": "region"})
    export(any_db, tmp_path / "all", Selection(), Shape(split="none", unit="post"))
    posts = [p | {"age": p["age_class"]} for p in read_jsonl(tmp_path / "all" / "all.jsonl")]

    def hits(query, post):
        return len(re.findall(rf"(?i)\b(?:{PLAIN[query]})\b", post["text"]))

    for by in (["age", "year"], ["topic", "region"], ["gender"], []):
        groups = defaultdict(list)
        for post in posts:
            groups[tuple(post[field] for field in by)].append(post)
        expected = {
            (*group, query): (
                sum(hits(query, post) for post in own),
                sum(word.lower() != "xd" for post in own for word in post["text"].split()),
                authors,
            )
            for group, own in groups.items()
            for query in PLAIN
            if None not in group and (authors := len({post["author"] for post in own})) >= 5
        }
        printed = corpus("freq", *PLAIN, "--by", ",".join(by), "--db", any_location, "--json")
        assert expected == {
            (*(row[field] for field in by), row["query"]): (
                row["hits"],
                row["words"],
                row["authors"],
            )
            for row in json.loads(printed.stdout)["rows"]
        }
    for query in PLAIN:
        found = concordance(any_db, query, {"age": "30-49", "topic": ["CARS", "pets"]}, limit=0)
        wanted = [p for p in posts if p["age"] in ("30-39", "40-49") and p["topic"] != "sport"]
        assert Counter(line.author for line in found.lines) == Counter(
            post["author"] for post in wanted for _ in range(hits(query, post))
        )
        texts = "\n".join(" ".join(post["text"].split()) for post in wanted)
        assert all(line.left + line.match + line.right in texts for line in found.lines)


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        (":)|^^", [":)", "^^"]),
        (":|", [":|"]),
        (":d", [":D"]),
        ("?", ["?"]),
        ("*_*", ["*_*"]),
        ("👍🏽", ["👍🏽"]),
        ("❤", ["❤️"]),
        ("[EMAIL]", ["[EMAIL]"]),
        ("ada*", []),
        ("c'e\u0300", ["C’è"]),
        ("c'[eè]", ["C’è"]),
        ("dell'", ["dell'"]),
        ("dell'a*", ["dell'acqua"]),
        ("perche'", ["perche'"]),
        ("come sta?", ["Come stai"]),
        (r"stai\?", ["stai?"]),
        ("come * ?", ["Come stai?"]),
        ("(come stai|fine)", ["Come stai", "fine"]),
        ("come (va|stai)", ["Come stai"]),
        (r"c\+\+", ["C++"]),
        ("fine *", []),
        ("* come", []),
        (r"\.{3,}", ["...."]),
    ],
)
def test_what_a_query_matches(shapes, query, matches):
    assert sorted(line.match for line in concordance(shapes, query).lines) == matches


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shapes")
    with Database(folder / "corpus.db") as db:
        first = "Come stai? :) ^^ :| :D *_* 👍🏽 👍 ❤️ ada@example.org fine"
        yield with_texts(db, folder, first, "C’è dell'acqua.... perche' no, in C++ fine2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["freq", " "], "empty"),
        (["freq", "a+|"], "empty alternative"),
        (["freq", "(a"], "backslash"),
        (["freq", "(?a)(?u)a"], "not a valid"),
        (["freq", "perch\udce8"], "UTF-8"),
        (["freq", "((a{999}){999}){999}"], "too many counted repeats"),
        (["freq", "a", "--by", "colour"], "cohort, region"),
        (["freq", "a", "--by", "age,year,topic"], "one or two"),
        (["freq", "a", "--by", "age,age"], "twice"),
        (["freq", "a", "--age-classes", "young"], "--age-classes"),
        (["freq", "a", "--by", "age", "--age-classes", "1-5"], "No post has a value for age"),
        (["freq", "a", "--lang", "fi"], "--lang takes"),
        (["freq", "a", "--source", "other"], "study"),
        (["freq", "a", "--plot", "a.doc"], ".pdf"),
        (["concordance", "a", "--where", "age"], "FIELD=VALUE"),
        (["concordance", "a", "--where", "topic=boats"], "cars, pets, sport"),
        (["concordance", "a", "--sort", "up"], "left"),
        (["concordance", "a", "--context", "-1"], "--context"),
        (["concordance", "a", "--out", "a.tex"], ".csv"),
        (["keywords", "--control", "age"], "twice"),
        (["keywords", "--fdr", "5"], "0.05"),
    ],
)
def test_a_mistake_is_refused_with_the_way_out(varied, arguments, message):
    result = corpus(*arguments, "--db", varied)
    assert result.exit_code
    assert message in result.stderr


@pytest.mark.parametrize("in_text", [False, True])
def test_an_expression_that_would_never_end_is_stopped(db, tmp_path, monkeypatch, in_text):
    monkeypatch.setattr(searching, "SECONDS", 0.05)
    with pytest.raises(CorpusError, match="was stopped"):
        concordance(with_texts(db, tmp_path, "a" * 60 + "b"), "(a|aa)+$", regex=in_text)


def test_groups_of_under_five_authors_are_hidden(db, tmp_path):
    load(db, tmp_path, people(9, topics=("cars", "pets")))
    found = frequencies(db, "di", "topic")
    assert ([row.group for row in found.rows], found.hidden) == ([{"topic": "cars"}], 1)
    assert "pets" not in json.dumps(found.as_json())


def test_a_cohort_is_a_decade_that_the_ages_settle(any_db, tmp_path):
    lives = {
        "middle": [(25, "2010-06-01")],
        "either": [(30, "2010-06-01")],
        "settled": [(29, "2010-01-05"), (30, "2010-06-01"), (30, "2010-12-31")],
        "range": [("40-59", "2010-06-01")],
        "never_ages": [(42, "2005-06-01"), (42, "2011-06-01")],
    }
    for name, life in lives.items():
        rows = [
            {"author": name, "age": age, "date": day, "text": f"{prose(day + name)} eccomi"}
            for age, day in life
        ]
        load(any_db, tmp_path, rows, source=name)
    cohorts = [concordance(any_db, "eccomi", sources=[n]).lines[0].fields["cohort"] for n in lives]
    assert cohorts == ["1980s", None, "1980s", None, None]


def test_intervals_cover_the_rate_though_authors_differ():
    random, covered = np.random.default_rng(0), 0
    for _ in range(400):
        words = random.lognormal(7, 1, 60).round()
        hits = random.poisson(words * random.gamma(0.3, 0.002 / 0.3, 60)).astype(float)
        low, high = rate_interval(hits, words, hits.sum() / np.count_nonzero(hits))
        covered += low <= 0.002 <= high
    assert 0.9 < covered / 400 < 0.99
    low, high = rate_interval(np.zeros(50), np.full(50, 1000.0), 1)
    assert (low, high) == (0, pytest.approx(3.8 / 50_000, rel=0.05))


def test_a_sample_is_seeded_and_spread_over_authors(db, tmp_path):
    with_texts(db, tmp_path, "boh " * 500, *(f"{prose(n)} boh, boh" for n in range(9)))
    found = concordance(db, "boh", limit=21)
    assert (found.total, found.authors) == (518, 10)
    assert sorted(Counter(line.author for line in found.lines).values()) == [2] * 9 + [3]
    assert concordance(db, "boh", limit=5) == concordance(db, "boh", limit=5)
    assert concordance(db, "boh", limit=5) != concordance(db, "boh", limit=5, seed=1)


def test_lines_are_sorted_and_aligned(db, tmp_path):
    with_texts(db, tmp_path, "a zeta qui Beta", "👍 z alfa qui gamma", "日本語 Mu qui alfa")
    assert [k.right for k in concordance(db, "qui", sort="right").lines] == [
        " alfa",
        " Beta",
        " gamma",
    ]
    lines = corpus("concordance", "qui", "--sort", "left", "--db", db).stdout.splitlines()
    assert [line.partition("qui")[0] for line in lines[:3]] == [
        " 👍 z alfa  ", " 日本語 Mu  ", "    a zeta  "
    ]  # fmt: skip


def test_saved_text_stays_text_and_forget_names_the_file(db, tmp_path):
    with_texts(db, tmp_path, "=1+1 qui @SUM(A1)")
    for name in ("lines.csv", "lines.xlsx"):
        assert corpus("concordance", "qui", "--db", db, "--out", tmp_path / name).exit_code == 0
    with (tmp_path / "lines.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["left"], row["match"]) == ("'=1+1", "qui")
    cell = load_workbook(tmp_path / "lines.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert "exists" in corpus("concordance", "qui", "--db", db, "--out", tmp_path / name).stderr
    assert "lines.csv (concordance" in forget(db, row["author"]).copies[0]


def test_frequencies_as_a_plot_and_a_table(varied, tmp_path):
    out, plot = tmp_path / "rates.csv", tmp_path / "rates.svg"
    options = "--by", "age,year", "--db", varied, "--out", out, "--plot", plot
    assert corpus("freq", "xd", "$ 👍 $", *options).exit_code == 0
    labels = re.findall(r">([^<>]+)</text>", plot.read_text(encoding="utf-8"))
    assert {"xd", "$ (thumbs up sign) $", "2010", "2015", "30-39"} <= set(labels)
    save(varied, frequencies(varied, "👍|è"), tmp_path / "rates.tex")
    assert r"(thumbs up sign)\textbar{}è" in (tmp_path / "rates.tex").read_text(encoding="utf-8")
    with out.open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert float(row["interval_low"]) < float(row["per_million"]) < float(row["interval_high"])


def test_lemmas_need_the_model_of_the_main_language(varied, tmp_path, monkeypatch):
    monkeypatch.setitem(parsing.SPACY_MODELS, "it", "it_not_installed")
    with pytest.raises(CorpusError, match="spacy download"):
        frequencies(varied, "essere", layer="lemma")
    shape = Shape(split="none", unit="post", format="conllu", annotate=True)
    with pytest.raises(CorpusError, match="spacy download"):
        export(varied, tmp_path / "out", Selection(), shape)


def test_lemmas_and_tags(db, tmp_path):
    try:
        require_model("it")
    except CorpusError:
        unavailable("spaCy's Italian model")
    with_texts(db, tmp_path, f"I gatti dormono sul divano. Il gatto dorme. {prose(1)}")
    assert [k.match for k in concordance(db, "gatto", layer="lemma").lines] == ["gatti", "gatto"]
    assert concordance(db, "det noun verb", layer="tag").lines[0].match == "I gatti dormono"
