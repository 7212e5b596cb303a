import pytest

from tests.stand_in.embeddings import Embedder, model_files


@pytest.fixture
def embedder():
    try:
        model_files()
    except FileNotFoundError:
        pytest.skip("the embedding model is absent: run `python -m tests.stand_in.embeddings --download`")
    with Embedder() as server:
        yield server
