"""The parsers, on markup of our own writing that the practice network does not serve."""

from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.errors import CorpusError
from crawler.pages import lists
from crawler.pages.decoding import decode
from crawler.pages.layouts import Layouts
from crawler.pages.notices import read_notice
from crawler.pages.page import Page
from crawler.pages.pager import Pager, read_pager
from crawler.pages.posts import read_owner, read_posts
from crawler.pages.profile import read_profile
from crawler.practice.site import Ask, Site

from .making import Maker

LAYOUTS = Layouts()
PROFILE = '<a href="/?act=Profile&amp;MID={0}">nick{0}</a>'
SEVENTH = PROFILE.format(7)


def page(html, url="", layouts=LAYOUTS):
    body = html if isinstance(html, bytes) else html.encode()
    return Page(body, layouts, now=datetime(2024, 1, 1), url=url)


def quirks_post(body, classes="box_m7", nick=SEVENTH):
    return (
        f'<table id="ee5"><tr><td class="post {classes}"><table><tr><td><div class="nick">{nick}'
        '</div><td class="right_top"><a href="/?t=1#entry5" title="3/4/2019, 07:05:09">x</a>'
        f'<tr><td class="right"><div class="color">{body}</div>'
        '<tr><td><a href="/?act=Msg&amp;MID=99">MP</a></table></table>'
    )


@pytest.mark.parametrize(
    ("body", "own_words"),
    [
        ("Uno<br>due<br><br>  <b>t</b>re\nquattro", "Uno\ndue\n\ntre quattro"),
        ("a<div>b</div><ul><li>c<li>d</ul>", "a\nb\nc\nd"),
        (
            '<div class="quote_top">Q</div><div class="quote">no<div class="quote">'
            "no</div></div>sì",
            "sì",
        ),
        ('<div id="quote">no</div><div id="code">no</div>sì<div class="edit">no</div>', "sì"),
        (
            '<div class="spoiler"><div class="code_top">SPOILER</div><div class="code">sì'
            '<div><div class="code_top">CODICE</div><div class="code">no</div></div></div></div>',
            "sì",
        ),
        (
            'sì<embed src="x">anche<span class="edit">no</span><div class="signature">no</div>',
            "sìanche",
        ),
        (
            'sì<div class="signature"><div class="spoiler"><div class="code">no</div></div></div>',
            "sì",
        ),
        (
            'a<img alt=":asd:">b<img alt="foto"><img alt="^_^"><img alt="ok" src="/emoticons/o">',
            "a :asd: b ^_^ ok",
        ),
        (
            'sì<div class="ffb_embedlink">no</div><span class="dice-roll">4</span>'
            "<script>no</script>",
            "sì",
        ),
        (
            'ciao <mark data-uid="3">Luna</mark> e @<mark data-uid="4">Sole</mark>',
            "ciao @Luna e @Sole",
        ),
        ("[QUOTE=Ada,3/4/2019, 10:00 ?t=1#entry2]no<br>[QUOTE]<b>no</b>[/QUOTE]no[/QUOTE]sì", "sì"),
        ("no [/QUOTE sì [b]", "sì [b]"),
        ('a <a class="__cf_email__" data-cfemail="1f">[email&#160;protected]</a>!', "a [EMAIL]!"),
        ("1 &lt; 2 &amp;&nbsp;3<!-- no -->!", "1 < 2 & 3!"),
    ],
)
def test_own_words(body, own_words):
    assert read_posts(page(quirks_post(body)))[0].text == own_words


def test_a_quoted_post_lends_neither_its_id_nor_its_date_but_gives_its_nickname():
    body = (
        '<div class="quote_top"><b>CITAZIONE</b> (Tal (dei) Tali @ 1/1/2001, 10:00) '
        '<a href="/?t=2#entry9" title="1/1/2001, 10:00"></a></div><mark data-uid="3">Luna</mark>'
        "[QUOTE=Sole Nero,1/1/2001, 10:00]"
    )
    (post,) = read_posts(page(quirks_post(body)))
    assert (post.id, post.author_id, post.posted_at) == (5, 7, datetime(2019, 4, 3, 7, 5, 9))
    assert set(post.nicknames()) == {"nick7", "Tal (dei) Tali", "Luna", "Sole Nero"}


