import errno
import json
from itertools import combinations, pairwise
from random import Random

import conllu
import pyarrow.parquet
import pytest

from corpus.checking import check_export
from corpus.commands.exporting import FORMAT_NAMES
from corpus.database import Database
from corpus.documents import load_documents, whole_corpus
from corpus.errors import CorpusError
from corpus.exporting import Shape, export, run
from corpus.exporting.writers import FORMATS
from corpus.forgetting import forget
from corpus.importing import import_files
from corpus.selection import Selection
from corpus.splits import SIDES, in_domain_split
from corpus.text.parsing import require_model
from tests.conftest import unavailable
from tests.corpus.stored import files_under
from tests.invented import corpus, load, people, prose, read_jsonl, write_jsonl

AWKWARD = '=1+1 <3 & "così"; ]]> &amp;\n</post>\n\n\n# text = _\tdell\'auto, ada@example.org :D'


@pytest.fixture
def study(db, tmp_path):
    awkward = {"author": "u0", "text": AWKWARD, "age": 25, "topic": "cars", "date": "2020-03-25"}
    load(db, tmp_path, [*people(), awkward])
    return db


def written(db, out, selection=None, **shape):
    export(db, out, selection or Selection(), Shape(**shape))
    return out


def sides(folder):
    return {side: read_jsonl(folder / f"{side}.jsonl") for side in SIDES}


def side_of(folder):
    return {row["author"]: side for side, rows in sides(folder).items() for row in rows}


def test_the_command_offers_every_format():
    assert tuple(FORMATS) == FORMAT_NAMES


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_is_repeatable_and_private_and_passes_its_check(study, tmp_path, form):
    first, second = (written(study, tmp_path / n, format=form, split="out-domain") for n in "ab")
    assert files_under(first) == files_under(second)
    assert check_export(first) == []
    posts = [
        p for s in SIDES for p in FORMATS[form].read(first / FORMATS[form].place.format(side=s))
    ]
    assert len(posts) == 181
    assert AWKWARD.replace("ada@example.org", "[EMAIL]").split() in [p.text.split() for p in posts]
    assert all(len(post.author) == 17 for post in posts)


@pytest.mark.parametrize("form", ["jsonl", "csv", "huggingface", "pan", "tag-it"])
def test_exports_import_back_with_the_same_text_and_labels(study, tmp_path, form):
    def content(source):
        return sorted(
            (sorted(d.text.split("\n\n")), d.age_class, d.gender, d.topic)
            for d in load_documents(study, Selection(sources=(source,)))
        )

    import_files(study, [written(study, tmp_path / "out", format=form)], source="back")
    assert content("back") == content("study")


def test_an_export_holds_the_documents_and_sides_that_models_see(any_db, tmp_path):
    load(any_db, tmp_path, people(posts=30))
    documents = load_documents(any_db, Selection())
    by_author, by_post = (sides(written(any_db, tmp_path / u, unit=u)) for u in ("author", "post"))
    for side, indexes in in_domain_split(documents).sides.items():
        own = [documents[index] for index in indexes]
        assert [(r["author"], r["text"]) for r in by_author[side]] == [
            (d.author, d.text) for d in own
        ]
        assert [row["text"] for row in by_post[side]] == [post for d in own for post in d.posts]


@pytest.mark.parametrize("form", ["jsonl", "csv", "huggingface", "pan", "tag-it"])
def test_posts_are_read_back_exactly_and_in_order(study, tmp_path, form):
    out = written(study, tmp_path / "out", format=form, split="none")
    posts = FORMATS[form].read(out / FORMATS[form].place.format(side="all"))
    documents = load_documents(study, Selection())
    assert list(posts) == [(d.author, d.topic, post) for d in documents for post in d.posts]


def test_posts_carry_a_year_at_most_and_not_their_order(any_db, tmp_path):
    rows = [r | {"date": f"2020-03-{n + 1:02}"} for n, r in enumerate(people(1, posts=20))]
    load(any_db, tmp_path, rows)
    out = written(any_db, tmp_path / "out", split="none", unit="post")
    exported = read_jsonl(out / "all.jsonl")
    assert {(row["year"], row["age"]) for row in exported} == {(2020, 25)}
    texts = [row["text"] for row in rows]
    places = [texts.index(row["text"]) for row in exported]
    assert 4 < sum(one < other for one, other in pairwise(places)) < 15
    assert b"2020-03" not in b"".join(files_under(out).values())


