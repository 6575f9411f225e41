import csv
import gzip
import zipfile
from contextlib import suppress
from datetime import date, datetime

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from corpus.errors import CorpusError
from corpus.output.spreadsheets import write_sheet
from corpus.readers import files, read_records
from corpus.text import clean
from corpus.text.dates import DAY_FIRST, MONTH_FIRST, parse_date
from tests.invented import write_jsonl

CLEAN = (
    "author,text,age,gender,date\n"
    'ada,"Però, è ""così""\ndavvero",34,F,2020-03-25\n'
    "7,ciao; €5,30-39,M,2020-02-01\n"
)
EXPECTED = [
    ("ada", 'Però, è "così"\ndavvero', "34", "female", datetime(2020, 3, 25)),
    ("7", "ciao; €5", "30-39", "male", datetime(2020, 2, 1)),
]
ITALIAN_EXCEL = (
    "Messaggi del forum;;;;\r\n;;;;\r\n Autore ;TESTO;Età;Sesso;Data\r\n"
    'ada;"Però, è ""così""\ndavvero";34,0;femmina;25/03/2020\r\n;;;;\r\n'
    '7.0;"ciao; €5";30 - 39;Maschio;01/02/20\r\n\r\n'
)


def summary(path, **options):
    return [
        (r.author, r.text.strip(), str(r.age), r.gender, r.date)
        for r in read_records(path, **options)
    ]


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.csv", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.CSV", ITALIAN_EXCEL.encode("cp1252")),
        ("a.txt", ITALIAN_EXCEL.replace(";", "\t").replace("ciao\t", "ciao;").encode("utf-16")),
        ("a.csv.gz", gzip.compress(CLEAN.encode())),
    ],
    ids=["clean", "windows", "old mac", "italian excel", "unicode text", "gzip"],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name, content):
    assert summary(saved(tmp_path, name, content)) == EXPECTED


