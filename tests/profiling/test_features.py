from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from author_profiling.features import text
from author_profiling.features.batch import Batch
from author_profiling.features.habits import PostingHabits
from author_profiling.features.lengths import author_shares, joined, openings, windows
from author_profiling.features.ngrams import Ngrams
from author_profiling.features.stated_ages import stated_classes
from author_profiling.features.weighting import fit_weighting, relevance, squared, weigh
from corpus.ages import AgeRange
from corpus.errors import CorpusError
from corpus.masking import Masker
from corpus.selection import Document


@pytest.mark.parametrize("units", [str, text.tokens, text.shapes, text.numbers])
@given(sample=st.text(st.characters() | st.sampled_from("ab1 \n\ud800"), max_size=20))
def test_counts_are_those_of_the_literal_ngrams(units, sample):
    items = units(sample)
    literal = Counter(
        tuple(items[start : start + n]) for n in (2, 3) for start in range(len(items) - n + 1)
    )
    counts = Batch([sample]).features(Ngrams("test", units, 2, 3))
    assert sorted(counts.data) == sorted(literal.values())


@given(
    st.lists(
        st.text(st.characters() | st.sampled_from("aΣİ1'. \n\x1c\xa0"), max_size=15), max_size=5
    )
)
def test_counting_documents_together_and_word_by_word_changes_nothing(texts):
    plain = Ngrams("pairs", text.tokens, 2, 2)
    together = Batch(texts).features(text.WORD_PAIRS)
    assert together.shape[0] == len(texts)
    for row, one in enumerate(texts):
        assert (together[[row]] != Batch([one]).features(plain)).nnz == 0


def test_many_short_documents_keep_their_own_rows():
    counts = Batch(["a"] * 1024 + ["b b", ""] * 600).features(text.WORDS)
    assert counts.sum(axis=1).tolist() == [1] * 1024 + [2, 0] * 600


def test_a_count_too_large_to_store_stays_large():
    assert Batch(["!" * 65_536]).features(text.WORDS).data.tolist() == [65_535]


def test_columns_are_spelled_back():
    batch = Batch(["Ciao a tutti!"])
    columns = set(batch.features(text.WORD_PAIRS).indices)
    assert set(text.WORD_PAIRS.spell(columns, batch).values()) == {"ciao a", "a tutti", "tutti !"}


@pytest.mark.parametrize(
    ("units", "expected"),
    [
        (text.shapes, "A AAA a, a 00 a... a 😀"),
        (text.punctuation, "a, a... a 😀"),
        (text.numbers, ["2x ann"]),
        (text.endings, ["è", "già", "-ta", ",", "ho", "25", "anni", ".", ".", ".", "-et", "😀"]),
    ],
)
def test_views_of_a_sentence(units, expected):
    assert units("È GIÀ finita, ho 25 anni... privet 😀") == expected


def test_weighting_is_scikit_learns_tf_idf_fitted_on_training_rows():
    texts = ["a b b c", "a a d", "b c c e", "a z z z b", "z"]
    batch = Batch(texts)
    weighting = fit_weighting(batch.take([0, 1, 2]).features(text.WORDS))
    ours = weigh(batch.features(text.WORDS), weighting)
    reference = TfidfVectorizer(analyzer=str.split, min_df=2, sublinear_tf=True).fit(texts[:3])
    theirs = reference.transform(texts)
    assert (ours @ ours.T).toarray() == pytest.approx((theirs @ theirs.T).toarray(), abs=1e-6)


def test_relevance_is_the_correlation_in_standard_errors():
    counts = Batch(["a b", "a a c", "b c", "b b c", "a c", "c"]).features(text.WORDS)
    rows, labels = weigh(counts, fit_weighting(counts)), np.array([0, 0, 1, 1, 0, 1])
    correlations = np.corrcoef(rows.toarray().T, labels)[-1, :-1]
    z = relevance(rows, squared(rows), np.ones(6), np.eye(2)[labels], np.ones(6), np.ones(3))
    assert z == pytest.approx(abs(correlations) * 6**0.5, abs=0.01)


def test_subsets_share_the_features_of_their_batch():
    calls = []

    def lengths(documents):
        calls.append(len(documents))
        return np.array([len(document.text) for document in documents])

    batch = Batch(["a", "bb", "ccc", "dddd"])
    batch.features(lengths)
    assert batch.take([3, 1, 2]).take([2, 0]).features(lengths).tolist() == [3, 4]
    assert calls == [4]


@pytest.mark.parametrize(
    "wrong", ["one text", [None], pd.DataFrame({"text": ["a", "b"]}), {"text": ["a"]}]
)
def test_input_that_is_no_list_of_texts_is_refused(wrong):
    with pytest.raises(CorpusError, match="A model takes"):
        Batch(wrong)


def test_habits_are_per_post_in_any_spelling():
    posts = ("#USER# [USER] #URL# #HASHTAG#", "@ada #estate")
    assert PostingHabits()([Document(posts=posts)]).tolist() == [[1.5, 0.5, 1, 21.5]]


def test_stated_ages_are_those_that_masking_removes():
    sample = "Ho 25 anni, mio nonno ha 80 anni. I'm 36 years old."
    classes = [AgeRange(20, 29), AgeRange(30, 39), AgeRange(70, 89)]
    shares = stated_classes(Batch([sample, Masker().mask(sample)]), classes)
    assert shares.tolist() == [[0.5, 0.5, 0], [0, 0, 0]]


def test_an_ngram_of_one_author_is_not_learned_however_often_they_use_it():
    posts = ("comune zzyzx " * 99, "comune zzyzx " * 99, "comune " * 199)
    batch = Batch(Document(posts=(p,), author=a) for p, a in zip(posts, "aab", strict=True))
    kept = fit_weighting(batch.features(text.WORDS), author_shares(batch))["columns"]
    assert list(text.WORDS.spell(kept, batch).values()) == ["comune"]


def test_documents_are_cut_between_words_and_joined_within_a_label():
    batch = Batch(Document(posts=(f"parola{n} altra", "fine"), author="a") for n in range(4))
    assert [d.text for d in openings(batch, 3)[0]] == ["parola0"]
    (long,), rows = joined(batch, np.array([1, 0, 0, 0]))
    assert long.posts[::2] == ("parola1 altra", "parola2 altra", "parola3 altra") and rows == [1]
    parts = [part.text.split() for part in windows(long, 25)]
    assert len(parts) == 3 and [word for part in parts for word in part] == long.text.split()
