import numpy as np

from corpus.documents.duplicates import Signatures, sign
from tests.invented import prose


def signed(texts):
    signatures = Signatures()
    signatures.add_signed(sign(texts))
    return signatures


def chain(count):
    """Texts that each share nine tenths of their words with the next."""
    words = prose(0, 100 + 10 * count).split()
    return [" ".join(words[10 * n : 10 * n + 100]) for n in range(count)]


def alike(one, other):
    return signed([one, other]).groups()[1] == 0


def test_case_and_punctuation_do_not_matter():
    texts = ["Grazie!", "prego", "grazie", "l’auto", "L'auto"]
    assert signed(texts).groups().tolist() == [0, 1, 0, 3, 3]


def test_texts_without_words_repeat_only_if_they_are_the_same():
    assert signed([":)", ":(", "???", ": )", "«…»", ""]).groups().tolist() == [0, 1, 2, 0, 4, 5]


def test_a_chain_of_overlapping_texts_is_not_one_text():
    texts = chain(40)
    groups = signed(texts).groups().tolist()
    assert set(signed(texts).chains()) == {0}
    assert len(set(groups)) >= 10
    assert all(alike(text, texts[original]) for text, original in zip(texts, groups, strict=True))
    kept = [texts[number] for number in set(groups)]
    assert signed(kept).chains().tolist() == list(range(len(kept)))


def test_whatever_resembles_a_fixed_text_is_in_its_group():
    texts = chain(30)
    texts.append(texts[20])
    fixed = np.isin(range(31), [3, 4, 30])
    in_fixed_group = fixed[signed(texts).groups(fixed)]
    assert in_fixed_group.tolist() == [any(alike(t, texts[n]) for n in (3, 4, 30)) for t in texts]


def test_signing_elsewhere_keeps_the_order():
    signatures = Signatures()
    signatures.add(prose(1))
    signatures.add_signed(sign([prose(2), prose(1)]))
    signatures.add(prose(2))
    assert signatures.groups().tolist() == [0, 1, 0, 1]
