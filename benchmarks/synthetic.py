"""An invented corpus with the paper's size and skew. It measures speed, never accuracy.

Words are drawn by their frequency in Italian, with punctuation, the odd link, address and pasted
post, and a slant by topic and age. Activity is lognormal (sigma 1.5), as are post lengths.
"""

import gzip
import json
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from wordfreq import get_frequency_dict

from .harness import Bench, Timing, timed, timed_release

PAPER_POSTS, PAPER_AUTHORS, PAPER_FORUMS = 2_445_012, 7_023, 162
_TOPICS = 30
_VOCABULARY = 150_000
_DRAWS = 1 << 21
_SLANTED_WORDS = 200
_PASTED_SHARE = 0.005


def write_corpus(
    path: Path, *, posts: int, authors: int, forums: int, seed: int = 0, even: bool = False
) -> None:
    """Write importable JSON Lines, gzipped if so named. `even` gives everyone as many posts."""
    opened = gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb")  # noqa: SIM115
    with opened as file:
        for row in _rows(np.random.default_rng(seed), posts, authors, forums, even):
            file.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")


def corpus_file(bench: Bench, share: float) -> Path:
    """That share of the paper's corpus, written once a run."""
    path = bench.folder / f"synthetic-{share:g}.jsonl"
    if not path.exists():
        write_corpus(
            path,
            posts=round(PAPER_POSTS * share),
            authors=max(round(PAPER_AUTHORS * share), 100),
            forums=PAPER_FORUMS,
        )
    return path


def database(bench: Bench, share: float) -> Path:
    """That share of the paper's corpus as the source `synthetic`, imported once a run."""
    import_timing(bench, share)
    return bench.folder / f"synthetic-{share:g}.db"


def release_database(bench: Bench, share: float) -> Path:
    """The same, as the first release imports it."""
    release_import_timing(bench, share)
    return bench.folder / f"synthetic-{share:g}-release.db"


@cache
def import_timing(bench: Bench, share: float) -> Timing:
    return timed(*_import(bench, share, ""))


@cache
def release_import_timing(bench: Bench, share: float) -> Timing:
    return timed_release(bench, *_import(bench, share, "-release"))


def _import(bench: Bench, share: float, suffix: str) -> tuple[object, ...]:
    path = bench.folder / f"synthetic-{share:g}{suffix}.db"
    return "corpus", "import", corpus_file(bench, share), "--source", "synthetic", "--db", path


def _rows(
    random: np.random.Generator, posts: int, authors: int, forums: int, even: bool
) -> Iterator[dict[str, Any]]:
    words = _word_pool(random)
    activity = np.ones(authors) if even else random.lognormal(0, 1.5, authors)
    counts = 1 + random.multinomial(posts - authors, activity / activity.sum())
    popularity = random.lognormal(0, 1, forums)
    homes = random.choice(forums, (authors, 2), p=popularity / popularity.sum())
    pasted = [_sentence_case(random.choice(words, 80)) for _ in range(500)]
    for author, count in enumerate(counts):
        topic = homes[author, 0] % _TOPICS
        age = int(np.clip(random.normal(28 + topic * 0.7, 11), 18, 72))
        gender = "male" if random.random() < 0.7 else "female"
        lengths = 20 + random.lognormal(3.3, 1.0, count).astype(int)
        drawn = words[random.integers(_DRAWS, size=lengths.sum())]
        for slant in (topic, _TOPICS + age // 10):
            places = random.integers(len(drawn), size=len(drawn) // 50)
            own = random.integers(_SLANTED_WORDS, size=len(places))
            drawn[places] = words[_DRAWS + slant * _SLANTED_WORDS + own]
        for (start, end), chance in zip(
            pairwise([0, *np.cumsum(lengths)]), random.random(count).tolist(), strict=True
        ):
            forum, years = homes[author, int(chance > 0.9)], int(chance * 1e4) % 6
            text = _sentence_case(drawn[start:end])
            yield {
                "author": f"utente{author}",
                "text": pasted[int(chance * 1e5)] if chance < _PASTED_SHARE else text,
                "age": age + years,
                "date": f"{2012 + years}-{start % 12 + 1:02}-{end % 28 + 1:02}",
                "gender": gender,
                "forum": f"forum {forum}",
                "topic": f"topic-{forum % _TOPICS}",
            }


def _word_pool(random: np.random.Generator) -> np.ndarray[Any, Any]:
    """Tokens in proportion to their use, then the middling words that topics and ages favour."""
    frequencies = {w: f for w, f in get_frequency_dict("it").items() if w.isalpha()}
    vocabulary = np.array(list(frequencies)[:_VOCABULARY], dtype=object)
    weights = np.array(list(frequencies.values())[:_VOCABULARY])
    pool = random.choice(vocabulary, _DRAWS, p=weights / weights.sum())
    for ending, share in ((",", 0.05), (".", 0.04), ("...", 0.01), ("!", 0.005), ("?\n", 0.004)):
        pool[random.random(_DRAWS) < share] += ending
    for shape, share in (("{}", 0.01), (":D", 0.003), ("http://example.org/{}", 0.0005)):
        places = np.flatnonzero(random.random(_DRAWS) < share)
        pool[places] = [shape.format(n) for n in random.zipf(1.3, len(places)) % 10_000]
    pool[random.random(_DRAWS) < 0.00005] = "qualcuno@example.org"
    return np.concatenate([pool, random.permutation(vocabulary[2000:12_000])])


def _sentence_case(words: np.ndarray[Any, Any]) -> str:
    return ". ".join(part[:1].upper() + part[1:] for part in " ".join(words.tolist()).split(". "))
