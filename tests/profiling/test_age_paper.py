from math import log
from random import Random

import numpy as np
import pytest

from author_profiling.evaluation import Design, evaluate_paper
from author_profiling.evaluation.age_paper import choose_topics
from author_profiling.features import linguistic
from author_profiling.models import make_model
from corpus.errors import CorpusError
from corpus.selection import Document, Selection
from corpus.text import parsing
from tests.conftest import unavailable

from .invented import add, aged_rows, profile_json, refusal

TOPICS = ("cars", "sport", "music", "pets", "films", "gaming")


@pytest.fixture
def italian():
    try:
        parsing.require_model("it")
    except CorpusError:
        unavailable("spaCy's it_core_news_md")


def weights(view, text):
    documents = [Document(posts=(text,))]
    row = view(documents)
    spelled = view.spell(set(row.indices), documents)
    return {spelled[column]: weight for column, weight in zip(row.indices, row.data, strict=True)}


def test_features_are_weighted_as_the_paper_describes(italian):
    views = linguistic.lexical_views("it") + linguistic.syntactic_views("it")
    found = {view.name: weights(view, "Il gatto mangia il pesce.") for view in views}
    assert found["words"]["il"] == found["words"]["il gatto mangia"] == 1
    assert found["lemmas"]["il"] == pytest.approx(2 / 6)
    assert found["lemmas"]["gatto mangiare"] == pytest.approx(1 / 6)
    assert found["coarse tags"]["DET NOUN"] == pytest.approx(log(3) / 6)
    assert found["fine tags"]["RD S"] == pytest.approx(log(3) / 6)
    assert found["dependencies"]["det nsubj"] == pytest.approx(1 / 6)
    assert found["dependency chains"]["det:left"] == pytest.approx(log(3) / 6)
    assert found["dependency chains"]["det:left>obj:right>ROOT"] == pytest.approx(log(2) / 6)


def test_syntax_tells_word_order_apart_where_the_words_are_new(italian):
    def texts(nouns):
        pairs = [(a, b) for a in nouns for b in nouns if a != b]
        statements = [f"Il {a} guarda il {b}." for a, b in pairs]
        return statements + [f"Ecco, forse arriva un {b} con un {a}!" for a, b in pairs]

    def documents(nouns):
        return [Document(posts=(text,), lang="it") for text in texts(nouns)]

    model = make_model("syntax", "age").fit(
        documents(["cane", "gatto", "medico"]), list("aaaaaabbbbbb")
    )
    assert list(model.predict(documents(["ragazzo", "treno"]))) == list("aabb")


def test_paper_gives_both_tables_and_both_figures(italian, db, tmp_path):
    add(db, tmp_path, aged_rows(54, topics=TOPICS, posts=2))
    found = profile_json("eval", "--db", db, "--paper", "--min-words", 20)
    inside, outside, first, second = found["tables"]
    assert inside["header"][-4:] == ["majority", "lexicon", "syntax", "all"]
    for table, topics in ((inside, "cars films gaming"), (outside, "music pets sport")):
        assert [row[:2] for row in table["rows"]] == [
            [classes, topic]
            for classes in ("3-class", "2-class")
            for topic in [*topics.split(), "together"]
        ]
    assert inside["rows"][3][2:4] == [21, 6]
    _, _, trained, tested, majority, lexicon, _, _ = outside["rows"][3]
    assert (trained, tested) == (27, 27) and majority < 0.2 and lexicon > 0.6
    assert [np.sum([row[1:] for row in t["rows"]]) for t in (first, second)] == [6, 27]
    assert any("only 20-29, 40-49, 60-69" in note for note in found["notes"])
    assert any("were kept" in note for note in found["notes"])


def test_further_documents_keep_the_papers_sides_apart(db, tmp_path, monkeypatch):
    monkeypatch.setattr("author_profiling.evaluation.age_paper.PARSING_MODELS", ())
    rows = aged_rows(36, topics=("cars", "pets"), posts=6)
    other = {"cars": "pets", "pets": "cars"}
    add(
        db,
        tmp_path,
        [r | {"topic": other[r["topic"]]} if n % 3 == 0 else r for n, r in enumerate(rows)],
    )
    selection = Selection(min_words=30, max_words=60, train_words=180)
    for result in evaluate_paper(db, selection).results:
        (fold,), documents = result.experiment.folds, result.experiment.documents
        assert result.n_train > result.n_train_authors
        assert not any(documents[row].extra for row in fold.test)
        assert not {documents[r].author for r in fold.train} & {
            documents[r].author for r in fold.test
        }


def test_paper_on_a_corpus_without_topics_gives_what_it_can(italian, db, tmp_path):
    add(db, tmp_path, aged_rows(18, topics=(), posts=2))
    found = profile_json("eval", "--db", db, "--paper", "--min-words", 20)
    assert [table["title"][:8] for table in found["tables"]] == ["Table 2.", "Figure 1"]
    assert any("tag-topics" in note for note in found["notes"])


def test_a_trained_paper_model_explains_and_predicts(italian, db, tmp_path):
    add(db, tmp_path, aged_rows(18, topics=(), posts=2))
    options = ("--model", "all", "--min-words", 20, "--out", tmp_path / "m")
    assert profile_json("train", "--db", db, *options)["markers"]["60-69"]
    found = profile_json("predict", tmp_path / "m", "-", stdin="pensione nipoti orto cordiali")
    assert sum(found["predictions"][0]["probabilities"].values()) == pytest.approx(1)


def test_a_missing_parser_gives_the_install_line_before_any_training(db, tmp_path, monkeypatch):
    monkeypatch.setitem(parsing.SPACY_MODELS, "it", "it_not_installed")
    monkeypatch.setattr("author_profiling.evaluation.run.run_folds", None)
    add(db, tmp_path, aged_rows(36))
    for options in (["--paper"], ["--model", "majority", "--model", "syntax"]):
        assert "python -m spacy download it_not_installed" in refusal("eval", "--db", db, *options)


@pytest.mark.parametrize(
    ("present", "design", "expected"),
    [
        ("abcdefg", Design(), ("abc", "def")),
        ("abcd", Design(), ("abc", "d")),
        ("ab", Design(), ("a", "b")),
        ("a", Design(), ("a", "")),
        ("abcde", Design(test_topics=("a",)), ("bcd", "a")),
        ("abcde", Design(train_topics=("e",)), ("e", "abc")),
    ],
)
def test_topics_are_the_largest_unless_named(present, design, expected):
    topics = [t for n, t in enumerate(["different-topics", *present]) for _ in range(10 - n)]
    Random(0).shuffle(topics)
    sides = choose_topics([Document(posts=(), topic=topic) for topic in topics], design)
    assert tuple(map("".join, sides)) == expected
