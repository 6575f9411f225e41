"""A reader of a release gets the publisher's sides and scores."""

import json
import shutil
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import insert, select

from author_profiling.evaluation import Design, evaluate
from corpus.database import Database
from corpus.database.schema import labels, posts
from corpus.exporting import Shape, export
from corpus.importing import import_files
from corpus.selection import Selection
from corpus.tasks import IRONIC, NOT_IRONIC
from tests.invented import corpus, prose

from .invented import add, ironic_rows, profile_json, refusal, write_rows

# What a second masking, a spreadsheet or a format's own syntax would change.
AWKWARD = [
    "=1+1 scrivi a qualcuno@example.org, ho 25 anni",
    "'virgolette' \"doppie\" & <b>tag</b> &amp;\n\n[quote]due[/quote] paragrafi",
    "</post>\n<post>\n 12 ]]> \\n",
]
OPTIONS = {"age_classes": "2-class", "min_words": 30, "max_words": 60, "seed": 3}
MODELS = ["topic-only", "ngram-svm"]


def rows():
    """The words say nothing of the labels, so any other text, order or seed changes the scores."""
    random = Random(0)
    return [
        {"author": f"u{n}", "text": f"{random.choice(AWKWARD)} {prose((n, post), 25)}"} | own
        for n in range(45)
        for own in [
            {
                "age": random.choice([22, 27, 41, 55, 63]),
                "gender": random.choice("FM"),
                "topic": ("cars", "pets", "sport")[n % 3],
                "region": random.choice(["north", "south"]),
            }
        ]
        for post in range(6)
    ]


@pytest.fixture(scope="module")
def publisher(tmp_path_factory):
    folder = tmp_path_factory.mktemp("publisher")
    with Database(folder / "corpus.db") as db:
        path = write_rows(folder / "posts.jsonl", rows())
        import_files(db, [path], labels={"region": "region"}, markup="none")
        yield db


