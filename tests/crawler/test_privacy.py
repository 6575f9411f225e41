"""The promises of docs/privacy.md that take a crawl to show, on both databases."""

from datetime import date, datetime

import pytest
from sqlalchemy import delete, select, update

from corpus.database import Database
from corpus.database.schema import crawl_forums, thread_authors, threads
from corpus.exporting import Shape, export
from corpus.forgetting import forget
from corpus.masking import Masker
from corpus.selection import Selection
from tests.corpus.stored import files_under, stored_bytes

EVERY_POST = Shape(split="none", unit="post")


def titles(crawl):
    return {title for (title,) in crawl.query(select(threads.c.title))}


def introduced(make):
    """A forum where someone's introduction is too short to keep, and the reply is not."""
    forum = make.forum()
    leaves, stays = (make.member(forum, posts=1) for _ in range(2))
    introduction = make.inventor.thread("Eccomi da Vallesperduta", 1, "Generale")
    make.post(forum, leaves, "Ciao a tutti", thread=introduction)
    make.post(forum, stays, thread=introduction)
    return forum, leaves, stays, introduction


@pytest.mark.parametrize("route", ["members", "threads"])
def test_a_forgotten_persons_introduction_goes_and_never_returns(
    make, crawler_of, any_location, route
):
    forum, leaves, stays, introduction = introduced(make)
    make.post(forum, stays, thread=make.inventor.thread("Un altro titolo", 1, "Generale"))
    crawl = crawler_of(make.network, any_location)
    crawl(route=route)
    assert introduction.title in titles(crawl)
    with Database(any_location) as db:
        link = f"{crawl.served.addresses[forum]}?act=Profile&MID={leaves.id}"
        assert forget(db, link).posts == 1
        assert b"Vallesperduta" not in stored_bytes(db)
        assert Masker(db).mask(f"Ciao {leaves.nickname}") == "Ciao [USER]"
    make.post(forum, stays, thread=introduction)
    make.post(forum, leaves)
    crawl(route=route, recheck_days=0)
    assert titles(crawl) == {"Un altro titolo"}
    assert [post.user_id for post in crawl.kept()] == [stays.id] * 4


def test_the_disk_holds_nothing_that_is_not_kept(make, crawler_of, any_location):
    forum = make.forum()
    kept = make.member(forum, posts=1)
    shy = make.member(forum, shows="nothing")
    make.post(forum, shy, f"Testoriservato {make.words(25)}")
    make.post(forum, kept, f"Testominorenne {make.words(25)}", time=datetime(2002, 1, 1))
    make.post(forum, kept, "Testobreve")
    make.post(forum, kept, f"Testotenuto {make.words(25)}", quotes=("Testocitato",))
    crawler_of(make.network, any_location)(route="threads")
    with Database(any_location) as db:
        stored = stored_bytes(db)
    texts = [f"Testo{kind}" for kind in ("riservato", "minorenne", "breve", "citato", "tenuto")]
    details = [*texts, "Borgofinto", kept.nickname, shy.nickname]
    assert [detail for detail in details if detail.encode() in stored] == ["Testotenuto"]


def test_an_export_describes_its_posts_and_names_no_forum_that_gave_one(
    make, crawler_of, any_location, tmp_path
):
    forum = make.forum()
    silent = make.forum()
    make.member(silent, posts=1, shows="nothing")
    author = make.member(forum, posts=2, born=date(1995, 1, 1))
    make.post(forum, author, time=datetime(2010, 6, 1), words=12)
    crawl = crawler_of(make.network, any_location)
    crawl(min_age=14, min_words=10)
    crawl()
    moved = "it redirects to nuovo-ritrovo.example:8080, against robots.txt"
    crawl.execute(update(crawl_forums).values(ended=moved))
    with Database(any_location) as db:
        manifest = export(db, tmp_path / "out", Selection(), EVERY_POST)
    options = manifest.crawl["options"]
    assert (manifest.ages["youngest"], options["min_age"], options["min_words"]) == (15, 15, 12)
    published = str(files_under(tmp_path / "out"))
    assert "under 18" in published
    gave, gave_nothing = manifest.crawl["forums"]
    assert (gave["address"], gave["met"], gave["stored"]) == (None, 3, 3)
    assert gave["note"].endswith("it redirects to another address, against robots.txt")
    assert f"| {crawl.served.addresses[silent]} |" in published
    assert gave_nothing["stored"] == 0
    private = [crawl.served.addresses[forum], forum.name, "Una discussione", author.nickname]
    assert [detail for detail in (*private, "ritrovo") if detail in published] == []


def test_titles_go_too_where_the_first_release_did_not_note_who_wrote_there(
    make, crawler_of, any_location
):
    forum, leaves, _, introduction = introduced(make)
    crawl = crawler_of(make.network, any_location)
    crawl()
    crawl.execute(delete(thread_authors))
    with Database(any_location) as db:
        forget(db, f"{crawl.served.addresses[forum]}?act=Profile&MID={leaves.id}")
    crawl(recheck_days=0)
    assert introduction.title not in titles(crawl)