def test_a_guest_has_no_id_even_where_a_button_shows_one():
    (post,) = read_posts(page(quirks_post("x", "box_visitatore", "Ospite")))
    assert (post.author_id, post.nickname) == (None, "Ospite")


def test_standard_posts_without_ids_or_titles():
    listing = page(
        '<body id="search"><div class="mtitle"><b class="user7">nick</b></div><ol><li class="post">'
        '<span class="when">Posted: 3/4/2019, 07:05 PM</span><div class="rt Sub">'
        '<a href="/?t=8">T</a>'
        '<a href="/?f=2">S</a></div><table class="color"><tr><td><tr><td>testo</table></ol>'
    )
    (post,) = read_posts(listing)
    assert (listing.layout_name, read_owner(listing)) == ("standard", 7)
    assert (post.id, post.posted_at, post.text) == (None, datetime(2019, 3, 4, 19, 5), "testo")
    assert vars(post.thread()) == {"id": 8, "title": "T", "section": "S"}


def test_mobile_text_directly_in_a_cell():
    listing = page(
        '<div class="post"><abbr class="timeago" title="2019-04-03T07:05:09+02:00">anni fa</abbr>'
        "<table><tr><td>uno <b>due</b></td></tr></table></div>",
        url="http://127.0.0.1/m/?act=Search&MID=7",
    )
    assert [post.text for post in read_posts(listing)] == ["uno due"]


def test_mobile_date_in_the_texts_cell_and_a_title_where_the_author_would_be():
    (post,) = read_posts(
        page(
            '<aside id="Left"></aside><div class="post"><div class="details">'
            '<a href="/m/?t=1">T</a>'
            '</div><table><tr><td>uno <i class="timeago" title="2019-04-03">anni fa</i>'
            "</table></div>"
        )
    )
    assert (post.nickname, post.posted_at, post.text) == ("", datetime(2019, 4, 3), "uno")


BROKEN = [
    "<table><tr><td>",
    "<div><div><b><i>",
    "</div></td></tr></table></li></ol></div></table></table>",
    "<!-- ",
    "<textarea>",
    "<script>",
    '<a href="',
    '<div class="quote">',
    "</body></html>",
    "<select><option>",
    "<b>" * 3000,
]


def served(forum, target):
    return Site(forum).reply(Ask.of(forum, target, {}, 0)).body


@pytest.mark.parametrize("layout", ["quirks", "standard", "mobile"])
@pytest.mark.parametrize("broken", BROKEN, ids=range(len(BROKEN)))
def test_broken_markup_in_one_post_harms_no_other(make, layout, broken):
    forum = make.forum(layout)
    for _ in range(15):
        make.member(forum, posts=1)
    victim = forum.posts[6]
    victim.markup = f"{victim.text} {broken}"
    posts = read_posts(page(served(forum, f"/?t={victim.thread.id}")))
    assert [(p.id, p.author_id, p.posted_at, p.text) for p in posts] == [
        (p.id, p.author.id, p.time, p.text) for p in forum.posts
    ]


@pytest.mark.parametrize(
    ("html", "born", "gender"),
    [
        (
            "<dl><dt>Gender<dd><span class=female>F</span><dt>Date of birth<dd>5 March 1980</dl>",
            date(1980, 3, 5),
            "female",
        ),
        (
            "<p><b>Sesso</b>: Maschio<br><b>Data di nascita</b>: 5/3/1980<br></p>",
            date(1980, 3, 5),
            "male",
        ),
        (
            "<p>Sexo: Mujer<br>Fecha de nacimiento: 5 de marzo de 1980</p>",
            date(1980, 3, 5),
            "female",
        ),
        ("<p><b>Data di nascita:</b> <b>Iscritto il:</b> 5/3/2010<br>Messaggi: 3</p>", None, None),
        (
            "<p><b>Data di nascita:</b><br>Ultimo accesso: 5/3/2010<br>Messaggi: 3<br>"
            "Gruppo: x</p>",
            None,
            None,
        ),
        (
            "<dl class=profile-bday><dt>Auguri<dd>5 marzo 1980 (44 anni)</dl>",
            date(1980, 3, 5),
            None,
        ),
        (
            "<dl class=profile-bday><dd>5 marzo</dl><dl class=profile-joined><dd>1/1/2010</dl>",
            None,
            None,
        ),
        ("<div class=profile><div class=signature>Compleanno: 5/3/1980</div></div>", None, None),
        ("<table class=profile><tr><td>Nato il:<td>Iscritto il 5/3/2010</table>", None, None),
        ("<p>Sesso: F</p><a href='/?act=Search&MID=1'>Leggi</a>", None, "female"),
        ("<p>Birthday: 3/5/1980<br>Joined: 1/25/2010</p>", date(1980, 3, 5), None),
        ("<p>Birthday: 5/3/1980<br>Joined: 25/1/2010</p>", date(1980, 3, 5), None),
        ("<ul class='list-group profile box_female'><li class=u_nick>x</ul>", None, "female"),
    ],
)
def test_profile_fields_are_read_by_label(html, born, gender):
    profile = read_profile(page(html))
    assert (profile.birth_date, profile.gender) == (born, gender)


