"""What a crawl keeps, by either route."""

from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from sqlalchemy import func, select

from corpus.addresses import profile_identity
from corpus.database import Database
from corpus.database.crawl_state import completeness
from corpus.database.schema import authors, drops, forums, frontier, metadata, posts, threads
from corpus.masking import Masker
from corpus.readers import read_records
from crawler.kinds import Kind
from crawler.practice import faults, invent_network, network_from_records
from crawler.practice.wording import forum_time

from .running import Scrapy, wait_until


def test_the_directory_leads_to_exactly_the_right_posts(crawler_of, any_location):
    crawl = crawler_of(invent_network(forums=6, authors=3), any_location)
    outcome = crawl(directory=crawl.served.directory)
    assert crawl.is_right()
    assert f"Kept {len(crawl.kept())} of" in outcome.stdout
    assert "Usable authors in the database: 18." in outcome.stdout
    assert set(crawl.query(select(posts.c.lang))) == {("it",)}
    assert set(crawl.query(select(forums.c.name, forums.c.description))) == {
        (forum.name, forum.description) for forum in crawl.served.network.forums
    }
    assert all(title for (title,) in crawl.query(select(threads.c.title)))
    with Database(any_location) as db, db.read() as connection:
        state = completeness(connection)
    assert state["finished"]
    assert (state["pages"]["waiting"], state["pages"]["failed"]) == (0, 0)


@pytest.mark.parametrize("routes", [("threads", "members"), ("members", "threads")])
def test_both_routes_give_the_same_rows_and_no_duplicates(crawler_of, routes):
    crawl = crawler_of(invent_network(forums=3, authors=3))
    for route in routes:
        crawl(route=route)
        assert crawl.is_right()
    assert not crawl.asked(Kind.PROFILE)


def test_the_counts_add_up_to_the_posts_seen(crawler_of):
    crawl = crawler_of(invent_network(forums=3, authors=3))
    crawl(route="threads")
    dropped = dict(crawl.query(select(drops.c.reason, func.sum(drops.c.posts)).group_by("reason")))
    written = [post for forum in crawl.served.network.forums for post in forum.posts]
    assert set(dropped) == {"guest", "no_birth_date", "under_age", "too_short"}
    assert dropped["guest"] == sum(post.author is None for post in written)
    assert sum(dropped.values()) + len(crawl.kept()) == len(written)


@pytest.mark.parametrize("route", ["members", "threads"])
def test_the_edges_of_the_rules(make, crawler_of, route):
    now = forum_time()
    for layout, language in (("quirks", "it"), ("standard", "en"), ("mobile", "es")):
        forum = make.forum(layout, language=language)
        author = make.member(forum, born=date(2000, 3, 4))
        eve = datetime(2018, 3, 3, 23, 59, 59)
        make.post(forum, author, words=21, time=eve)
        make.post(forum, author, words=22, time=eve + timedelta(seconds=1))
        make.post(forum, author, words=23, time=datetime(2020, 3, 3, 23, 59, 59))
        make.post(forum, author, words=24, time=datetime(2020, 4, 3, 0, 5, 1))
        later = datetime(2021, 1, 1)
        make.post(forum, author, make.words(19) + " https://example.org :) ...", later)
        make.post(forum, author, time=later, words=20)
        make.post(forum, author, time=later, words=5, quotes=(make.words(40), make.words(40)))
        make.post(forum, author, words=25, time=now - timedelta(days=1))
        make.post(forum, author, words=26, time=now)
    crawl = crawler_of(make.network)
    crawl(route=route)
    assert crawl.is_right()
    ages = {len(post.text.split()): post.age for post in crawl.kept()}
    assert sorted(ages) == [20, 22, 23, 24, 25, 26]
    assert (ages[22], ages[23], ages[24]) == (18, 19, 20)


@pytest.mark.parametrize(
    ("real", "declared"), [("utf-8", "windows-1252"), ("windows-1252", "utf-8")]
)
def test_a_wrong_charset_and_one_broken_post_lose_nothing(make, crawler_of, real, declared):
    forum = make.forum("quirks", encoding=real)
    author = make.member(forum, posts=14)
    broken = make.post(forum, author, make.words(20) + " perché “più” città")
    broken.markup = f"{broken.text}<table><tr><td><b><!-- "
    crawl = crawler_of(make.network)
    crawl.served.fault = faults.declare_charset(declared)
    crawl()
    assert crawl.is_right()


def test_nothing_is_stored_or_logged_of_those_not_kept(make, crawler_of):
    forum = make.forum()
    kept = make.member(forum, posts=1)
    others = [
        make.member(forum, posts=1, shows="nothing"),
        make.member(forum, posts=1, born=date(date.today().year - 15, 1, 1)),
        make.member(forum, posts=1, words=5, born=date(1971, 2, 3)),
        make.member(forum),
    ]
    make.post(forum, kept, "Una parolasegreta sola", quotes=("Testo citatissimo",))
    crawl = crawler_of(make.network)
    logs = [crawl("-L", "DEBUG", route=route) for route in ("members", "threads")]
    cells = {
        str(cell)
        for table in metadata.sorted_tables
        for row in crawl.query(select(table))
        for cell in row
    }
    everything = " ".join(cells) + "".join(log.stdout + log.stderr for log in logs)
    assert str(kept.id) in cells
    assert cells.isdisjoint(str(person.id) for person in others)
    secrets = ["parolasegreta", "citatissimo", "Borgofinto", "1971-02-03", kept.nickname]
    assert not [text for text in secrets + [p.nickname for p in others] if text in everything]
    assert set(crawl.query(select(frontier.c.item, frontier.c.lot))) == {(None, None)}
    with Database(crawl.location) as db:
        masked = Masker(db).mask(f"Ciao {others[3].nickname} e Zurlok Primo")
    assert masked == "Ciao [USER] e [USER]"