@pytest.fixture(scope="module")
def release(publisher, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published") / "release"
    export(publisher, folder, Selection(**OPTIONS), Shape())
    return folder


def seen(evaluation):
    """The results, and the documents on each side."""
    experiment = evaluation.results[0].experiment
    fold, documents = experiment.folds[0], experiment.documents
    sides = [
        [(d.author, d.posts, d.label) for d in map(documents.__getitem__, rows)]
        for rows in (fold.train, fold.test)
    ]
    return sides, [result.as_json() for result in evaluation.results]


@pytest.mark.parametrize("form", ["jsonl", "csv", "huggingface", "pan", "tag-it"])
@pytest.mark.parametrize(("split", "unit"), [("in-domain", "post"), ("out-domain", "author")])
def test_every_format_gives_the_publishers_scores(publisher, tmp_path, form, split, unit):
    topics = {"train_topics": ("cars",), "test_topics": ("pets",)} if split == "out-domain" else {}
    selection = Selection(**OPTIONS)
    export(
        publisher, tmp_path / "r", selection, Shape(split=split, unit=unit, format=form, **topics)
    )
    published = evaluate(publisher, selection, Design(split=split, **topics), models=MODELS)
    again = Design(splits_from=tmp_path / "r" / "manifest.json")
    for db in (None, publisher) if form == "jsonl" else (None,):
        assert seen(evaluate(db, Selection(), again, models=MODELS)) == seen(published)


@pytest.mark.parametrize(
    ("options", "shape", "model"),
    [
        ({"train_words": 180}, Shape(unit="post"), "stack"),
        ({"task": "region"}, Shape(format="tag-it"), "ngram-svm"),
        ({"task": "exact-age", "max_words": 0}, Shape(format="pan"), "stack"),
    ],
)
def test_what_a_format_has_no_room_for_survives(publisher, tmp_path, options, shape, model):
    selection = Selection(**OPTIONS | options)
    export(publisher, tmp_path / "r", selection, shape)
    published = evaluate(publisher, selection, Design(split="in-domain"), models=[model])
    read = evaluate(None, Selection(), Design(splits_from=tmp_path / "r"), models=[model])
    assert seen(read) == seen(published)


@pytest.mark.parametrize(("form", "unit"), [("csv", "post"), ("pan", "author")])
def test_so_does_a_manifest_of_the_first_release(publisher, tmp_path, form, unit):
    selection = Selection(**OPTIONS)
    manifest = export(publisher, tmp_path / "r", selection, Shape(format=form, unit=unit))
    replace(manifest, outline={}).save(tmp_path / "r")
    published = evaluate(publisher, selection, Design(split="in-domain"), models=MODELS)
    read = evaluate(None, Selection(), Design(splits_from=tmp_path / "r"), models=MODELS)
    assert seen(read) == seen(published)


@pytest.mark.parametrize("form", ["jsonl", "tag-it"])
def test_label_sheets_give_export_eval_and_readers_the_same_sides(db, tmp_path, form):
    add(db, tmp_path, ironic_rows(20), "tweets")
    add(db, tmp_path, [{"author": f"u{n // 2}", "text": prose(n)} for n in range(80)], "forum")
    with db.write() as connection:
        own = select(posts.c.id, posts.c.author_id).order_by(posts.c.id.desc()).limit(80)
        sheet = [
            {"post_id": post, "author_id": author, "task": "irony", "given_by": "a model"}
            | {"value": (IRONIC, NOT_IRONIC)[n % 2], "purpose": "measure" if n % 3 else "train"}
            for n, (post, author) in enumerate(connection.execute(own))
        ]
        connection.execute(insert(labels), sheet)
    selection = Selection(task="irony", sources=("tweets", "forum"))
    export(db, tmp_path / "r", selection, Shape(format=form))
    published = evaluate(db, selection, Design(split="in-domain"), models=["ngram-svm"])
    experiment = published.results[0].experiment
    assert {experiment.documents[row].purpose for row in experiment.tested} == {"measure"}
    read = evaluate(None, Selection(), Design(splits_from=tmp_path / "r"), models=["ngram-svm"])
    assert seen(read) == seen(published)


def test_the_command_agrees_for_publisher_and_reader(publisher, release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = ("eval", "--model", "ngram-svm", "--splits-from", release / "manifest.json")
    published = profile_json(*command, "--db", publisher)
    assert published["settings"]["max_words"] == 60
    assert profile_json(*command)["results"] == published["results"]
    assert not list(tmp_path.iterdir())
    assert corpus("import", release, "--source", "downloaded").exit_code == 0
    same = "--source downloaded --split in-domain --task age --age-classes 2-class --out run"
    assert profile_json(*command, *same.split())["results"] == published["results"]
    other = profile_json(*command, "--task", "gender")["results"][0]
    assert (other["classes"], other["n_test"]) == (
        ["female", "male"],
        published["results"][0]["n_test"],
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--max-words 500", "--max-words is not as in this release"),
        ("--age-classes 5-class", "--age-classes is not"),
        ("--keep-stated-ages", "--keep-stated-ages is not"),
        ("--source elsewhere", "--source is not"),
        ("--split out-domain", "made with --split in-domain"),
        ("--task irony", "no irony labels"),
    ],
)
def test_an_option_that_the_files_cannot_follow_is_refused(release, options, cause):
    assert cause in refusal("eval", "--splits-from", release, *options.split())


def test_a_changed_or_incomplete_release_is_refused(release, tmp_path):
    copy = shutil.copytree(release, tmp_path / "copy")
    manifest = json.loads((copy / "manifest.json").read_text(encoding="utf-8"))
    manifest["outline"]["test"]["posts"][0] += 1
    (copy / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    assert "does not fit" in refusal("eval", "--splits-from", copy)
    (copy / "train.jsonl").write_bytes((copy / "train.jsonl").read_bytes().replace(b"tag", b"tog"))
    assert "has changed" in refusal("eval", "--splits-from", copy)
    (copy / "train.jsonl").unlink()
    assert "is missing" in refusal("eval", "--splits-from", copy)
