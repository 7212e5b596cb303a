"""The store: one set of statements, run on SQLite or on PostgreSQL."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import sqlalchemy as sa

from redraft.domain.errors import StoreDown
from redraft.settings import Settings
from redraft.store.sqlite import Sqlite, open_sqlite

if TYPE_CHECKING:
    from redraft.store.postgresql import Postgresql

T = TypeVar("T")

_MOST_SETTLED = 256


class Database:
    def __init__(self, driver: "Sqlite | Postgresql") -> None:
        self._driver = driver
        self._settled: dict[tuple[str, str], Any] = {}

    async def rows(self, query: sa.Executable) -> list[sa.RowMapping]:
        with self._naming_outage():
            return await self._driver.read(lambda connection: list(connection.execute(query).mappings()))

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

    async def transaction(self, work: Callable[[sa.Connection], T]) -> T:
        with self._naming_outage():
            return await self._driver.transact(work)

    async def write(self, *statements: sa.Executable) -> None:
        """Runs the statements in one transaction."""

        def run(connection: sa.Connection) -> None:
            for statement in statements:
                connection.execute(statement)

        await self.transaction(run)

    def insert_new(self, table: sa.Table, **values: object) -> sa.Insert:
        """An insert that leaves an existing row alone, so that a retry changes nothing."""
        return self._driver.insert(table).values(values).on_conflict_do_nothing()

    def upsert(self, table: sa.Table, **values: object) -> sa.Insert:
        statement = self._driver.insert(table).values(values)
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
            raise StoreDown(
                f"The store in {self._driver.setting} does not answer ({cause}). Check it."
            ) from None


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    """PostgreSQL if the settings name it, else the SQLite file of their home; migrated to this release."""
    if settings.database_url:
        from redraft.store.postgresql import open_postgresql

        async with open_postgresql(settings.database_url) as server:
            yield Database(server)
    else:
        async with open_sqlite(settings.home) as file:
            yield Database(file)
