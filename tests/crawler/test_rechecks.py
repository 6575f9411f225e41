"""Bad news, deletions and edits: what is believed, when, and what it costs."""

from dataclasses import replace

import pytest
from sqlalchemy import insert, select

from corpus.database.schema import authors, labels, posts, predictions, profiles, threads
from corpus.forgetting import forget
from corpus.masking import Masker
from crawler.kinds import Kind
from crawler.practice import faults

from .history import NO_RESULTS, UNKNOWN_WORDS
from .offline import Killed

on_both_routes = pytest.mark.parametrize(
    ("route", "kind"), [("members", Kind.POSTS), ("threads", Kind.THREAD)]
)


@pytest.fixture
def forum(make):
    """Its first member has 50 posts, and three others have one each in another thread."""
    forum = make.forum()
    make.member(forum, posts=50)
    aside = make.inventor.thread("Altro", 1, "Generale")
    for _ in range(3):
        make.post(forum, make.member(forum), thread=aside)
    return forum


def label_every_post(db):
    with db.write() as connection:
        rows = [
            {"author_id": author, "post_id": post, "task": "irony"}
            for post, author in connection.execute(select(posts.c.id, posts.c.author_id))
        ]
        connection.execute(insert(labels).values(value="ironic", given_by="a test"), rows)
        connection.execute(insert(predictions).values(score=0.5, model="a test"), rows)


@pytest.mark.parametrize("route", ["members", "threads"])
@pytest.mark.parametrize("where", [{}, {"kind": Kind.PROFILE}], ids=["all", "profiles"])
@pytest.mark.parametrize("times", [1, 9, 30])
def test_a_spell_of_404_refuses_nobody(make, offline, route, where, times):
    forum = make.forum()
    for _ in range(10):
        make.member(forum, posts=1)
    crawl = offline()
    crawl.served.fault = faults.only(faults.refuse(404), after=4, times=times, **where)
    crawl(route=route)
    assert set(crawl.query(select(profiles.c.refusal))) <= {(None,)}
    if times == 30:
        crawl.served.fault = None
        crawl(route=route)
    assert crawl.is_right()


@on_both_routes
def test_404_on_every_page_of_a_kind_costs_no_row_at_a_recheck(forum, offline, route, kind):
    crawl = offline()
    crawl(route=route)
    for failing in (Kind.PROFILE, kind, Kind.PROFILE, kind):
        crawl.served.fault = faults.only(faults.refuse(404), kind=failing)
        assert crawl(route=route, recheck_days=0).failed
        assert crawl.is_right()


@on_both_routes
def test_no_results_once_on_a_promised_page_loses_nothing(forum, offline, route, kind):
    crawl = offline()
    crawl.served.fault = faults.only(NO_RESULTS, kind=kind, start=15, times=1)
    assert not crawl(route=route).failed
    assert crawl.is_right()


@on_both_routes
@pytest.mark.parametrize("deleted", [2, 25])
def test_posts_deleted_during_a_crawl_make_it_skip_no_others(forum, offline, route, kind, deleted):
    def delete_some_already_read(ask, answer):
        del forum.posts[slice(deleted) if route == "threads" else slice(50 - deleted, 50)]
        return answer(ask)

    crawl = offline()
    crawl.served.fault = faults.only(delete_some_already_read, kind=kind, start=30, times=1)
    assert not crawl(route=route).failed
    assert crawl.is_right()


@pytest.mark.parametrize("route", ["members", "threads"])
@pytest.mark.parametrize(("deleted", "added"), [(3, 0), (8, 10), (20, 25), (50, 0)])
def test_a_count_that_does_not_add_up_sends_the_crawl_back(
    make, forum, offline, route, deleted, added
):
    crawl = offline()
    crawl(route=route)
    del forum.posts[:deleted]
    for _ in range(added):
        make.post(forum, forum.members[0])
    assert crawl(route=route).missing == deleted
    assert crawl.is_right()


def test_a_thread_deleted_while_its_section_is_read_makes_it_skip_no_other(make, offline):
    forum = make.forum("quirks")
    author = make.member(forum)
    for _ in range(32):
        make.post(forum, author, thread=make.inventor.thread("Titolo", 1, "Generale"))

    def delete_the_first(ask, answer):
        del forum.posts[0]
        return answer(ask)

    crawl = offline()
    crawl.served.fault = faults.only(delete_the_first, kind=Kind.SECTION, start=30, times=1)
    crawl(route="threads")
    assert crawl.is_right()


def test_a_deletion_is_noticed_within_words_per_author(forum, offline):
    crawl = offline()
    crawl(words_per_author=300)
    gone = forum.posts.pop(45)
    crawl(words_per_author=300, recheck_days=0)
    assert gone.time not in {post.posted_at for post in crawl.kept()}
    assert len(crawl.kept()) == 15 + 3
    crawl()
    assert crawl.is_right()


