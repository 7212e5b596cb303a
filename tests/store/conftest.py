from uuid import uuid4

import asyncpg
import pytest

from redraft.settings import Settings
from redraft.store.database import open_database
from tests.postgres import running_postgres


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as url:
        yield url


@pytest.fixture
async def postgres_url(postgres):
    """The URL of a new, empty database."""
    name = f"test_{uuid4().hex}"
    connection = await asyncpg.connect(f"{postgres}/postgres")
    await connection.execute(f"CREATE DATABASE {name}")
    await connection.close()
    return f"{postgres}/{name}"


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, home):
    url = request.getfixturevalue("postgres_url") if request.param == "postgresql" else None
    return Settings(home=home, database_url=url)


@pytest.fixture
async def database(settings):
    """In this folder, a test that uses the store runs on both databases."""
    async with open_database(settings) as opened:
        yield opened
