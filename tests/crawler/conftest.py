from contextlib import ExitStack

import pytest
from sqlalchemy import delete

from corpus.database import Database
from corpus.database.schema import metadata, settings
from crawler.practice import serve

from .making import Maker
from .offline import OfflineCrawler
from .running import Crawler


@pytest.fixture
def make():
    return Maker()


@pytest.fixture
def crawler_of(tmp_path):
    """Serves a network for the length of the test, and gives a crawler of it."""
    with ExitStack() as stack:
        yield lambda network, location=None: Crawler(
            stack.enter_context(serve(network)), tmp_path, location
        )


@pytest.fixture
def offline(make, db):
    """Gives a crawler, without sockets, of the forums made so far."""
    return lambda database=db: OfflineCrawler(make.network, database)


@pytest.fixture(scope="session")
def shared_db(tmp_path_factory):
    with Database(tmp_path_factory.mktemp("shared") / "corpus.db") as db:
        yield db


@pytest.fixture
def db(shared_db):
    """One database for all, emptied each time: making another would take longer than most tests."""
    with shared_db.write() as connection:
        for table in reversed(metadata.sorted_tables):
            if table is not settings:
                connection.execute(delete(table))
    return shared_db
