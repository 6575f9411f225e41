import csv
import json
import subprocess
import sys
from random import Random

import pytest
from click.testing import CliRunner
from sqlalchemy import func, select

from author_profiling.evaluation import Design, evaluate
from author_profiling.models.svm import NgramSvm
from corpus.commands import main as corpus
from corpus.database import Database
from corpus.database.schema import release_authors
from corpus.selection import Selection

from .invented import add, aged_rows, ironic_rows, profile, profile_json, refusal

SVM = ("--model", "ngram-svm")


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forum")
    with Database(folder / "corpus.db") as db:
        add(db, folder, aged_rows())
        yield db


def test_bare_eval_shows_baselines_and_stack_in_and_out_of_domain(forum):
    results = profile_json("eval", "--db", forum)["results"]
    assert [(r["task"], r["split"], r["model"]) for r in results] == [
        ("age", split, model)
        for split in ("in-domain", "out-domain")
        for model in ("majority", "topic-only", "ngram-svm", "stack")
    ]
    majority, _, svm, stack = results[4:]
    assert majority["accuracy"] == pytest.approx(1 / 3)
    assert svm["accuracy"] > 0.9 and stack["accuracy"] > 0.9
    assert svm["n_test"] == sum(fold["n_test"] for fold in svm["folds"]) == 72
    assert svm["spread"]["accuracy"]["min"] == min(fold["accuracy"] for fold in svm["folds"])
    assert svm["versus_baseline"] is None
    assert stack["versus_baseline"]["model"] == "ngram-svm"
    assert majority["versus_baseline"]["accuracy"]["p_value"] < 0.01


@pytest.mark.parametrize("split", ["in-domain", "out-domain"])
def test_eval_and_export_put_the_same_authors_on_the_same_sides(forum, tmp_path, split):
    options = ["--db", str(forum), "--split", split, "--seed", "3"]
    CliRunner().invoke(corpus, ["export", *options, "--out", str(tmp_path / "export")])
    (result,) = evaluate(forum, Selection(seed=3), Design(split=split), models=["majority"]).results
    fold, documents = result.experiment.folds[0], result.experiment.documents
    for side, rows in (("train", fold.train), ("test", fold.test)):
        lines = (tmp_path / "export" / f"{side}.jsonl").read_text(encoding="utf-8").splitlines()
        exported = {row["author"]: row["text"] for row in map(json.loads, lines)}
        assert exported == {documents[row].author: documents[row].text for row in rows}
        assert result.folds[0][f"n_{side}"] == len(lines)


def test_splits_from_keeps_an_exports_sides_under_another_seed(forum, tmp_path):
    export = tmp_path / "export"
    CliRunner().invoke(
        corpus, ["export", "--db", str(forum), "--split", "in-domain", "--out", str(export)]
    )
    design = Design(split="in-domain", splits_from=export / "manifest.json")
    (result,) = evaluate(forum, Selection(seed=9), design, models=["majority"]).results
    lines = (export / "test.jsonl").read_text(encoding="utf-8").splitlines()
    tested = {result.experiment.documents[row].author for row in result.answers.document}
    assert tested == {json.loads(line)["author"] for line in lines}


def test_no_fold_is_fitted_on_an_author_it_tests(forum, monkeypatch):
    fit, scores, overlaps = NgramSvm._fit, NgramSvm._scores, []

    def watched_fit(model, batch, codes):
        model.seen_ = {document.author for document in batch}
        fit(model, batch, codes)

    def watched_scores(model, batch):
        overlaps.append(model.seen_ & {document.author for document in batch})
        return scores(model, batch)

    monkeypatch.setattr(NgramSvm, "_fit", watched_fit)
    monkeypatch.setattr(NgramSvm, "_scores", watched_scores)
    (result,) = profile_json("eval", "--db", forum, *SVM, "--folds", 3, "--repeats", 2)["results"]
    assert overlaps == [set()] * 6
    assert (result["split"], result["n_train"], result["n_test"]) == ("cv", 48, 72)


def test_shuffled_labels_score_at_chance(db, tmp_path):
    rows, random = aged_rows(150), Random(0)
    ages = {row["author"]: random.choice([25, 45, 65]) for row in rows}
    add(db, tmp_path, [row | {"age": ages[row["author"]]} for row in rows])
    (result,) = profile_json("eval", "--db", db, *SVM, "--split", "cv")["results"]
    low, high = result["intervals"]["accuracy"]
    assert low < 1 / 3 < high


def test_every_test_author_is_scored_however_short_or_new_their_class(db, tmp_path):
    add(db, tmp_path, aged_rows(30), "a")
    add(db, tmp_path, [*aged_rows(9, seed=1), {"author": "brief", "age": 35, "text": "ciao"}], "b")
    found = profile_json("eval", "--db", db, *SVM, "--train", "a", "--test", "b")
    (result,) = found["results"]
    assert (result["n_train"], result["n_test"], result["accuracy"]) == (30, 10, 0.9)
    assert any("no author of 30-39" in note for note in found["notes"])


