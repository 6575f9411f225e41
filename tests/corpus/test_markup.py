import csv
import re
import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.errors import CorpusError
from corpus.masking import Masker
from corpus.text.markup import MARKUPS, markup_in, own_words, people_named

BBCODE = [
    ("sì [QUOTE=Ada,3/4/2019, 10:00 ?t=1&st=15#entry2]no[/QUOTE] anche", "sì\nanche"),
    ("[quote]no[quote=Bea]no[/quote]no[/quote]sì", "sì"),
    ('[quote="Ada":1a2b3c4d]no[/quote:1a2b3c4d][b:1a2b3c4d]sì[/b:1a2b3c4d]', "sì"),
    ("[quote=&quot;[ITA] Ada&quot;:1a2b]no[/quote:1a2b]sì &amp; l&#39;altro", "sì & l'altro"),
    ("[quote author=Ada link=topic=1.msg2 date=3]no[/quote]sì", "sì"),
    ("sì [quote=Ada]no, fino in fondo", "sì"),
    ("no [/QUOTE] no [/QUOTE] sì", "sì"),
    ("sì [quote]no[/quote][/quote] anche", "sì\nanche"),
    ("[QUOTE=Ada,3/4/2019, no [/QUOT sì", "sì"),
    ("a[code]x[/quote] [b]y[/code]b [img]http://a.test/b.png[/img]c [IMG] d", "a b c d"),
    ("[url=http://a.test/?a=1]qui[/url] [color=#f00][size=9]e[/size][/color] [sic]", "qui e [sic]"),
    ("[list:1a][*:1a]uno[/*:m:1a][*:1a]due[/list:u:1a]", "uno\n\ndue"),
    ("[spoiler]sì[/spoiler] [quote di mercato]\n-- \nno", "sì [quote di mercato]"),
    ('[b]a[/b]<!-- s:) --><img src="{S}/s.gif" alt=":)" /><!-- s:) --><br />b <3', "a :)\nb <3"),
    ('<r><QUOTE author="Ada"><s>[quote=Ada]</s>no<e>[/quote]</e></QUOTE>sì<br/>\ne</r>', "sì\ne"),
]
HTML = [
    (
        '<aside class="quote no-group" data-username="ada"><div class="title">ada:</div>'
        "<blockquote><p>no</p></blockquote></aside>\n<p>sì</p>\n<p>anche</p>",
        "sì\nanche",
    ),
    ("<blockquote>no<blockquote>no</blockquote>no</blockquote>sì<blockquote>no", "sì"),
    ('sì<pre><code>no</code></pre>e <code>no</code><div class="signature">no</div>', "sì\ne"),
    ('<p>a<img class="emoji" alt=":smile:"><script>no</script><!-- no --></p>', "a :smile:"),
    ('<aside class="onebox"><h3>no</h3></aside><p>sì</p>', "sì"),
    ("<b>a</b><b e 1 < 2 <3\nc&egrave; &amp;amp;", "a<b e 1 < 2 <3\ncè &amp;"),
    ("perch&eacute;\nhttp://a.test/?a=1&copy=2", "perché\nhttp://a.test/?a=1&copy=2"),
    ("<p>sì</p></body></html><p>anche [email&#160;protected]</p>", "sì\nanche [EMAIL]"),
]
MARKDOWN = [
    ("&gt; no\nancora no\n\n&gt;&gt; no\n\nsì &amp; **anche**", "sì & anche"),
    ("> no\n\nsì\n\n```\nno\n```\n\n    no\n\ne `no` poi", "sì\n\ne poi"),
    ("[qui](http://a.test/a_(b)) ![no](http://a.test/b.png) ~~già~~", "qui già"),
    ("&gt;!sì!&lt; **e**\n\n&amp;#x200B;\n\n&gt;_&lt; &lt;3", "sì e\n\n>_< <3"),
    (
        "# Titolo\n\n1984. Che **anno**\n\n* a_b_c\n* 2 * 3",
        "Titolo\n\n1984. Che anno\na_b_c\n2 * 3",
    ),
    ("**a** ^(piccolo) ^^ 2^3 r/italy", "a piccolo ^^ 2^3 r/italy"),
]
CASES = [
    (markup, *case)
    for markup, cases in (("bbcode", BBCODE), ("html", HTML), ("markdown", MARKDOWN))
    for case in cases
]


@pytest.mark.parametrize(("markup", "text", "expected"), CASES, ids=range(len(CASES)))
def test_own_words(markup, text, expected):
    assert own_words(text, markup) == expected
    assert markup_in(text) == markup
    assert own_words(text, "none") == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("markdown", r"grazie /u/Luna\_Blu-7 !"),
        ("markdown", "grazie [u/luna](https://reddit.test/u/luna) !"),
        ("bbcode", "grazie [USER=12]@Luna Blu[/USER] !"),
        ("html", '<p>grazie <a class="mention" href="/u/luna">@luna</a> !</p>'),
        ("html", 'grazie <a data-mentionid="3">Luna Blu</a> !'),
    ],
)
def test_a_mention_is_masked(markup, text):
    assert Masker().mask(own_words(text, markup)) == "grazie [USER] !"


def test_the_people_quoted_are_named():
    text = '[quote="Ada B":1a]x[/quote:1a][QUOTE=Bea,3/4/2019]<aside data-username="cleo">'
    assert people_named(text, "html") == ["Ada B", "Bea", "cleo"]


@pytest.mark.parametrize(
    "text", ["ti amo <3 >_<", "[sic] a[i] *sigh* R&D", "1 < 2 e 3 > 2", "tu/lei su/giù", "> 5"]
)
def test_plain_writing_is_not_markup(text):
    assert markup_in(text) is None


def test_an_unknown_markup_is_refused():
    with pytest.raises(CorpusError, match="none, html, bbcode, markdown"):
        own_words("a", "wiki")


def test_html_too_deep_to_read_is_refused_rather_than_cut():
    assert own_words("<b>" * 1900 + "sì", "html") == "sì"
    with pytest.raises(CorpusError, match="nests over"):
        own_words("<b>" * 5000 + "sì", "html")


def test_no_quote_is_left_in_real_posts_and_no_other_post_changes(real_data):
    with (real_data / "tag-it" / "training_filtered.csv").open(encoding="utf-8") as file:
        texts = [row[-1] for row in csv.reader(file)]
    quoting = [text for text in texts if "[/QUO" in text or "[QUOTE" in text]
    assert len(quoting) > 30
    assert not any("QUO" in re.findall(r"\[/?(...)", own_words(t, "bbcode")) for t in quoting)
    plain = [text for text in texts[:3000] if not re.search(r"[\[&<\u200b]|-- ", text)]
    assert all(own_words(text, "bbcode").split() == text.split() for text in plain)


@pytest.mark.parametrize("markup", MARKUPS[1:])
@pytest.mark.parametrize(
    "unit", ["[quote=", "[code]", "[", "<a ", "<b>", "<a class=mention>", "*a ", "> ", "&a", "[a]("]
)
def test_hostile_text_takes_little_time(markup, unit):
    text = unit * (20_000 // len(unit))
    started = time.process_time()
    markup_in(text), people_named(text, markup)
    with suppress(CorpusError):
        own_words(text, markup)
    assert time.process_time() - started < 1


PIECES = [text[i : i + 9] for _, text, _ in CASES for i in range(0, len(text), 9)]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)), st.sampled_from(MARKUPS[1:]))
def test_any_text_gives_tidy_words(pieces, markup):
    words = own_words("".join(pieces), markup)
    assert words == words.strip()
    assert "  " not in words
