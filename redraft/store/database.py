"""Opening the store, and the few statements that differ between databases."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from redraft.domain.errors import BadInput

REVISION = "0001"


class Database:
    def __init__(self, engine: AsyncEngine) -> None:
        self.engine = engine
        # SQLite takes one writer at a time, and has the others sleep and poll; a queue is faster.
        self._turn = asyncio.Lock() if engine.dialect.name == "sqlite" else nullcontext()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        async with self._turn, self.engine.begin() as connection:
            yield connection

    async def rows(self, query: sa.Executable) -> list[sa.RowMapping]:
        async with self.engine.connect() as connection:
            return list((await connection.execute(query)).mappings())

    async def write(self, *statements: sa.Executable) -> None:
        """Runs the statements in one transaction."""
        async with self.transaction() as connection:
            for statement in statements:
                await connection.execute(statement)

    def insert_new(self, table: sa.Table, **values: object) -> sa.Insert:
        """An insert that leaves an existing row alone, so that a retry changes nothing."""
        return sqlite.insert(table).values(values).on_conflict_do_nothing()

    def upsert(self, table: sa.Table, **values: object) -> sa.Insert:
        statement = sqlite.insert(table).values(values)
        return statement.on_conflict_do_update(
            index_elements=table.primary_key, set_={name: statement.excluded[name] for name in values}
        )


@asynccontextmanager
async def open_database(home: Path) -> AsyncIterator[Database]:
    """The store of this home, migrated to this release's schema."""
    path = home / "redraft.db"
    engine = create_async_engine(
        sa.URL.create("sqlite+aiosqlite", database=str(path)),
        connect_args={"timeout": 30},
        pool_size=16,
        hide_parameters=True,
        json_serializer=partial(json.dumps, ensure_ascii=False),
    )
    sa.event.listen(engine.sync_engine, "connect", _tune_sqlite)
    try:
        try:
            home.mkdir(parents=True, exist_ok=True, mode=0o700)
            with FileLock(home / "migrate.lock"):
                async with engine.begin() as connection:
                    await connection.run_sync(_migrate)
        except (OSError, sa.exc.DatabaseError) as error:
            cause = getattr(error, "orig", error)
            raise BadInput(f"Cannot open the store at {path}: {cause}. Check REDRAFT_HOME.") from error
        yield Database(engine)
    finally:
        await engine.dispose()


def _tune_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA journal_mode=WAL")
    cursor.execute("PRAGMA foreign_keys=ON")
    cursor.close()


def _migrate(connection: sa.Connection) -> None:
    if sa.inspect(connection).has_table("alembic_version"):
        stored = connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""
        if stored == REVISION:
            return
        if stored > REVISION:
            raise BadInput(f"The store was written by a newer release (schema {stored}). Upgrade Redraft.")
    # Alembic is slow to import, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    # The sqlite3 module opens no transaction for DDL, which would let a crash leave half a schema.
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "redraft.store:migrations")
    command.upgrade(config, "head")
