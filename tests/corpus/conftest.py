import pytest

from corpus.embeddings import embed
from corpus.errors import CorpusError
from tests.conftest import unavailable


@pytest.fixture(scope="session")
def default_encoder():
    try:
        embed(["ciao"])
    except CorpusError:
        unavailable("the default encoder from Hugging Face")
