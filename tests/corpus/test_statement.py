"""An export's manifest and data statement say what is true of its data."""

import json
import re
from xml.etree import ElementTree

import pytest
from sqlalchemy import update

from corpus.database.schema import forums
from corpus.errors import CorpusError
from corpus.exporting import Manifest, Shape, export
from corpus.readers.tagit import tagit_rows
from corpus.selection import Selection
from tests.corpus.test_first_release import RELEASE
from tests.invented import corpus, load, people, prose, read_jsonl

REGIONS = ("Valle d'Aosta", 'a|b <i>"c"</i> ![d](e)')


def described(db, folder, selection=None, **shape):
    """The manifest as it was saved, and the statement with its line breaks undone."""
    out = folder / "out"
    export(db, out, selection or Selection(), Shape(**shape), overwrite=True)
    return Manifest.load(out), " ".join((out / "README.md").read_text(encoding="utf-8").split())


def test_the_ages_are_those_of_the_posts_written(any_db, tmp_path):
    young = {"author": "u0", "text": prose(1), "age": 15, "gender": "F", "topic": "cars"}
    load(any_db, tmp_path, [*people(15), young])
    manifest, statement = described(any_db, tmp_path, Selection(task="gender"))
    assert manifest.ages == {"youngest": 15, "oldest": 65}
    assert "ages of 15 and 65" in statement
    assert "under 18" in statement
    manifest, statement = described(any_db, tmp_path, Selection(task="age"))
    assert (manifest.ages["youngest"], "under 18" in statement) == (25, False)


def test_a_models_topics_say_so_and_only_the_publisher_learns_the_forum(
    any_db, any_location, tmp_path
):
    load(any_db, tmp_path, [row | {"forum": f"ritrovo-{row['topic']}"} for row in people(15)])
    with any_db.write() as connection:
        for topic, confidence in (("cars", 0.62), ("pets", 0.99)):
            guess = {"decided_by": "model", "confidence": confidence, "runner_up": "bicycles"}
            connection.execute(update(forums).where(forums.c.topic == topic).values(guess))
    told = corpus("export", "--db", any_location, "--out", tmp_path / "told").stderr
    assert re.search(r"ritrovo-cars.*: cars \(0.62; else bicycles\)", told)
    assert "ritrovo-pets" not in told
    manifest, statement = described(any_db, tmp_path)
    assert {t: (n["model"], n["doubtful"], n["import"]) for t, n in manifest.topics.items()} == {
        "cars": (1, 1, 0),
        "pets": (1, 0, 0),
        "sport": (0, 0, 1),
    }
    assert "| cars | train, validation, test | 1 | 1 | 0 | 0 |" in statement
    assert "ritrovo" not in statement + str(manifest)


@pytest.mark.parametrize("has_authors", [True, False])
def test_leaks_between_unknown_people_are_not_called_checked(any_db, tmp_path, has_authors):
    names = [{"author": f"u{n}"} if has_authors else {} for n in range(12)]
    load(any_db, tmp_path, [{"text": prose(n), "irony": n % 2} | names[n] for n in range(12)])
    manifest, statement = described(any_db, tmp_path)
    checked = corpus("check", tmp_path / "out").stdout
    assert manifest.unknown_authors == (0 if has_authors else 12)
    for text in (statement, checked):
        assert ("Leaks between people could not be checked" in text) != has_authors
    assert ("No author and" in statement) == ("nothing leaks" in checked) == has_authors


def test_a_first_release_manifest_with_one_post_an_author_is_not_trusted_either(db, tmp_path):
    load(db, tmp_path, [{"text": prose(n), "irony": n % 2} for n in range(12)])
    described(db, tmp_path)
    path = tmp_path / "out" / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"unknown_authors": None}))
    assert "could not be checked" in corpus("check", path.parent).stdout


def test_the_card_and_the_command_say_that_nothing_is_gated_yet(db, tmp_path):
    load(db, tmp_path, people(15))
    result = corpus("export", "--db", db, "--format", "huggingface", "--out", tmp_path / "out")
    assert "public until gating is switched on" in result.stderr
    card = (tmp_path / "out" / "README.md").read_text(encoding="utf-8")
    assert card.index("does not restrict access") < card.index("--private") < card.index("make it")


