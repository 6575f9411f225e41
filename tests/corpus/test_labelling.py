import csv
import json

import pytest
from sqlalchemy import delete, insert, select, update

from corpus.database import Database
from corpus.database.schema import authors, labels, posts, predictions, releases
from corpus.documents import load_documents
from corpus.errors import CorpusError
from corpus.labelling import Sampled, apply_sheets, sample_sheet
from corpus.labelling.agreement import agreement
from corpus.output.spreadsheets import write_sheet
from corpus.selection import Selection
from tests.invented import column, corpus, load, people, prose


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(path, rows, **answers):
    """Fill in columns, and save as Excel does in Italy."""
    with path.open("w", encoding="cp1252", errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerows([["Ironia, prova"], [], [" ID", "Text", *answers]])
        for row, *cells in zip(rows, *answers.values(), strict=True):
            writer.writerow([row["id"], row["text"], *cells])
    return path


def drawn(db, folder, **options):
    sample_sheet(db, folder / "sheet.csv", overwrite=True, **options)
    return read(folder / "sheet.csv")


@pytest.fixture
def rows(db, tmp_path):
    load(db, tmp_path, people(6, posts=1))
    return drawn(db, tmp_path, measure=4)


def test_labels_reach_the_right_posts_with_their_purpose(any_db, tmp_path):
    load(any_db, tmp_path, people(20, posts=1))
    with any_db.write() as connection:
        scores = [
            {"author_id": author, "post_id": post, "score": post / 20}
            for post, author in connection.execute(select(posts.c.id, posts.c.author_id))
        ]
        connection.execute(insert(predictions).values(task="irony", model="any"), scores)
    assert sample_sheet(any_db, tmp_path / "parts.csv", measure=5, train=2) == Sampled(5, 2)
    rows = read(tmp_path / "parts.csv")
    assert list(rows[0]) == ["id", "text", "irony"]
    answers = {row["text"]: number % 2 == 0 for number, row in enumerate(rows)}
    filled = save(tmp_path / "Anna.csv", rows, irony=["Sì" if a else "0" for a in answers.values()])
    assert apply_sheets(any_db, [filled]).added == 7
    stored = column(any_db, *labels.c)
    assert apply_sheets(any_db, [filled]).unchanged == 7
    assert column(any_db, *labels.c) == stored
    assert set(column(any_db, labels.c.given_by)) == {"anna"}
    documents = load_documents(any_db, Selection(task="irony"))
    assert {document.text: document.label == "ironic" for document in documents} == answers
    at_random = {d.post_ids[0] for d in documents if d.purpose == "measure"}
    by_score = {d.post_ids[0] for d in documents if d.purpose == "train"}
    left = set(range(1, 21)) - at_random
    assert max(left) in by_score
    assert abs(min(by_score) - 10) == min(abs(post - 10) for post in left)
    assert not answers.keys() & {row["text"] for row in drawn(any_db, tmp_path)}


def test_a_sheet_is_masked_distinct_recorded_and_in_the_main_language(db, tmp_path):
    text = f"=1+1 scrivimi a ada@example.org {prose(0)} {prose(1)}"
    others = [{"author": "gone_1", "text": prose(2)}, {"text": prose(3, lang="en")}]
    load(db, tmp_path, [{"text": text}, {"text": text}, *others])
    with db.write() as connection:
        gone = update(authors).where(authors.c.user_id == "gone_1")
        connection.execute(gone.values(withdrawn=True))
    (row,) = drawn(db, tmp_path)
    assert row["text"].startswith("'=1+1 scrivimi a [EMAIL]")
    assert column(db, releases.c.kind) == ["label sheet"]
    assert len(drawn(db, tmp_path, lang="all")) == 2


def test_the_draw_follows_the_seed_and_needs_scores_to_choose_by(db, rows, tmp_path):
    assert drawn(db, tmp_path, measure=4) == rows != drawn(db, tmp_path, measure=4, seed=1)
    with pytest.raises(CorpusError, match="profile predict"):
        drawn(db, tmp_path, train=2)


def test_people_may_use_files_or_columns_and_correct_themselves(db, rows, tmp_path):
    columns = {"Irony Anna": "1100", "ironia (Bruno)": ["1", "0", "0", ""]}
    files = [
        save(tmp_path / "a.csv", rows, **columns),
        save(tmp_path / "b.csv", rows, irony="1100"),
    ]
    applied = apply_sheets(db, files, ["Cleo"])
    assert (applied.labellers, applied.added) == (["anna", "bruno", "cleo"], 11)
    assert [pair.cohen_kappa for pair in applied.agreement.pairs] == pytest.approx([0.4, 1, 0.4])
    again = apply_sheets(db, [save(tmp_path / "c.csv", rows, irony="1100")], ["bruno"])
    assert (again.added, again.changed, again.agreement.krippendorff_alpha) == (1, 1, 1)


def test_alpha_on_a_table_worked_out_by_hand():
    # 20 labels, 6 of them yes, and 4 posts in dispute: 1 - 19 * 4 / (14 * 6).
    pairs = zip("0100000010", "1110010000", strict=True)
    found = agreement([{"a": a == "1", "b": b == "1"} for a, b in pairs])
    assert (found.krippendorff_alpha, found.ties) == (pytest.approx(8 / 84), 4)
    assert agreement([{"a": True, "b": True}]).krippendorff_alpha is None
    assert agreement([{"a": True}]) is None


def test_a_faulty_sheet_stores_nothing(db, rows, tmp_path):
    last = rows[3]["id"]
    mistyped = [*rows[:3], {**rows[3], "id": last[:-1] + "01"[last[-1] == "0"]}]
    for sheet_rows, answers, cause in [
        (rows, ["1", "0", "0", "forse"], "line 7, column irony: 'forse'"),
        (rows, [""] * 4, "has no labels"),
        (mistyped, "1111", "line 7: .* not a row id"),
        (rows[:1] * 2, "10", "another label"),
    ]:
        with pytest.raises(CorpusError, match=cause):
            apply_sheets(db, [save(tmp_path / "bad.csv", sheet_rows, irony=answers)])
    assert column(db, labels.c.id) == []


def test_a_label_never_lands_in_another_database_or_on_a_later_post(db, rows, tmp_path):
    filled = save(tmp_path / "anna.csv", rows, irony="1111")
    with Database(tmp_path / "twin.db") as twin:
        load(twin, tmp_path, people(6, posts=1))
        with pytest.raises(CorpusError, match="--db"):
            apply_sheets(twin, [filled])
    with db.write() as connection:
        connection.execute(delete(authors))
    load(db, tmp_path, people(6, posts=1, prefix="later"))
    assert apply_sheets(db, [filled]).skipped == 4
    assert column(db, labels.c.id) == []


def test_the_commands_with_a_workbook(db, rows, tmp_path):
    from openpyxl import load_workbook

    out = tmp_path / "sheet.xlsx"
    assert (
        json.loads(corpus("label", "sample", "--db", db, "--out", out, "--json").stdout)["measure"]
        == 6
    )
    workbook = load_workbook(out)
    for cell, value in {"D1": "irony bo", "C2": True, "D2": 1.0, "C3": 0, "D3": "x"}.items():
        workbook.active[cell] = value
    workbook.save(out)
    assert "--overwrite" in corpus("label", "sample", "--db", db, "--out", out).stderr
    printed = corpus("label", "apply", out, "--by", "ada", "--db", db).stdout
    assert "ada, bo: 4 added" in printed and "Cohen's kappa" in printed and "1 tied" in printed


@pytest.mark.parametrize("name", ["sheet.xls", "sheet.ods", "sheet.tsv"])
def test_a_sheet_is_never_csv_under_another_ending(db, rows, tmp_path, name):
    with pytest.raises(CorpusError, match=r"ends in \.csv, \.xlsx"):
        sample_sheet(db, tmp_path / name)


def test_a_class_is_one_however_it_is_typed(db, rows, tmp_path):
    typed = ["più", "piu\u0300", "PIÙ", "Più."]
    filled = zip(drawn(db, tmp_path, measure=4, task="amount"), typed, strict=True)
    write_sheet(tmp_path / "a.csv", ["id", "amount"], [(row["id"], a) for row, a in filled])
    assert apply_sheets(db, [str(tmp_path / "a.csv")]).values == {"più": 4}


def test_python_checks_a_sheets_options(db, rows, tmp_path):
    filled = save(tmp_path / "anna.csv", rows, irony="1010")
    for wrong in ({"measure": 2.5}, {"train": -1}, {"sources": "posts"}):
        with pytest.raises(CorpusError, match=next(iter(wrong))):
            sample_sheet(db, tmp_path / "new.csv", **wrong)
    for paths, by in ((filled, ()), ([], ()), ([filled], "a"), ([filled], [" "])):
        with pytest.raises(CorpusError):
            apply_sheets(db, paths, by)
