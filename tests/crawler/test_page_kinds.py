"""A page must prove its kind, whatever header and footer it comes in."""

import re
from datetime import date, datetime

import pytest

from crawler.pages import lists
from crawler.pages.counts import Totals, read_section_size, read_thread_size, read_totals
from crawler.pages.decoding import decode
from crawler.pages.notices import read_notice
from crawler.pages.pager import read_pager
from crawler.pages.posts import read_readable_posts
from crawler.pages.profile import read_profile

from .test_pages import PROFILE, page, quirks_post

CREDITS = f"Skin di {PROFILE.format(8)}, dal <b>8/3/2008</b>"
STAFF = "".join(f"<tr><td>{PROFILE.format(n)}<td>{n}0" for n in (4, 5, 6))
OWNERS_HTML = (
    f"<table>{STAFF}</table><p>Compleanno: 8/3/1990<br>Messaggi: 7<br>Nessun messaggio</p>"
    '<a href="/?t=66">Regole</a><a href="/?f=67">Staff</a>'
)
MENU = '<div class="menuwrap"><a href="/?act=Search&CODE=getactive">Attive</a></div>'
STATISTICS = (
    "<table><tr><td><b>3</b> visitatori, <b>0</b> utenti anonimi<tr><td>Statistiche<tr><td>Qui ci "
    "sono <b>1.200</b> <span>messaggi</span>, <b>340</b> <span>discussioni</span>, <b>56</b> "
    f"<span>utenti</span>, <b>9</b> visite<dl class=lastreg><dd>{PROFILE.format(3)}</dl></table>"
)
CLOSED = "<p>Quest'area resta tra amici.</p>"


def invented_frame():
    top, bottom = (
        f'<div id="ffHtml{part}Start"></div>{OWNERS_HTML}<div id="ffHtml{part}End"></div>'
        for part in ("Top", "Bottom")
    )
    head = "<html><script>var ff_lang=0,ff_cid=574,ff_layout=1</script><body>"
    return head + MENU + top, f'<table><tr><td class="ww">{CREDITS}</table>{bottom}</body></html>'


@pytest.fixture(params=["invented", "real"])
def framed(request):
    if request.param == "invented":
        header, footer = invented_frame()
    else:
        folder = request.getfixturevalue("real_data") / "forumfree-threads"
        real = (folder / "thread-0074.html").read_text("utf-8")
        header = real[: real.index('<div class="topic')]
        footer = real[real.rindex("<table", 0, real.rindex('<td class="navsub"')) :]
        footer = footer.replace(
            '<div id="ffHtmlBottomEnd">', f'{OWNERS_HTML}<div id="ffHtmlBottomEnd">'
        )
    return lambda content, url="": page(header + content + footer, url)


def kinds_read(make_page):
    parsers = {
        "members": lists.read_members,
        "profile": read_profile,
        "threads": lists.read_threads,
        "posts": read_readable_posts,
    }
    return [name for name, parse in parsers.items() if parse(make_page())]


@pytest.mark.parametrize(
    ("content", "kinds"),
    [
        (CLOSED, []),
        (STATISTICS, []),
        (f"<table>{STAFF}</table>", ["members"]),
        (f"<table><tr><td>{PROFILE.format(1)}<td>4/5/2010</table>", ["members"]),
        ("".join(f"<li>{PROFILE.format(n)}<li>" for n in range(1, 9)), []),
        ("<p>Gruppo: Member<br>Messaggi: 4</p>", ["profile"]),
        (quirks_post("Sesso: M<br>Nato il: 1/1/1990") * 3, ["posts"]),
        (
            "<table>"
            + f"<tr><td class=web><a href=/?t=5>T</a><td>{PROFILE.format(1)}<td>3" * 4
            + "</table>",
            ["threads"],
        ),
        (
            "".join(f"<li>{PROFILE.format(n)}<p>Gruppo: A<p>Messaggi: 2</li>" for n in (1, 2, 3)),
            ["members"],
        ),
    ],
)
def test_a_page_is_read_as_its_own_kind_and_no_other(framed, content, kinds):
    assert kinds_read(lambda: framed(content)) == kinds