def test_counts_that_never_add_up_are_soon_left_alone(make, offline):
    forum = make.forum()
    for _ in range(70):
        make.member(forum, posts=1)
    crawl = offline()
    crawl.served.fault = faults.rewrite('class="bb">1<', 'class="bb">9<')
    assert "met 70 posts of the 630 listed" in str(crawl())
    assert len(crawl.asked(Kind.POSTS)) < 2 * 70
    assert crawl().requests < 6


@pytest.mark.parametrize("route", ["members", "threads"])
def test_an_edit_replaces_the_text_and_what_was_said_of_it(make, forum, offline, any_db, route):
    grown = make.post(forum, forum.members[1], words=3)
    crawl = offline(any_db)
    crawl(route=route)
    label_every_post(any_db)
    forum.posts[0].text, forum.posts[1].text, grown.text = make.words(30), "Ops", make.words(22)
    crawl.days_passed = 91
    assert crawl(route=route).edited == 2
    assert crawl.is_right()
    assert [len(crawl.query(select(table))) for table in (labels, predictions)] == [51, 51]


@pytest.mark.parametrize("route", ["members", "threads"])
def test_deleted_posts_are_hidden_at_once_and_erased_by_a_later_run(forum, offline, any_db, route):
    crawl = offline(any_db)
    crawl(route=route)
    del forum.posts[:50]
    crawl(route=route)
    assert crawl.is_right()
    assert len(crawl.query(select(posts))) == 53
    assert crawl(route=route).erased == 50
    assert len(crawl.query(select(posts))) == 3
    assert crawl.query(select(threads.c.title)) == [("Altro",)]


@on_both_routes
def test_posts_that_come_back_have_kept_their_labels(forum, offline, db, route, kind):
    crawl = offline()
    crawl(route=route)
    label_every_post(db)
    item = forum.members[0].id if route == "members" else forum.posts[0].thread.id
    crawl.served.fault = faults.only(faults.refuse(404), kind=kind, item=item)
    assert crawl(route=route, recheck_days=0).missing == 50
    crawl.served.fault = None
    crawl(route=route)
    assert crawl.is_right()
    assert len(crawl.query(select(labels))) == 53


@pytest.mark.parametrize("route", ["members", "threads"])
@pytest.mark.parametrize(
    "wall", [faults.refuse(403), faults.login_wall, UNKNOWN_WORDS, faults.redirect("/")]
)
def test_an_author_who_closes_their_profile_leaves_until_it_opens(forum, offline, route, wall):
    crawl = offline()
    crawl(route=route)
    crawl.served.fault = faults.only(wall, kind=Kind.PROFILE, item=forum.members[0].id)
    assert crawl(route=route, recheck_days=0).closed_profiles == 1
    assert len(crawl.kept()) == 3
    assert crawl.query(select(authors.c.birth_date).where(authors.c.withdrawn)) == [(None,)]
    crawl.served.fault, crawl.days_passed = None, 91
    crawl(route=route)
    assert crawl.is_right()


@pytest.mark.parametrize("route", ["members", "threads"])
def test_a_forums_only_member_can_close_their_profile(make, offline, route):
    author = make.member(make.forum(), posts=2)
    crawl = offline()
    crawl(route=route)
    author.closed = True
    assert not crawl(route=route, recheck_days=0).complaint
    assert not crawl.kept()


@pytest.mark.parametrize("route", ["members", "threads"])
@pytest.mark.parametrize("status", [403, 404])
def test_trouble_on_all_profiles_spares_the_only_author_kept(make, offline, route, status):
    forum = make.forum()
    make.member(forum, posts=1, shows="nothing")
    make.member(forum, posts=2)
    crawl = offline()
    crawl(route=route)
    crawl.served.fault = faults.only(faults.refuse(status), kind=Kind.PROFILE)
    assert crawl(route=route, recheck_days=0).complaint
    assert crawl.is_right()


WALLS = {
    "login": (faults.login_wall, 1),
    "notice": (faults.show("<body class='no_permission'><p class='no_guests'>No</p></body>"), 1),
    "403": (faults.refuse(403), 2),
    "404": (faults.refuse(404), 2),
}


@pytest.mark.parametrize("route", ["auto", "threads"])
@pytest.mark.parametrize("where", [{}, {"kind": Kind.PROFILE}], ids=["all", "profiles"])
@pytest.mark.parametrize("wall", WALLS)
def test_a_forum_that_closes_takes_its_authors_out_and_costs_no_row(
    forum, offline, db, route, where, wall
):
    fault, runs_needed = WALLS[wall]
    crawl = offline()
    crawl(route=route)
    label_every_post(db)
    crawl.served.fault = faults.only(fault, **where)
    for run in range(1, 6):
        summary = crawl(route=route, recheck_days=0)
        assert (summary.suspended, len(crawl.kept())) == ((0, 53) if run < runs_needed else (4, 0))
    crawl.served.fault = None
    assert not crawl(route=route).suspended
    assert crawl.is_right()
    assert len(crawl.query(select(labels))) == 53


