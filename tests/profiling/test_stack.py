"""What `stack` settles inside its training data: settings, authors' weights and lengths."""

from random import Random

import numpy as np
import pytest

from author_profiling.features.batch import Batch
from author_profiling.models import make_model, stack
from author_profiling.models.recipes import recipe_for
from author_profiling.models.ridge import Fit, Goals
from author_profiling.models.tuning import candidates, tune
from corpus.selection import Document

VOCABULARY = [f"{a}{b}{c}" for a in "bcdfglmnpr" for b in "aeiou" for c in "stvz"]


def written(random, label, words, slant=0.04):
    """Each class favours half of the vocabulary a little, so every word adds some evidence."""
    chances = [1 + slant * (1 if n % 2 == label else -1) for n in range(len(VOCABULARY))]
    return " ".join(random.choices(VOCABULARY, chances, k=words))


@pytest.fixture(scope="module", params=["stack", "ngram-svm"])
def model(request):
    random = Random(0)
    documents = [
        Document(posts=(written(random, n // 4 % 2, 260, slant=0.08),), author=str(n // 4))
        for n in range(800)
    ]
    return make_model(request.param, None).fit(documents, np.arange(800) // 4 % 2)


def test_probabilities_are_honest_at_any_length_and_long_text_gains(model):
    random, truth, accuracies = Random(1), np.arange(400) % 2, []
    for words in (12, 50, 260, 1000):
        chances = model.predict_proba([written(random, n, words, slant=0.08) for n in truth])
        accuracies.append((chances.argmax(axis=1) == truth).mean())
        assert chances.max(axis=1).mean() == pytest.approx(accuracies[-1], abs=0.08)
    assert accuracies[-1] > accuracies[-2] + 0.05


@pytest.mark.parametrize("model", ["stack"], indirect=True)
def test_a_text_longer_than_any_in_training_is_read_to_its_end(model):
    random = Random(2)
    start = written(random, 0, 3000, slant=0.1)
    assert model.predict([start, f"{start} {written(random, 1, 20_000, 0.1)}"]).tolist() == [0, 1]


def test_further_documents_do_not_change_the_share_of_a_class():
    random = Random(0)
    authors = [0] * 30 + list(range(1, 10))
    documents = [Document(posts=(written(random, 0, 260),), author=str(n)) for n in authors]
    labels = ["prolific" if n == 0 else "others" for n in authors]
    for name in ("majority", "stack"):
        model = make_model(name, None).fit(documents, labels)
        assert model.shares_ == pytest.approx([0.9, 0.1])


def test_a_block_holds_all_of_an_author(monkeypatch):
    monkeypatch.setattr(stack, "_BLOCK_CHARACTERS", 20_000)
    batch = Batch(Document(posts=("a",), author=str(n % 20)) for n in range(60))
    blocks = stack._blocks(batch, np.arange(60) % 2, seed=0)
    assert sorted(np.concatenate(blocks)) == list(range(60)) and len(blocks) == 3
    assert sum(len(set(batch.groups()[rows])) for rows in blocks) == 20


@pytest.mark.parametrize(("lead", "chosen"), [(0.01, (0.7, 0.2)), (0.3, (0, 0.8))])
def test_tuning_leaves_the_recipe_only_for_a_clear_lead(lead, chosen):
    noise = np.tile([1.0, -1.0], 200)

    class Training:
        def fit(self, recipes, goals, tolerance):
            assert goals.costs.sum() == 200
            gains = [(r.emphasis, r.penalty) == (0, 0.8) and lead + noise for r in recipes]
            return [Fit([], None, None, np.full(400, 2.0) - gain) for gain in gains]

    families = candidates(recipe_for("age", False, None), None, None)
    goals, folds = Goals(*np.ones((3, 400))), np.split(np.arange(400), 2)
    recipe, _ = tune(Training(), families, goals, folds, lambda outputs, rows: outputs)
    assert (recipe.emphasis, recipe.penalty) == chosen


def test_stack_finds_the_emphasis_that_a_few_telling_words_need():
    random = Random(0)
    noise = [f"{a}{b}" for a in VOCABULARY for b in "aeiou"]
    labels = np.arange(200) % 2
    texts = [
        " ".join([*random.choices(noise, k=200), ("xx", "yy")[label ^ (random.random() < 0.1)]])
        for label in labels
    ]
    assert make_model("stack", None).fit(texts, labels).emphasis_ == 1.5
    assert make_model("stack", None).set_params(emphasis=0).fit(texts, labels).emphasis_ == 0
