"""Our models on invented text, which tests plumbing and never accuracy."""

import io
import subprocess
import sys
from dataclasses import replace
from random import Random
from zipfile import ZipFile

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import LinearSVC

from author_profiling.features.batch import Batch
from author_profiling.features.habits import PostingHabits
from author_profiling.features.weighting import weigh
from author_profiling.models import make_model, ridge, stack, svm
from author_profiling.models.calibration import fit_calibration, inner_folds
from author_profiling.models.recipes import recipe_for
from author_profiling.models.storing import read_estimator, write_estimator
from corpus.errors import CorpusError
from corpus.selection import Document
from corpus.tasks import Task

from .invented import COMMON, TOPICS, WORDS_OF_AGE, post

READERS = ("ngram-svm", "stack")
MODELS = ("majority", "topic-only", "habits", *READERS)
MARKS = dict(zip(("9-29", "30-49", "50+"), WORDS_OF_AGE.values(), strict=True))


def authors(count, seed=0, words=30):
    random = Random(seed)
    labels = [list(MARKS)[n % 3] for n in range(count)]
    documents = [
        Document(
            posts=(post(random, MARKS[label], words), post(random, MARKS[label], words)),
            author=f"{seed}-{n}",
            topic=random.choice(TOPICS),
        )
        for n, label in enumerate(labels)
    ]
    return documents, np.array(labels)


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = dict.fromkeys(" ".join([COMMON, *MARKS.values()]).split())
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    BertTokenizer(vocab={token: n for n, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 40}
    torch.manual_seed(0)
    config = BertConfig(vocab_size=len(tokens), num_hidden_layers=1, num_attention_heads=1, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)


def reloaded(model):
    return read_estimator(ZipFile(io.BytesIO(saved(model))), type(model))


def saved(model):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        write_estimator(archive, model)
    return file.getvalue()


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("task", ["age", "gender", "topic", "irony", Task("region")], ids=str)
def test_a_model_learns_from_plain_strings(name, task):
    (train, labels), (test, truth) = authors(30), authors(30, seed=1)
    model = make_model(name, task, encoder="none").fit([d.text for d in train], labels)
    assert model.score([d.text for d in test], truth) > 0.9
    assert model.predict_proba(test).max(axis=1).mean() > 0.7


def unrelated_labels(documents, labels):
    """Labels that the words say nothing of: each marked group has a third of every class."""
    unrelated = labels[np.arange(len(labels)) // 3 % 3]
    return [replace(d, label=label) for d, label in zip(documents, labels, strict=True)], unrelated


@pytest.mark.parametrize("name", MODELS)
def test_a_model_learns_from_y_alone_so_unrelated_labels_fall_to_chance(name):
    train, labels = unrelated_labels(*authors(153))
    test, truth = authors(300, seed=1)
    test = [replace(d, label=label) for d, label in zip(test, truth, strict=True)]
    model = make_model(name, "age").fit(train, labels)
    assert model.score(test, truth) == pytest.approx(1 / 3, abs=0.12)
    assert model.predict_proba(test).max(axis=1).mean() < 0.5


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("texts", [["", ""], ["a", "b", "a b"], ["same"] * 6, ["x y", "", "z"] * 3])
def test_tiny_and_empty_data_give_probabilities(name, texts):
    model = make_model(name, "age").fit(texts, [n % 2 for n in range(len(texts))])
    probabilities = model.predict_proba(["", Document(posts=()), "parola " * 20_000])
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize("name", READERS)
def test_two_authors_a_class_are_enough_to_learn(name):
    model = make_model(name, "gender").fit(*authors(6, words=3))
    assert model.score(*authors(30, seed=1, words=3)) > 0.8


@pytest.mark.parametrize("name", READERS)
def test_classes_of_one_author_do_not_spoil_the_others(name):
    documents, labels = authors(35)
    labels[30:] = list("abcde")
    model = make_model(name, "irony", encoder="none").fit(documents, labels)
    test, truth = authors(30, seed=1)
    assert model.score(test, truth) > 0.9
    assert model.predict_proba(test).max(axis=1).mean() > 0.5


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_answers_the_same_and_holds_no_text(name):
    documents, labels = authors(24)
    model = make_model(name, "age").fit(documents, labels)
    assert np.array_equal(reloaded(model).predict_proba(documents), model.predict_proba(documents))
    assert b"pensione" not in saved(model)


@pytest.mark.parametrize("name", READERS)
def test_counting_test_documents_beforehand_changes_nothing(name):
    documents, labels = authors(36)
    model = make_model(name, "age")
    batch = model.prepare(documents)
    shared = clone(model).fit(batch.take(range(24)), labels[:24]).scores(batch.take(range(24, 36)))
    assert np.array_equal(shared, model.fit(documents[:24], labels[:24]).scores(documents[24:]))


@pytest.mark.parametrize("name", READERS)
def test_markers_name_the_planted_words_and_nothing_rare(name):
    documents, labels = authors(30)
    documents[2] = documents[5] = Document(posts=("zzyzx " * 30,))
    found = make_model(name, "gender").fit(documents, labels).explain(documents, top=40)
    assert {"pensione", "nipoti", "orto"} <= {marker.feature for marker in found["50+"]}
    assert not any("zyz" in marker.feature for marker in found["50+"])


def test_markers_leave_out_the_words_of_one_topic():
    documents, labels = authors(90)
    documents = [
        replace(
            d,
            label=label,
            posts=(*d.posts, "lenza" * is_angler),
            topic="fishing" if is_angler else d.topic,
        )
        for n, (d, label) in enumerate(zip(documents, labels, strict=True))
        for is_angler in [n % 6 == 2]
    ]
    model = make_model("stack", "age").fit(documents, labels)
    without_topics = model.explain([d.text for d in documents], top=200)["50+"]
    assert "lenza" in {marker.feature for marker in without_topics}
    found = {marker.feature for marker in model.explain(documents, top=200)["50+"]}
    assert "pensione" in found and "lenza" not in found


@pytest.mark.parametrize(
    ("name", "grid"),
    [("stack", {"penalty": [0.1, 100], "emphasis": [0]}), ("ngram-svm", {"C": [1e-3, 1]})],
)
def test_settings_can_be_searched_and_make_a_difference(name, grid):
    documents, labels = authors(30)
    texts, old = [d.text for d in documents], labels == "50+"
    model = make_model(name, None)
    search = GridSearchCV(model, grid, cv=2, scoring="roc_auc", error_score="raise").fit(texts, old)
    assert search.best_score_ > 0.9
    one, other = (
        clone(model).set_params(**settings).fit(texts, old).decision_function(texts)
        for settings in search.cv_results_["params"]
    )
    assert one.shape == (30,) and not np.allclose(one, other, atol=0.01)


def test_models_work_in_scikit_learns_tools():
    assert cross_val_score(make_model("stack", "age"), *authors(30), cv=2).min() > 0.8


def test_mistakes_name_their_cause():
    with pytest.raises(CorpusError, match="Choose from majority"):
        make_model("svm", "age")
    with pytest.raises(CorpusError, match=r"no task 'agee'.*Choose from age"):
        make_model("stack", "agee")
    with pytest.raises(CorpusError, match="no task 'agee'"):
        make_model("stack", "age").set_params(task="agee").fit(*authors(6))
    with pytest.raises(CorpusError, match="no setting 'C'"):
        make_model("stack", "age").set_params(C=1)
    with pytest.raises(ValueError, match="call `fit`"):
        make_model("stack", "age").predict(["a"])
    with pytest.raises(CorpusError, match="two classes"):
        make_model("stack", "age").fit(["a", "b"], ["x", "x"])
    with pytest.raises(CorpusError, match="2 texts and 3 labels"):
        make_model("stack", "age").fit(["a", "b"], ["x", "y", "x"])
    with pytest.raises(CorpusError, match="given the answer"):
        make_model("topic-only", "topic").fit(*authors(6))
    uncalibrated = make_model("ngram-svm", "age").set_params(calibrate=False).fit(*authors(6))
    with pytest.raises(CorpusError, match="calibrate=True"):
        uncalibrated.predict_proba(["a"])


def test_topic_only_falls_back_on_the_majority():
    documents = [Document(posts=(), topic=t) for t in ("cars", "pets", "pets", "sport", None)]
    model = make_model("topic-only", "age").fit(documents[:3], ["old", "young", "young"])
    assert model.predict(documents).tolist() == ["old", "young", "young", "young", "young"]


def test_habits_answers_as_its_forest_would():
    (train, labels), (test, _) = authors(60), authors(20, seed=1)
    forest = RandomForestClassifier(max_leaf_nodes=64, random_state=0)
    expected = forest.fit(PostingHabits()(train), labels).predict_proba(PostingHabits()(test))
    model = make_model("habits", "irony").set_params(calibrate=False).fit(train, labels)
    assert model.scores(test) == pytest.approx(expected)


@pytest.mark.parametrize(("count", "words"), [(30, 30), (200, 1)], ids=["long", "short"])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_svm_is_linear_svc(count, words, classes, monkeypatch):
    monkeypatch.setattr(svm, "_CLASSES_AT_ONCE", 2)
    documents, _ = authors(count, words=words)
    labels = np.minimum(np.arange(count) % 5, classes - 1)
    model = make_model("ngram-svm", "age").set_params(calibrate=False).fit(documents, labels)
    rows = sparse.hstack(model._weighed(Batch(documents)), format="csr")
    expected = (
        LinearSVC(tol=1e-6, class_weight="balanced").fit(rows, labels).decision_function(rows)
    )
    scores = model.scores(documents)
    assert (scores[:, 1] if classes == 2 else scores) == pytest.approx(expected, abs=0.01)


def test_the_ridge_is_scikit_learns_on_the_scaled_views_and_never_sees_held_out_labels():
    documents, labels = authors(30)
    batch, recipe = Batch(documents), recipe_for("age", False, None)
    targets, costs = (labels[:, None] == np.unique(labels)).astype(float), 1 + np.arange(30) % 4
    training, held_out = ridge.Training(recipe, batch, np.ones(30)), np.arange(24, 30)
    goals = ridge.Goals(targets, np.ones(30), costs).without(held_out)
    (fit,) = training.fit([recipe], goals, tolerance=1e-5)
    ours = fit.ridge()
    views = zip(recipe.shares, ours["weightings"], ours["variances"], strict=True)
    rows = np.hstack([weigh(batch.features(v), w).toarray() * s**0.5 for v, w, s in views])
    theirs = Ridge(recipe.penalty).fit(rows[:24].astype(float), targets[:24], costs[:24])
    assert ridge.ridge_outputs(ours, recipe, batch) == pytest.approx(theirs.predict(rows), abs=1e-3)
    assert fit.outputs == pytest.approx(theirs.predict(rows), abs=1e-3)
    targets[held_out] = 9
    assert training.fit([recipe], goals, tolerance=1e-5)[0].outputs == pytest.approx(fit.outputs)


def test_stack_learns_from_every_block_of_a_large_corpus(monkeypatch):
    (documents, labels), (test, _) = authors(90, words=200), authors(30, seed=1, words=200)

    def outputs():
        model = make_model("stack", "age").fit(documents, labels)
        return ridge.ridge_outputs(model.ridge_, model._recipe(), Batch(test))

    at_once = outputs()
    monkeypatch.setattr(stack, "_BLOCK_CHARACTERS", 60_000)
    every_block = outputs()
    monkeypatch.setattr(stack, "extend_ridge", lambda *arguments: None)
    assert abs(every_block - at_once).mean() < 0.8 * abs(outputs() - at_once).mean()


def test_stack_orders_ages_by_number_and_ignores_the_topic():
    documents, labels = authors(30)
    model = make_model("stack", "age").fit(documents, labels)
    young = dict(zip(model.classes_, model.predict_proba(documents[::3]).mean(axis=0), strict=True))
    assert young["9-29"] > young["30-49"] > young["50+"]
    without_topics = [replace(document, topic=None) for document in documents]
    assert np.array_equal(model.scores(without_topics), model.scores(documents))


def test_stack_believes_stated_ages_that_proved_true():
    ages = [20, 21, 22, 23, 30, 31, 32, 33] * 4
    model = make_model("stack", "age")
    model.fit([f"ho {age} anni" for age in ages], ["10-29" if a < 30 else "30+" for a in ages])
    assert model.predict(["ho 15 anni", "ho 77 anni"]).tolist() == ["10-29", "30+"]


def test_stack_can_learn_from_an_encoder_alone(tiny_encoder):
    documents, labels = authors(90, words=1)
    model = make_model("stack", "irony", encoder=tiny_encoder).fit(documents, labels)
    for weights in model.ridge_["weights"][:-1]:
        weights[:] = 0
    assert reloaded(model).score(*authors(30, seed=1, words=1)) > 0.7


def test_text_models_import_neither_torch_nor_scikit_learn():
    script = (
        "import sys; from author_profiling.models import make_model\n"
        "for name in 'ngram-svm', 'stack': make_model(name, 'age').fit(['a b', 'a c'], [0, 1])\n"
        "sys.exit('torch' in sys.modules or 'sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_finetune_learns_from_all_chunks_and_survives_saving(tiny_encoder):
    documents, labels = authors(60, words=2)
    model = make_model("finetune", "age", encoder=tiny_encoder)
    model.set_params(epochs=30, learning_rate=3e-3).fit(documents, labels)
    assert model.score(*authors(30, seed=1, words=2)) > 0.9
    assert np.array_equal(reloaded(model).predict_proba(documents), model.predict_proba(documents))
    start = "oggi " * 38
    empty, young, old = model.scores(["", start + "esame " * 38, start + "orto " * 38])
    assert np.isfinite(empty).all()
    assert model.choose(np.array([young - old, old - young])).tolist() == ["9-29", "50+"]


def test_finetune_falls_to_chance_on_unrelated_labels(tiny_encoder):
    model = make_model("finetune", "age", encoder=tiny_encoder)
    model.set_params(epochs=30, learning_rate=3e-3, calibrate=False)
    model.fit(*unrelated_labels(*authors(54, words=2)))
    assert model.score(*authors(180, seed=1, words=2)) == pytest.approx(1 / 3, abs=0.15)


def test_inner_folds_keep_an_author_on_one_side():
    groups, codes = np.repeat(np.arange(12), 3), np.tile([0, 1, 1, 1, 0, 0], 6)
    folds = list(inner_folds(codes, groups, seed=0))
    assert sorted(row for _, test in folds for row in test) == list(range(36))
    assert all(set(groups[train]).isdisjoint(groups[test]) for train, test in folds)


def test_calibration_recovers_the_true_slope_and_offset():
    random = np.random.default_rng(0)
    scores = random.normal(size=(5000, 2))
    codes = (3 * scores + [0, 1] + random.gumbel(size=scores.shape)).argmax(axis=1)
    slope, offsets = fit_calibration(scores, codes)
    assert (slope, offsets[1] - offsets[0]) == pytest.approx((3, 1), abs=0.2)
