"""What docs/privacy.md promises of every kind of file that is made from the posts."""

import socket
from pathlib import Path

import pytest
from click.testing import CliRunner

from profiling.commands import main as profile
from tests.corpus.stored import files_under
from tests.invented import corpus, load, people

CONTACT = "Scrivetemi: qzwxkj@posta.example"


@pytest.fixture
def offline(monkeypatch):
    """Python may open no connection. PostgreSQL's driver makes its own."""
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was made"))


def test_each_output_is_masked_made_offline_and_named_by_forget(
    any_db, any_location, tmp_path, monkeypatch, offline
):
    rows = people(30, topics=["cars"])
    for row in rows:
        if row["age"] == 25:  # One class alone, so that a model learns it.
            row["text"] = f"{CONTACT} {row['text']}"
    load(any_db, tmp_path, rows)
    (out := tmp_path / "out").mkdir()
    monkeypatch.chdir(out)
    monkeypatch.setenv("CORPUS_DB", any_location)
    corpus("export", "--out", "release")
    corpus("label", "sample", "--out", "sheet.csv")
    corpus("concordance", "scrivetemi", "--out", "lines.csv")
    for made in (files_under(out / "release"), *([p.read_bytes()] for p in out.glob("*.csv"))):
        assert "[EMAIL]" in str(made)
        assert "qzwxkj" not in str(made)
    trained = CliRunner().invoke(profile, ["train", "--model", "ngram-svm", "--out", "age.model"])
    assert trained.exit_code == 0, trained.output
    learnt = CliRunner().invoke(profile, ["explain", "age.model", "--top", "50"]).stdout.lower()
    assert ("email" in learnt, "wxk" in learnt) == (True, False)
    listed = corpus("forget", "u0", "--source", "study").stdout.splitlines()
    names = [Path(line.split()[0]).name for line in listed if line.startswith(" ")]
    assert names == ["release", "sheet.csv", "lines.csv", "age.model"]
