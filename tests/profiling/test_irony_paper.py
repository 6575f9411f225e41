"""The array code against the paper's method, written out slowly."""

import re
import zlib
from collections import Counter
from math import sqrt
from random import Random

import numpy as np
import pytest

from author_profiling.evaluation import evaluate, evaluate_paper
from author_profiling.features import style as features
from author_profiling.features.batch import Batch
from author_profiling.models import make_model, style
from corpus.importing import import_files
from corpus.selection import Document, Selection

from .invented import profile_json, write_pan

WORDS = {
    "en": "the of and but very not cat rain vote ! ? , # 🙂 🙃",
    "it": "il di che ma molto non gatto pioggia voto ! ? , # 🙂 🙃",
}


def vector(text):
    words = (np.random.default_rng(zlib.crc32(w.encode())).normal(size=8) for w in text.split())
    return sum(words, np.zeros(8))


@pytest.fixture
def invented_embeddings(monkeypatch):
    monkeypatch.setattr(features, "embed", lambda texts, _: np.array(list(map(vector, texts))))


def profiles(count, lang):
    """Authors of 1 to 25 posts."""
    random, words = Random(count), WORDS[lang].split()
    return [
        Document(
            posts=tuple(" ".join(random.choices(words, k=5)) for _ in range(1 + n * 7 % 25)),
            author=f"{count}-{n}",
            lang=lang,
        )
        for n in range(count)
    ]


def cosine(first, second):
    lengths = sqrt(sum(v * v for v in first.values()) * sum(v * v for v in second.values()))
    return sum(first[key] * second[key] for key in first) / lengths if lengths else 0


def literal_profile(document):
    runs = [run for run in np.array_split(document.posts, 10) if len(run)]
    words, auxiliary = document.text.split(), features.stop_words(document.lang)
    return (
        [dict(enumerate(sum(map(vector, run)).tolist())) for run in runs],
        Counter(word for word in words if not re.match(r"\w", word)),
        Counter(word for word in words if word in auxiliary),
    )


def literal_similarities(first, second):
    pairs = {(i, j): cosine(a, b) for i, a in enumerate(first[0]) for j, b in enumerate(second[0])}
    matched = []
    while pairs:
        i, j = max(pairs, key=pairs.get)
        matched.append(pairs[i, j])
        pairs = {(a, b): value for (a, b), value in pairs.items() if a != i and b != j}
    return sum(matched) / len(matched), cosine(first[1], second[1]), cosine(first[2], second[2])


def literal_sums(alike, labels, combination, k):
    sums = []
    for label in (0, 1):
        of_class = [row for row, other in zip(alike, labels, strict=True) if other == label]
        means = [sum(row[r] for r in combination) / len(combination) for row in of_class]
        sums.append(sum(sorted(means, reverse=True)[:k]))
    return sums


@pytest.mark.parametrize("lang", WORDS)
def test_the_whole_grid_equals_the_literal_method(invented_embeddings, lang):
    train, test, labels = profiles(90, lang), profiles(6, lang), np.arange(90) % 2
    model = make_model("style-knn", "irony")
    alike = features.similarities(*(model.profiles(Batch(side), lang) for side in (test, train)))
    grid, known = style.grid(alike, labels), list(map(literal_profile, train))
    for row, unknown in enumerate(map(literal_profile, test)):
        literal = [literal_similarities(unknown, other) for other in known]
        assert np.allclose(alike[:, row].T, literal, atol=1e-5)
        for c, combination in enumerate(style.COMBINATIONS):
            for n, k in enumerate(style.KS):
                expected = literal_sums(literal, labels, combination, k)
                assert grid[c, n, row] * k == pytest.approx(expected, abs=1e-3)


def test_settings_are_chosen_with_the_authors_other_posts_left_out():
    authors = np.arange(40) // 2
    codes, same_author = authors % 2, authors[:, None] == authors
    same_class = codes[:, None] == codes
    # SR recognises authors and otherwise misleads; PMR knows the class.
    alike = np.array([np.where(same_author, 1, ~same_class / 10), same_class / 100, 0 * same_class])
    (combination, _), *_ = style.best_settings(alike, np.arange(40), codes, authors)
    assert style.COMBINATION_NAMES[combination] == "PMR"


def test_two_votes_outweigh_the_best_combination():
    means = np.zeros((7, 8, 1, 2))
    means[0, 0], means[1, 0], means[2, 0] = [1, -1], [0, 0.01], [0, 0.01]
    assert style.decide(means, [(0, 0)]).argmax() == 0
    assert style.decide(means, [(0, 0), (1, 0), (2, 0)]).argmax() == 1


def test_the_papers_tables_agree_with_the_models(invented_embeddings, db, tmp_path):
    import_files(db, [write_pan(tmp_path / "pan", 40)])
    paper = evaluate_paper(db, Selection())
    models = evaluate(db, Selection(), models=["majority", "style-knn", "style-vote"])
    for ours, theirs in zip(paper.results, models.results, strict=True):
        assert np.allclose(ours.answers.scores, theirs.answers.scores, atol=1e-5)
    grid, by_fold, _ = paper.tables()
    assert np.shape([row[1:] for row in grid.rows]) == (7, 8)
    assert grid.rows[1][:2] == ["PMR", pytest.approx(1, abs=0.1)]
    assert by_fold.rows[0][1:6] == [fold["accuracy"] for fold in models.results[1].folds]


def test_a_real_encoder_by_name_from_training_to_prediction(db, tmp_path):
    import_files(db, [write_pan(tmp_path / "pan", 12)])
    encoder = ("--encoder", "sentence-transformers/all-MiniLM-L6-v2")
    profile_json("train", "--db", db, "--model", "style-vote", *encoder, "--out", tmp_path / "m")
    test = write_pan(tmp_path / "test", 4, seed=1, truth=False)
    ranked = profile_json("predict", tmp_path / "m", test)["predictions"]
    assert {prediction["author"] for prediction in ranked[:2]} == {"p0", "p2"}
