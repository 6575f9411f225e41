import os
import subprocess
import sys
import threading
from itertools import count, islice

import pytest

from corpus.compute.parallel import stream


def process_of(_):
    return os.getpid()


def test_a_stream_keeps_its_order_and_reads_only_a_little_ahead():
    jobs = count()
    results = stream(str, jobs)
    assert list(islice(results, 30)) == [str(number) for number in range(30)]
    results.close()
    assert next(jobs) < 50


def test_a_few_jobs_start_no_process():
    assert set(stream(process_of, range(7))) == {os.getpid()}


def test_a_workers_error_reaches_the_caller():
    with pytest.raises(ValueError, match="seven"):
        list(stream(int, [*"0123456", "seven", *"89"]))


def test_workers_end_when_their_parent_is_killed():
    script = (
        "import os, time; from corpus.compute.parallel import stream\n"
        "for n, _ in enumerate(stream(time.sleep, [0.1] * 99)): n < 30 or os.kill(os.getpid(), 9)"
    )
    # The workers share the output, which therefore closes only when they have ended.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert done.returncode == -9


@pytest.mark.parametrize("other_threads", [0, 1])
def test_workers_serve_whether_or_not_they_can_be_forked(other_threads, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 1 + other_threads)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    first, *others = stream(process_of, range(12))
    assert first == os.getpid() not in others
