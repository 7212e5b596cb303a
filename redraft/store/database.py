"""The store: one set of statements, run on SQLite or on PostgreSQL.

A `Database` reaches one space's tables and no others: a file of their own in SQLite, a schema in PostgreSQL.
So no query names a space, and none can forget to.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import sqlalchemy as sa

from redraft.errors import OTHER_STORE, MissingRecord, NotFound, StoreDown
from redraft.ids import job_of
from redraft.settings.loading import Settings
from redraft.spaces import DEFAULT_SPACE, checked_space, space_of
from redraft.store.remembering import Remembered
from redraft.store.sqlite import Sqlite, open_sqlite
from redraft.store.tables import erasures, jobs, spaces

if TYPE_CHECKING:
    from redraft.store.postgresql import Postgresql

T = TypeVar("T")

_ERASURES = sa.select(sa.func.count().label("made")).select_from(erasures)
_SPACES = sa.select(spaces.c.id).order_by(spaces.c.id)

_counted: ContextVar["dict[Database, int]"] = ContextVar("counted_erasures")


class Change(NamedTuple):
    """Building a statement costs more than running it, so a frequent one is built once, without values."""

    statement: sa.Executable
    values: Mapping[str, object]


class Database:
    def __init__(
        self, driver: "Sqlite | Postgresql", space: str = DEFAULT_SPACE, main: "Database | None" = None
    ) -> None:
        self._driver, self.space = driver, space
        self.main: Database = main or self
        """The space `default`, which also has the installation's tables."""
        self.is_new = False
        """Whether this process made the space."""
        self.insert: Callable[[sa.Table], Any] = driver.insert
        """The dialect's own, which can say what to do on a conflict."""
        self._spaces = {space: self}
        self._opening = asyncio.Lock()
        # One for all spaces, so that work in any of them lets go of what an idle one has read.
        self._remembered: Remembered = main._remembered if main else Remembered()
        # How many of each have been answered, which tells a busy store from one that is down.
        self.reads = self.writes = 0

    async def in_space(self, space: str, *, make: bool = True) -> "Database":
        """A space is made, or migrated, when it is first used. Without `make`, a new name is NotFound."""
        main, database = self.main, await self._opened(space, make=make)
        # Each time, since another process may have erased it.
        if make and space != DEFAULT_SPACE and not await main.value(spaces.c.id, space):
            await main.write(main.insert_new(spaces, id=space))
            database.is_new = True
        return database

    async def _opened(self, space: str, *, make: bool = True) -> "Database":
        main = self.main
        if space not in main._spaces:
            async with main._opening:
                if space not in main._spaces:
                    with self._naming_outage():
                        if not (make or await main._driver.has_space(checked_space(space))):
                            raise NotFound(f"There is no space {space!r}. `redraft space list` shows them.")
                        driver = await main._driver.of_space(checked_space(space))
                    main._spaces[space] = Database(driver, space, main)
        return main._spaces[space]

    async def for_workflow(self, workflow_id: str) -> "Database":
        """For a worker, which serves all spaces: the one that the id names, or else this one."""
        if (space := space_of(workflow_id)) == DEFAULT_SPACE:
            return self
        # A job from before there were spaces may have such an id.
        if space not in self.main._spaces and await self.main.value(jobs.c.id, job_of(workflow_id)):
            return self.main
        return self.main._spaces.get(space) or await self.in_space(space)

    async def every_space(self) -> "list[Database]":
        named = await self.main.rows(_SPACES)
        names = dict.fromkeys([DEFAULT_SPACE, *(row["id"] for row in named)])
        return [await self._opened(name) for name in names]

    async def rows(self, query: sa.Executable, **values: object) -> list[sa.RowMapping]:
        return await self.read(lambda connection: list(connection.execute(query, values).mappings()))

    async def read(self, work: Callable[[sa.Connection], T]) -> T:
        with self._naming_outage():
            result = await self._driver.read(work)
        self.reads += 1
        return result

    @asynccontextmanager
    async def snapshot(self) -> "AsyncIterator[Database]":
        """The space as it is now, for reading, whatever is written meanwhile."""
        async with self._driver.snapshot() as driver:
            yield Database(driver, self.space, self.main)

    async def erasures(self) -> int:
        """What a process remembers of the space holds only while this number stays the same."""
        counted = _counted.get({})
        if self not in counted:
            counted[self] = int((await self.rows(_ERASURES))[0]["made"])
        return counted[self]

    async def compact(self) -> None:
        """Clears what was deleted out of the space's files, as far as the database allows."""
        with self._naming_outage():
            await self._driver.compact()
        await self.empty_log()

    async def empty_log(self) -> None:
        """SQLite's write-ahead log holds earlier states of its pages. PostgreSQL's is beyond reach."""
        if isinstance(self._driver, Sqlite):
            with self._naming_outage():
                await self._driver.empty_log()

    async def value(self, column: sa.Column[Any], row_id: str) -> Any:
        """None if no row has the id."""
        rows = await self.rows(_by_id(column), id=row_id)
        return rows[0][column.name] if rows else None

    async def settled(self, column: sa.Column[Any], row_id: str) -> Any:
        """A value that no longer changes once its id is handed on. A round's steps read the same few."""
        value = await self.remembered((column.table.name, row_id), partial(self.value, column, row_id))
        if value is None:
            raise MissingRecord(row_id, f"The store lacks the record {row_id!r}. {OTHER_STORE}")
        return value

    async def remembered(self, name: Hashable, load: Callable[[], Awaitable[T]]) -> T:
        """What `load` gave lately, unless something has been erased since. Its callers must not change it."""
        key = self, await self.erasures(), name
        value: T = self._remembered.get(key) or await load()
        self._remembered.keep(key, value)
        return value

    async def transaction(self, work: Callable[[sa.Connection], T], *, short: bool = False) -> T:
        """`short` work changes a few rows of no great size, and so may run on the event loop."""
        with self._naming_outage():
            result = await self._driver.transact(work, short=short)
        self.writes += 1
        return result

    async def write(self, *changes: Change | sa.Executable, short: bool = False) -> None:
        """Makes the changes in one transaction."""

        def run(connection: sa.Connection) -> None:
            for change in changes:
                connection.execute(*(change if isinstance(change, Change) else Change(change, {})))

        await self.transaction(run, short=short)

    def insert_new(self, table: sa.Table, **values: object) -> Change:
        """An insert that leaves an existing row alone, so that a retry changes nothing."""
        return Change(_insert(self.insert, table, ()), values)

    def upsert(self, table: sa.Table, **values: object) -> Change:
        return Change(_insert(self.insert, table, tuple(values)), values)

    @contextmanager
    def _naming_outage(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.IntegrityError, sa.exc.DataError):
            raise
        # A driver lets the socket's own errors through.
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, sqlite3.DatabaseError, OSError) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0][:200] or "no answer in time"
            raise StoreDown(
                f"The store in {self._driver.setting} does not answer ({cause}). Check it."
            ) from None


