import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from redraft.domain.errors import BadInput
from redraft.settings import Settings
from redraft.store.database import REVISION, open_database
from redraft.store.tables import metadata


async def test_the_migrations_build_the_schema_that_the_code_expects(database):
    async with database.transaction() as connection:
        context = await connection.run_sync(MigrationContext.configure)
        differences = await connection.run_sync(lambda _: compare_metadata(context, metadata))
        revision = await connection.run_sync(lambda _: context.get_current_revision())

    assert (differences, revision) == ([], REVISION)


async def test_a_store_from_a_newer_release_is_refused(database, settings):
    await database.write(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    setting = "REDRAFT_DATABASE_URL" if settings.database_url else "REDRAFT_HOME"

    with pytest.raises(BadInput, match=f"{setting} was written by a newer release"):
        async with open_database(settings):
            pass


async def test_a_damaged_store_is_named(home):
    home.mkdir()
    (home / "redraft.db").write_text("not a database, but long enough to have a header" * 9)

    with pytest.raises(BadInput, match=r"redraft\.db"):
        async with open_database(Settings(home=home)):
            pass
