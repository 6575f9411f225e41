import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from corpus.compute import cache
from corpus.compute.parallel import scheduler, spread
from corpus.errors import CorpusError


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CORPUS_CACHE", str(tmp_path / "cache"))


def shout(texts):
    return [text.upper().encode() for text in texts]


def cached(texts, compute=shout, kind="shout"):
    return cache.cached(kind, texts, compute, description="Shouting", job_characters=1)


def computed(texts, kind="shout"):
    """The texts for which the cache had no answer."""
    asked = []
    cached(texts, lambda job: asked.extend(job) or shout(job), kind)
    return asked


def test_each_text_is_computed_once_for_each_kind():
    assert cached(["bb", "a", "bb"]) == [b"BB", b"A", b"BB"]
    assert computed(["a", "ccc", "ccc", "bb"]) == ["ccc"]
    assert computed(["a"], kind="another") == ["a"]


def test_an_interrupted_run_keeps_its_finished_jobs():
    def interrupted(job):
        if job == ["ccc"]:
            raise KeyboardInterrupt
        return shout(job)

    with pytest.raises(KeyboardInterrupt):
        cached(["a", "bb", "ccc"], interrupted)
    assert computed(["a", "bb", "ccc"]) == ["ccc"]


def test_writers_at_the_same_time_all_succeed():
    texts = [f"text {number}" for number in range(20)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cached, [texts] * 4)) == [shout(texts)] * 4


def test_clearing_leaves_no_byte_of_a_result():
    def on_disk():
        return b"".join(file.read_bytes() for file in cache.cache_file().parent.iterdir())

    cached(["a secret"])
    assert b"A SECRET" in on_disk()
    cache.clear()
    assert b"A SECRET" not in on_disk()


def test_work_begun_before_a_clearing_is_not_saved():
    assert cached(["a"], lambda job: cache.clear() or shout(job)) == [b"A"]
    assert computed(["a"]) == ["a"]


def test_a_damaged_cache_names_the_way_out():
    cached(["a"])
    cache.cache_file().write_bytes(b"not a database" * 100)
    for use in (cache.clear, lambda: cached(["a"])):
        with pytest.raises(CorpusError, match="Delete that file"):
            use()


def test_small_work_stays_in_this_process_and_heavy_work_leaves_it():
    def where(job):
        return job, os.getpid()

    here = [(job, os.getpid()) for job in range(3)]
    assert list(spread(where, range(3), "Small", processes=False)) == here
    assert list(spread(where, range(3), "Threads", processes=False, threads=True)) == here
    elsewhere = list(spread(where, range(3), "Heavy"))
    assert [job for job, _ in elsewhere] == [0, 1, 2]
    assert os.cpu_count() == 1 or os.getpid() not in dict(elsewhere).values()


def test_a_missing_dask_gives_the_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CorpusError, match=r"pip install .*\[dask\]"), scheduler("127.0.0.1:1"):
        pass
