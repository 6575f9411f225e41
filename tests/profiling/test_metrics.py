import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics as reference

from author_profiling.evaluation import metrics
from author_profiling.evaluation.answers import Answers
from author_profiling.evaluation.folds import recalibrated
from corpus.output.tables import Table


def answers(truth, predicted, author=None, scores=None):
    rows, truth, predicted = np.arange(len(truth)), np.array(truth), np.array(predicted)
    if scores is None:
        scores = np.eye(max(*truth, *predicted) + 1)[predicted]
    return Answers(rows, 0 * rows, rows if author is None else author, truth, predicted, scores)


@pytest.mark.parametrize("seed", range(5))
def test_scores_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, predicted = rng.choice([0, 1, 2, 4], 90), rng.choice([0, 1, 4, 5], 90)
    given = answers(truth, predicted, rng.integers(30, size=90))
    assert metrics.scores(given, ordered=True) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(truth, predicted),
            "macro_f1": reference.f1_score(truth, predicted, average="macro"),
            "weighted_f1": reference.f1_score(truth, predicted, average="weighted"),
            "within_one_accuracy": np.mean(abs(truth - predicted) <= 1),
        }
    )
    expected = reference.precision_recall_fscore_support(
        truth, predicted, labels=range(6), zero_division=0
    )
    found = [list(row.values()) for row in metrics.per_class(given, "abcdef").values()]
    assert np.allclose(found, np.transpose(expected))


def test_auc_agrees_with_scikit_learn_despite_ties():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=200)
    margin = (truth + rng.normal(size=200)).round()
    given = answers(truth, truth, scores=np.c_[0 * margin, margin])
    assert metrics.scores(given)["auc"] == pytest.approx(reference.roc_auc_score(truth, margin))


def test_the_interval_has_the_binomial_width():
    truth = np.arange(400) % 2
    low, high = metrics.intervals(answers(truth, np.r_[truth[:300], 1 - truth[300:]]))["accuracy"]
    margin = 1.96 * (0.75 * 0.25 / 400) ** 0.5
    assert (low, high) == pytest.approx((0.75 - margin, 0.75 + margin), abs=0.006)


def test_repeating_an_authors_answers_does_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    once = answers(rng.integers(3, size=50), rng.integers(3, size=50))
    tenfold = once[np.tile(np.arange(50), 10)]
    for name, interval in metrics.intervals(once).items():
        assert metrics.intervals(tenfold)[name] == pytest.approx(interval)


@pytest.mark.parametrize(("wins", "losses"), [(20, 10), (30, 5), (7, 7)])
def test_the_paired_test_agrees_with_mcnemars(wins, losses):
    truth = np.arange(200) % 2
    ours, theirs = truth.copy(), truth.copy()
    theirs[:wins] ^= 1
    ours[wins : wins + losses] ^= 1
    found = metrics.compare(answers(truth, ours), answers(truth, theirs))["accuracy"]
    assert found["difference"] == pytest.approx((wins - losses) / 200)
    assert found["p_value"] == pytest.approx(binomtest(wins, wins + losses).pvalue, abs=0.02)
    assert found["interval"][0] < found["difference"] < found["interval"][1]


def test_recalibrating_mends_a_model_that_says_yes_to_everything():
    truth = (np.arange(200) % 4 == 0).astype(int)
    margin = 5 + 3 * truth + np.random.default_rng(0).normal(size=200)
    given = answers(truth, np.ones(200, int), scores=np.c_[0 * margin, margin])
    assert metrics.scores(recalibrated(given, 0))["accuracy"] > 0.9


def test_recalibrating_never_sees_the_label_it_decides():
    truth = np.r_[np.zeros(30, int), np.ones(20, int), np.zeros(100, int)]
    one_large_author = np.r_[np.arange(50), np.full(100, 50)]
    truth[:22] = 1  # Everyone else is mostly class 1.
    given = answers(truth, truth, one_large_author, scores=np.zeros((150, 2)))
    assert recalibrated(given, 0).predicted[50:].all()


def test_tables_keep_text_as_text():
    table = Table("R&D", ["a_b", "x"], [["[50%] \\input{f}", 0.12345], ["<b>|", None]])
    assert r"{[}50\%{]} \textbackslash{}input\{f\} & 0.123 \\" in table.latex()
    assert r"\caption{R\&D}" in table.latex()
    assert r"| \<b\>\| | - |" in table.markdown()
