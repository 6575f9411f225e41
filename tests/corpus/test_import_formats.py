"""Dumps and published corpora, in the shapes that they come in, with invented people."""

import gzip
import json
import tracemalloc
import zipfile
from datetime import datetime

import pytest

from corpus.database.schema import authors, forums, labels, posts
from corpus.documents import whole_corpus
from corpus.errors import CorpusError
from corpus.exporting import Shape, export
from corpus.importing import import_files
from corpus.ingest import Rules
from corpus.readers import files, read_records
from corpus.selection import Selection
from tests.invented import column, load, people, write_jsonl


def tree(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(folder, contents):
    with zipfile.ZipFile(folder / "set.zip", "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return folder / "set.zip"


def read(path, *fields, **options):
    return [tuple(getattr(r, f) for f in fields) for r in read_records(path, **options)]


NESTED = [
    {"id": 1, "full_text": "uno", "user": {"id": 7, "screen_name": "ada", "age": 30}},
    {"id": 2, "full_text": "due", "user": {"id": 8}, "entities": {"tags": [{"text": "x"}]}},
]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(NESTED),
        json.dumps(NESTED, indent=2),
        "\n".join(json.dumps(row, indent=1) for row in NESTED),
        json.dumps({"message": "ok", "count": 2, "data": NESTED * 1}).replace('"ok"', '""'),
    ],
    ids=["array", "indented", "one after another", "wrapped"],
)
@pytest.mark.parametrize("block", [7, 1 << 18])
def test_json_of_any_shape(tmp_path, monkeypatch, content, block):
    monkeypatch.setattr(files, "_BLOCK_CHARACTERS", block)
    path = tree(tmp_path, {"a.json": content}) / "a.json"
    assert read(path, "author", "nickname", "text", "age") == [
        ("7", "ada", "uno", (30, 30)),
        ("8", None, "due", None),
    ]


def test_posts_nested_under_their_author(tmp_path):
    rows = [
        {
            "user": "ada",
            "sex": "F",
            "posts": [{"text": "uno", "date": 1501011200}, {"text": "due"}],
        },
        {"user": "bea", "posts": []},
    ]
    assert read(write_jsonl(tmp_path / "a.jsonl", rows), "author", "gender", "text", "date") == [
        ("ada", "female", "uno", datetime(2017, 7, 25, 19, 33, 20)),
        ("ada", "female", "due", None),
    ]


@pytest.mark.parametrize("ending", ["", ', {"text": "b', ", 5]"])
def test_an_array_that_is_not_whole_is_refused(tmp_path, ending):
    with pytest.raises(CorpusError, match="item 2: not"):
        read(tree(tmp_path, {"a.json": '[{"text": "a"}' + ending}) / "a.json")


