"""`profile train` and `explain`, and the file between them."""

import zipfile
from random import Random

import pytest
from sqlalchemy import select

from author_profiling import training
from author_profiling.evaluation import Design, evaluate
from author_profiling.model_file import load_model
from author_profiling.models.baselines import Majority
from corpus.database import Database
from corpus.database.schema import release_authors
from corpus.errors import CorpusError
from corpus.selection import Selection

from .invented import WORDS_OF_AGE, add, aged_rows, post, profile, profile_json, refusal


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forum")
    rows = [row | {"text": row["text"] + " anna@example.org"} for row in aged_rows()]
    with Database(folder / "corpus.db") as db:
        add(db, folder, [*rows, {"author": "ageless", "text": "cordiali saluti ai nipoti"}])
        yield db


@pytest.fixture(scope="module")
def model(forum, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "age.model"
    profile_json("train", "--db", forum, "--model", "ngram-svm", "--out", path)
    return path


def test_the_file_carries_classes_data_and_scores(model, forum):
    card = load_model(model).card
    assert card.classes == ["20-29", "40-49", "60-69"]
    assert card.data["classes"] == dict.fromkeys(card.classes, 24)
    assert card.scores["n_test"] == 72 and card.scores["accuracy"] > 0.9
    with forum.read() as connection:
        assert len(set(connection.scalars(select(release_authors.c.author_id)))) == 72
    with zipfile.ZipFile(model) as archive:
        assert not any(b"example.org" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("name", ["majority", "topic-only", "stack"])
def test_a_loaded_model_answers_as_the_trained_one(forum, tmp_path, name):
    trained = training.train(forum, tmp_path / "m", Selection(), model=name)
    loaded, texts = load_model(tmp_path / "m"), [row["text"] for row in aged_rows(3, seed=5)]
    assert (loaded.estimator.predict_proba(texts) == trained.estimator.predict_proba(texts)).all()
    assert loaded.card == trained.card


def test_a_loaded_model_masks_what_it_is_asked_about(model):
    loaded, text = load_model(model), "cordiali saluti ai nipoti"
    assert loaded.predict([text, "esame e tesi"]).tolist() == ["60-69", "20-29"]
    masked = loaded.estimator.predict_proba([f"{text} [EMAIL]"])
    assert (loaded.predict_proba([f"Ho 25 anni. {text} esame@example.org"]) == masked).all()
    for wrong, cause in ((text, "list of texts"), ([text, " "], "position 1 is empty")):
        with pytest.raises(CorpusError, match=cause):
            loaded.predict(wrong)
    with pytest.raises(CorpusError, match="no intervals"):
        loaded.predict_interval([text])


@pytest.mark.parametrize("name", ["stack", "ngram-svm"])
def test_a_saved_model_decides_by_the_rule_that_eval_measures(db, tmp_path, name):
    for seed, source in enumerate(("old", "new")):
        rows, random = aged_rows(90, seed, posts=1), Random(seed)
        noisy = [r | {"age": random.choice([25, 25, 45, r["age"], r["age"]])} for r in rows]
        add(db, tmp_path, noisy, source)
    design = Design(train_sources=("old",), test_sources=("new",))
    (result,) = evaluate(db, Selection(), design, models=[name]).results
    trained = training.train(db, tmp_path / "m", Selection(), design, model=name)
    tested = [result.experiment.documents[row] for row in result.answers.document]
    decisions = load_model(tmp_path / "m").answer(tested)
    assert decisions.labels.tolist() == [trained.card.classes[n] for n in result.answers.predicted]
    assert trained.card.scores["accuracy"] == result.scores["accuracy"]
    assert (decisions.probabilities.argmax(axis=1) != result.answers.predicted).any()


def test_training_takes_several_documents_of_an_author_within_a_budget(db, tmp_path, monkeypatch):
    add(db, tmp_path, aged_rows(12, posts=24))

    def documents(**options):
        selection = Selection(min_words=50, max_words=100, **options)
        card = training.train(db, tmp_path / "m", selection, model="majority", overwrite=True).card
        assert card.scores["n_test"] == sum(card.data["classes"].values()) == 12
        return card.data["documents"]

    assert [documents(), documents(train_words=0), documents(train_words=200)] == [96, 12, 24]
    monkeypatch.setattr(Majority, "word_budget", 12 * 300)
    assert documents() == 36


def test_a_model_of_exact_age_gives_ages_with_intervals(forum, tmp_path):
    card = profile_json("train", "--db", forum, "--task", "exact-age", "--out", tmp_path / "m")
    assert card["classes"] == [] and card["scores"]["mae"] < 2
    loaded, texts = load_model(tmp_path / "m"), [post(Random(0), WORDS_OF_AGE[65], 30) * 8]
    assert loaded.predict(texts) == [65] and loaded.predict_interval(texts)[0, 1] == 65
    assert "Marks of older" in profile("explain", tmp_path / "m").stdout


def test_probabilities_stay_humble_when_the_text_says_nothing(db, tmp_path):
    rows = aged_rows(120)
    add(db, tmp_path, [row | {"age": (25, 45)[n // 8 % 2]} for n, row in enumerate(rows)])
    trained = training.train(db, tmp_path / "m", Selection(), model="ngram-svm")
    texts = [row["text"] for row in aged_rows(9, seed=2)]
    assert abs(trained.estimator.predict_proba(texts) - 0.5).max() < 0.25


def test_explain_shows_the_words_of_each_class(model):
    markers = profile_json("explain", model, "--top", 5)["markers"]
    assert len(markers["60-69"]) == 5
    assert {m["feature"] for m in markers["60-69"]} & set(WORDS_OF_AGE[65].split())
    assert "Marks of 20-29" in profile("explain", model).stdout


def rewritten(model, path, change):
    with zipfile.ZipFile(model) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "change",
    [
        lambda name, content: None if name == "card.json" else content,
        lambda name, content: None if name.endswith(".npy") else content,
        lambda name, content: content[:50] if name.endswith(".npy") else content,
        lambda name, content: b"[]" if name == "estimator.json" else content,
        lambda name, content: b'{"format": 1}' if name == "card.json" else content,
    ],
)
def test_a_file_with_a_damaged_part_is_explained(model, tmp_path, change):
    assert "damaged" in refusal("predict", rewritten(model, tmp_path / "m", change), "-", stdin="a")


@pytest.mark.parametrize("command", ["predict", "explain"])
def test_a_cut_or_foreign_file_is_explained(model, tmp_path, command):
    for content in (model.read_bytes()[:2000], b"", b"\x80\x04N."):
        (tmp_path / "m").write_bytes(content)
        assert "damaged" in refusal(command, tmp_path / "m")


def test_a_newer_format_is_refused(model, tmp_path):
    def newer(name, content):
        return b'{"format": 3, "novelty": true}' if name == "card.json" else content

    assert "newer release" in refusal("explain", rewritten(model, tmp_path / "m", newer))


@pytest.mark.parametrize("planted", [b'"extra_": {"function": "os.getcwd"}', b'"scores": 1'])
def test_a_file_that_names_other_code_is_refused(model, tmp_path, planted):
    def plant(name, content):
        return content.replace(b'"seed"', planted + b', "seed"') if "estim" in name else content

    path = rewritten(model, tmp_path / "m", plant)
    assert "Do not trust it" in refusal("predict", path, "-", stdin="ciao")


def test_mistakes_are_explained(model, forum, tmp_path):
    train = ("train", "--db", forum, "--model", "majority", "--out")
    assert "--overwrite" in refusal(*train, model)
    assert "is a database" in refusal(*train, forum, "--overwrite")
    assert "Check the path" in refusal(*train, model / "inside")
    assert "no text" in refusal("predict", model, "-", stdin=" \n")
    assert "need a FILE" in refusal("predict", model, "--pan", tmp_path / "out")
    assert "about authors" in refusal("predict", model, "-", "--unit", "post")


def test_an_interrupted_training_leaves_the_earlier_file(forum, tmp_path, monkeypatch):
    def interrupt(model, path):
        path.write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(training, "save_model", interrupt)
    (tmp_path / "m").write_bytes(b"earlier")
    command = ("train", "--db", forum, "--model", "majority", "--overwrite", "--out")
    assert "Interrupted" in refusal(*command, tmp_path / "m")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]
