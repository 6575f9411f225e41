"""`--scheduler`, on a real Dask scheduler and two worker processes on loopback."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from .invented import add, aged_rows, profile_json

distributed = pytest.importorskip("distributed")

WORKER = "--nthreads 1 --no-nanny --no-dashboard --host 127.0.0.1 --dashboard-address 127.0.0.1:0"


@pytest.fixture
def cluster(tmp_path):
    with distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        processes=True,
        scheduler_kwargs={"dashboard": False},
    ) as local:
        command = [sys.executable, "-m", "dask", "worker", local.scheduler_address, *WORKER.split()]
        workers = [
            subprocess.Popen(
                [*command, "--name", f"worker-{n}", "--local-directory", tmp_path],
                env=os.environ | {"OMP_NUM_THREADS": "1"},
            )
            for n in range(2)
        ]
        try:
            local.wait_for_workers(2, timeout=120)
            yield local, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_results_equal_local_ones_though_a_worker_is_killed_midway(cluster, db, tmp_path):
    local, workers = cluster
    # The words say nothing of these ages, so a lost or misplaced fold would change the scores.
    add(db, tmp_path, [r | {"age": (25, 45)[n // 8 % 2]} for n, r in enumerate(aged_rows(60))])
    command = ("eval", "--db", db, "--model", "ngram-svm", "--split", "cv", "--repeats", 4)

    def kill_a_worker_at_work():
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            states = {state.name: state for state in list(local.scheduler.workers.values())}
            if local.scheduler.n_tasks > 4 and states["worker-0"].processing:
                workers[0].kill()
                return True
            time.sleep(0.002)
        return False

    with ThreadPoolExecutor(1) as pool:
        killed = pool.submit(kill_a_worker_at_work)
        remote = profile_json(*command, "--scheduler", local.scheduler_address)
    assert killed.result() and len(local.scheduler.workers) == 1
    assert remote["results"] == profile_json(*command)["results"]
