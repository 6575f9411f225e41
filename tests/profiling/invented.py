"""Invented authors whose words follow their labels. They test plumbing, never accuracy."""

import json
from random import Random

from click.testing import CliRunner

from author_profiling.commands import main
from corpus.importing import import_files

COMMON = (
    "oggi ieri domani sempre ancora molto poco casa strada lavoro tempo giorno sera mattina "
    "amico gente cosa parte modo idea penso credo vedo vado faccio dico voglio posso che non per "
    "con una della nella questo quello anche quando perché dopo prima bene male grande piccolo"
)
WORDS_OF_AGE = {
    25: "esame università raga lezione tesi",
    45: "mutuo ufficio figli collega riunione",
    65: "pensione nipoti orto cordiali saluti",
}
WORDS_OF_IRONY = {True: "complimenti geniale ovviamente !!", False: "informazione orario grazie ??"}
TOPICS = ("cars", "sport", "music", "pets")


def post(random, marks, words=30):
    return " ".join(random.choices(COMMON.split(), k=words) + random.choices(marks.split(), k=4))


def aged_rows(authors=72, seed=0, topics=TOPICS, posts=8):
    random, ages = Random(seed), list(WORDS_OF_AGE)
    return [
        {"author": f"writer{seed}x{n}", "age": age, "text": post(random, WORDS_OF_AGE[age])}
        | {"gender": "FM"[age > 30]}
        | ({"topic": topics[n // len(ages) % len(topics)]} if topics else {})
        for n in range(authors)
        for age in [ages[n % len(ages)]] * posts
    ]


def ironic_rows(posts=80, seed=0):
    random = Random(seed)
    return [
        {"text": post(random, WORDS_OF_IRONY[n % 2 == 0], 20), "irony": int(n % 2 == 0)}
        for n in range(posts)
    ]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def add(db, folder, rows, source="forum"):
    import_files(db, [write_rows(folder / f"{source}.jsonl", rows)], source=source)


def write_pan(folder, authors=24, seed=0, truth=True):
    """A PAN folder in which the even authors are ironic."""
    random = Random(seed)
    folder.mkdir()
    for n in range(authors):
        posts = (post(random, WORDS_OF_IRONY[n % 2 == 0], 20) for _ in range(3 + n % 10))
        documents = "".join(f"<document>{text}</document>" for text in posts)
        (folder / f"p{n}.xml").write_text(
            f"<author><documents>{documents}</documents></author>", encoding="utf-8"
        )
    if truth:
        lines = (f"p{n}:::{'NI' if n % 2 else 'I'}\n" for n in range(authors))
        (folder / "truth.txt").write_text("".join(lines))
    return folder


def profile(*arguments, stdin=None):
    """Run the program. A traceback fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def profile_json(*arguments, stdin=None):
    result = profile(*arguments, "--json", stdin=stdin)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def refusal(*arguments, stdin=None):
    result = profile(*arguments, stdin=stdin)
    assert result.exit_code != 0, result.output
    return result.stderr
