"""Masking takes time in proportion to a text's length, whatever the text."""

import time

import pytest

from corpus.masking import Masker
from corpus.masking.remembering import remember_nicknames

STARTS = ["", "libero.it", "http://a", "mi chiamo ", "a@", "ho 25 anni", "IT60", "tel ", "Ciao"]
UNITS = [
    *"_a1 .,@-/(\n\xa0\u200b",
    *("a.", "a@", "1 ", "3-", "www.", ".it", "a.it/", "://", "Ab ", "aa ", ", e ", "a\u200b"),
    *("ho 25 anni ", "ho 25 anni,", "(ho 25 anni)", "nato il 1/1/90 ", "Mario ", "Mario,"),
    *("ciao ", "ciao Zurl ", "via Roma ", "IT60 ", "347 ", "zio pino ", "zurl_", "tu,", "Zurl77."),
    "zurl77 frull78 sbrun79 grumpo ",
    *("di ", "ma se ", "Ugo e ", "Ugo,", "1)Ugo ", "\nUgo\n", "grazie mille "),
]
SHORT, GROWTH = 500, 8


def seconds(mask, text):
    start = time.process_time()
    mask(text)
    return time.process_time() - start


def grows_linearly(mask, start, unit):
    """Eight times the text may take twenty times as long; a square would take sixty-four."""
    for attempt in range(3):  # a new text each time, as tokens are remembered
        count = (SHORT << attempt) // len(unit)
        short, long = (seconds(mask, start + unit * n) for n in (count, count * GROWTH))
        if long < 2.5 * GROWTH * short + 0.002:
            return True
    return False


@pytest.mark.parametrize("start", STARTS)
def test_hostile_text_is_masked_in_linear_time(db, start):
    with db.write() as connection:
        remember_nicknames(connection, db.key, ["zio pino 83", "Zurl"])
    mask = Masker(db).mask
    units = UNITS if not start else UNITS[:14]
    assert [unit for unit in units if not grows_linearly(mask, start, unit)] == []


@pytest.mark.parametrize("start", ["", "Z"])
def test_one_long_word_spoken_to_is_masked_in_linear_time(start):
    mask = Masker().mask
    assert grows_linearly(lambda text: mask(f"{text} ti scrivo"), start, "zurl")


def test_the_check_notices_a_square():
    def count_suffixes(text):
        return sum(text.count("ab", place) for place in range(len(text)))

    assert not grows_linearly(count_suffixes, "", "a")