@pytest.mark.parametrize(
    "html",
    [
        "<p>Manutenzione</p>",
        "<li class=profile>Profilo</li><p>Devi essere registrato</p>",
        quirks_post("Sesso: M<br>Nato il: 1/1/1990"),
    ],
)
def test_another_page_is_not_a_profile_with_a_hidden_birth_date(html):
    assert read_profile(page(html)) is None


@pytest.mark.parametrize(
    ("row", "posts"),
    [
        ("<td>{}<td>1/2/2010<td>1.234", 1234),
        ("<td>{}<td>Messaggi: 0<td>12", 0),
        ("<td>{}<td><b>1,234</b> posts<td>Utente", 1234),
        ("<td>{}<td>7<td><a href='/?act=Search&MID=1'>12</a>", 12),
        ("<td>{}<td>dal 1/2/2010 - 3 messaggi", 3),
        ("<td>{}<td>Punti: 0 Messaggi: 12", 12),
        ("<td>{}<td>0<td>12", None),
        ("<td>{}<td><b>Reputazione:</b> 0", None),
        ("<td>{}<td>Utente", None),
    ],
)
def test_a_count_of_posts_is_taken_only_where_it_is_clear(row, posts):
    rows = "".join("<tr>" + row.format(PROFILE.format(number)) for number in (1, 2, 3))
    html = f"<table><tr><td><table>{rows}</table></table><ul><li>{PROFILE.format(9)}</ul>"
    assert lists.read_members(page(html)) == [
        lists.Member(number, f"nick{number}", posts) for number in (1, 2, 3)
    ]


def test_a_footer_does_not_make_a_closed_page_a_member_list():
    closed = page(f"<p>Non hai i permessi</p><ul><li>{PROFILE.format(9)}</ul>")
    assert (lists.read_members(closed), read_notice(closed)) == ([], "closed")


def test_a_menus_login_prompt_and_captcha_are_no_notice():
    menu = "<p>Accedi per partecipare</p><input type=password><div class=cf-turnstile></div>"
    assert read_notice(page(f"<div class=menuwrap>{menu}</div>")) is None


def test_only_this_forums_sections_and_threads_are_taken():
    section = page(
        '<a href="/?f=1">a</a><a href="/?act=Post&f=2">b</a><a href="http://other.test/?f=3">c</a>'
        '<a href="/rss.php?f=4">d</a><h2 class="web"><a href="http://other.test/?t=5">e</a></h2>'
        '<h2 class="web"><A HREF="http://own.test/?t=6">f</A></h2><a href="/?t=7">g</a>',
        url="http://own.test/?f=1",
    )
    assert lists.read_sections(section) == [1]
    assert [thread.id for thread in lists.read_threads(section)] == [6]


@pytest.mark.parametrize(
    ("html", "start", "expected"),
    [
        (
            "<ul class=pages><a href=\"javascript:page_jump('/?t=1',3,15)\"></a>"
            "<a href='/?t=1&st=30'>2</a>",
            0,
            Pager(15, 3),
        ),
        ("<a onclick=\"page_jump('/?t=1', '3', '15')\"></a>", 30, Pager(None, 3)),
        ("<ul class=pages><li><a href='/?t=1&st=30'>2</a></ul>", 0, Pager(15, None)),
        ("<ul><li class=next><a href='/m/?t=1&st=30'>»</a></ul>", 15, Pager(15, None)),
        ("<ul><li class=next><a href='/m/?t=1&st=0'>»</a></ul>", 15, Pager()),
        ("<ul class=pagination><li>300/310</ul>", 4485, Pager(15, 310)),
        ("<p>1/2 page_jump('/?t=1',3,15)</p>", 0, Pager()),
        ("<a href='javascript:page_jump(&#39;/?t=1&amp;x=2&#39;,3,15)'></a>", 0, Pager(15, 3)),
    ],
)
def test_pagers(html, start, expected):
    assert read_pager(page(html, url="/?t=1"), start, 15) == expected


