import numpy as np
import pytest
from scipy.stats import binomtest, pearsonr
from sklearn import metrics as reference

from author_profiling.evaluation import metrics
from author_profiling.evaluation.answers import Answers
from author_profiling.evaluation.folds import recalibrated
from author_profiling.evaluation.resampling import Comparison
from corpus.tasks import Kind


def answers(truth, predicted, author=None, scores=None, fold=0):
    rows, truth, predicted = np.arange(len(truth)), np.array(truth), np.array(predicted)
    if scores is None:
        scores = np.eye(max(*truth, *predicted) + 1)[predicted]
    author = rows if author is None else author
    return Answers(rows, 0 * rows + fold, author, truth, predicted, scores)


def ranked(truth, margin, fold=0):
    return answers(truth, (margin > 0).astype(int), scores=np.c_[0 * margin, margin], fold=fold)


def intervals(given, kind=Kind.CLASSES):
    return Comparison({"": given}, kind, 0).intervals("")


def difference(ours, theirs, score, kind=Kind.CLASSES):
    return Comparison({"a": ours, "b": theirs}, kind, 0).differences("a", "b", [score])[score]


@pytest.mark.parametrize("seed", range(5))
def test_scores_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, predicted = rng.choice([0, 1, 2, 4], 90), rng.choice([0, 1, 4, 5], 90)
    given = answers(truth, predicted, rng.integers(30, size=90))
    assert metrics.scores(given, Kind.ORDERED) == pytest.approx(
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


def test_auc_is_the_mean_of_scikit_learns_in_each_fold_despite_ties():
    rng = np.random.default_rng(0)
    truth, fold = rng.integers(2, size=300), rng.integers(3, size=300)
    margin = (truth + rng.normal(size=300)).round() + 5 * fold
    each = [reference.roc_auc_score(truth[fold == n], margin[fold == n]) for n in range(3)]
    assert metrics.scores(ranked(truth, margin, fold))["auc"] == pytest.approx(np.mean(each))


def test_a_model_that_says_the_same_within_each_fold_has_an_auc_of_a_half():
    fold, truth = np.arange(100) // 50, np.r_[np.arange(50) < 10, np.arange(50) < 40].astype(int)
    given = ranked(truth, 0.5 - fold, fold)
    assert reference.roc_auc_score(truth, 0.5 - fold) == pytest.approx(0.2)
    assert metrics.scores(given)["auc"] == 0.5
    assert intervals(given)["auc"] == [0.5, 0.5]


def test_auc_is_tested_on_ranks_whatever_the_two_scales():
    rng, truth = np.random.default_rng(0), np.arange(120) % 2

    def model(skill, scale):
        return ranked(truth, scale * (skill * truth + rng.normal(size=120)))

    assert difference(model(2, 0.01), model(0.3, 50), "auc")["p_value"] < 0.001
    alike = [difference(model(1, 0.01), model(1, 50), "auc")["p_value"] for _ in range(12)]
    assert 0.3 < np.mean(alike) < 0.7


def test_scores_of_a_number_agree_with_their_definitions():
    rng = np.random.default_rng(0)
    truth = rng.integers(15, 60, 400).astype(float)
    said = truth + rng.normal(0, 5, 400)
    given = answers(truth, said, rng.integers(150, size=400), said[:, None] + [-6, 0, 6])
    assert metrics.scores(given, Kind.NUMBER) == pytest.approx(
        {
            "mae": reference.mean_absolute_error(truth, said),
            "pearson": pearsonr(truth, said).statistic,
            "coverage": np.mean(abs(truth - said) <= 6),
            "width": 12,
        }
    )
    assert 3 < intervals(given, Kind.NUMBER)["mae"][0] < metrics.scores(given, Kind.NUMBER)["mae"]


def test_guessing_each_folds_median_has_no_correlation_and_loses():
    fold = np.arange(100) // 50
    truth = 20.0 + 20 * fold + np.arange(100) % 7
    guess = answers(truth, 43.1 - 20 * fold, scores=np.empty((100, 0)), fold=fold)
    assert metrics.scores(guess, Kind.NUMBER)["pearson"] == 0
    close = answers(truth, truth + 1, scores=truth[:, None] + [-1, 1, 3], fold=fold)
    found = difference(close, guess, "mae", Kind.NUMBER)
    assert found["difference"] == pytest.approx(-19, abs=0.2) and found["p_value"] < 0.001


def test_the_interval_has_the_binomial_width():
    truth = np.arange(400) % 2
    low, high = intervals(answers(truth, np.r_[truth[:300], 1 - truth[300:]]))["accuracy"]
    margin = 1.96 * (0.75 * 0.25 / 400) ** 0.5
    assert (low, high) == pytest.approx((0.75 - margin, 0.75 + margin), abs=0.006)


def test_repeating_an_authors_answers_does_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    once = answers(rng.integers(3, size=50), rng.integers(3, size=50))
    tenfold = intervals(once[np.tile(np.arange(50), 10)])
    for name, interval in intervals(once).items():
        assert tenfold[name] == pytest.approx(interval)


@pytest.mark.parametrize(("wins", "losses"), [(20, 10), (30, 5), (7, 7)])
def test_the_paired_test_agrees_with_mcnemars(wins, losses):
    truth = np.arange(200) % 2
    ours, theirs = truth.copy(), truth.copy()
    theirs[:wins] ^= 1
    ours[wins : wins + losses] ^= 1
    found = difference(answers(truth, ours), answers(truth, theirs), "accuracy")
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
