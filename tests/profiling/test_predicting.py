"""`profile predict`, on files, standard input and the database."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from openpyxl import load_workbook

from author_profiling.commands import predict as command
from corpus.database import Database
from corpus.forgetting import forget
from corpus.importing import import_files

from .invented import WORDS_OF_AGE, add, aged_rows, post, profile, profile_json, refusal, write_rows

PROGRAM = Path(sys.executable).with_name("profile")
ENGLISH = "I have read this board for years and think that the old threads were better. " * 2


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forum")
    with Database(folder / "corpus.db") as db:
        add(db, folder, [*aged_rows(), {"author": "ageless", "text": "cordiali saluti ai nipoti"}])
        yield db


@pytest.fixture(scope="module")
def model(forum, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "age.model"
    profile_json("train", "--db", forum, "--model", "ngram-svm", "--out", path)
    return path


@pytest.fixture
def file(tmp_path):
    return write_rows(tmp_path / "new.jsonl", aged_rows(3, seed=1))


def test_a_file_gets_probabilities_and_makes_no_database(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"who": row["author"], "text": row["text"]} for row in aged_rows(3, seed=1)]
    file = write_rows(tmp_path / "new.jsonl", rows)
    found = profile_json("predict", model, file, "--column", "author=who")["predictions"]
    assert [(p["author"], p["label"], p["notes"]) for p in found] == [
        ("writer1x0", "20-29", []),
        ("writer1x1", "40-49", []),
        ("writer1x2", "60-69", []),
    ]
    assert all(sum(p["probabilities"].values()) == pytest.approx(1) for p in found)
    assert list(tmp_path.iterdir()) == [file]


def test_the_database_is_covered_with_its_unlabelled_authors(model, forum):
    found = profile_json("predict", model, "--db", forum)["predictions"]
    assert len(found) == 73 and not any("writer" in p["author"] for p in found)
    assert [p["words"] for p in found if p["notes"]] == [4]


@pytest.mark.parametrize("dash", [["-"], []])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_standard_input(model, dash, encoding):
    text = post(Random(0), WORDS_OF_AGE[25]) + " università perché"
    expected = profile_json("predict", model, "-", stdin=text)
    assert profile_json("predict", model, *dash, stdin=text.encode(encoding)) == expected
    assert expected["predictions"][0]["notes"][0].startswith("too short: 36 words")


def with_open_pipe(model, database):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = os.environ | {"CORPUS_DB": str(database)}
    return subprocess.Popen([PROGRAM, "predict", model, "--json"], env=environment, **pipes)


def test_an_idle_pipe_does_not_hang_a_prediction_for_the_database(model, forum):
    with with_open_pipe(model, forum) as process:
        assert len(json.loads(process.stdout.read())["predictions"]) == 73
        assert b"Using the database" in process.stderr.read()


def test_without_a_database_a_slow_pipe_is_waited_for(model, tmp_path):
    with with_open_pipe(model, tmp_path / "none.db") as process:
        assert b"waiting" in process.stderr.readline()
        answer, _ = process.communicate(b"cordiali saluti")
    assert json.loads(answer)["predictions"][0]["words"] == 2


def test_text_that_comes_late_is_not_answered_with_the_database(model, forum, monkeypatch):
    monkeypatch.setenv("CORPUS_DB", str(forum))
    module = sys.modules[command.callback.__module__]
    monkeypatch.setattr(module, "_piped_input", iter([b"", b"ciao"]).__next__)
    assert "Write - after the model" in refusal("predict", model)


def test_another_language_is_noted_but_never_judged_from_a_few_words(model):
    assert "another language: en" in profile("predict", model, "-", stdin=ENGLISH).stdout
    assert "another language" not in profile("predict", model, "-", stdin="thank you all").stdout


def test_a_stated_age_changes_nothing(model):
    texts = ("Ho 25 anni. Buona sera", "Ho 65 anni. Buona sera", "Buona sera")
    first, *others = (profile_json("predict", model, "-", stdin=text) for text in texts)
    assert others == [first, first]


@pytest.mark.parametrize("text", ["!!! :) ...", "https://example.org/a", "ada@example.org 😀"])
def test_a_text_of_no_words_gets_no_label(model, text):
    (found,) = profile_json("predict", model, "-", stdin=text)["predictions"]
    assert found == {
        "author": "input",
        "words": 0,
        "lang": "und",
        "notes": ["no words to judge by"],
    }
    assert "no words" in profile("predict", model, "-", stdin=text).stdout


def test_out_writes_a_table_in_which_text_stays_text(model, tmp_path):
    rows = [row | {"author": "=1+1"} for row in aged_rows(1, seed=1)]
    for name in ("ages.csv", "ages.xlsx"):
        profile("predict", model, write_rows(tmp_path / "a.jsonl", rows), "--out", tmp_path / name)
    (row,) = csv.DictReader((tmp_path / "ages.csv").read_text("utf-8-sig").splitlines())
    assert (row["author"], row["label"], row["model"][:9]) == ("'=1+1", "20-29", "ngram-svm")
    assert float(row["p(20-29)"]) > 0.5
    cell = load_workbook(tmp_path / "ages.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_forget_names_a_table_of_predictions(model, db, tmp_path):
    add(db, tmp_path, aged_rows(3))
    found = profile_json("predict", model, "--db", db, "--out", tmp_path / "ages.csv")
    (copy,) = forget(db, found["predictions"][0]["author"]).copies
    assert "ages.csv" in copy


def test_an_exact_age_comes_with_its_interval(forum, file, tmp_path):
    profile_json("train", "--db", forum, "--task", "exact-age", "--out", tmp_path / "m")
    found = profile_json("predict", tmp_path / "m", file)["predictions"]
    assert [p["age"] for p in found] == pytest.approx([25, 45, 65], abs=6)
    assert all(p["interval"][0] <= p["age"] <= p["interval"][1] and "label" not in p for p in found)
    assert "from (80%)" in profile("predict", tmp_path / "m", file).stdout


def test_a_users_label_on_posts_is_predicted_for_each_post(db, tmp_path):
    rows = [
        row | {"author": f"u{n % 20}", "tone": row["age"]} for n, row in enumerate(aged_rows(9))
    ]
    file = write_rows(
        tmp_path / "tones.jsonl", [row | {"age": None, "gender": None} for row in rows]
    )
    import_files(db, [file], labels={"tone": "tone"})
    profile_json("train", "--db", db, "--task", "tone", "--out", tmp_path / "m")
    lines = "\n".join(post(Random(age), WORDS_OF_AGE[age]) for age in (65, 25))
    found = profile_json("predict", tmp_path / "m", "-", stdin=lines)["predictions"]
    assert [p["label"] for p in found] == ["65", "25"]


def test_pan_answers_for_age(model, tmp_path):
    rows = [row | {"author": "../up"} for row in aged_rows(1, seed=1)]
    profile("predict", model, write_rows(tmp_path / "a.jsonl", rows), "--pan", tmp_path / "out")
    (answer,) = (tmp_path / "out" / "it").iterdir()
    assert 'id="../up"' in answer.read_text() and 'age_group="20-29"' in answer.read_text()


def test_options_that_cannot_apply_are_refused(model, forum, file, tmp_path):
    for options, cause in [
        (("--pan", tmp_path / "out"), "need a FILE"),
        (("-", "--unit", "post"), "about authors"),
        ((file, "--db", forum), "either those or FILE"),
        ((file, "--out", tmp_path / "a.json"), ".csv, .xlsx"),
        ((file, "--overwrite"), "--out"),
        (("--db", tmp_path / "typo.db"), "typo.db"),
    ]:
        assert cause in refusal("predict", model, *options)
    assert "no text" in refusal("predict", model, "-", stdin=" \n")
    assert not (tmp_path / "typo.db").exists()


def test_a_files_markup_and_quoting_are_read_as_an_import_reads_them(model, tmp_path):
    path = tmp_path / "posts.tsv"
    path.write_text('author\ttext\nada\t"ciao [quote]parole di un altro[/quote] a tutti\n')
    options = ("--markup", "bbcode", "--no-quoting")
    assert profile_json("predict", model, path, *options)["predictions"][0]["words"] == 3
    assert "need a FILE" in refusal("predict", model, "-", "--no-quoting", stdin="ciao")


def test_the_predictions_never_replace_the_file_that_was_read(model, tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text("text\nciao a tutti\n")
    assert "file to read" in refusal("predict", model, path, "--out", path, "--overwrite")
    assert path.read_text() == "text\nciao a tutti\n"


def test_full_is_refused_where_nothing_is_imitated(model, forum):
    assert "--full is for" in refusal("predict", model, "--db", forum, "--full")
