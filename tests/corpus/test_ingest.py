from datetime import date, datetime
from itertools import islice

import langdetect
import pytest
from sqlalchemy import insert

from corpus.ages import AgeRange, age_classes, age_on
from corpus.database.schema import authors, drops, forums, labels, posts
from corpus.database.sources import ensure_source
from corpus.errors import CorpusError
from corpus.ingest import Author, Post, Rules, ingest
from corpus.readers import read_records
from corpus.text import clean, count_words, language
from tests.invented import column, load, people, prose

ADA = Author(1, date(1990, 6, 15), "female")
CRAWL_RULES = Rules(min_words=20, min_age=18)


@pytest.fixture
def crawl(any_db):
    with any_db.write() as connection:
        source = {"source_id": ensure_source(connection, "crawl")}
        connection.execute(insert(forums), source | {"address": "forum"})
        connection.execute(
            insert(authors), source | {"network": "n", "user_id": "1", "pseudonym": "a"}
        )

    def take(*incoming, rules=CRAWL_RULES):
        with any_db.write() as connection:
            return ingest(connection, source["source_id"], incoming, rules)

    return take


def post(text, platform_id=None, at=datetime(2020, 1, 1, 9), author=ADA):
    return Post(author, text, forum_id=1, platform_id=platform_id, posted_at=at)


def test_every_post_is_stored_or_counted_under_one_reason(crawl, any_db):
    tally = crawl(
        post(prose(1, 20), 1),
        post(prose(1, 20), 1),
        post(prose(2, 19), 2),
        post(prose(3), 3, at=datetime(2008, 6, 14, 23, 59)),
        post(prose(4), 4, at=datetime(2008, 6, 15)),
        post(prose(5), 5, at=None),
        post(prose(6), 6, author="guest"),
    )
    reasons = ["already_stored", "too_short", "under_age", "no_age", "guest"]
    assert (tally.seen, tally.stored, tally.dropped) == (7, 2, dict.fromkeys(reasons, 1))
    assert column(any_db, posts.c.platform_id, posts.c.age_min) == [(1, 29), (4, 18)]
    assert ("under_age", 17, "female", 1) in column(
        any_db, *drops.c["reason", "age_min", "gender", "posts"]
    )


def test_the_funnel_adds_up_over_pages(crawl, any_db):
    for page in range(3):
        crawl(post("", author="guest"), post("ok", page))
    assert column(any_db, drops.c.reason, drops.c.posts) == [("guest", 3), ("too_short", 3)]


def test_the_same_text_under_two_ids_is_two_posts(crawl):
    assert crawl(post(prose(1), 1), post(prose(1), 2)).stored == 2


@pytest.mark.parametrize("ids", [(None, 7), (7, None)])
def test_a_post_matches_with_or_without_its_id(crawl, any_db, ids):
    for platform_id, spacing in zip(ids, (" ", "\n"), strict=True):
        hour = 9 if platform_id else 0
        crawl(post(prose(1).replace(" ", spacing), platform_id, at=datetime(2020, 1, 1, hour)))
    assert column(any_db, posts.c.platform_id, posts.c.posted_at) == [(7, datetime(2020, 1, 1, 9))]


def test_short_posts_take_their_authors_language(crawl, any_db):
    crawl(post("ok thanks man", 1), post(prose(1), 2), post("12 " * 25, 3), rules=Rules())
    assert column(any_db, posts.c.lang) == [None, "it", "und"]
    assert column(any_db, authors.c.lang) == ["it"]


def test_short_posts_are_judged_together(crawl, any_db):
    crawl(*(post(prose(n, 8, "en"), n) for n in range(10)), post(prose(1, 20), 99), rules=Rules())
    assert column(any_db, authors.c.lang) == ["en"]


def test_seeded_langdetect_has_the_last_word_on_doubtful_text(monkeypatch):
    monkeypatch.setattr(langdetect.DetectorFactory, "seed", 0)
    mixed = [f"{prose(n, 10, 'pt')} {prose(n, 10, 'ca')}" for n in range(20)]
    monkeypatch.setattr(language, "_CLEAR", {})
    monkeypatch.setattr(language, "_TRIALS", 7)
    found = list(map(language.detect_language, mixed))
    assert found == list(map(langdetect.detect, mixed))
    assert len(set(found)) > 1


@pytest.mark.parametrize("has_cld2", [True, False])
@pytest.mark.parametrize("lang", ["it", "en", "es", "pt", "nl"])
def test_neither_capitals_nor_the_lack_of_cld2_change_the_language(monkeypatch, lang, has_cld2):
    if not has_cld2:
        monkeypatch.setattr(language, "_cld2", lambda: None)
    texts = [prose(n, 40, lang) for n in range(10)]
    assert {language.detect_language(text.upper()) for text in texts} == {lang}


def test_real_italian_in_capitals_keeps_its_language(real_data):
    texts = (record.text for record in read_records(real_data / "tag-it/training_filtered.csv"))
    italian = (t for t in texts if count_words(t) >= 20 and language.detect_language(t) == "it")
    assert {language.detect_language(text.upper()) for text in islice(italian, 1000)} == {"it"}


def test_worker_processes_store_the_same_rows(any_db, tmp_path, monkeypatch):
    rows = [row | {"date": "2020-03-25 14:05", "zona": row["text"][:9]} for row in people(8)]
    rows[5]["text"] = " a\tb\r\n\\N "
    load(any_db, tmp_path, rows, "here", labels={"zona": "zona"})
    monkeypatch.setattr("corpus.ingest.rules._POSTS_A_JOB", 2)
    load(any_db, tmp_path, rows, "there", labels={"zona": "zona"})
    stored = column(any_db, *posts.c["text", "lang", "words", "text_hash", "posted_at"])
    assert stored[:48] == stored[48:]
    assert (stored[5][0], stored[5][-1]) == ("a\tb\n\\N", datetime(2020, 3, 25, 14, 5))
    assert column(any_db, labels.c.post_id) == list(range(1, 97))


def test_cleaning_keeps_what_the_author_wrote():
    assert clean(" Pero\u0300\x00 NO!\x92\r\n\r\n\t:D \ud83d") == "Però NO!\n\n\t:D"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("l'auto è 4x4, no?", 4),
        ("... - !!! ^_^", 0),
        ("vedi http://example.org/a (www.example.org)", 1),
        (":asd: :D :-P xD <3 :sisi::sisi: o_O", 0),
        ("ciao:D P.S. 8", 3),
    ],
)
def test_what_counts_as_a_word(text, words):
    assert count_words(text) == words


def test_a_leap_day_birthday_falls_on_the_first_of_march():
    born = date(2000, 2, 29)
    assert [age_on(day, born) for day in (date(2018, 2, 28), date(2018, 3, 1))] == [17, 18]


def test_age_classes_follow_the_source():
    def named(name, *ages):
        return ",".join(map(str, age_classes(name, [AgeRange.parse(age) for age in ages])))

    assert named(None, "34") == "20-29,30-39,40-49,50-59,60-69"
    assert named("2-class", "34") == "0-29,50-69"
    assert named(None, "50-100", "0-19") == "0-19,50-100"
    assert named("2-class", "50-100") == "0-29,50+"
    assert named("30-49, 18-29") == "18-29,30-49"
    for bad in ("18-30,30-49", "young", "40-30"):
        with pytest.raises(CorpusError, match="18-29,30-49"):
            named(bad)
