import pytest
from openpyxl import Workbook

from corpus.addresses import network_of, profile_identity
from corpus.errors import CorpusError
from crawler.options import DIRECTORY, parse_arguments
from crawler.state import crawls
from crawler.targets import forum_address, read_forums

from .running import Scrapy

TWO = ("https://uno.forumfree.it/", "https://a.b.forumcommunity.net/")


@pytest.mark.parametrize(
    ("pasted", "address"),
    [
        ("Uno.ForumFree.it", TWO[0]),
        ("https://uno.forumfree.it/m/?t=12&st=15#entry3", TWO[0]),
        ("uno.forumfree.it?t=12", TWO[0]),
        ("https://me:secret@forum.example.org/index.php?f=1", "https://forum.example.org/"),
        ("127.0.0.1:8001/m/", "http://127.0.0.1:8001/"),
        ("localhost:8001/board/?t=1", "http://localhost:8001/board/"),
    ],
)
def test_addresses_as_people_paste_them(pasted, address):
    assert forum_address(pasted) == address


@pytest.mark.parametrize(
    "saved",
    [
        b"uno.forumfree.it\na.b.forumcommunity.net",
        b"\xef\xbb\xbfuno.forumfree.it\r\n\r\n"
        b"  a.b.forumcommunity.net/?t=1&amp;st=15 \r\nuno.forumfree.it",
        b"# miei.forumfree.it\nuno.forumfree.it  # il primo\na.b.forumcommunity.net\n",
        'Più letti\r\nURL;\r\n"uno.forumfree.it";città\r\na.b.forumcommunity.net;\r\n'.encode(
            "cp1252"
        ),
        "uno.forumfree.it\r\na.b.forumcommunity.net\r\n".encode("utf-16"),
    ],
)
def test_lists_as_people_save_them(tmp_path, saved):
    (tmp_path / "forums.txt").write_bytes(saved)
    assert read_forums(str(tmp_path / "forums.txt")) == TWO


def test_a_list_in_a_workbook(tmp_path):
    book = Workbook()
    for row in (["Forum", "Posti"], [TWO[0], 3.5], [], [TWO[1]]):
        book.active.append(row)
    book.save(tmp_path / "forums.xlsx")
    assert read_forums(str(tmp_path / "forums.xlsx")) == TWO


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"forum": "x.it"}, "not an option"),
        ({"forums": ""}, "names no forum"),
        ({"forums": "absent.txt"}, "no file absent.txt"),
        ({"forums": "orologi"}, "not a forum's address"),
        ({"forums": "ftp://x.it"}, "not a forum's address"),
        ({"route": "all"}, "auto, members, threads"),
        ({"top": "0"}, "1 or more"),
        ({"min_age": "adult"}, "whole number"),
    ],
)
def test_a_wrong_option_is_explained(arguments, message):
    with pytest.raises(CorpusError, match=message):
        parse_arguments(arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-a", "route=all"], "route=all"),
        (["-a", "selectors=absent.toml"], "absent.toml"),
        (["--db", "absent/corpus.db"], "Cannot open the database"),
        (["-s", "DOWNLOAD_DELAY=slow"], "must be a number"),
    ],
)
def test_a_mistake_fails_before_any_request(make, crawler_of, arguments, message):
    make.forum()
    crawl = crawler_of(make.network)
    assert message in crawl(*arguments, status=1).stderr
    assert not crawl.served.log


def test_the_database_may_be_named_in_four_ways(make, crawler_of, tmp_path):
    make.member(make.forum(), posts=1)
    (address,) = crawler_of(make.network).served.addresses.values()
    command = "crawl", "forumfree", "-a", f"forums={address}", "-s", "DOWNLOAD_DELAY=0"
    Scrapy(tmp_path, *command).wait()
    Scrapy(tmp_path, *command, env={"CORPUS_DB": "env.db"}).wait()
    Scrapy(tmp_path, *command, "-s", "CORPUS_DB=setting.db", env={"CORPUS_DB": "no.db"}).wait()
    Scrapy(tmp_path, *command, "-a", "db=argument.db").wait()
    assert {path.stem for path in tmp_path.glob("*.db")} == {"corpus", "env", "setting", "argument"}


def test_no_arguments_resume_unfinished_work_or_else_take_the_top_200(db):
    with db.write() as connection:
        first = crawls.begin(connection, {"forums": TWO, "min_words": 30})
        assert crawls.begin(connection, {}) == first
        crawls.finish(connection, first)
        fresh = crawls.begin(connection, {}).options
    assert (fresh.directory_url, fresh.top, fresh.forums) == (DIRECTORY, 200, ())


def test_networks_are_told_from_the_host(db):
    assert network_of("https://a.b.forumfree.org/") == "forumfree"
    assert network_of("https://forumfree.it.example.org/") is None
    with db.read() as connection:
        link = "www.blogfree.net/m/?act=Profile&amp;MID=12#x"
        assert profile_identity(connection, link) == ("blogfree", "12")
        with pytest.raises(CorpusError, match="not a profile link"):
            profile_identity(connection, "https://uno.forumfree.it/?act=Msg&MID=12")
        with pytest.raises(CorpusError, match="never crawled"):
            profile_identity(connection, "https://example.org/?act=Profile&MID=12")