def test_stated_ages_are_masked_unless_asked_for(db, tmp_path):
    rows = aged_rows(60)
    ages = {row["author"]: (25, 45)[n // 8 % 2] for n, row in enumerate(rows)}
    told = [(row, ages[row["author"]]) for row in rows]
    add(db, tmp_path, [r | {"age": a, "text": f"ho {a} anni e {r['text']}"} for r, a in told])
    masked = profile_json("eval", "--db", db, *SVM, "--split", "cv")
    kept = profile_json("eval", "--db", db, *SVM, "--split", "cv", "--keep-stated-ages")
    assert masked["results"][0]["accuracy"] < 0.7 < 0.9 < kept["results"][0]["accuracy"]
    assert any("were kept" in note for note in kept["notes"])


def test_placeholders_can_be_removed(db, tmp_path):
    marks = ["#USER# #URL# http://example.org/a ", ""]
    rows = enumerate(ironic_rows(120))
    add(db, tmp_path, [{"text": marks[n // 60] + r["text"], "irony": n // 60} for n, r in rows])
    kept, removed = (
        profile_json("eval", "--db", db, *SVM, option)["results"][0]
        for option in ("--placeholders", "--no-placeholders")
    )
    shown = profile("eval", "--db", db, "--model", "majority").stdout
    assert "tested on 120 posts" in shown and "could not be checked" in shown
    assert (kept["task"], kept["split"]) == ("irony", "cv")
    assert removed["accuracy"] < 0.7 < 0.95 < kept["accuracy"]


@pytest.mark.parametrize("task", ["gender", "topic"])
def test_other_tasks(forum, task):
    results = profile_json("eval", "--db", forum, "--task", task, *SVM)["results"]
    assert results[0]["task"] == task and "within_one_accuracy" not in results[0]
    assert len(results) == (1 if task == "topic" else 2)


def test_without_topics_out_domain_is_explained_or_refused(db, tmp_path):
    add(db, tmp_path, aged_rows(30, topics=()))
    shown = profile("eval", "--db", db, *SVM)
    assert shown.exit_code == 0 and "age, in-domain" in shown.stdout
    assert "no out-domain results" in shown.stdout and "tag-topics" in shown.stdout
    assert "tag-topics" in refusal("eval", "--db", db, *SVM, "--split", "out-domain")


def test_too_few_authors_gives_the_counts_and_the_way_out(db, tmp_path):
    add(db, tmp_path, aged_rows(7))
    message = refusal("eval", "--db", db)
    assert "3 of 20-29, 2 of 40-49, 2 of 60-69" in message and "--age-classes" in message


def test_out_saves_everything_and_replaces_only_its_own(forum, tmp_path):
    command = ("eval", "--db", forum, *SVM, "--split", "cv", "--out")
    (result,) = profile_json(*command, tmp_path / "run")["results"]
    saved = {path.name: path for path in (tmp_path / "run").iterdir()}
    assert saved["confusion-age-cv-ngram-svm.png"].read_bytes().startswith(b"\x89PNG")
    assert json.loads(saved["settings.json"].read_text())["sources"] == ["forum"]
    for name in ("tables.md", "tables.tex"):
        assert f"{result['macro_f1']:.3f}" in saved[name].read_text()
    rows = list(csv.DictReader(saved["predictions.csv"].read_text("utf-8-sig").splitlines()))
    assert sum(row["truth"] == row["predicted"] for row in rows) / 72 == result["accuracy"]
    assert not any("writer" in row["author"] for row in rows)
    with forum.read() as connection:
        assert connection.scalar(select(func.count()).select_from(release_authors)) >= 72
    assert "--overwrite" in refusal(*command, tmp_path / "run")
    assert "would lose" in refusal(*command, tmp_path, "--overwrite")
    assert profile_json(*command, tmp_path / "run", "--overwrite")["results"] == [result]
    (tmp_path / "run" / "thesis.tex").touch()
    assert "thesis.tex" in refusal(*command, tmp_path / "run", "--overwrite")


@pytest.mark.parametrize(
    ("options", "way_out"),
    [
        ("--train forum", "go together"),
        ("--train forum --test forum", "--source"),
        ("--train forum --test other", "The sources are: forum"),
        ("--train a --test b --split cv", "Leave out"),
        ("--split in-domain --repeats 2", "--split cv"),
        ("--split cv --test-topics cars", "--split out-domain"),
        ("--test-topics boats", "cars"),
        ("--paper --test-topics boats", "cars"),
        ("--task topic --split out-domain", "in-domain"),
        ("--task topic --model topic-only", "majority"),
        ("--task irony", "corpus label sample"),
        ("--task gender --paper", "--task age"),
        ("--folds 500", "--folds"),
        ("--age-classes young", "2-class"),
        ("--model svm", "ngram-svm"),
    ],
)
def test_mistakes_are_explained(forum, options, way_out):
    assert way_out in refusal("eval", "--db", forum, *options.split())


def test_an_empty_or_unlabelled_database_is_explained(db, tmp_path):
    assert "corpus import" in refusal("eval", "--db", db)
    add(db, tmp_path, [{"text": "ciao a tutti"}])
    assert "no labels" in refusal("eval", "--db", db)


def test_help_imports_nothing_heavy():
    code = "import sys, author_profiling.commands; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"click" in loaded.split()
    assert not {b"numpy", b"sqlalchemy", b"sklearn"} & set(loaded.split())


def test_tag_it_gives_the_known_svm_score(db, real_data):
    for name, source in (("training_filtered.csv", "train"), ("test_task1.txt", "test")):
        path = real_data / "tag-it" / name
        CliRunner().invoke(corpus, ["import", str(path), "--source", source, "--db", str(db)])
    (result,) = profile_json("eval", "--db", db, *SVM, "--train", "train", "--test", "test")[
        "results"
    ]
    assert result["n_test"] == 411 and result["accuracy"] == pytest.approx(0.41, abs=0.03)