def test_an_array_is_never_held_whole(tmp_path):
    (tmp_path / "a.json").write_text(
        json.dumps([{"author": "a", "text": "parola " * 140}] * 10_000)
    )
    next(read_records(tmp_path / "a.json"))
    tracemalloc.start()
    count = sum(1 for _ in read_records(tmp_path / "a.json"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < (tmp_path / "a.json").stat().st_size / 2) == (10_000, True)


@pytest.mark.parametrize("name", ["RC_2020-03.zst", "italy.ndjson.gz"])
def test_a_reddit_dump(db, tmp_path, name):
    about = {"subreddit": "italy", "created_utc": 1585144800, "score": 3, "gildings": {}}
    rows = [
        about | {"author": "ada", "body": "&gt; Piove.\n\nDa me no &amp; basta, u/Gattonero77"},
        about | {"author": "[deleted]", "body": "ancora qui"},
        about | {"author": "bea", "body": "[removed]"},
        about
        | {"author": "bea", "title": "Titolo", "selftext": "Testo", "created_utc": "1585144800"},
    ]
    content = write_jsonl(tmp_path / "rows", rows).read_bytes()
    compress = files.zstd.compress if name.endswith("zst") else gzip.compress
    summary = import_files(db, [tree(tmp_path, {name: compress(content)}) / name])
    assert (summary.authors, summary.dropped) == (2, {"guest": 1, "removed": 1})
    assert set(column(db, posts.c.posted_at)) == {datetime(2020, 3, 25, 14)}
    assert column(db, forums.c.name) == ["italy"]
    texts = sorted(" ".join(d.text.split()) for d in whole_corpus(db, Selection()))
    assert texts == ["Da me no & basta, [USER]", "Titolo Testo"]


def test_forum_dl(db, tmp_path):
    def entry(kind, **item):
        item |= {"path": ["1"], "url": "https://forum.example.org/t/1", "data": {"id": 3}}
        return {"generator": "forum-dl", "extractor": "discourse", "type": kind, "item": item}

    quote = '<aside class="quote"><blockquote><p>Piove.</p></blockquote></aside>'
    when = {"creation_time": "2020-03-25T14:00:00.000Z"}
    rows = [
        entry("board", title="Generale"),
        entry("thread", title="Meteo"),
        entry("post", author="ada", content=f"{quote}<p>Da me no.</p>", **when),
        entry("post", author="", content="<p>Ciao</p>", **when),
        entry("file", content="aGk="),
    ]
    assert load(db, tmp_path, rows).dropped == {"guest": 1}
    assert column(db, posts.c.text, posts.c.posted_at) == [("Da me no.", datetime(2020, 3, 25, 14))]
    assert column(db, forums.c.name) == ["forum.example.org"]


def pan_author(text):
    return (
        f'<author lang="en" class="1"><documents><document>{text}</document></documents></author>'
    )


@pytest.mark.parametrize(
    ("folder", "truth", "lines", "asked", "genders", "stored"),
    [
        ("en", "en/truth.txt", ("female:::canada", "male:::ireland"), {}, "fm", "variety"),
        ("en/text", "en/en.txt", ("female", "male"), {}, "fm", None),
        ("en", "en/truth.txt", ("human:::female", "bot:::bot"), {}, "f-", "bot"),
        ("en", "en/truth.txt", ("1", "0"), {"hate": "hate"}, "--", "hate"),
        ("en", "en.txt", ("1", "0"), {"fake_news": "2"}, "--", "fake_news"),
        ("en", "en/truth.txt", ("F:::25-34:::0.2:::0.1", "M:::50-XX:::0.1:::0"), {}, "fm", None),
    ],
    ids=["2017", "2018", "2019", "2021", "a test set", "2015"],
)
@pytest.mark.parametrize("pack", [tree, zipped])
def test_each_edition_of_pan(db, tmp_path, pack, folder, truth, lines, asked, genders, stored):
    contents = {f"pan/{folder}/{name}.xml": pan_author(name) for name in "ab"}
    contents[f"pan/{truth}"] = f"a:::{lines[0]}\nb:::{lines[1]}\n"
    contents["pan/en/photo/a/a.0.jpeg"] = "picture"
    (tmp_path / "in").mkdir()
    summary = import_files(db, [pack(tmp_path / "in", contents)], labels=asked)
    assert "".join((gender or "-")[0] for gender in column(db, authors.c.gender)) == genders
    assert summary.label_units == ({stored: "author"} if stored else {})
    assert column(db, labels.c.post_id) == ([None, None] if stored else [])
    assert len(summary.understood.ignored_files) == 1


def test_pans_0_and_1_are_not_irony(db, tmp_path):
    folder = tree(tmp_path / "en", {"a.xml": pan_author("a"), "truth.txt": "a:::1\n"})
    with pytest.raises(CorpusError, match=r"truth\.txt.*--label"):
        import_files(db, [folder])
    assert read(folder, "text", "author_labels") == [("a", {})]


def test_pans_celebrities(db, tmp_path):
    feeds = write_jsonl(tmp_path / "feeds.ndjson", [{"id": 5, "text": ["uno", "due"]}])
    facts = [{"id": 5, "gender": "male", "birthyear": 1980, "occupation": "sports"}]
    table = write_jsonl(tmp_path / "labels.ndjson", facts)
    summary = import_files(db, [feeds], authors=table, labels={"occupation": "occupation"})
    assert column(db, authors.c.user_id, authors.c.gender) == [("5", "male")]
    assert column(db, labels.c.post_id, labels.c.value) == [(None, "sports")]
    assert "2 posts have a birth date but no date" in str(summary)


def test_gxg(tmp_path):
    content = (
        '<doc id="1" genre="diary" gender="M">\nCaro diario <3 & co\n\n<doc di Word>\n</doc>\n'
        '<doc id="2" genre="diary" gender="?">\nOggi no</doc>\n'
    )
    path = tree(tmp_path, {"GxG_Diary.txt": content})
    assert [(r.text.strip(), r.gender, r.topic, r.author) for r in read_records(path)] == [
        ("Caro diario <3 & co\n\n<doc di Word>", "male", "diary", None),
        ("Oggi no", None, "diary", None),
    ]
    with pytest.raises(CorpusError, match=r"line 6.*never closed"):
        read(tree(tmp_path, {"GxG_Diary.txt": content.removesuffix("</doc>\n")}))


def test_the_blog_authorship_corpus(tmp_path):
    first = "<Blog>\r\n<date>14,May,2004</date>\r\n<post>\r\nR&D <3 café&nbsp;\r\n</post>"
    second = "<date>03,Juni,2004</date><post>it’s</post><date>,,</date><post>x</post></Blog>\r\n"
    content = first.encode() + second.encode("cp1252")
    path = zipped(tmp_path, {"blogs/1234.female.24.Arts.Leo.xml": content})
    assert [(r.text.strip(), r.date and r.date.year) for r in read_records(path)] == [
        ("R&D <3 café", 2004),
        ("it’s", 2004),
        ("x", None),
    ]
    assert set(read(path, "author", "gender", "age", "topic")) == {
        ("1234", "female", (24, 24), "Arts")
    }


@pytest.mark.parametrize(
    ("names", "columns", "expected"),
    [
        (["ada.txt", "bea.txt", "README.txt"], {}, ["ada", "bea"]),
        (["all/ada/1.txt", "all/ada/2.txt", "all/bea/1.txt"], {}, ["ada", "bea"]),
        (["ada_1.txt", "ada_2.txt", "bea_1.txt"], {"author": "prefix"}, ["ada", "bea"]),
        (["F/ada.txt", "M/ugo.txt"], {"author": "file", "gender": "folder"}, ["ada", "ugo"]),
    ],
)
def test_a_folder_of_text_files(db, tmp_path, names, columns, expected):
    folder = tree(tmp_path / "texts", {name: f"testo, di\n{name}" for name in names})
    if columns:
        with pytest.raises(CorpusError, match=f"author={columns['author']}"):
            import_files(db, [folder])
    import_files(db, [folder], columns=columns)
    assert column(db, authors.c.user_id) == expected
    assert column(db, posts.c.text)[0] == f"testo, di\n{names[0]}"


@pytest.mark.parametrize(
    ("form", "task"),
    [*((form, "age") for form in ("jsonl", "csv", "pan", "tag-it")), ("pan", "region")],
)
def test_an_exports_posts_and_labels_import_back(db, tmp_path, form, task):
    rows = [row | {"zona": ("NA", "RM")[row["gender"] == "F"]} for row in people(10)]
    load(db, tmp_path, rows, labels={"region": "zona"})
    export(db, tmp_path / "out", Selection(task=task), Shape(split="none", format=form))
    assert import_files(db, [tmp_path / "out"]).label_units == {"region": "author"}
    there, back = (
        sorted((d.text, d.labels["region"]) for d in whole_corpus(db, Selection(sources=(name,))))
        for name in ("study", "out")
    )
    assert back == there
    assert {region for _, region in back} == {"NA", "RM"}


def test_an_export_of_rows_without_authors_does_not_gain_any(db, tmp_path):
    load(db, tmp_path, [{"text": row["text"], "irony": n % 2} for n, row in enumerate(people(2))])
    export(db, tmp_path / "out", Selection(), Shape(split="none"))
    summary = import_files(db, [tmp_path / "out"])
    assert (summary.authors, summary.rows_without_author) == (0, 12)


def test_a_table_about_text_files_may_say_who_wrote_each(db, tmp_path):
    about = "filename,author_id,age\n1.txt,ada,30\n2.txt,ada,31\n3.txt,bea,50\n"
    folder = tree(tmp_path / "in", {f"{n}.txt": "uno" for n in "123"} | {"about.csv": about})
    with pytest.raises(CorpusError, match="--authors"):
        import_files(db, [folder])
    import_files(db, [folder], authors=folder / "about.csv")
    assert column(db, posts.c.author_id, posts.c.age_min) == [(1, 30), (1, 31), (2, 50)]


@pytest.mark.parametrize(
    "whole",
    [
        {"author": {"0": "a", "1": "b"}, "text": {"0": "uno", "1": "due"}},
        {"author": ["a", "b"], "text": ["uno", "due"]},
        {"columns": ["author", "text"], "index": [0, 1], "data": [["a", "uno"], ["b", "due"]]},
        {"0": {"author": "a", "text": "uno"}, "1": {"author": "b", "text": "due"}},
        {"a": ["uno"], "b": ["due"], "c": [], "d": []},
    ],
    ids=["columns", "lists", "split", "index", "by author"],
)
def test_one_object_that_holds_the_whole_table(tmp_path, whole):
    path = write_jsonl(tmp_path / "a.json", [whole])
    assert read(path, "author", "text") == [("a", "uno"), ("b", "due")]


def test_two_lists_of_posts_are_not_chosen_between(tmp_path):
    whole = {"train": [{"text": "parola " * 99}], "test": [{"text": "uno"}]}
    with pytest.raises(CorpusError, match=r"both 'train\.text' and 'test\.text'"):
        read(write_jsonl(tmp_path / "a.json", [whole]))


def test_a_blogs_month_is_read_in_its_own_language_or_left_unknown(db, tmp_path):
    written = ["03,août,2004", "14,Juni,2004", "21,Março,2003", "09,elokuu,2004", "09,????,2004"]
    blog = "".join(f"<date>{day}</date><post>Post of {day}</post>" for day in written)
    folder = tree(tmp_path / "blogs", {"1.male.24.Arts.Leo.xml": f"<Blog>{blog}</Blog>"})
    assert "2 posts have no date" in str(import_files(db, [folder]))
    read_days = [datetime(2004, 8, 3), datetime(2004, 6, 14), datetime(2003, 3, 21)]
    assert column(db, posts.c.posted_at) == [*read_days, None, None]


def test_a_blog_saved_as_utf_16_is_told_so(tmp_path):
    blog = "<Blog><post>Hello</post></Blog>".encode("utf-16")
    with pytest.raises(CorpusError, match="UTF-16, save it as UTF-8"):
        read(tree(tmp_path, {"1.male.24.Arts.Leo.xml": blog}))


TWEET = "<![CDATA[R&amp;D &lt;3 -&gt; &amp;amp; a?b&copy=1]]>"


@pytest.mark.parametrize(
    ("written", "markup", "expected"),
    [
        (TWEET, None, "R&D <3 -> &amp; a?b&copy=1"),
        (TWEET, "none", "R&amp;D &lt;3 -&gt; &amp;amp; a?b&copy=1"),
        ("<![CDATA[<b>Write</b> &lt;b&gt;]]>", "html", "Write <b>"),
        ("R&amp;D &amp;amp;", None, "R&D &amp;"),  # as our exports have it
    ],
)
def test_pans_entities_are_decoded_once(db, tmp_path, written, markup, expected):
    folder = tree(tmp_path / "pan", {"a.xml": pan_author(written)})
    import_files(db, [folder], markup=markup)
    assert column(db, posts.c.text) == [expected]
    assert read(folder, "text", markup=markup) == [(expected,)]


@pytest.mark.parametrize("rules", [Rules(), Rules(append=True)])
def test_tweets_stored_with_their_entities_are_not_stored_again(db, tmp_path, rules):
    folder = tree(tmp_path / "pan", {"a.xml": pan_author(f"{TWEET}</document><document>{TWEET}")})
    import_files(db, [folder], markup="none")  # as version 0.1.0 did
    before = column(db, posts.c.text)
    assert import_files(db, [folder], rules=rules).dropped == {"already_stored": 2}
    assert column(db, posts.c.text) == before