def test_the_real_lists(real_data, framed):
    index, section = (
        (real_data / "forumfree-lists" / f"{name}.html").read_text("utf-8")
        for name in ("index", "section")
    )
    assert kinds_read(lambda: framed(index)) == []
    assert kinds_read(lambda: framed(section)) == ["threads"]
    assert read_totals(framed(index)) == Totals(100_309, 10_087, 2_249)
    rows = framed(section, "http://127.0.0.1/?f=5550001")
    assert [tuple(vars(row).values()) for row in lists.read_threads(rows)] == [
        (61110001, 1, 101, ("NickA",)),
        (61110002, 3, 102, ("NickB", "NickC")),
    ]
    assert 5550002 in lists.read_sections(rows)
    assert read_section_size(rows) == 530


def test_the_real_threads_are_nothing_else_and_state_their_size(real_data):
    for path in sorted((real_data / "forumfree-threads").glob("*.html"))[::5]:
        assert kinds_read(lambda path=path: page(path.read_bytes())) == ["posts"]
        thread = page(path.read_bytes(), "/?t=1")
        pages = read_pager(thread, 0, 15).pages or 1
        assert (pages - 1) * 15 < read_thread_size(thread) <= pages * 15
        assert thread.board_id


def test_a_footer_lends_a_profile_no_birth_date(framed):
    assert read_profile(framed("<p>Gruppo: Member<br>Messaggi: 4</p>")).birth_date is None


@pytest.mark.parametrize(
    ("rows", "born"),
    [
        ("<td>Data&nbsp;di\n  nascita<td>3/4/1980", date(1980, 4, 3)),
        ("<td>Interessi<td>il mio gatto<br><b>Compleanno</b>: 3/4/1999", None),
    ],
)
def test_a_birth_date_is_read_only_from_its_own_field(framed, rows, born):
    table = f"<table><tr><td>Gruppo<td>Utenti<tr><td>Messaggi<td>7<tr>{rows}</table>"
    assert read_profile(framed(table)).birth_date == born


@pytest.mark.parametrize("form", ["<tr>{}", "<thead><tr>{}</thead><tbody>"])
@pytest.mark.parametrize(("heading", "posts"), [("Messaggi", 0), ("Reputazione", None)])
def test_a_number_under_another_heading_is_no_count_of_posts(framed, form, heading, posts):
    rows = "".join(f"<tr><td>{PROFILE.format(n)}<td>0" for n in (1, 2, 3))
    table = f"<table>{form.format(f'<td>Nome<td>{heading}')}{rows}</table>"
    assert [member.posts for member in lists.read_members(framed(table))] == [posts] * 3


def test_someone_elses_profile_is_not_the_one_asked_for():
    html = "<p>Nato il: 5/3/1980</p><a href='/?act=Search&MID=2'>Leggi</a>"
    assert read_profile(page(html, "/?act=Profile&MID=2")).birth_date == date(1980, 3, 5)
    assert read_profile(page(html, "/?act=Profile&MID=3")) is None
    sparse = html.replace("Search", "Msg")
    assert read_profile(page(sparse, "/?act=Profile&MID=2"))
    assert read_profile(page(sparse, "/?act=Profile&MID=3")) is None


def test_a_date_under_an_unknown_label_is_reported_and_is_no_birth_date(framed):
    profile = read_profile(
        framed(
            "<dl><dt>Genetliaco:<dd>5 marzo 1980<dt>Iscritto il<dd>1/2/2010<dt>Messaggi<dd>4</dl>"
            "<p>Ultima visita: 3/4/2020</p><div class=signature>Sposato il: 1/1/2001</div>"
        )
    )
    assert profile.birth_date is None
    assert profile.unknown_labels == ("Genetliaco", "Ultima visita")


@pytest.mark.parametrize(
    ("content", "is_empty"),
    [
        (CLOSED, False),
        ("<select id=x></select><label>Mostra 0 su 0 discussioni</label>", True),
        ("<form><select id=sort_key><option>data</select></form>", True),
        ("<h2 class=web><a href='/?f=9'>Sottosezione</a></h2>", True),
        ("<p>Nessun risultato</p>", True),
    ],
)
def test_a_section_without_threads_must_prove_that_it_is_empty(framed, content, is_empty):
    assert lists.is_section(framed(content)) == is_empty


