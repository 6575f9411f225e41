"""Kills, Ctrl-C, a restarting server and other programs on the same database."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner
from sqlalchemy import func, select

from corpus.commands import main
from corpus.database import Database
from corpus.database.schema import authors, crawls, drops, nicknames, profiles, threads
from crawler.kinds import Kind
from crawler.practice import faults, invent_network
from tests.conftest import unavailable

from .running import Crawler, wait_until


class Gate:
    """A fault that holds a request in flight until it is opened."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def __call__(self, ask, answer):
        self.reached.set()
        self.opened.wait(60)
        return answer(ask)


def held(crawl, **options):
    """A crawl that is waiting for its second page of posts."""
    gate = Gate()
    crawl.served.fault = faults.only(gate, kind=Kind.POSTS, after=1, times=1)
    running = crawl.start(**options)
    assert gate.reached.wait(60)
    return running, gate


def snapshot(crawl):
    funnel = drops.c["reason", "age_min", "gender", "posts"]
    return (
        crawl.kept(),
        set(crawl.query(select(*funnel))),
        set(crawl.query(select(*authors.c["user_id", "birth_date", "gender"]))),
        set(crawl.query(select(*threads.c["platform_id", "title"]))),
        [crawl.query(select(func.count()).select_from(table)) for table in (nicknames, profiles)],
    )


@pytest.mark.parametrize(
    ("kills", "options"), [(20, {}), (5, {"route": "threads"}), (5, {"words_per_author": 300})]
)
def test_kills_at_random_moments_change_no_row(crawler_of, tmp_path, kills, options):
    crawl = crawler_of(invent_network(forums=4, authors=14))
    options = {"directory": crawl.served.directory, **options}
    undisturbed = Crawler(crawl.served, tmp_path, str(tmp_path / "undisturbed.db"))
    undisturbed(**options)
    random, log = Random(kills), crawl.served.log
    most = len(log) // kills
    for _ in range(kills):
        log.clear()
        running, requests = crawl.start(**options), random.randint(1, most)
        wait_until(lambda: len(log) >= requests or not running.process.is_alive())  # noqa: B023
        time.sleep(random.random() * 0.01)
        running.process.kill()
        assert running.wait().status == -signal.SIGKILL
    assert crawl.kept()
    crawl(**options)
    assert snapshot(crawl) == snapshot(undisturbed)


@pytest.fixture
def crawl(make, crawler_of, any_location):
    forum = make.forum()
    for _ in range(3):
        make.member(forum, posts=20)
    return crawler_of(make.network, any_location)


def test_ctrl_c_does_not_wait_for_the_server_and_no_arguments_resume(crawl):
    running, gate = held(crawl)
    os.kill(running.process.pid, signal.SIGINT)
    outcome = running.wait(20)  # The gate would hold the request for a minute.
    gate.opened.set()
    assert (outcome.status, "run the same command again" in outcome.stdout) == (130, True)
    assert len(crawl.kept()) == 15
    # Should it not resume, the proxy keeps its requests for the real directory on this machine.
    crawl(forums=None, env={"https_proxy": crawl.served.directory})
    assert crawl.is_right()


def test_ctrl_c_is_heard_while_another_program_holds_the_database(make, crawler_of):
    make.member(make.forum(), posts=20)
    crawl = crawler_of(make.network)
    running, gate = held(crawl)
    with Database(crawl.location) as db, db.write():
        gate.opened.set()
        time.sleep(0.2)
        os.kill(running.process.pid, signal.SIGINT)
        assert running.wait(20).status == 130


def test_a_second_crawl_is_refused_and_a_killed_one_leaves_no_lock(crawl):
    running, gate = held(crawl)
    assert "Another crawl is running" in crawl(status=1).stderr
    assert not crawl.served.log
    running.process.kill()
    running.wait()
    gate.opened.set()
    crawl()
    assert crawl.is_right()


def test_someone_forgotten_with_their_page_in_flight_stays_out(crawl):
    running, gate = held(crawl)
    (address,) = crawl.served.addresses.values()
    user_id = crawl.served.log[-1].item
    for command in (["stats"], ["forget", f"{address}?act=Profile&MID={user_id}"]):
        result = CliRunner().invoke(main, [*command, "--db", crawl.location])
        assert result.exit_code == 0, result.output
    gate.opened.set()
    assert running.wait().status == 0
    others = [post for post in crawl.served.network.expected() if post.user_id != user_id]
    for route in ("members", "threads"):
        assert crawl.kept() == others
        crawl(route=route, recheck_days=0)
        assert user_id not in {ask.item for ask in crawl.served.log}
    assert crawl.kept() == others


def test_other_programs_write_while_a_crawl_runs_at_full_speed(crawler_of, tmp_path):
    crawl = crawler_of(invent_network(forums=2, authors=20))
    (tmp_path / "posts.csv").write_text("text\nuna frase\n")
    running = crawl.start()
    wait_until(lambda: crawl.asked(Kind.POSTS))
    for source in ("a", "b", "c"):
        command = [
            "import",
            str(tmp_path / "posts.csv"),
            "--source",
            source,
            "--db",
            crawl.location,
        ]
        result = CliRunner().invoke(main, command)
        assert result.exit_code == 0, result.output
    assert running.wait().status == 0
    assert crawl.is_right()


@pytest.fixture
def own_postgres():
    """A throw-away server: its URL, and a function that runs `pg_ctl` on it."""
    found = [shutil.which("pg_ctl"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))]
    if not found[-1]:
        unavailable("PostgreSQL's pg_ctl")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def pg_ctl(*arguments):
            command = [found[-1], "-D", f"{folder}/data", "-s", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        pg_ctl("init", "-o", "-U ada -A trust -E UTF8 --locale=C --no-sync")
        pg_ctl("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        yield f"postgresql://ada:hunter2@127.0.0.1:{port}/postgres", pg_ctl
        pg_ctl("stop", "-m", "immediate")


def test_a_crawl_outlasts_restarts_of_postgresql_and_keeps_its_lock(make, crawler_of, own_postgres):
    url, pg_ctl = own_postgres
    forum = make.forum()
    for _ in range(12):
        make.member(forum, posts=20)
    crawl = crawler_of(make.network, url)
    running, first = held(crawl)
    second = Gate()
    crawl.served.fault = faults.only(second, kind=Kind.POSTS, after=3, times=1)
    threading.Timer(0.05, first.opened.set).start()  # The page arrives while the server is away.
    pg_ctl("restart", "-l", "log", "-m", "immediate")
    assert second.reached.wait(60)
    assert "Another crawl is running" in crawl(status=1).stderr
    pg_ctl("restart", "-l", "log", "-m", "fast")
    second.opened.set()
    outcome = running.wait()
    assert outcome.status == 0
    assert "hunter2" not in outcome.stdout + outcome.stderr + str(crawl.query(select(crawls)))
    assert crawl.is_right()


def test_after_a_kill_the_database_file_alone_holds_the_posts(make, crawler_of, tmp_path):
    make.member(make.forum(), posts=20)
    crawl = crawler_of(make.network)
    running, gate = held(crawl, delay=0.3)
    running.process.kill()
    running.wait()
    gate.opened.set()
    shutil.copy(crawl.location, tmp_path / "copy.db")
    assert len(Crawler(crawl.served, tmp_path, str(tmp_path / "copy.db")).kept()) == 15