@pytest.mark.parametrize("form", FORMATS)
def test_no_file_holds_an_id_a_forum_a_birth_date_or_the_key(any_db, tmp_path, form):
    about = {"birth_date": "1987-11-23", "date": "2020-03-25", "forum": "il-ritrovo"}
    telling = {"author": "zeta90", "text": f"Ho 32 anni. Scrivi a ada@example.org {prose(1)}"}
    rows = people(6, topics=["cars"], prefix="zeta9")
    load(any_db, tmp_path, [rows[0] | about | row | {"age": None} for row in (*rows, telling)])
    out = written(any_db, tmp_path / "out", format=form, unit="post")
    everything = str(files_under(out)) + "".join(
        str(pyarrow.parquet.read_table(path).to_pylist()) for path in out.rglob("*.parquet")
    )
    assert any_db.key.pseudonym("study", "", "zeta90") in everything
    private = [
        "zeta9",
        "ritrovo",
        "1987-",
        "11-23",
        "03-25",
        any_db.key.secret.hex(),
        str(tmp_path),
    ]
    private += ["example.org", "32 anni"]
    assert "Scrivi" in everything
    assert [detail for detail in private if detail in everything] == []


def test_hugging_face_loads_the_folder(study, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    import datasets

    out = written(study, tmp_path / "out", format="huggingface", split="out-domain")
    loaded = datasets.load_dataset(str(out), "out_domain", cache_dir=str(tmp_path / "cache"))
    assert {side: len(rows) for side, rows in loaded.items()} == {
        "train": 18,
        "validation": 2,
        "test": 10,
    }


@pytest.mark.parametrize("annotate", [False, True])
def test_the_conllu_package_reads_it(db, tmp_path, annotate):
    if annotate:
        try:
            require_model("it")
        except CorpusError:
            unavailable("spaCy's Italian model")
    load(db, tmp_path, [{"author": "a", "text": text} for text in (AWKWARD, prose(1))])
    out = written(
        db, tmp_path / "out", split="none", unit="post", format="conllu", annotate=annotate
    )
    sentences = conllu.parse((out / "all.conllu").read_text(encoding="utf-8"))
    assert len({sentence.metadata["sent_id"] for sentence in sentences}) == len(sentences) > 3
    for sentence in sentences:
        rebuilt = "".join(token["form"] + ("" if token["misc"] else " ") for token in sentence)
        assert rebuilt.strip() == sentence.metadata["text"]
        assert sum(token["head"] == 0 for token in sentence) == annotate


@pytest.mark.parametrize("seed", range(12))
def test_random_corpora_never_leak(tmp_path, seed):
    random = Random(seed)
    pasted = [prose(("pasted", n), 60).split() for n in range(8)]
    rows = people(24, posts=7)
    for _ in range(150):
        words = list(random.choice([*pasted, prose(random.random()).split()]))
        words[random.randrange(len(words))] = "diversa"
        author, topic = random.choice(rows), random.choice(["cars", "pets", "different-topics"])
        elsewhere = random.choice([{}, {"topic": topic}, {"age": random.randrange(15, 75)}])
        rows.append(author | {"text": " ".join(words)} | elsewhere)
    shape = {
        "split": ("in-domain", "out-domain")[seed % 2],
        "unit": ("author", "post")[seed // 2 % 2],
    }
    with Database(tmp_path / "c.db") as db:
        load(db, tmp_path, rows)
        selection = Selection(seed=seed, max_words=300, keep_duplicates=seed >= 8)
        exported = sides(written(db, tmp_path / "out", selection, **shape))
    for one, other in combinations(exported.values(), 2):
        assert one and {row["author"] for row in one}.isdisjoint(row["author"] for row in other)
        ours, theirs = (
            [set(pairwise(post.split())) for row in side for post in row["text"].split("\n\n")]
            for side in (one, other)
        )
        assert max(len(a & b) / len(a | b) for a in ours for b in theirs) < 0.5


@pytest.mark.parametrize(
    ("plant", "found"),
    [
        (lambda row: {"author": row["author"]}, "author(s) in both train and test"),
        (lambda row: {"text": "Ecco: " + row["text"].upper()}, "near-duplicate text(s) in both"),
        (lambda row: {"topic": row["topic"]}, "is in train"),
        (lambda row: {"age": 99}, "train.jsonl has changed"),
    ],
)
def test_check_catches_a_planted_fault(study, tmp_path, plant, found):
    out = written(study, tmp_path / "out", split="out-domain")
    rows = sides(out)
    rows["train"][0] |= plant(rows["test"][0])
    write_jsonl(out / "train.jsonl", rows["train"])
    result = corpus("check", out)
    assert (result.exit_code, found in result.stderr) == (1, True)


@pytest.mark.parametrize("form", ["jsonl", "csv", "huggingface"])
def test_check_names_a_file_that_was_cut_short(study, tmp_path, form):
    out = written(study, tmp_path / "out", format=form)
    place = FORMATS[form].place.format(side="test")
    (out / place).write_bytes((out / place).read_bytes()[:-500])
    assert f"{place} has changed since the export (wrong checksum)" in check_export(out)


@pytest.mark.parametrize("form", FORMATS)
def test_the_export_fails_rather_than_write_a_leak(study, tmp_path, monkeypatch, form):
    def leaky(documents, **options):
        split = in_domain_split(documents, **options)
        split.test.append(split.train[0])
        return split

    monkeypatch.setattr(run, "in_domain_split", leaky)
    with pytest.raises(CorpusError, match=r"Nothing was written: 1 author.*near-duplicate"):
        written(study, tmp_path / "releases" / "out", format=form)
    assert list((tmp_path / "releases").iterdir()) == []


@pytest.mark.parametrize("split", ["in-domain", "out-domain"])
def test_a_later_release_keeps_authors_on_their_sides(study, tmp_path, split):
    first = side_of(written(study, tmp_path / "first", split=split))
    gone = next(iter(first))
    forget(study, gone)
    load(study, tmp_path, people(40, topics=("cars", "pets", "sport", "films"), prefix="v"))
    out = written(
        study, tmp_path / "second", Selection(seed=5), split=split, splits_from=tmp_path / "first"
    )
    second = side_of(out)
    assert (len(second), first.items() - second.items()) == (69, {(gone, first[gone])})
    assert gone not in (out / "manifest.json").read_text()


def test_sides_from_another_database_are_refused(study, tmp_path):
    first = written(study, tmp_path / "first")
    with Database(tmp_path / "other.db") as other, pytest.raises(CorpusError, match="another data"):
        written(other, tmp_path / "second", splits_from=first)


def test_only_an_earlier_export_is_replaced_and_only_when_asked(study, tmp_path):
    out = written(study, tmp_path / "out")
    command = ("export", "--db", study, "--split", "none", "--out")
    assert "already exists" in corpus(*command, out).stderr
    assert "already exists" in corpus(*command, tmp_path, "--overwrite").stderr
    assert json.loads(corpus(*command, out, "--overwrite", "--json").stdout)["all"]["authors"] == 30
    assert sorted(p.name for p in out.iterdir()) == ["README.md", "all.jsonl", "manifest.json"]


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        (OSError(errno.ENOSPC, "full"), 1, "Free some space"),
        (KeyboardInterrupt(), 130, "Interrupted"),
    ],
)
def test_a_fault_midway_keeps_the_earlier_export(
    study, tmp_path, monkeypatch, fault, status, message
):
    def fail(*_):
        raise fault

    before = files_under(written(study, tmp_path / "releases" / "out").parent)
    monkeypatch.setattr(run, "write_statement", fail)
    result = corpus("export", "--db", study, "--out", tmp_path / "releases" / "out", "--overwrite")
    assert (result.exit_code, message in result.stderr) == (status, True)
    assert files_under(tmp_path / "releases") == before


@pytest.mark.parametrize("name", ["README.md", "approval.txt"])
def test_a_publishers_additions_pass_the_check_and_are_never_overwritten(study, tmp_path, name):
    out = written(study, tmp_path / "out")
    with (out / name).open("a") as file:
        file.write("Curator: me")
    assert check_export(out) == []
    assert (
        f"would lose {out / name}"
        in corpus("export", "--db", study, "--out", out, "--overwrite").stderr
    )


def test_no_output_replaces_the_database(study):
    assert "is a database" in corpus("report", "--db", study, "--out", study, "--overwrite").stderr


def test_duplicates_stay_when_asked(db, tmp_path):
    load(db, tmp_path, [{"text": prose(1)}] * 3)
    counts = [len(list(whole_corpus(db, Selection(keep_duplicates=k)))) for k in (False, True)]
    assert counts == [1, 3]
