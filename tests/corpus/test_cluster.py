"""A real Dask scheduler with worker processes, on loopback."""

import os
import signal
import socket
import time
from functools import partial

import pytest
from distributed import LocalCluster

from corpus.compute import cache, parallel
from corpus.compute.parallel import scheduler
from corpus.errors import CorpusError


def cluster(workers):
    return LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )


def test_results_are_the_same_when_a_worker_is_killed_midway(tmp_path):
    def shout(victim, texts):
        time.sleep(0.05)
        if texts[0].startswith("12") and not victim.exists():
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return [text.upper().encode() for text in texts]

    texts = [f"{number:02} {'long enough to be scattered ' * 500}" for number in range(24)]
    victim = tmp_path / "victim"
    with cluster(2) as workers, scheduler(workers.scheduler_address):
        compute = partial(shout, victim)
        results = cache.cached("killed", texts, compute, description="Work", job_characters=1)
    assert results == [text.upper().encode() for text in texts]
    assert int(victim.read_text()) != os.getpid()


def test_a_cluster_that_cannot_work_is_refused(monkeypatch):
    monkeypatch.setattr(parallel, "_PATIENCE_SECONDS", 1)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(CorpusError, match="No Dask scheduler answers"), scheduler(address):
            pass
    with (
        cluster(0) as empty,
        pytest.raises(CorpusError, match="no workers"),
        scheduler(empty.scheduler_address),
    ):
        pass
