"""The promises of docs/privacy.md that take a crawl to show, on both databases."""

import json
from datetime import date, datetime
from itertools import pairwise

import pytest
from sqlalchemy import delete, select, update

from corpus.database import Database
from corpus.database.schema import authors, crawl_forums, posts, thread_authors, threads
from corpus.exporting import Shape, export
from corpus.forgetting import forget
from corpus.masking import Masker
from corpus.queries import concordance
from corpus.selection import Selection
from tests.corpus.stored import files_under, stored_bytes

EVERY_POST = Shape(split="none", unit="post")


def titles(crawl):
    return {title for (title,) in crawl.query(select(threads.c.title)) if title}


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
    assert titles(crawl) == ({"Un altro titolo"} if route == "threads" else set())
    assert [post.user_id for post in crawl.kept()] == [stays.id] * 4


@pytest.mark.parametrize("route", ["members", "threads"])
@pytest.mark.parametrize("layout", ["quirks", "mobile"])  # The second lists no starters.
def test_a_title_met_only_through_someone_elses_reply_goes_too(
    make, offline, any_db, route, layout
):
    forum = make.forum(layout)
    leaves, stays = make.member(forum, shows="nothing"), make.member(forum, posts=1)

    def start(title):
        thread = make.inventor.thread(title, 1, "Presentazioni")
        make.post(forum, leaves, thread=thread)
        make.post(forum, stays, thread=thread)

    start("Infermiera di Roccafinta")
    crawl = offline(any_db)
    crawl(route=route)
    assert b"Roccafinta" in stored_bytes(any_db)
    forget(any_db, f"{crawl.served.addresses[forum]}?act=Profile&MID={leaves.id}")
    start("Di nuovo a Roccafinta")
    crawl(route=route, recheck_days=0)
    assert len(crawl.kept()) == 3
    assert b"Roccafinta" not in stored_bytes(any_db)
    if (layout, route) == ("quirks", "members"):
        assert ("Presentazioni",) in crawl.query(select(threads.c.section))


def test_a_feed_hides_the_order_of_posts_and_forget_names_it(make, crawler_of, any_location):
    forum = make.forum()
    author = make.member(forum, posts=20)
    crawl = crawler_of(make.network, any_location)
    crawl("-O", "feed.jsonl")
    with Database(any_location) as db:
        written = [Masker(db).mask(post.text) for post in forum.posts]
        erasure = forget(db, f"{crawl.served.addresses[forum]}?act=Profile&MID={author.id}")
    lines = (crawl.folder / "feed.jsonl").read_text("utf-8").splitlines()
    places = [written.index(json.loads(line)["text"]) for line in lines]
    assert 4 < sum(one < other for one, other in pairwise(places)) < 15
    assert [copy.split()[0] for copy in erasure.copies] == [str(crawl.folder / "feed.jsonl")]


@pytest.mark.parametrize("how", ["forgotten", "hidden"])
def test_a_forum_that_once_gave_text_is_never_named(make, offline, any_db, tmp_path, how):
    make.member(make.forum(), posts=2)
    blog = make.forum()
    blogger = make.member(blog, posts=2)
    crawl = offline(any_db)
    crawl()
    address = crawl.served.addresses[blog]
    if how == "forgotten":
        forget(any_db, f"{address}?act=Profile&MID={blogger.id}")
    else:
        blogger.shows = "nothing"
    crawl(recheck_days=0)
    manifest = export(any_db, tmp_path / "out", Selection(), EVERY_POST)
    assert [forum["stored"] for forum in manifest.crawl["forums"]] == [2, 0]
    assert address not in str(files_under(tmp_path / "out"))


@pytest.mark.parametrize("change", [{"shows": "nothing"}, {"closed": True}, {"deleted": True}])
def test_whoever_hides_or_leaves_loses_their_details_and_is_in_no_output(
    make, offline, any_db, tmp_path, change
):
    forum = make.forum()
    make.member(forum, posts=1)
    leaves = make.member(forum, gender="female")
    make.post(forum, leaves, f"Testoritirato {make.words(25)}")
    crawl = offline(any_db)
    crawl()
    assert concordance(any_db, "testoritirato").total == 1
    vars(leaves).update(change)
    crawl.days_passed = 91
    crawl()
    theirs = select(authors.c.birth_date, authors.c.gender).filter_by(user_id=str(leaves.id))
    assert crawl.query(theirs) == [(None, None)]
    export(any_db, tmp_path / "out", Selection(), EVERY_POST)
    assert "Testoritirato" not in str(files_under(tmp_path / "out"))
    assert concordance(any_db, "testoritirato").total == 0
    crawl()
    assert len(crawl.query(select(posts))) == (1 if leaves.deleted else 2)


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
