from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.text import dates
from crawler.pages.dates import parse_date, parse_time
from crawler.practice.model import Member
from crawler.practice.wording import Wording

NOW = datetime(2024, 3, 1, 0, 10)
LANGUAGES = st.sampled_from(["it", "en", "es"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3/4/2019, 07:05:09", "2019-04-03T07:05:09"),
        ("Inviato il: 3/4/2019, 19:05", "2019-04-03T19:05:00"),
        ("3/4/2019, 07:05 PM:09", "2019-03-04T19:05:09"),
        ("Posted: 12/1/2019, 12:05 AM", "2019-12-01T00:05:00"),
        ("12/1/2019, 12:05 PM", "2019-12-01T12:05:00"),
        ("25/4/2019, 07:05 AM", "2019-04-25T07:05:00"),
        ("2019-04-03T07:05:09+02:00", "2019-04-03T07:05:09"),
        ("2019-04-03", "2019-04-03T00:00:00"),
        ("Oggi, 00:05", "2024-03-01T00:05:00"),
        ("Ieri alle 23:59:58", "2024-02-29T23:59:58"),
        ("Yesterday, 11:59 PM", "2024-02-29T23:59:00"),
        ("Hoy, 00:01", "2024-03-01T00:01:00"),
        ("mar 5 set 2017, 07:05", "2017-09-05T07:05:00"),
        ("3 aprile 2019, 07:05", "2019-04-03T07:05:00"),
    ],
)
def test_reads_times(text, expected):
    assert parse_time(text, NOW).isoformat() == expected


@pytest.mark.parametrize("text", ["", "view post", "07:05", "31/2/2019, 10:00", "1/1/2019, 25:00"])
def test_what_is_no_time_is_none(text):
    assert parse_time(text, NOW) is None


@pytest.mark.parametrize(
    "text", ["5 March 1980", "5 marzo 1980", "5 de marzo de 1980", "March 5th, 1980", "05-03-1980"]
)
def test_reads_birth_dates(text):
    assert parse_date(text) == date(1980, 3, 5)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("mar 5 set 2017", date(2017, 9, 5)),
        ("mar 5 2017", date(2017, 3, 5)),
        ("March 5, 2017 at 7:05 p.m.", date(2017, 3, 5)),
        ("Tue, Sep 5, 2017", date(2017, 9, 5)),
        ("martedì 5 marzo 2017 alle 19:05", date(2017, 3, 5)),
        ("martes, 5 de marzo del 2017", date(2017, 3, 5)),
    ],
)
def test_a_page_and_a_file_mean_the_same_by_a_date(text, day):
    assert parse_time(text, NOW) == dates.parse_date(text, lambda: None)
    assert parse_date(text) == day


@pytest.mark.parametrize("text", ["5 March", "5/3", "5/3/80", "marzo 1980", "44 anni", "0/0/0000"])
def test_a_partial_birth_date_is_none(text):
    assert parse_date(text) is None


@given(st.datetimes(datetime(2002, 1, 1), datetime(2024, 1, 1)), LANGUAGES)
def test_any_time_that_a_forum_writes_is_read_back(moment, language):
    moment = moment.replace(microsecond=0)
    assert parse_time(Wording(language).time(moment, seconds=True), NOW) == moment


@given(st.dates(date(1900, 1, 1), date(2020, 1, 1)), LANGUAGES)
def test_any_birth_date_that_a_forum_writes_is_read_back(born, language):
    assert parse_date(Wording(language).birthday(Member(1, "x", born))) == born


@given(st.text("0123456789/:-., APMT²٣ogieraz", max_size=30))
def test_no_text_raises(text):
    assert isinstance(parse_time(text, NOW), datetime | None)
