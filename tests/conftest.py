import os
import re
from pathlib import Path

import pytest
from hypothesis import settings

from redraft.store.database import open_database

SHARED = Path(__file__).parents[2] / "shared"
SETTING = re.compile(r"REDRAFT_(?!TEMPORAL_PROGRAM)|OPENAI_|TEMPORAL_|ENABLE_|MAX_CRITIC_|CRITIC_MODE")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# No test may find a real model, cluster or home through the developer's environment.
for name in [name for name in os.environ if SETTING.match(name)]:
    del os.environ[name]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A temporary home, and a working folder with no `.env` or `redraft.yaml`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REDRAFT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
async def database(home):
    async with open_database(home) as opened:
        yield opened


@pytest.fixture(scope="session")
def shared():
    """The folder of real course files and labelled data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the real course files are not beside this checkout")
    return SHARED