@contextmanager
def counting_erasures_once() -> Iterator[None]:
    """For one step, which reads many records. The next step sees an erasure that came meanwhile."""
    token = _counted.set({})
    try:
        yield
    finally:
        _counted.reset(token)


@cache
def _by_id(column: sa.Column[Any]) -> sa.Executable:
    return sa.select(column).where(column.table.c.id == sa.bindparam("id"))


@cache
def _insert(insert: Callable[[sa.Table], Any], table: sa.Table, replaced: tuple[str, ...]) -> sa.Executable:
    new = insert(table)
    changes = {name: new.excluded[name] for name in replaced}
    statement: sa.Executable = (
        new.on_conflict_do_update(index_elements=table.primary_key, set_=changes)
        if changes
        else new.on_conflict_do_nothing()
    )
    return statement


@asynccontextmanager
async def open_database(settings: Settings, *, make_space: bool = True) -> AsyncIterator[Database]:
    """The settings' space, in PostgreSQL if they name it and else in their home; migrated to this release."""
    if settings.database_url:
        from redraft.store.postgresql import open_postgresql

        async with open_postgresql(settings.database_url) as server:
            yield await Database(server).in_space(settings.space, make=make_space)
    else:
        async with open_sqlite(settings.home) as file:
            yield await Database(file).in_space(settings.space, make=make_space)
