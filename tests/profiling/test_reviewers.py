"""What a reviewer asks for, and the numbers that once misled one."""

import csv
from collections import Counter
from random import Random

import pytest
from sqlalchemy import update

from author_profiling.evaluation import Design, evaluate
from author_profiling.evaluation.curves import first_words, variants
from corpus.database import Database
from corpus.database.schema import forums
from corpus.selection import Document, Selection
from corpus.text import count_words
from corpus.topics import apply_review, forum_topics, write_review
from tests.invented import prose

from .invented import add, aged_rows, profile, profile_json, refusal

SVM = ("--model", "ngram-svm")


def noise(labels, posts=2, prefix="u"):
    """An author for each mapping of labels, whose words say nothing of them."""
    return [
        {"author": f"{prefix}{n}", "text": prose((prefix, n, post), 110)} | own
        for n, own in enumerate(labels)
        for post in range(posts)
    ]


@pytest.fixture(scope="module")
def skewed(tmp_path_factory):
    """Women write about pets and men about cars, mostly."""
    folder = tmp_path_factory.mktemp("skewed")
    counts = {("F", "pets"): 24, ("M", "pets"): 6, ("F", "cars"): 5, ("M", "cars"): 35}
    labels = [{"gender": g, "topic": t} for (g, t), n in counts.items() for _ in range(n)]
    with Database(folder / "corpus.db") as db:
        add(db, folder, noise(labels))
        yield db


