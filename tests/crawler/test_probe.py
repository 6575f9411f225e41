import json
import re

import pytest

from crawler.kinds import Kind
from crawler.practice import faults, invent_network, serve
from crawler.probing.redaction import Redactor

from .running import Scrapy


@pytest.fixture
def served():
    with serve(invent_network(forums=3, authors=8)) as running:
        yield running


def probe(served, tmp_path, *extra, number=0):
    link = f"{list(served.addresses.values())[number].removeprefix('http://')}?t=1"
    return Scrapy(tmp_path, "probe", link, "-s", "DOWNLOAD_DELAY=0", *extra).wait()


def report(outcome):
    return {line[:16].strip(): line[16:] for line in outcome.stdout.splitlines()}


@pytest.mark.parametrize("number", range(3))
def test_reports_on_each_layout_and_saves_pages_that_name_nobody(served, tmp_path, number):
    forum = served.network.forums[number]
    outcome = probe(served, tmp_path, "--save", "saved", number=number)
    rows = report(outcome)
    assert (outcome.status, rows["layout"], rows["route"]) == (0, forum.layout, "members")
    assert all(rows[kind].startswith("parsed") for kind in Kind if kind is not Kind.DIRECTORY)
    assert rows["birth dates"].startswith("visible on")
    assert "authors" in rows["expected"]
    assert len(served.log) <= 15
    assert not list(tmp_path.glob("*.db"))

    saved = " ".join(path.read_text("utf-8") for path in (tmp_path / "saved").iterdir())
    words = set(re.findall(r"\w+", saved.lower()))
    for person in forum.members:
        assert words.isdisjoint({person.nickname.lower(), str(person.id), f"box_m{person.id}"})
        assert person.birth_date.year == 1991 or str(person.birth_date.year) not in words
    assert words.isdisjoint({"borgofinto", "zurlok", "female", "femmina", "cugino"})
    thread = next((tmp_path / "saved").glob("*thread.html"))
    posts = list(map(json.loads, Scrapy(tmp_path, "extract", thread).wait().stdout.splitlines()))
    assert f"parsed: {len(posts)} posts" == rows["thread"]
    assert all(post["posted_at"] for post in posts)


def test_reports_what_robots_disallows_and_the_route_left(served, tmp_path):
    served.network.forums[0].robots = "User-agent: *\nDisallow: /?act=Members\n"
    rows = report(probe(served, tmp_path))
    assert (rows["route"], rows["robots.txt"].split(";")[0]) == (
        "threads",
        "disallows: member list",
    )
    assert Kind.MEMBERS not in {ask.kind for ask in served.log}


def test_fails_where_profiles_are_closed(served, tmp_path):
    served.fault = faults.only(faults.login_wall, kind=Kind.PROFILE)
    outcome = probe(served, tmp_path)
    assert (outcome.status, report(outcome)["route"]) == (1, "none")
    assert "closed to guests" in outcome.stderr


def test_saves_the_page_that_did_not_parse(served, tmp_path):
    served.fault = faults.only(faults.show("<body class=nuovo>Rossi</body>"), kind=Kind.PROFILE)
    assert probe(served, tmp_path, "--save", "saved").status == 1
    saved = next((tmp_path / "saved").glob("*profile.html"))
    assert '<body class="nuovo">xxx</body>' in saved.read_text()
    assert [path.stat().st_mode & 0o077 for path in (saved, saved.parent)] == [0, 0]


@pytest.mark.parametrize(
    "html",
    [
        "scrivi a <zurlok@example.org> o a <zurlok>",
        "<zurlok:x>a</zurlok:x><p zurlok=1 data-x=zurlok>",
        '<p class="zurlok@example.org" id="zurlok.primo">',
        '<a rel="zurlok" type="zurlok" align="zurlok" colspan="3471234567" http-equiv="zurlok">',
        '<div class="color"><b class="zurlok" id="zurlok" data-uid="zurlok"></b></div>',
        '<a class="nick-zurlok">Zurlok</a>',
        '<a href="/?act=zurlok&st=3471234567" onclick="page_jump(\'/\',3471234567,1)">',
        '<!DOCTYPE html PUBLIC "zurlok@example.org"><?zurlok?><![CDATA[zurlok]]><!-- zurlok -->',
    ],
)
def test_no_tag_or_attribute_keeps_a_name_or_an_address(html):
    assert re.search("zurlok|3471234567", html)
    assert not re.search("(?i)zurlok|example|3471234567", Redactor().redact(html))


def test_lists_unknown_date_labels_and_takes_one_only_when_told(served, tmp_path):
    relabel = faults.rewrite("Data di nascita|Date of birth", "Genetliaco")
    served.fault = faults.only(relabel, kind=Kind.PROFILE)
    rows = report(probe(served, tmp_path))
    assert rows["unknown labels"].startswith("'Genetliaco':")
    assert rows["birth dates"].startswith("none seen")
    (tmp_path / "mine.toml").write_text('[common]\nbirth_date_label = "Genetliaco:"')
    rows = report(probe(served, tmp_path, "--selectors", "mine.toml"))
    assert rows["birth dates"].startswith("visible on")
    assert "unknown labels" not in rows


def test_lists_the_date_labels_of_a_profile_that_it_cannot_read(served, tmp_path):
    unknown = faults.show("<body><b>Genetliaco:</b> 5 marzo 1980</body>")
    served.fault = faults.only(unknown, kind=Kind.PROFILE)
    rows = report(probe(served, tmp_path))
    assert (rows["route"], rows["unknown labels"].split(":")[0]) == ("none", "'Genetliaco'")


def test_tries_the_mobile_page_in_english_before_giving_up(served, tmp_path):
    def only_mobile(ask, answer):
        is_right = ask.target.startswith("/m/") and ask.target.endswith("&desk")
        if is_right and ask.headers["Accept-Language"] == "en":
            return answer(ask)
        return faults.show("<body>?</body>")(ask, answer)

    served.fault = faults.only(only_mobile, kind=Kind.PROFILE)
    assert report(probe(served, tmp_path))["birth dates"].startswith("visible on")
    assert sum(ask.target.startswith("/?act=Profile") for ask in served.log) == 1
