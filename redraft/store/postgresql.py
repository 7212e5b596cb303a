"""The store in PostgreSQL, through asyncpg, with a schema for each space but `default`."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TypeVar

import sqlalchemy as sa
from asyncpg import InterfaceError, PostgresError
from pydantic import SecretStr
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from redraft.errors import BadInput
from redraft.store.encoding import dump_jsonb, load_jsonb, make_parameters_storable
from redraft.store.schema import migrate
from redraft.store.tables import SPACE_TABLES, metadata

T = TypeVar("T")

CONNECT_SECONDS = 5
STATEMENT_SECONDS = 45

_SCHEMA = "space_{}"
_MIGRATION_LOCK = int.from_bytes(b"redraft")
_WITHIN = sa.select(sa.func.set_config("search_path", sa.bindparam("schema"), True))


class Postgresql:
    setting = "REDRAFT_DATABASE_URL"
    insert = staticmethod(insert)

    def __init__(
        self, engine: AsyncEngine, schema: str | None = None, held: AsyncConnection | None = None
    ) -> None:
        self._engine, self.schema, self._held = engine, schema, held

    async def has_space(self, space: str) -> bool:
        return await self.read(lambda connection: sa.inspect(connection).has_schema(_SCHEMA.format(space)))

    async def of_space(self, space: str) -> "Postgresql":
        server = Postgresql(self._engine, _SCHEMA.format(space))
        await server.transact(partial(_migrate_alone, server.schema))
        return server

    async def transact(self, work: Callable[[sa.Connection], T], *, short: bool = False) -> T:
        if self._held:
            return await self._held.run_sync(work)
        async with self._engine.begin() as connection:
            await self._enter(connection)
            return await connection.run_sync(work)

    read = transact

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator["Postgresql"]:
        async with self._engine.execution_options(isolation_level="REPEATABLE READ").begin() as connection:
            await self._enter(connection)
            yield Postgresql(self._engine, self.schema, connection)

    async def compact(self) -> None:
        """Frees the deleted rows' room. FULL would lock each table for as long as it takes to copy."""
        within = f'"{self.schema}".' if self.schema else ""
        async with self._engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
            for table in SPACE_TABLES if self.schema else metadata.sorted_tables:
                await connection.exec_driver_sql(f'VACUUM {within}"{table.name}"')

    async def _enter(self, connection: AsyncConnection) -> None:
        if self.schema:
            # For this transaction alone, since all spaces share the pool.
            await connection.execute(_WITHIN, {"schema": f'"{self.schema}"'})


@asynccontextmanager
async def open_postgresql(url: SecretStr) -> AsyncIterator[Postgresql]:
    # asyncpg reads `sslmode` and its kin only from a URL that it is handed whole.
    engine = create_async_engine(
        "postgresql+asyncpg://",
        connect_args={
            "dsn": url.get_secret_value(),
            "timeout": CONNECT_SECONDS,
            # Without it, a query to a host that has vanished waits for ever.
            "command_timeout": STATEMENT_SECONDS,
        },
        # A connection beyond the pool's size would be opened and closed for each use.
        pool_size=10,
        max_overflow=0,
        # The ledger's check-and-charge and the migration must each see what they waited for.
        isolation_level="READ COMMITTED",
        pool_pre_ping=True,
        hide_parameters=True,
        json_serializer=dump_jsonb,
        json_deserializer=load_jsonb,
    )
    make_parameters_storable(engine.sync_engine)
    try:
        yield await _prepared(Postgresql(engine))
    finally:
        await engine.dispose()


async def _prepared(server: Postgresql) -> Postgresql:
    try:
        await server.transact(partial(_migrate_alone, None))
    except (OSError, ValueError, OverflowError, InterfaceError, PostgresError, sa.exc.DBAPIError) as error:
        cause = getattr(error, "orig", error)
        cause = cause.__cause__ or cause
        if isinstance(error, TimeoutError):
            cause = f"no answer within {CONNECT_SECONDS} seconds"
        elif not isinstance(cause, OSError | PostgresError):
            # The parser's own message quotes parts of the URL.
            cause = "the URL's host, port or options (such as sslmode) are wrong"
        raise BadInput(f"Cannot open the PostgreSQL store: {cause}. Check REDRAFT_DATABASE_URL.") from None
    return server


def _migrate_alone(schema: str | None, connection: sa.Connection) -> None:
    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    if schema and not sa.inspect(connection).has_schema(schema):
        connection.execute(sa.schema.CreateSchema(schema))
    migrate(connection, Postgresql.setting, is_main=not schema)
