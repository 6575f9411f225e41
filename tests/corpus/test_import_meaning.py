"""A file is read as its maker meant it, or refused with the cause."""

import csv
import json
from datetime import datetime

import pyarrow
import pyarrow.parquet
import pytest
from openpyxl import Workbook

from corpus.database.schema import authors, labels, posts
from corpus.documents import whole_corpus
from corpus.errors import CorpusError
from corpus.importing import import_files
from corpus.readers import read_records
from corpus.selection import Selection
from tests.invented import column, corpus, load, people, prose, write_jsonl


def saved(folder, content, name="a.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def table(folder, rows, name="a.csv"):
    with (folder / name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return folder / name


def workbook(folder, merged=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for area in merged:
        sheet.merge_cells(area)
    book.save(folder / "a.xlsx")
    return folder / "a.xlsx"


def values(path, field, **options):
    return [getattr(record, field) for record in read_records(path, **options)]


def renamed(rows, **names):
    return [{names.get(key, key): value for key, value in row.items()} for row in rows]


def test_the_summary_says_what_was_understood(tmp_path):
    rows = [row | {"Regione": "Lazio", "likes": 1} for row in people(3, posts=2)]
    path = table(tmp_path, renamed(rows, author="User Name", text="Messaggio"))
    command = ("import", path, "--label", "region=Regione", "--db", tmp_path / "c.db")
    lines = corpus(*command).stdout.splitlines()
    assert lines[:2] == ["Stored 6 of 6 posts as the source 'a'.", "The source has 3 authors."]
    assert {
        "  author from User Name",
        "  text from Messaggio",
        "  the label region, of each author, from Regione",
        "Ignored columns: likes",
    } <= set(lines)
    again = json.loads(corpus(*command, "--json").stdout)
    assert (again["authors"], again["columns"]["author"]) == (3, "User Name")


@pytest.mark.parametrize("header", ["username", "userId", "Nick", "ID utente", "screen_name"])
def test_the_usual_names_of_an_author(db, tmp_path, header):
    assert load(db, tmp_path, renamed(people(3), author=header)).authors == 3


def test_a_name_beside_an_id_is_masked(db, tmp_path):
    load(db, tmp_path, [{"user_id": 7, "username": "Gattonero77", "text": "sono Gattonero77"}])
    assert column(db, authors.c.user_id) == ["7"]
    assert "Gattonero" not in next(whole_corpus(db, Selection())).text


@pytest.mark.parametrize(
    ("header", "facts"), [("id", True), ("zio", True), ("zio", False), ("Written by", False)]
)
def test_a_column_that_looks_like_the_author_is_asked_about(db, tmp_path, header, facts):
    rows = [row if facts else {"author": row["author"], "text": row["text"]} for row in people(9)]
    rows = [{"n": n, "mood": "abc"[n % 3], **row} for n, row in enumerate(rows)]
    rows = renamed(rows, author=header)
    with pytest.raises(CorpusError, match=f"'{header}' looks like one.*--no-authors"):
        load(db, tmp_path, rows)
    assert load(db, tmp_path, rows, columns={"author": header}).authors == 9
    summary = load(db, tmp_path, rows, "rows", no_authors=True)
    assert (summary.authors, summary.rows_without_author) == (0, 54)
    assert "cannot be checked" in str(summary)


def test_numbers_and_classes_do_not_look_like_authors(db, tmp_path):
    rows = [
        {"id": n, "text": prose(n), "likes": n % 17, "mood": "abc"[n % 3], "thread_id": n // 5}
        for n in range(60)
    ]
    assert load(db, tmp_path, rows).rows_without_author == 60


def test_nan_is_a_name_and_deleted_is_nobody(db, tmp_path):
    names = ["Nan", "Nan", "NA", "NA", "null", "[deleted]", "[deleted]", "Ospite"]
    rows = [{"author": name, "text": prose(n), "age": 20 + n} for n, name in enumerate(names)]
    assert import_files(db, [table(tmp_path, rows)]).dropped == {"guest": 3}
    assert column(db, authors.c.user_id) == ["Nan", "NA", "null"]


POSTS = [["user_id", "text", "date"], [1, "uno", "2020-03-25"], [2, "due", None], [3, "tre", None]]
MEMBERS = [
    ["n_posts", "id", "Sesso", "Anno di nascita", "Età", "date", "Regione"],
    [2, 1, "F", 1990, None, "2001-01-01", "Lazio"],
    [3, 2, "M", None, 41, "2001-01-01", "lazio"],
]


@pytest.mark.parametrize("kept_in", ["a sheet", "a named sheet", "csv", "json", "their folder"])
def test_authors_in_a_table_of_their_own(db, tmp_path, kept_in):
    rows, members = ([dict(zip(t[0], r, strict=True)) for r in t[1:]] for t in (POSTS, MEMBERS))
    folder = tmp_path / "in"
    folder.mkdir()
    if "sheet" in kept_in:
        path = workbook(folder, Note=[["Età"], ["in anni"]], Utenti=MEMBERS, Post=POSTS)
        given = path if "named" in kept_in else None
    elif kept_in == "json":
        path, given = table(folder, rows), saved(folder, json.dumps({"users": members}), "m.json")
    else:
        path, given = table(folder, rows), table(folder, members, "members.csv")
    path = folder if kept_in == "their folder" else path
    summary = import_files(db, [path], authors=given, labels={"region": "regione"})
    assert column(db, posts.c.age_min, posts.c.age_max) == [(29, 30), (41, 41), (None, None)]
    assert column(db, posts.c.posted_at)[1] is None
    assert column(db, authors.c.gender) == ["female", "male", None]
    assert column(db, labels.c.post_id, labels.c.value) == [(None, "Lazio")] * 2
    assert "1 authors are not in" in str(summary)
    assert list(summary.understood.ignored_sheets) == ["Note"] * ("sheet" in kept_in)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ("author,age\nzoe,30\n", "no column holds the authors"),
        ("author,age\nada,30\nada,31\n", "line 3.*line 2 says otherwise"),
        ("author,gender\nada,M\n", "another gender"),
        ("author,age\nada,old\n", r"m\.csv, line 2: 'old'"),
    ],
)
def test_a_table_of_authors_that_does_not_fit(db, tmp_path, members, message):
    path = saved(tmp_path, "author,text,gender\nada,uno,F\n")
    with pytest.raises(CorpusError, match=message):
        import_files(db, [path], authors=saved(tmp_path, members, "m.csv"))


def test_sheets_with_the_same_headers_are_all_read(db, tmp_path):
    path = workbook(tmp_path, A=POSTS[:2], B=[POSTS[0], POSTS[2]], C=[["text"], ["nota"]])
    assert values(path, "text") == ["uno", "due"]
    summary = import_files(db, [path], sheets=["B"])
    assert (summary.stored, list(summary.understood.ignored_sheets)) == (1, ["A", "C"])


def test_merged_cells_fill_their_rows_and_unmerged_blanks_are_asked_about(db, tmp_path):
    rows = [["author", "age", "text"], ["ada", 30, "uno"], [None, None, "due"], [None, None, "tre"]]
    with pytest.raises(CorpusError, match=r"line 3: no author.*Fill"):
        import_files(db, [workbook(tmp_path, A=rows)])
    import_files(db, [workbook(tmp_path, ["A2:A4", "B2:B3"], A=rows)])
    assert column(db, posts.c.author_id, posts.c.age_min) == [(1, 30), (1, 30), (1, None)]


def test_a_formula_without_a_value_is_refused_where_it_is_used(tmp_path):
    path = workbook(tmp_path, A=[["text", "age", "n"], ["uno", 30, "=1+1"], ["due", "=B2+1", 1]])
    with pytest.raises(CorpusError, match="line 3: a formula has no stored value"):
        values(path, "text")
    assert values(path, "text", fields=["text"]) == ["uno", "due"]


@pytest.mark.parametrize(("key", "columns"), [("testo", {}), ("tweets", {"text": "tweets"})])
def test_a_list_of_texts_is_one_authors_posts(db, tmp_path, key, columns):
    rows = [{key: ["uno", None, "due"]}, {key: [float("nan"), "tre"]}]
    assert load(db, tmp_path, rows, columns=columns).dropped == {"empty": 2}
    assert column(db, posts.c.author_id, posts.c.text) == [(1, "uno"), (1, "due"), (2, "tre")]


def test_bytes_and_floats_in_parquet(tmp_path):
    cells = {"author": [7.0, float("nan")], "text": ["però".encode(), None]}
    pyarrow.parquet.write_table(pyarrow.table(cells), tmp_path / "a.parquet")
    records = read_records(tmp_path / "a.parquet")
    assert [(record.author, record.text) for record in records] == [("7", "però"), (None, "")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": {"rendered": "uno"}}, r"text\.rendered.*--column"),
        ({"text": [["uno"]]}, "a list or an object"),
        ({"text": "uno", "author": ["a", "b"]}, "'author' holds a list"),
        ({"text": "uno", "author": 1.2345678901234567e17}, "spoiled"),
        ({"text": "['uno', 'due']"}, "printed lists"),
    ],
)
def test_what_is_not_text_is_never_stored_as_text(db, tmp_path, row, message):
    with pytest.raises(CorpusError, match=message):
        load(db, tmp_path, [row])


@pytest.mark.parametrize("mark", "\t;,")
def test_a_quotation_mark_never_swallows_rows(tmp_path, mark):
    content = 'author\ttext\na\t"Bravo\nb\tdue\nc\tun monitor da 27"\n'.replace("\t", mark)
    path = saved(tmp_path, content)
    with pytest.raises(CorpusError, match=r"line 2.*line 4.*--no-quoting"):
        values(path, "text")
    assert values(path, "text", quoted=False) == ['"Bravo', "due", 'un monitor da 27"']
    assert values(path, "author", quoted=True) == ["a"]


def test_a_quoted_post_may_have_a_comma_on_each_line(tmp_path):
    path = saved(tmp_path, 'author,text\nada,"Ciao a tutti\nsì, certo"\nbea,"Ciao\nsì,certo che"\n')
    assert values(path, "text", quoted=True)[0] == "Ciao a tutti\nsì, certo"
    assert values(path, "author") == ["ada", "bea"]


@pytest.mark.parametrize(
    "encodings", [("ascii", "cp1252"), ("cp1252", "utf-8"), ("utf-8", "cp1252")]
)
def test_accents_far_down_a_file(tmp_path, encodings):
    first = "text\nperché «È»\n".encode(encodings[0], "ignore")
    last = "«PERCHÉ» è così…\n".encode(encodings[1])
    texts = values(saved(tmp_path, first + (b"x" * 999 + b"\n") * 5000 + last), "text")
    assert texts[-1] == "«PERCHÉ» è così…"
    assert texts[0] == first.decode(encodings[0]).split("\n")[1]


@pytest.mark.parametrize(
    "cell",
    [
        "1501011200",
        "1501011200000",
        "1501011200.5",
        "1501011200000000000",
        "20170725193320",
        "Tue Jul 25 19:33:20 +0000 2017",
        "Tue, 25 Jul 2017 19:33:20 GMT",
        "2017-07-25 19:33:20 UTC",
    ],
)
def test_times_as_programs_write_them(tmp_path, cell):
    path = table(tmp_path, [{"text": "uno", "created_at": cell}])
    assert values(path, "date") == [datetime(2017, 7, 25, 19, 33, 20)]


@pytest.mark.parametrize(
    ("header", "cell"), [("created_at", "43915"), ("date", "202003"), ("date", "9999999999")]
)
def test_other_numbers_are_not_dates(tmp_path, header, cell):
    with pytest.raises(CorpusError, match="neither a year nor a Unix time"):
        values(table(tmp_path, [{"text": "uno", header: cell}]), "date")


@pytest.mark.parametrize(
    ("rows", "order", "day"),
    [
        (["20-03-25,"], "year-first", "2020-03-25"),
        (["20/03/25,"], "day-first", "2025-03-20"),
        (["3/11/2020 2:00 PM,25/12/1980"], "month-first", "2020-03-11"),
        (["3/11/2020 2:00 PM,", "25/12/2020 14:00,"], "month-first", "2020-03-11"),
    ],
)
def test_only_dates_like_it_say_how_to_read_a_date(tmp_path, rows, order, day):
    path = saved(tmp_path, "text,date,birth_date\n" + "".join(f"uno,{row}\n" for row in rows))
    with pytest.raises(CorpusError, match=f"line 2.*--dates {order}"):
        values(path, "date")
    assert values(path, "date", dates=order)[0].date().isoformat() == day


def test_dates_that_contradict_the_option_are_refused(tmp_path):
    with pytest.raises(CorpusError, match="not month-first"):
        values(saved(tmp_path, "text,date\nuno,25/03/2020\n"), "date", dates="month-first")


def test_a_likely_name_needs_values_that_bear_it_out(db, tmp_path):
    summary = load(db, tmp_path, [{"post": 17, "message": "uno", "time": "14:05", "born": "Roma"}])
    assert list(summary.understood.ignored_columns) == ["post", "time", "born"]


def test_a_sparse_irony_column_is_asked_about(db, tmp_path):
    rows = [{"tweet": prose(n), "sarcastic": int(n < 2), "irony": "1" * (n < 2)} for n in range(9)]
    path, columns = table(tmp_path, rows), {"text": "tweet"}
    with pytest.raises(CorpusError, match=r"only 2 of 9.*--label irony=irony.*--ignore irony"):
        import_files(db, [path], columns=columns)
    import_files(db, [path], columns=columns, ignore=["irony"])
    assert column(db, labels.c.value) == []
    import_files(db, [path], columns=columns, labels={"irony": "sarcastic"})
    assert column(db, labels.c.value) == ["ironic"] * 2 + ["not-ironic"] * 7


@pytest.mark.parametrize("plain_rows", [2, 1500])
def test_much_markup_is_asked_about(db, tmp_path, plain_rows):
    quoting = '[quote="Gattonero77":1a2b3c4d]Piove.[/quote:1a2b3c4d]No, Gattonero77'
    texts = ["ciao <3"] * plain_rows + [quoting] * plain_rows
    rows = [{"author": "ada", "text": text} for text in texts]
    with pytest.raises(CorpusError, match=r"--markup bbcode.*--markup none"):
        load(db, tmp_path, rows)
    load(db, tmp_path, rows, markup="bbcode")
    assert {d.text for d in whole_corpus(db, Selection())} == {"ciao <3", "No, [USER]"}


@pytest.mark.parametrize(
    "options",
    [
        {"labels": {"region": "zona"}},
        {"labels": {"age": "age"}},
        {"columns": {"region": "age"}},
        {"ignore": ["zona"]},
        {"sheets": ["Foglio1"]},
        {"markup": "wiki"},
        {"dates": "dmy"},
        {"no_authors": True, "columns": {"author": "author"}},
    ],
    ids=str,
)
def test_an_option_that_cannot_apply_is_refused(db, tmp_path, options):
    with pytest.raises(CorpusError):
        import_files(db, [write_jsonl(tmp_path / "a.jsonl", people(1))], **options)
    assert column(db, posts.c.id) == []


def test_a_second_import_adds_the_ages_that_the_first_lacked(any_db, tmp_path):
    path = saved(tmp_path, "author,text\nada,uno\n")
    for given in (None, saved(tmp_path, "author,age\nada,30\n", "m.csv"), None):
        import_files(any_db, [path], authors=given)
    assert column(any_db, posts.c.age_min) == [30]


def test_the_same_posts_under_other_authors_are_not_stored_twice(any_db, tmp_path):
    load(any_db, tmp_path, people(2), no_authors=True)
    with pytest.raises(CorpusError, match=r"12 of these posts.*--source"):
        load(any_db, tmp_path, people(2))
    assert load(any_db, tmp_path, people(2, prefix="v")).stored == 12


def test_a_sheet_without_an_id_is_joined_only_if_it_names_the_authors(db, tmp_path):
    post = [["nick", "text"], ["ada", "uno"]]
    summary = import_files(db, [workbook(tmp_path, A=post, B=[["Età", "Quanti"], [30, 1]])])
    assert list(summary.understood.ignored_sheets) == ["B"]
    import_files(db, [workbook(tmp_path, A=post, B=[["Età", "Chi"], [30, "ada"]])])
    assert column(db, posts.c.age_min) == [30]


def test_a_yes_or_no_is_not_an_author(db, tmp_path):
    rows = [{"member": "yes", "poster_name": name, "text": "uno"} for name in ("ada", "bea")]
    assert load(db, tmp_path, renamed(rows, member="user_id")).authors == 2


@pytest.mark.parametrize("year", [None, 2020])
def test_ages_that_no_one_person_has_are_refused(db, tmp_path, year):
    rows = [{"author": "Passante", "text": "uno", "age": 20 + 2 * n} for n in range(20)]
    with pytest.raises(CorpusError, match="not one person"):
        load(db, tmp_path, [row | {"date": year} for row in rows])
    assert load(db, tmp_path, [row | {"date": 1960 + row["age"]} for row in rows]).authors == 1


@pytest.mark.parametrize(
    "content",
    [
        "poster_id,post_username,post_text\n1,tizio,uno\n1,,due\n2,,tre\n",
        "userid,username,text\n0,tizio,uno\n0,caio,due\n1,ada,tre\n",
    ],
)
def test_the_id_that_a_forum_gives_all_its_guests(db, tmp_path, content):
    summary = import_files(db, [saved(tmp_path, content)])
    assert (summary.authors, summary.dropped) == (1, {"guest": 2})


def test_a_founder_who_changed_name_is_no_guest(db, tmp_path):
    content = "user_id,username,text\n1,admin,uno\n1,ada,due\n2,bea,tre\n"
    summary = import_files(db, [saved(tmp_path, content)])
    assert (summary.authors, summary.dropped) == (2, {})


def test_a_threads_starter_lends_nothing_to_those_who_reply(db, tmp_path):
    reply = {"user": "ugo", "text": "due"}
    post = {"user": "bea", "text": "uno", "time": "2021-01-01", "replies": [reply]}
    thread = {"author": "ada", "age": 30, "date": "2020-01-01", "posts": [post]}
    records = read_records(write_jsonl(tmp_path / "a.jsonl", [thread]))
    assert [(r.author, r.nickname, r.age, r.date) for r in records] == [
        ("bea", None, None, datetime(2021, 1, 1)),
        ("ugo", None, None, None),
    ]
    own = write_jsonl(tmp_path / "a.jsonl", [thread | {"posts": [{"user": "ada", "text": "uno"}]}])
    assert values(own, "age") == [(30, 30)]
    with pytest.raises(CorpusError, match=r"'posts\.name' looks like one"):
        load(db, tmp_path, [thread | {"posts": [{"name": "bea", "text": "uno"}]}])


def test_a_list_of_tokens_is_not_a_list_of_posts(db, tmp_path):
    with pytest.raises(CorpusError, match="single words"):
        load(db, tmp_path, [{"author": "ada", "text": prose(1).split()}])


def test_a_single_column_of_tsv_swallows_no_rows(tmp_path):
    with pytest.raises(CorpusError, match="--no-quoting"):
        values(saved(tmp_path, 'text\n"Bravo\ndue\nda 27"\n', "a.tsv"), "text")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Привет всем, как дела?", "cp1251"),
        ("Привет всем, как дела?", "koi8-r"),
        ("Καλημέρα σε όλους", "cp1253"),
        ("こんにちは", "shift_jis"),
        ("テスト", "shift_jis"),
        ("今天天气很好", "gbk"),
        ("Non so perché, ma la città mi piace così", "mac-roman"),
        ("It’s “fine”", "mac-roman"),
        ("Schöne Grüße", "mac-roman"),
        ("¿Qué tal el día? Está bien", "mac-roman"),
        ("Non so perché, ma la città mi piace", "cp850"),
        ("Może są już w domu", "cp1250"),
    ],
)
def test_another_encoding_is_refused_and_not_read_as_windows_1252(tmp_path, text, encoding):
    path = saved(tmp_path, f"author\ttext\nada\t{text}\n".encode(encoding), "a.tsv")
    with pytest.raises(CorpusError, match=r"neither UTF-8.*windows-1252.*save it as UTF-8"):
        values(path, "text")


@pytest.mark.parametrize(
    "text",
    [
        "Sììììì… «È così…» perchÈ è 20° e costa 5€ al m³",
        "It’s “fine”—she said…” ©",
        "¿Qué? ¡Ñoño! Informações não são grátis",
        "Größe „süß“ – it´s œuvre à Noël",
        "Hääyö jäätelö þýðing",
        "Già è lì però più in là òàùè perché sì",
    ],
)
def test_windows_1252_is_read_in_any_western_language(tmp_path, text):
    assert values(saved(tmp_path, f"text\n{text}\n".encode("cp1252")), "text") == [text]