@pytest.mark.parametrize(
    ("classes", "notice"),
    [
        ("error no_permission", "closed"),
        ("error no_view_topic", "closed"),
        ("error no_guests", "closed"),
        ("error profile_guest", "missing"),
        ("error no_search_results", "no_results"),
        ("error search_flood", "too_fast"),
        ("error something_new", "error"),
    ],
)
def test_error_classes_outweigh_the_rest_of_the_page(classes, notice):
    html = f"<body id=profile class='{classes}'><p class=alert>Ahimè</p>{OWNERS_HTML}"
    assert read_notice(page(html)) == notice
    assert not lists.read_members(page(html))
    assert not read_profile(page(html))


def test_totals_are_the_forums_and_not_a_sections(framed):
    index = framed(f"<li>12 discussioni, 34 messaggi</li>{STATISTICS}")
    assert read_totals(index) == Totals(1200, 340, 56)
    assert read_totals(page("<p>Topics: 1,234 | Posts: 5 | Members: 6")) == Totals(5, 1234, 6)
    assert read_totals(framed("<li>12 discussioni, 34 messaggi</li>")) == Totals()


TITLE = '<a href="/?t=8" title="discussione inviata il: 1/1/2001, 10:00">Gita 2/2/2002, 9:00</a>'
STAMP = "3/4/2019, 07:05"


@pytest.mark.parametrize(
    "post",
    [
        f'<table><tr><td class="post"><table><tr><td class="top_left">{TITLE}<td class="top_right">'
        f'<b>Inviato il:</b> {STAMP}<tr><td><div class="color">TEXT</div></table></table>',
        f'<table><tr><td class="top_left"><a href="/?t=8&p=5">{STAMP}</a><td class="top_right">'
        f'{TITLE}<tr><td class="color">TEXT</table>',
        f'<tr><td class="top_left">{TITLE}<td class="top_right">Posted: {STAMP}'
        '<tr><td><div class="color">TEXT</div>',
        f'<div class="post"><a href="/?t=8"><span class="when">Il giorno {STAMP}</span></a>{TITLE}'
        '<div class="color">TEXT</div></div>',
        f'<article>{TITLE}<dl class="u_status" title="1/1/2025, 18:38"></dl><i title="{STAMP}">'
        'anni fa</i><p class="color">TEXT</p></article>',
    ],
    ids=range(5),
)
@pytest.mark.parametrize("texts", [["uno"], ["uno", "due 5/5/2005, 10:00", "tre"]])
def test_a_post_is_a_body_and_a_date(framed, post, texts):
    rows = "".join(post.replace("TEXT", text) for text in texts)
    listing = framed(f"<table>{rows}</table>" if post.startswith("<tr") else rows)
    assert [(p.text, p.posted_at, p.thread().title) for p in read_readable_posts(listing)] == [
        (text, datetime(2019, 4, 3, 7, 5), "Gita 2/2/2002, 9:00") for text in texts
    ]


def test_a_directorys_forums_are_found_by_their_links():
    hosts = ["a.forumfree.it", "b.c.forumcommunity.net", "www.proprio.test", "d.blogfree.net"]
    rows = "".join(
        f'<tr><td><a href="https://{host}/"><img></a><td><a href="https://{host}/">{host[:3]}</a>'
        f'<p>Su {host}</p><a href="/?act=vote">Vota</a>'
        for host in hosts
    )
    directory = page(
        '<a href="https://www.forumfree.it/">Home</a><a href="https://accounts.forumfree.it/">A</a>'
        f'<table>{rows}</table><p><a href="https://aiuto.forumfree.it/">Aiuto</a></p>'
        '<div><a href="https://pubblicita.test/">Compra</a></div>',
        "https://www.forumfree.it/?act=topforum",
    )
    assert [(f.url, f.name, f.description) for f in lists.read_directory(directory)] == [
        (f"https://{host}/", host[:3], f"Su {host} Vota") for host in hosts
    ]


@pytest.mark.parametrize("cut", ["è", "€", "🙂"])
def test_one_cut_character_garbles_nothing(cut):
    text = decode("perché ".encode() + cut.encode()[:-1] + " città".encode())
    assert re.sub(" +", " ", text) == "perché città"
