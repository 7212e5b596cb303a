"""Opening the store, and the few statements that differ between databases."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from pydantic import SecretStr
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from redraft.domain.errors import BadInput, StoreDown
from redraft.settings import Settings
from redraft.store.encoding import dump_json, dump_jsonb, load_jsonb, storable
from redraft.store.tables import metadata

REVISION = "0002"
CONNECT_SECONDS = 5
STATEMENT_SECONDS = 45

_MOST_SETTLED = 64
_MIGRATION_LOCK = int.from_bytes(b"redraft")
_version = sa.Table(
    "alembic_version", sa.MetaData(), sa.Column("version_num", sa.String(32), primary_key=True)
)


class Database:
    def __init__(self, engine: AsyncEngine) -> None:
        self.engine = engine
        self._settled: dict[tuple[str, str], Any] = {}
        # SQLite takes one writer at a time, and has the others sleep and poll; a queue is faster.
        self._turn = asyncio.Lock() if engine.dialect.name == "sqlite" else nullcontext()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        with self._naming_outage():
            async with self._turn, self.engine.begin() as connection:
                yield connection

    async def rows(self, query: sa.Executable) -> list[sa.RowMapping]:
        with self._naming_outage():
            async with self.engine.connect() as connection:
                return list((await connection.execute(query)).mappings())

    async def settled(self, column: sa.Column[Any], row_id: str) -> Any:
        """A value that no longer changes once its id is handed on. A round's steps read the same few."""
        key = (column.table.name, row_id)
        if (value := self._settled.pop(key, None)) is None:
            [row] = await self.rows(sa.select(column).where(column.table.c.id == row_id))
            value = row[column.name]
        self._settled[key] = value
        if len(self._settled) > _MOST_SETTLED:
            del self._settled[next(iter(self._settled))]
        return value

    async def write(self, *statements: sa.Executable) -> None:
        """Runs the statements in one transaction."""
        async with self.transaction() as connection:
            for statement in statements:
                await connection.execute(statement)

    def insert_new(self, table: sa.Table, **values: object) -> sa.Insert:
        """An insert that leaves an existing row alone, so that a retry changes nothing."""
        return self._insert(table).values(values).on_conflict_do_nothing()

    def upsert(self, table: sa.Table, **values: object) -> sa.Insert:
        statement = self._insert(table).values(values)
        return statement.on_conflict_do_update(
            index_elements=table.primary_key, set_={name: statement.excluded[name] for name in values}
        )

    @contextmanager
    def _naming_outage(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.IntegrityError, sa.exc.DataError):
            raise
        # A driver lets the socket's own errors through.
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, OSError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0][:200] or "no answer in time"
            setting = "REDRAFT_HOME" if self.engine.name == "sqlite" else "REDRAFT_DATABASE_URL"
            raise StoreDown(f"The store in {setting} does not answer ({cause}). Check it.") from None

    def _insert(self, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
        return sqlite.insert(table) if self.engine.name == "sqlite" else postgresql.insert(table)


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    """PostgreSQL if the settings name it, else the SQLite file of their home; migrated to this release."""
    url = settings.database_url
    engine = _postgresql(url) if url else _sqlite(settings.home)
    sa.event.listen(engine.sync_engine, "before_cursor_execute", _storable_parameters, retval=True)
    try:
        await (_prepare_postgresql(engine) if url else _prepare_sqlite(engine, settings.home))
        yield Database(engine)
    finally:
        await engine.dispose()


def _sqlite(home: Path) -> AsyncEngine:
    engine = create_async_engine(
        sa.URL.create("sqlite+aiosqlite", database=str(home / "redraft.db")),
        connect_args={"timeout": 30},
        pool_size=16,
        hide_parameters=True,
        json_serializer=dump_json,
    )
    sa.event.listen(engine.sync_engine, "connect", _tune_sqlite)
    return engine


def _postgresql(url: SecretStr) -> AsyncEngine:
    # asyncpg reads `sslmode` and its kin only from a URL that it is handed whole.
    return create_async_engine(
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


async def _prepare_sqlite(engine: AsyncEngine, home: Path) -> None:
    try:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(home / "migrate.lock"):
            async with engine.begin() as connection:
                await connection.run_sync(_migrate, "REDRAFT_HOME")
    except (OSError, sa.exc.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        path = engine.url.database
        raise BadInput(f"Cannot open the store at {path}: {cause}. Check REDRAFT_HOME.") from error


async def _prepare_postgresql(engine: AsyncEngine) -> None:
    from asyncpg import InterfaceError, PostgresError

    try:
        async with engine.begin() as connection:
            await connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            await connection.run_sync(_migrate, "REDRAFT_DATABASE_URL")
    except (OSError, ValueError, OverflowError, InterfaceError, PostgresError, sa.exc.DBAPIError) as error:
        cause = getattr(error, "orig", error)
        cause = cause.__cause__ or cause
        if isinstance(error, TimeoutError):
            cause = f"no answer within {CONNECT_SECONDS} seconds"
        elif not isinstance(cause, OSError | PostgresError):
            # The parser's own message quotes parts of the URL.
            cause = "the URL's host, port or options (such as sslmode) are wrong"
        raise BadInput(f"Cannot open the PostgreSQL store: {cause}. Check REDRAFT_DATABASE_URL.") from None


def _storable_parameters(
    _connection: object, _cursor: object, statement: str, parameters: Any, _context: object, _many: bool
) -> tuple[str, Any]:
    if isinstance(parameters, list):
        return statement, [tuple(map(storable, row)) for row in parameters]
    return statement, tuple(map(storable, parameters))


def _tune_sqlite(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA journal_mode=WAL")
    cursor.execute("PRAGMA foreign_keys=ON")
    cursor.close()


def _migrate(connection: sa.Connection, setting: str) -> None:
    known = sa.inspect(connection).has_table(_version.name)
    stored = connection.scalar(sa.select(_version)) if known else None
    if stored == REVISION:
        return
    if stored and stored > REVISION:
        raise BadInput(
            f"The store in {setting} was written by a newer release (schema {stored}). Upgrade Redraft."
        )
    if connection.dialect.name == "sqlite":
        # The sqlite3 module opens no transaction for DDL, which would let a crash leave half a schema.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    if stored:
        upgrade(connection, REVISION)
    else:
        # A new store needs no Alembic, which is slow to import.
        metadata.create_all(connection, checkfirst=False)
        _version.create(connection)
        connection.execute(_version.insert().values(version_num=REVISION))


def upgrade(connection: sa.Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "redraft.store:migrations")
    command.upgrade(config, revision)