def test_closing_every_profile_spares_whoever_shows_theirs_on_another_forum(make, offline, any_db):
    closed, other = make.forum(), make.forum()
    both = make.member(closed, posts=1)
    other.members.append(both)
    make.post(other, both)
    for _ in range(15):
        make.member(closed, posts=1)
    crawl = offline(any_db)
    crawl()
    crawl.served.fault = faults.only(faults.login_wall, kind=Kind.PROFILE, forum=closed)
    crawl.days_passed = 91
    assert "can be read again: 15." in str(crawl())
    assert {post.user_id for post in crawl.kept()} == {both.id}


def test_a_post_missed_once_outlasts_a_wall_over_the_profiles(forum, offline, db):
    crawl = offline()
    crawl()
    label_every_post(db)
    crawl.served.fault = faults.only(NO_RESULTS, kind=Kind.POSTS, item=forum.members[1].id)
    assert crawl(recheck_days=0).missing == 1
    for fault in (faults.login_wall, faults.login_wall, None):
        crawl.served.fault = fault
        crawl()
    assert crawl.is_right()
    assert len(crawl.query(select(labels))) == 53


def test_a_deleted_accounts_posts_are_erased_by_a_later_run(forum, offline):
    crawl = offline()
    crawl()
    forum.members[0].deleted = True
    crawl(recheck_days=0)
    assert (len(crawl.kept()), len(crawl.query(select(posts)))) == (3, 53)
    crawl()
    assert len(crawl.query(select(posts))) == len(crawl.query(select(authors))) == 3


@pytest.mark.parametrize("route", ["members", "threads"])
def test_those_refused_are_looked_at_again(forum, offline, route):
    forum.members[0].shows = "nothing"
    crawl = offline()
    crawl(route=route)
    forum.members[0].shows, crawl.days_passed = "date", 91
    crawl(route=route)
    assert crawl.is_right()


def test_a_crawl_resumed_after_200_days_rechecks(forum, offline):
    def stop(ask, answer):
        raise Killed

    crawl = offline()
    crawl.served.fault = faults.only(stop, kind=Kind.POSTS, start=45)
    with pytest.raises(Killed):
        crawl()
    forum.members[0].shows = "nothing"
    crawl.served.fault, crawl.days_passed = None, 200
    crawl(forums=None)
    assert crawl.is_right()


def test_a_post_stored_without_its_thread_is_missed_on_the_thread_route(forum, offline):
    crawl = offline()
    crawl.served.fault = faults.only(faults.rewrite(r"\?t=\d+", ""), kind=Kind.POSTS)
    crawl()
    assert set(crawl.query(select(posts.c.thread_id))) == {(None,)}
    del forum.posts[0]
    assert crawl(route="threads").missing == 1
    assert crawl.is_right()


def test_a_post_moved_to_another_thread_is_not_lost(forum, offline):
    crawl = offline()
    crawl(route="threads")
    forum.posts[0] = replace(forum.posts[0], thread=forum.posts[-1].thread)
    assert not crawl(route="threads", recheck_days=0).missing
    assert crawl.is_right()


@pytest.mark.parametrize("route", ["members", "threads"])
@pytest.mark.parametrize("network", ["forumfree.it", None])
def test_a_forum_that_moves_is_the_same_forum(forum, offline, any_db, route, network):
    forum.network = network
    crawl = offline(any_db)
    crawl(route=route)
    old = crawl.served.addresses[forum]
    forget(any_db, f"{old}?act=Profile&MID={forum.members[1].id}")
    before = crawl.kept()
    crawl.move(forum)
    crawl(route=route, recheck_days=0)
    assert crawl.kept() == before
    crawl(route=route, forums=(old, crawl.served.addresses[forum]))
    assert crawl.kept() == before
    assert forget(any_db, f"{old}?act=Profile&MID={forum.members[2].id}").posts == 1


def test_a_forum_that_moved_and_changed_is_known_by_its_posts(make, offline, db):
    forum = make.forum(network=None, members_a_page=2)
    forgotten, _ = (make.member(forum, posts=2) for _ in range(2))
    crawl = offline()
    crawl.served.fault = faults.rewrite(r"(, \d\d:\d\d):\d\d", r"\1")  # no seconds
    crawl()
    forget(db, f"{crawl.served.addresses[forum]}?act=Profile&MID={forgotten.id}")
    forum.name, crawl.served.fault = "Un altro nome", None
    forum.members[:0] = [make.inventor.person(forgotten.birth_date) for _ in range(2)]
    crawl.move(forum)
    crawl(recheck_days=0)
    assert len(crawl.kept()) == 2


def test_two_forums_that_only_share_a_board_id_stay_two(make, offline):
    for _ in range(2):
        make.member(make.forum(board_id=7), posts=1)
    crawl = offline()
    for _ in range(2):
        assert crawl().forums == 2
        assert crawl.is_right()


def test_a_new_nickname_is_masked_on_the_thread_route(make, offline, db):
    forum = make.forum("mobile")
    author = make.member(forum, posts=1)
    renamed = make.member(forum, posts=1, shows="nothing")
    make.post(forum, author)
    crawl = offline()
    crawl(route="threads")
    renamed.nickname = "Zanzibrutto"
    crawl(route="threads", recheck_days=0)
    assert Masker(db).mask("ha ragione zanzibrutto") == "ha ragione [USER]"