def test_one_person_across_a_network_but_never_across_two(make, crawler_of):
    networks = ["forumfree.it", "forumfree.it", "forumcommunity.net", None, None]
    boards = [make.forum(network=network) for network in networks]
    person = make.member(boards[0], posts=1)
    for forum in boards[1:]:
        forum.members.append(person)
        make.post(forum, person)
    crawl = crawler_of(make.network)
    crawl()
    assert crawl.is_right()
    assert len(crawl.asked(Kind.PROFILE)) == 4
    links = [
        f"{address}?act=Profile&MID={person.id}" for address in crawl.served.addresses.values()
    ]
    with Database(crawl.location) as db, db.read() as connection:
        identities = {profile_identity(connection, link) for link in links}
    assert identities == set(crawl.query(select(authors.c.network, authors.c.user_id)))
    assert len(identities) == 4


def test_top_takes_the_first_forums_of_the_directory(make, crawler_of):
    for _ in range(3):
        make.member(make.forum(), posts=1)
    crawl = crawler_of(make.network)
    crawl(directory=crawl.served.directory, top=2)
    assert {post.forum for post in crawl.kept()} == {"Forum 0", "Forum 1"}
    assert len(crawl.asked(Kind.DIRECTORY)) == 1


def test_the_directory_is_read_past_its_first_page(make, crawler_of, monkeypatch):
    monkeypatch.setattr("crawler.practice.site._FORUMS_A_PAGE", 2)
    for _ in range(5):
        make.member(make.forum(), posts=1)
    crawl = crawler_of(make.network)
    crawl(directory=crawl.served.directory)
    assert crawl.is_right()


def test_mobile_pages_are_read_where_desktop_ones_cannot_be(make, crawler_of):
    forum = make.forum("quirks")
    for _ in range(3):
        make.member(forum, posts=16)
    crawl = crawler_of(make.network)
    odd = faults.show("<body><script>ff_layout=3</script></body>")
    crawl.served.fault = lambda ask, answer: (
        answer(ask) if ask.target.startswith(("/m/", "/robots")) else odd(ask, answer)
    )
    crawl()
    assert crawl.is_right()


def test_selectors_from_a_file_rescue_a_changed_layout(make, crawler_of, tmp_path):
    make.member(make.forum(), posts=2)
    crawl = crawler_of(make.network)
    crawl.served.fault = faults.rewrite('class="(post|color)', r'class="my-\1')
    crawl(status=1)
    (tmp_path / "mine.toml").write_text('[standard]\npost = ".my-post"\npost_body = ".my-color"')
    crawl(selectors="mine.toml")
    assert crawl.is_right()


def test_a_files_authors_are_served_with_ages_that_fit(crawler_of, tmp_path):
    path = tmp_path / "posts.csv"
    text = "una frase di prova <b>con</b> cinque & più parole " * 3
    path.write_text(
        "author,age,birth_date,date,topic,text\n"
        + "".join(f"a,30-39,,,cars,{text}\n" for _ in range(40))
        + f"b,25,,,fishing,{text}\nb,26,,,fishing,{text}\nc,,,,pets,{text}\n"
        + f"d,,1980-02-29,2010-02-28,pets,{text}\n",
        "utf-8",
    )
    crawl = crawler_of(network_from_records(read_records(path)))
    crawl()
    assert crawl.is_right()
    ages = Counter(post.age for post in crawl.kept())
    assert (ages.pop(25), ages.pop(26), ages.pop(29)) == (1, 1, 1)
    assert [(age // 10, count) for age, count in ages.items()] == [(3, 40)]


def test_the_practice_command_prints_a_crawl_that_works(tmp_path):
    (tmp_path / "posts.csv").write_text(f"Chi,age,Frase\na,30,{'parola ' * 20}\n")
    columns = "--column", "author=Chi", "--column", "text=Frase"
    practice = Scrapy(tmp_path, "practice", "--from", "posts.csv", *columns)
    try:
        wait_until(lambda: any("Ctrl-C" in path.read_text() for path in tmp_path.glob("out-*")))
        (printed,) = map(Path.read_text, tmp_path.glob("out-*"))
        command = next(line for line in printed.splitlines() if "scrapy crawl" in line)
        outcome = Scrapy(tmp_path, *command.replace("'", "").split()[1:]).wait()
    finally:
        practice.process.terminate()
    assert "keeps 1 posts by 1 authors" in printed
    assert "Kept 1 of 1" in outcome.stdout
    assert practice.wait().status == 0


def test_real_posts_come_back_whole(real_data, crawler_of, any_location):
    records = read_records(real_data / "tag-it" / "training_filtered.csv")
    sample = [record for record in records if int(record.author) % 12 == 0]
    crawl = crawler_of(network_from_records(sample), any_location)
    crawl()
    assert crawl.is_right()
