"""A user's own label and model."""

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge, SGDClassifier
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from author_profiling.evaluation import Design, evaluate
from author_profiling.models import make_model
from corpus.database import Database
from corpus.errors import CorpusError
from corpus.importing import import_files
from corpus.selection import Selection

from .invented import aged_rows, profile_json, refusal, write_rows

CV = Design(split="cv", folds=3)


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forum")
    rows = [row | {"Regione": "north" if row["age"] < 50 else "south"} for row in aged_rows(48)]
    with Database(folder / "corpus.db") as db:
        import_files(db, [write_rows(folder / "f.jsonl", rows)], labels={"region": "Regione"})
        yield db


class Memory(ClassifierMixin, BaseEstimator):
    """Right about a text that it was ever fitted on, and else always `guess`."""

    def __init__(self, guess="north"):
        self.guess = guess

    def fit(self, texts, labels):
        assert {type(text) for text in texts} == {str}
        self.known_ = getattr(self, "known_", {}) | dict(zip(texts, labels, strict=True))

    def predict(self, texts):
        return [self.known_.get(text, self.guess) for text in texts]


class Unsure(Memory):
    def decision_function(self, texts):
        return np.full(len(texts), np.nan)


def pipeline(last):
    return make_pipeline(TfidfVectorizer(), last)


def test_a_users_label_is_a_task(forum):
    results = profile_json("eval", "--db", forum, "--task", "region")["results"]
    assert {(r["task"], *r["classes"]) for r in results} == {("region", "north", "south")}
    assert [r["split"] for r in results if r["model"] == "stack"] == ["in-domain", "out-domain"]
    assert results[-1]["accuracy"] > 0.9
    assert "age, irony, gender, topic, exact-age, region" in refusal(
        "eval", "--db", forum, "--task", "regione"
    )


def test_any_estimator_runs_beside_ours_on_the_same_folds(forum):
    models = {
        "margins": pipeline(LinearSVC()),
        "shares": pipeline(MultinomialNB()),
        "labels": Memory(),
        "ours": make_model("ngram-svm", "gender"),
        "ngram-svm": "ngram-svm",
    }
    found = evaluate(forum, Selection(task="region"), CV, models=models)
    margins, shares, labels, ours, named = found.results
    assert [result.model for result in found.results] == list(models)
    assert margins.scores["accuracy"] > 0.9 and shares.scores["auc"] > 0.9
    assert shares.answers.probabilities.sum(axis=1) == pytest.approx(1)
    assert ours.answers.scores == pytest.approx(named.answers.scores, abs=1e-3)
    assert labels.versus_baseline["accuracy"]["p_value"] < 0.01
    assert "labels gives labels and no scores" in str(found)


def test_each_fold_gets_a_fresh_copy_that_never_saw_its_test_side(forum):
    mine = Memory()
    (result,) = evaluate(forum, Selection(task="region"), CV, models={"mine": mine}).results
    assert result.per_class["south"]["recall"] == 0 and not hasattr(mine, "known_")
    assert result.versus_baseline["accuracy"]["model"] in ("majority", "topic-only")


def test_an_estimators_scores_are_its_own_and_repeat(forum):
    def run():
        models = {"mine": pipeline(SGDClassifier(alpha=1, max_iter=2, tol=None))}
        return evaluate(forum, Selection(task="region"), Design(split="in-domain"), models=models)

    (result,), (again,) = run().results, run().results
    assert np.array_equal(result.answers.scores, again.answers.scores)
    fold, documents = result.experiment.folds[0], result.experiment.documents
    train, test = ([documents[row] for row in side] for side in (fold.train, fold.test))
    direct = pipeline(SGDClassifier(alpha=1, max_iter=2, tol=None, random_state=0))
    direct.fit([d.text for d in train], [d.label for d in train])
    margins = direct.decision_function([d.text for d in test])
    assert np.diff(result.answers.scores).ravel() == pytest.approx(margins)
    assert result.scores["auc"] == pytest.approx(roc_auc_score([d.label for d in test], margins))


def test_a_baseline_under_another_name_is_still_the_baseline(forum):
    models = {"SVM": "ngram-svm", "mine": Memory()}
    found = evaluate(forum, Selection(task="region"), CV, models=models)
    test = found.results[1].versus_baseline["accuracy"]
    assert test["model"] == "SVM" and test["difference"] < 0


def test_margins_for_pairs_of_classes_are_not_taken_for_the_classes(forum):
    models = {"mine": pipeline(SVC(decision_function_shape="ovo"))}
    selection = Selection(task="age", age_classes="20-39,40-49,50-69")
    (result,) = evaluate(forum, selection, CV, models=models).results
    assert np.array_equal(result.answers.scores.argmax(axis=1), result.answers.predicted)


@pytest.mark.parametrize("model", [Memory(np.nan), make_model("stack", "age")])
def test_what_gives_no_number_is_refused_for_exact_age(forum, model):
    with pytest.raises(CorpusError, match=r"NaN|cannot predict exact-age"):
        evaluate(forum, Selection(task="exact-age"), CV, models={"mine": model})


def test_a_regressor_is_scored_without_intervals(forum):
    models = {"mine": pipeline(Ridge(0.01))}
    found = evaluate(forum, Selection(task="exact-age"), CV, models=models)
    (result,) = found.results
    assert result.scores["mae"] < 5 and "coverage" not in result.scores
    assert result.versus_baseline["mae"]["difference"] < -5
    assert "mean error by age" in str(found)


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ("stack", "several"),
        (pipeline(LinearSVC()), "several"),
        ([LinearSVC()], "has no name"),
        ({"mine": LinearSVC}, "no scikit-learn estimator"),
        ({"mine": len}, "no scikit-learn estimator"),
        (["svm"], "ngram-svm"),
        ({"mine": Memory("east")}, "answered east"),
        ({1: Memory()}, "name is text"),
        ({"mine": Memory(["north", "south"])}, "32 answers for 16 texts"),
        ({"mine": Unsure()}, "NaN"),
        ({"mine": make_model("stack", "exact-age")}, "cannot predict region"),
    ],
)
def test_what_is_no_model_is_refused(forum, models, message):
    with pytest.raises(CorpusError, match=message):
        evaluate(forum, Selection(task="region"), CV, models=models)


@pytest.mark.parametrize(
    "options",
    [
        {"split": "indomain"},
        {"folds": 1},
        {"folds": 2.5},
        {"repeats": 0},
        {"train_sources": "train"},
        {"test_topics": "cars"},
        {"curve": "posts"},
    ],
)
def test_a_design_checks_its_options_as_the_command_does(options):
    with pytest.raises(CorpusError, match=str(*options.values())):
        Design(**options)
