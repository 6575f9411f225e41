"""Age to the year, on invented text, which tests plumbing and never accuracy."""

from random import Random

import numpy as np
import pytest
from sklearn.base import is_regressor
from sklearn.model_selection import cross_val_score

from author_profiling.models import make_model
from corpus.errors import CorpusError
from corpus.selection import Document

from .invented import COMMON


def authors(count, seed):
    """The older an author, the more often they write `orto` and not `esame`."""
    random = Random(seed)
    ages = [random.randint(18, 65) for _ in range(count)]
    texts = [
        " ".join(
            random.choices(COMMON.split(), k=10)
            + random.choices(["orto", "esame"], [age - 15, 68 - age], k=20)
        )
        for age in ages
    ]
    return texts, np.array(ages)


@pytest.mark.parametrize("count", [60, 400])
def test_stack_beats_the_median_and_its_intervals_hold_four_ages_in_five(count):
    train, (texts, ages) = authors(count, 0), authors(600, 1)
    stack, median = (make_model(name, "exact-age").fit(*train) for name in ("stack", "median"))
    assert abs(stack.predict(texts) - ages).mean() < 0.7 * abs(median.predict(texts) - ages).mean()
    for model in (stack, median):
        low, high = model.predict_interval(texts).T
        assert ((low <= ages) & (ages <= high)).mean() == pytest.approx(0.8, abs=0.09)


def test_the_baselines_give_medians_overall_and_by_topic():
    documents = [Document(posts=(), topic=topic) for topic in "aaabbbb"]
    ages = ["20", "21", "22", "40", "50", "50", "90"]
    assert make_model("median", "exact-age").fit(documents, ages).predict(["x"]) == [40]
    by_topic = make_model("topic-only", "exact-age").fit(documents, ages)
    assert by_topic.predict([documents[0], documents[-1], "x"]).tolist() == [21, 50, 40]


def test_markers_are_of_younger_and_older_authors():
    texts, ages = authors(100, 0)
    texts = [
        f"{text} {'nipoti' if age > 45 else 'raga'}" for text, age in zip(texts, ages, strict=True)
    ]
    found = make_model("stack", "exact-age").fit(texts, ages).explain(texts, top=30)
    assert "nipoti" in {marker.feature for marker in found["older"]}
    assert "raga" in {marker.feature for marker in found["younger"]}


def test_it_is_a_regressor_for_scikit_learn():
    model = make_model("stack", "exact-age")
    assert is_regressor(model) and cross_val_score(model, *authors(160, 0), cv=2).min() > 0.5


@pytest.mark.parametrize("ages", [[20, 30], [20, 20, 30], [20, 30, 40, 50]])
def test_a_handful_of_authors_give_an_answer_within_their_ages(ages):
    model = make_model("stack", "exact-age").fit(["a b"] * len(ages), ages)
    low, median, high = model.quantiles(["a"])[0]
    assert min(ages) <= low <= median <= high <= max(ages)


def test_mistakes_name_their_cause():
    with pytest.raises(CorpusError, match=r"for exact-age\. Choose from median"):
        make_model("ngram-svm", "exact-age")
    for ages in (["20-29", "30"], [20, float("nan")], [20, 1990]):
        with pytest.raises(CorpusError, match="numbers from 0 to 120"):
            make_model("stack", "exact-age").fit(["a", "b"], ages)
