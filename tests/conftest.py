"""Fixtures for every test: an isolated environment, and a database on each backend."""

import os
import uuid
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import create_engine, make_url

from corpus.database import Database

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

REAL_DATA = Path(os.environ.get("CORPUS_DATA", Path(__file__).parents[2] / "shared" / "data"))


def unavailable(what):
    """Skip for want of a server or a model, except in CI, which must have them all."""
    if os.environ.get("CI"):
        pytest.fail(f"CI lacks {what}")
    pytest.skip(f"needs {what}")


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CORPUS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("CORPUS_DB", raising=False)
        yield


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("needs the third-party corpora (CORPUS_DATA)")
    return REAL_DATA


@pytest.fixture
def postgres_url():
    server = os.environ.get("CORPUS_TEST_POSTGRES")
    if not server:
        unavailable("a PostgreSQL server (CORPUS_TEST_POSTGRES)")
    url = make_url(server).set(drivername="postgresql+psycopg")
    name = f"test_{uuid.uuid4().hex}"
    admin = create_engine(url, isolation_level="AUTOCOMMIT")
    with admin.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    admin.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_location(request, tmp_path):
    """Where to make a database, once for each backend."""
    if request.param == "sqlite":
        return str(tmp_path / "corpus.db")
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def any_db(any_location):
    with Database(any_location) as database:
        yield database


@pytest.fixture
def db(tmp_path):
    with Database(tmp_path / "corpus.db") as database:
        yield database