def test_a_workbook_is_read_from_the_sheet_that_has_the_header(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet()
    for row in (["Posts"], [], ["Author", "Text", "Age", "Gender", "Date"], EXPECTED[0], []):
        sheet.append(row)
    sheet.append([7, "ciao; €5", "30-39", "male", date(2020, 2, 1)])
    workbook.save(tmp_path / "a.xlsx")
    assert summary(tmp_path / "a.xlsx") == EXPECTED


def test_jsonl_and_parquet(tmp_path):
    rows = [dict(zip(("AUTHOR", "Body", "age", "gender"), r, strict=False)) for r in EXPECTED]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    for path in (tmp_path / "a.parquet", write_jsonl(tmp_path / "a.jsonl", rows)):
        assert summary(path, columns={"text": "body"}) == [(*row[:4], None) for row in EXPECTED]


def test_a_single_column_keeps_its_commas(tmp_path):
    path = saved(tmp_path, "a.csv", "text\nuno, due; tre\n")
    assert [record.text for record in read_records(path)] == ["uno, due; tre"]


def test_another_header_may_hold_a_comma(tmp_path):
    path = saved(tmp_path, "a.csv", "Autore;Testo;Note, varie\nn/a;uno, due;\n")
    assert summary(path)[0][:2] == (None, "uno, due")


def test_a_table_that_never_quotes(tmp_path):
    path = saved(tmp_path, "a.tsv", 'text\tirony\n"Bravo" davvero\t1\n')
    with pytest.raises(CorpusError, match=r"line 2.*--no-quoting"):
        summary(path)
    assert summary(path, quoted=False)[0][1] == '"Bravo" davvero'


def test_tag_it_is_not_xml(tmp_path):
    content = (
        '<user id="1" topic="A" age="0-19" gender="F">\n\n<post>\n<3 a & b\n</post>\n</user>\n'
    )
    assert summary(saved(tmp_path, "a.txt", content)) == [("1", "<3 a & b", "0-19", "female", None)]


@pytest.mark.parametrize(
    ("truth", "expected"),
    [("x:::I", ("ironic", None, "None")), ("x:::MALE:::65-xx", (None, "male", "65+"))],
)
def test_a_pan_zip_is_read_without_unpacking(tmp_path, truth, expected):
    with zipfile.ZipFile(tmp_path / "pan.zip", "w") as archive:
        archive.writestr("set/en/truth.txt", truth + "\r\n")
        archive.writestr("set/en/x.xml", "<author><document><![CDATA[a<b]]></document></author>")
        archive.writestr("__MACOSX/set/en/._x.xml", "junk")
        archive.writestr("../outside.txt", "junk")
    (record,) = read_records(tmp_path / "pan.zip")
    assert (record.text, record.author_labels.get("irony"), record.gender, str(record.age)) == (
        "a<b",
        *expected,
    )
    assert [path.name for path in tmp_path.iterdir()] == ["pan.zip"]
    assert not (tmp_path.parent / "outside.txt").exists()


def test_an_archive_beyond_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_ARCHIVE_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "text\n" * 1000)
    with pytest.raises(CorpusError, match="unpacks to over"):
        summary(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "text\nperché ".encode() + "così".encode("cp1252"), "mixes encodings"),
        ("a.csv", "who,what\na,b\n", "who,what.*--column text=HEADER"),
        ("a.csv", 'text,age\n"a\nb",3\nc,old\n', "line 4: 'old' is not an age"),
        ("a.csv", "text,gender\na,1\n", "line 2: '1' is not a gender"),
        ("a.csv", "text,age\nuno, due,34\n", "line 2: 3 cells"),
        ("a.csv", "age,text\n34,uno\ndue\n", "line 3: no cell for 'text'"),
        ("a.csv", 'text,age\n"open,34\nb,35\n', "line 2: a quotation mark"),
        ("a.csv", "text,Text\na,b\n", "two columns"),
        ("a.csv", "text,date\na,01/02/2020\n", "line 2.*--dates day-first"),
        ("a.csv", "text,date\na,25/02/2020\nb,02/25/2020\n", "line 3.*not a whole date"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-20], "damaged"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: not JSON"),
        ("a.parquet", "PAR1", "not whole Parquet"),
        ("a.xlsx", "text\na\n", "damaged"),
        ("a.xls", "", "Save it as .csv"),
        ("a.txt", '<user id="1">\n<post>\ncut short', "ends before"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e "x">]><author>&e;</author>', "entities"),
        ("a.xml", "<author><document>a & b</document></author>", "line 1"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(CorpusError, match=f"{name}.*{message}"):
        summary(saved(tmp_path, name, content))


def test_a_later_row_settles_the_order_of_dates(tmp_path):
    path = saved(tmp_path, "a.csv", "text,date\na,01/02/2020\nb,01/25/2020\n")
    assert [row[4].day for row in summary(path)] == [2, 25]


@pytest.mark.parametrize(
    "cell",
    ["3 marzo 2020", "March 3rd, 2020", "martedì 3 mar 2020", "3 de marzo de 2020", "3-Mar-20"],
)
def test_spelled_dates(cell):
    assert parse_date(cell, lambda: None) == datetime(2020, 3, 3)


@given(
    st.datetimes(datetime(1920, 1, 1), datetime(2030, 1, 1)),
    st.sampled_from(
        [
            ("%d/%m/%Y %H:%M:%S", DAY_FIRST),
            ("%d.%m.%Y, %H.%M.%S", DAY_FIRST),
            ("%m/%d/%Y %I:%M:%S %p", MONTH_FIRST),
            ("%Y/%m/%d %H:%M:%S", None),
            ("%Y-%m-%dT%H:%M:%SZ", None),
            ("%b %d, %Y %H:%M:%S", DAY_FIRST),
        ]
    ),
)
def test_any_moment_reads_back(moment, spelling):
    pattern, order = spelling
    assert parse_date(moment.strftime(pattern), lambda: order) == moment.replace(microsecond=0)


@given(st.text("0123456789/-.: Tmarzo", max_size=22))
def test_any_cell_is_a_date_or_a_message(cell):
    try:
        assert isinstance(parse_date(cell, lambda: DAY_FIRST), datetime)
    except ValueError as error:
        assert "2020-03-25" in str(error)


texts = st.lists(st.text().map(clean).filter(bool), min_size=1, max_size=4)


@given(texts, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_any_text_survives_a_table(tmp_path_factory, texts, delimiter, encoding):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        rows = [("author", "text"), *(("a", f"x{text}") for text in texts)]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    assert [record.text[1:] for record in read_records(path)] == texts


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_formulas_stay_text_and_read_back(tmp_path, name):
    texts = ["=1+1", "-ciao", "@ada", "'=2", "'ndrangheta"]
    write_sheet(tmp_path / name, ["text", "n"], [(text, 1) for text in texts])
    assert [record.text for record in read_records(tmp_path / name)] == texts
    assert name.endswith("xlsx") or b"\n'=1+1" in (tmp_path / name).read_bytes()


@given(
    st.sampled_from(["csv", "jsonl", "txt", "xml", "zip", "csv.gz", "xlsx", "parquet"]),
    st.sampled_from([b"", b"text,age\n", b'{"text":', b'<user id="1">\n', b"<author>"]),
    st.binary(max_size=60),
)
def test_any_bytes_give_records_or_a_message(tmp_path_factory, kind, start, rest):
    path = saved(tmp_path_factory.getbasetemp(), f"noise.{kind}", start + rest)
    with suppress(CorpusError):
        assert all(isinstance(record.text, str) for record in read_records(path))