@pytest.fixture
def regions(db, tmp_path):
    rows = [row | {"Regione": REGIONS[int(row["author"][1:]) % 2]} for row in people(12)]
    load(db, tmp_path, rows, labels={"region": "Regione"})
    return {db.key.pseudonym("study", "", row["author"]): row["Regione"] for row in rows}


def test_a_label_of_ones_own_is_stated_as_plain_text(db, regions, tmp_path):
    manifest, statement = described(db, tmp_path, Selection(task="region"), split="none")
    assert manifest.labels == ["region"]
    assert "not masked: region." in statement
    assert r"| a\|b &lt;i&gt;&#34;c&#34;&lt;/i&gt; !\[d\](e) | 6 |" in statement


def test_a_label_of_ones_own_is_in_pan_and_tag_it_files(db, regions, tmp_path):
    described(db, tmp_path, Selection(task="region"), split="none", format="pan")
    folder = tmp_path / "out" / "all"
    truth = (folder / "truth.txt").read_text(encoding="utf-8").splitlines()
    assert dict(line.split(":::") for line in truth) == regions
    roots = {path.stem: ElementTree.parse(path).getroot() for path in folder.glob("*.xml")}
    assert {author: root.get("region") for author, root in roots.items()} == regions
    described(db, tmp_path, split="none", format="tag-it")
    rows = tagit_rows(tmp_path / "out" / "all.txt")
    assert {row["author"]: row["region"] for _, row in rows} == regions


@pytest.mark.parametrize(
    ("form", "name", "exact"), [("pan", "all/truth.txt", ":::25\n"), ("tag-it", "all.txt", '"25"')]
)
def test_an_exact_age_is_a_number_and_no_class(db, tmp_path, form, name, exact):
    load(db, tmp_path, people(6))
    _, statement = described(db, tmp_path, Selection(task="exact-age"), split="none", format=form)
    assert exact in (tmp_path / "out" / name).read_text(encoding="utf-8")
    assert "The label is a number" in statement
    assert "documents by" not in statement


def test_further_documents_are_described_where_they_are(db, tmp_path):
    load(db, tmp_path, people(15, posts=14))
    manifest, statement = described(db, tmp_path, Selection(max_words=200, train_words=400))
    train, test = (read_jsonl(tmp_path / "out" / f"{side}.jsonl") for side in ("train", "test"))
    assert (len(train), len(test)) == (2 * manifest.counts["train"]["authors"], 3)
    assert "each author of the training side, further posts" in statement
    assert "up to about 400 words" in statement


@pytest.mark.parametrize(
    ("selection", "shape", "message"),
    [
        ({"task": "topic"}, {"split": "out-domain"}, "cannot be tested on topics unseen"),
        ({"task": "irony"}, {"unit": "author"}, "Leave out --unit author"),
        ({"train_words": 2000}, {"format": "pan"}, "one document an author"),
        ({}, {"split": "indomain"}, "not one of the splits"),
        ({}, {"fold": 1}, "need --split out-domain"),
        ({}, {"split": "out-domain", "fold": 0}, "whole number from 1"),
        ({}, {"split": "out-domain", "fold": 9}, "no --fold 9"),
        ({}, {"split": "none", "test_topics": ("cars",)}, "need --split out-domain"),
        ({}, {"annotate": True}, "needs --format conllu"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(db, tmp_path, selection, shape, message):
    load(db, tmp_path, [row | {"irony": n % 2} for n, row in enumerate(people(9))])
    with pytest.raises(CorpusError, match=message):
        described(db, tmp_path, Selection(**selection), **shape)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-20], "line"),
        (lambda text: text.replace('"sides"', '"lati"'), "no 'sides'"),
        (lambda text: json.dumps(json.loads(text) | {"counts": []}), "'counts' is not an object"),
    ],
)
def test_a_damaged_manifest_is_refused_with_the_cause(tmp_path, damage, cause):
    text = (RELEASE / "manifest.json").read_text(encoding="utf-8")
    (tmp_path / "manifest.json").write_text(damage(text), encoding="utf-8")
    assert cause in corpus("check", tmp_path).stderr