@pytest.fixture(scope="module")
def forum(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forum")
    with Database(folder / "corpus.db") as db:
        add(db, folder, aged_rows(60))
        yield db


def test_majority_has_an_auc_of_a_half_out_of_domain(skewed):
    options = ("--db", skewed, "--split", "out-domain", "--model", "majority")
    (result,) = profile_json("eval", *options)["results"]
    assert (result["auc"], result["intervals"]["auc"]) == (0.5, [0.5, 0.5])
    spread = "{mean:.3f} ({min:.3f} to {max:.3f})".format(**result["spread"]["macro_f1"])
    assert spread in profile("eval", *options).stdout


def test_recalibrating_is_refused_out_of_domain(skewed, db, tmp_path):
    for split in ((), ("--split", "out-domain"), ("--test-topics", "cars")):
        assert "class shares" in refusal("eval", "--db", skewed, "--recalibrate", *split)
    for source, topic in (("a", "cars"), ("b", "pets")):
        add(
            db,
            tmp_path,
            noise([{"gender": g, "topic": topic} for g in "FM" * 4], 1, source),
            source,
        )
    assert "class shares" in refusal(
        "eval", "--db", db, "--recalibrate", "--train", "a", "--test", "b"
    )


def test_each_score_has_its_own_best_baseline(db, tmp_path):
    def group(topic, women, men):
        return [{"gender": g, "topic": topic} for g in "F" * women + "M" * men]

    add(db, tmp_path, noise(group("pets", 6, 2) + group("cars", 1, 12), 1, "a"), "a")
    add(db, tmp_path, noise(group("pets", 4, 6) + group("cars", 0, 10), 1, "b"), "b")
    design = Design(train_sources=("a",), test_sources=("b",))
    found = evaluate(db, Selection(), design, models=["majority", "topic-only", "stack"])
    majority, topic_only, stack = found.results
    rivals = {"accuracy": majority, "macro_f1": topic_only, "auc": topic_only}
    for score, rival in rivals.items():
        test = stack.versus_baseline[score]
        assert test["model"] == rival.model
        assert test["difference"] == pytest.approx(stack.scores[score] - rival.scores[score])


def test_the_test_sets_commonest_class_is_shown_where_training_had_another(db, tmp_path):
    add(db, tmp_path, noise([{"gender": g} for g in "FFM" * 4], 1, "a"), "a")
    add(db, tmp_path, noise([{"gender": g} for g in "FMMM" * 3], 1, "b"), "b")
    command = ("eval", "--db", db, "--model", "majority", "--train", "a", "--test", "b")
    always = profile_json(*command)["results"][0]["test_majority"]
    assert (always["class"], always["accuracy"]) == ("male", 0.75)
    shown = profile(*command).stdout
    assert "always male  0.750" in shown and "above every model" in shown


def test_the_same_people_in_training_and_test_are_refused(db, tmp_path):
    labels = [{"age": Random(n).randrange(20, 70), "gender": "FM"[n % 2]} for n in range(20)]
    for source in "ab":
        rows = [row | {"author": row["author"][1:]} for row in noise(labels, 2, source)]
        add(db, tmp_path, rows, source)
    for sides in ("--train a --test b", "--source a --source b"):
        assert "same people" in refusal("eval", "--db", db, *sides.split())


def test_max_words_applies_to_given_sides_and_limits_are_recorded_as_applied(db, tmp_path):
    add(db, tmp_path, aged_rows(12), "a")
    add(db, tmp_path, aged_rows(6, seed=1), "b")
    design = Design(train_sources=("a",), test_sources=("b",))
    for limit, posts in ((None, 8), (50, 2)):
        found = evaluate(db, Selection(max_words=limit), design, models=["majority"])
        assert {len(d.posts) for d in found.results[0].experiment.documents} == {posts}
        assert (found.settings["min_words"], found.settings["max_words"]) == (0, limit or 0)
    settings = evaluate(db, Selection(sources=("a",)), models=["majority"]).settings
    assert [settings[name] for name in ("min_words", "max_words", "lang")] == [200, 1000, "it"]


def test_topics_that_a_model_chose_say_so(db, tmp_path):
    add(db, tmp_path, aged_rows(24))
    command = ("eval", "--db", db, "--task", "topic", "--model", "majority")
    assert "model chose" not in profile(*command).output
    with db.write() as connection:
        guess = {"decided_by": "model", "confidence": 0.4, "runner_up": "sport"}
        connection.execute(update(forums).where(forums.c.topic == "cars").values(guess))
    notes = " ".join(profile_json(*command)["notes"])
    assert "tagger's guesses" in notes and "cars are doubtful" in notes
    write_review(db, forum_topics(db, ()), tmp_path / "topics.csv")
    apply_review(db, tmp_path / "topics.csv")
    assert "model chose" not in profile(*command).output


def test_further_documents_only_train_and_authors_are_what_is_counted(forum):
    selection = Selection(min_words=30, max_words=60, train_words=240)
    found = evaluate(forum, selection, Design(split="cv", folds=3), models=["majority"])
    (result,) = found.results
    documents = result.experiment.documents
    assert (result.n_test, result.n_train_authors) == (60, 40) and result.n_train >= 120
    for fold in result.experiment.folds:
        assert {documents[r].author for r in fold.train}.isdisjoint(
            documents[r].author for r in fold.test
        )
    assert f"40 authors ({result.n_train} texts)" in str(found)


def test_exact_age_has_errors_coverage_paired_tests_and_age_bands(forum, tmp_path):
    command = ("eval", "--db", forum, "--task", "exact-age", "--folds", 3)
    median, _, stack = profile_json(*command, "--out", tmp_path / "run")["results"]
    assert median["mae"] == pytest.approx(40 / 3, abs=1) and median["pearson"] == 0
    assert stack["intervals"]["mae"][1] < 5 and stack["pearson"] > 0.9
    assert stack["versus_baseline"]["mae"]["p_value"] < 0.001
    bands = [(band["age"], band["n_test"], band["mae"]) for band in median["by"]["age"]]
    assert bands == [
        ("20-29", 20, pytest.approx(20)),
        ("40-49", 20, pytest.approx(0)),
        ("60-69", 20, pytest.approx(20)),
    ]
    with (tmp_path / "run" / "predictions.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["model"] == "stack"]
    inside = [float(row["low"]) <= int(row["truth"]) <= float(row["high"]) for row in rows]
    assert sum(inside) / 60 == pytest.approx(stack["coverage"], abs=0.05)
    assert (tmp_path / "run" / "errors-exact-age-cv-stack.pdf").exists()


def test_balance_leaves_the_topic_nothing_to_tell(skewed):
    command = ("eval", "--db", skewed, "--folds", 5, "--model", "topic-only")
    assert profile_json(*command)["results"][0]["accuracy"] > 0.8
    found = profile_json(*command, "--balance", "topic")
    assert found["results"][0]["accuracy"] <= 0.5
    assert [(s["name"], s["kept"]) for s in found["balance"]] == [("cars", 5), ("pets", 6)]
    for fields, expected in ((("topic",), 11), (("gender",), 29)):
        design = Design(split="cv", balance=fields)
        experiment = (
            evaluate(skewed, Selection(), design, models=["majority"]).results[0].experiment
        )
        assert Counter(d.label for d in experiment.documents) == dict.fromkeys(
            ("female", "male"), expected
        )


def test_by_scores_each_group(skewed):
    options = ("--split", "cv", "--model", "topic-only", "--by", "topic,length")
    by = profile_json("eval", "--db", skewed, *options)["results"][0]["by"]
    found = [(part["topic"], part["n_test"], part["accuracy"]) for part in by["topic"]]
    assert found == [("cars", 40, 35 / 40), ("pets", 30, 24 / 30)]
    assert [(part["length"], part["n_test"]) for part in by["length"]] == [("200-499", 70)]


def test_curves_rise_to_the_result(forum):
    options = ("--folds", 3, "--curve", "authors", "--curve", "words")
    (result,) = profile_json("eval", "--db", forum, *SVM, *options)["results"]
    authors, words = result["curves"]["authors"], result["curves"]["words"]
    assert [point["authors"] for point in authors] == [10, 20, 40]
    assert authors[-1]["accuracy"] == result["accuracy"]
    assert [point["words"] for point in words] == [5, 10, 20, 50, 100, 200]
    assert {point["n_test"] for point in authors + words} == {60}
    # The first 30 words of a post say nothing of its author.
    assert words[2]["accuracy"] < 0.55 and words[-1]["accuracy"] > 0.9


def test_curves_take_exact_lengths_and_nested_authors_from_the_right_sides(forum):
    experiment = (
        evaluate(forum, Selection(), Design(split="cv"), models=["majority"]).results[0].experiment
    )
    ((shorter, points),) = variants(experiment, "words")
    for length, rows in points.items():
        assert {count_words(shorter.documents[row].text) for row in rows} == {length}
    for whole, cut in zip(experiment.folds, shorter.folds, strict=True):
        tested = {shorter.documents[row].author for row in cut.test}
        assert tested == {experiment.documents[row].author for row in whole.test}
    ten, twenty, _ = (set(v.experiment.folds[1].train) for v in variants(experiment, "authors"))
    assert ten < twenty < set(experiment.folds[1].train) and len(ten) == 10
    assert sorted(Counter(experiment.labels[list(ten)]).values()) == [3, 3, 4]
    post = Document(posts=("uno :) due", "tre, http://example.org quattro cinque"))
    assert first_words(post, 4).posts == ("uno :) due", "tre, http://example.org quattro")


def test_each_option_saves_a_table_and_a_figure_and_errors_can_be_studied(skewed, tmp_path):
    options = ("--split", "in-domain", "--balance", "gender", "--curve", "words", "--by", "topic")
    shown = profile("eval", "--db", skewed, *SVM, *options, "--out", tmp_path / "run").stdout
    assert shown.startswith("gender, in-domain: trained") and "F1 by class" not in shown
    assert {path.stem for path in (tmp_path / "run").glob("*.pdf")} == {
        "balance",
        "by-topic-gender-in-domain",
        "confusion-gender-in-domain-ngram-svm",
        "curve-words-gender-in-domain",
    }
    source = (tmp_path / "run" / "tables.tex").read_text(encoding="utf-8")
    assert all(title in source for title in ("by topic", "by words", "Balance", "F1 by class"))
    with (tmp_path / "run" / "predictions.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert float(row["p(female)"]) + float(row["p(male)"]) == pytest.approx(1)
    assert (row["words"], row["gender"]) == ("220", row["truth"])


@pytest.mark.parametrize(
    ("options", "way_out"),
    [
        ("--by region", "gender, topic, length"),
        ("--balance gender", "no group has documents of every class"),
        ("--task exact-age --balance topic", "has none"),
        ("--task exact-age --recalibrate", "has none"),
        ("--paper --curve words", "Leave out --curve"),
        ("--model majority --encoder some/encoder", "--encoder is for stack"),
        ("--task exact-age --model ngram-svm", "median"),
        ("--overwrite", "needs --out"),
    ],
)
def test_mistakes_are_explained(forum, options, way_out):
    assert way_out in refusal("eval", "--db", forum, *options.split())


@pytest.mark.parametrize("task", ["irony", "topic"])
def test_the_same_people_are_refused_though_their_posts_differ_in_the_label(db, tmp_path, task):
    labels = [{"age": 20 + 2 * n, "gender": "FM"[n % 2]} for n in range(24)]
    for source in "ab":
        random = Random(source)
        rows = [row | {"author": row["author"][1:]} for row in noise(labels, 3, source)]
        add(db, tmp_path, [row | {task: random.choice("01")} for row in rows], source)
    assert "same people" in refusal("eval", "--db", db, "--task", task, "--train=a", "--test=b")


def test_an_auc_from_only_some_folds_says_so(skewed):
    def notes(folds):
        return str(evaluate(skewed, Selection(), Design(folds=folds), models=["majority"]).notes)

    assert "AUC" not in notes(5)
    assert "the 29 of 35 folds" in notes(35)


def test_details_are_refused_beside_the_papers_tables(forum):
    assert "--details" in refusal("eval", "--db", forum, "--paper", "--details")
