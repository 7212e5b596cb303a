import pytest

from tests.starter.web.serving import serve


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """A real `redraft serve` process, with a stand-in that writes sound content and passes it."""
    with serve(tmp_path_factory.mktemp("served")) as running:
        yield running
