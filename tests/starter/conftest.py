import pytest

from tests.starter.commands import Commands


@pytest.fixture
def redraft(tmp_path):
    with Commands(tmp_path) as commands:
        yield commands