def test_a_threads_small_pager_is_not_its_sections():
    html = "<ul class=pages><a onclick=\"page_jump('/?t=1',9,15)\" href='/?t=1&st=15'>2</a>"
    assert read_pager(page(html, url="/?f=1"), 0, 30) == Pager()


@pytest.mark.parametrize("real", ["utf-8", "windows-1252"])
@pytest.mark.parametrize("declared", ["", "utf-8", "windows-1252", "iso-8859-1", "nonsense"])
def test_text_survives_any_declared_charset(real, declared):
    text = "perché più “città” … 5 €"
    assert decode(text.encode(real), f"text/html; charset={declared}") == text


def test_a_stray_byte_does_not_garble_a_utf8_page():
    assert decode("città ".encode() + b"\xe8", "text/html; charset=utf-8") == "città è"


def test_selectors_from_a_file_replace_ours_and_may_add_the_responsive_layout(tmp_path):
    html = "<script>ff_layout=3</script><article><time>3/4/2019, 07:05</time><p>testo</article>"
    assert page(html).declares_unknown_layout
    path = tmp_path / "mine.toml"
    path.write_text('[responsive]\r\npost = "article"\r\npost_body = ["main", "p"]', "utf-8-sig")
    assert [post.text for post in read_posts(page(html, layouts=Layouts(path)))] == ["testo"]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[quirks", "not valid TOML"),
        ("[modern]\npost = 'p'", "not a layout"),
        ("[quirks]\nposts = 'p'", "no selector is called"),
        ("[quirks]\npost = 'p >'", "not a CSS selector"),
    ],
)
def test_a_wrong_selector_file_is_explained(tmp_path, toml, message):
    (tmp_path / "mine.toml").write_text(toml)
    with pytest.raises(CorpusError, match=message):
        Layouts(tmp_path / "mine.toml")


LAYOUT_NAMES = st.sampled_from(["quirks", "standard", "mobile"])
WRITING = st.text(
    st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from(" \n<>&"), min_size=1
)


@given(WRITING.filter(str.strip), LAYOUT_NAMES, st.sampled_from(["utf-8", "windows-1252"]))
def test_any_text_comes_back_as_written(text, layout, encoding):
    make = Maker()
    forum = make.forum(layout, encoding=encoding)
    post = make.post(forum, make.member(forum), f"é {text}", quotes=(text,), signature=text)
    (read,) = read_posts(page(served(forum, f"/?t={post.thread.id}")))
    assert read.text.split() == post.text.split()


@settings(max_examples=200)
@given(
    LAYOUT_NAMES,
    st.sampled_from(["/", "/?f=1", "/?t=1001", "/?act=Members", "/?act=Profile&MID=1002"]),
    st.lists(
        st.tuples(
            st.floats(0, 1),
            st.integers(0, 300),
            st.binary(max_size=4) | st.sampled_from(BROKEN[:-1]).map(str.encode),
        ),
        max_size=4,
    ),
)
def test_no_damage_to_a_page_raises(layout, target, edits):
    make = Maker()
    forum = make.forum(layout, members_a_page=1)
    make.member(forum, posts=2, shows="nothing")
    make.member(forum, posts=1)
    body = served(forum, target)
    for place, length, insert in edits:
        at = int(place * len(body))
        body = body[:at] + insert + body[at + length :]
    damaged = page(body, url=target)
    for parse in (lists.read_directory, lists.read_forum, lists.read_sections, lists.read_threads):
        parse(damaged)
    lists.read_members(damaged), read_notice(damaged), read_pager(damaged, 0, 15)
    read_profile(damaged)
    assert all(isinstance(post.text, str) for post in read_posts(damaged))
