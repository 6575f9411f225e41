from contextlib import ExitStack

import pytest

from crawler.practice import serve

from .making import Maker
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
