"""The store as SQLite files, one for each space."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, closing
from copy import copy
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.dialects.sqlite import insert

from redraft.errors import BadInput, DiskFull, ReadOnlyHome
from redraft.home import check_room, is_read_only, make_home, private_file
from redraft.store.encoding import dump_json, make_parameters_storable
from redraft.store.read_only import copy_store, refuse_changes
from redraft.store.schema import migrate
from redraft.store.sqlite_writes import BUSY_SECONDS, Writes

T = TypeVar("T")

# A file uses one at a time. With only one for all, a space would hold its lock while another's write waits.
_MOST_THREADS = 32


class Sqlite:
    """An async driver would cross to a thread five times for each statement, at more cost than the work."""

    setting = "REDRAFT_HOME"
    insert = staticmethod(insert)

    def __init__(self, path: Path, threads: ThreadPoolExecutor, opened: ExitStack, *, is_main: bool) -> None:
        self.path, self._threads, self._opened = path, threads, opened
        if read_only := is_read_only(path.parent) and path.exists():
            path = _copied(path, opened)
        self._engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            connect_args={"timeout": BUSY_SECONDS},
            hide_parameters=True,
            json_serializer=dump_json,
        )
        opened.callback(self._engine.dispose)
        sa.event.listen(self._engine, "connect", _tune)
        sa.event.listen(self._engine, "handle_error", _keep_connection)
        make_parameters_storable(self._engine)
        _prepare(self._engine, path, is_main)
        if read_only:
            self._engine.dispose()
            sa.event.listen(self._engine, "connect", refuse_changes)
        # Taking a connection from the pool costs as much as a query.
        self._reader: Callable[[], sa.Connection] = cache(self._connect)
        self._writes = Writes(self._connect, threads)

    def _connect(self) -> sa.Connection:
        return self._opened.enter_context(self._engine.connect())

    def _path_of(self, space: str) -> Path:
        return self.path.with_name(f"space-{space}.db")

    async def has_space(self, space: str) -> bool:
        return self._path_of(space).exists()

    async def of_space(self, space: str) -> "Sqlite":
        path = self._path_of(space)
        return await asyncio.to_thread(Sqlite, path, self._threads, self._opened, is_main=False)

    async def read(self, work: Callable[[sa.Connection], T]) -> T:
        # With a write-ahead log, a reader waits for no writer.
        return work(self._reader())

    async def transact(self, work: Callable[[sa.Connection], T], *, short: bool = False) -> T:
        try:
            return await self._writes.make(work, short=short)
        except (sa.exc.DatabaseError, sqlite3.DatabaseError) as error:
            code = getattr(getattr(error, "orig", error), "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_AUTH:
                raise ReadOnlyHome(self.path.parent) from None
            if code == sqlite3.SQLITE_FULL:
                raise DiskFull(self.path.parent) from None
            check_room(self.path.parent)
            raise

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator["Sqlite"]:
        still = copy(self)
        with self._engine.connect() as held:
            # The driver begins a transaction only for a write, and SQLite fixes its view at the first read.
            held.exec_driver_sql("BEGIN")
            held.exec_driver_sql("PRAGMA schema_version")
            still._reader = lambda: held
            yield still

    async def compact(self) -> None:
        await self.transact(lambda connection: connection.exec_driver_sql("VACUUM"))

    async def empty_log(self) -> None:
        await self.transact(lambda _: empty_log(self.path, BUSY_SECONDS))


@asynccontextmanager
async def open_sqlite(home: Path) -> AsyncIterator[Sqlite]:
    with ExitStack() as opened, ThreadPoolExecutor(_MOST_THREADS, "store") as threads:
        yield Sqlite(home / "redraft.db", threads, opened, is_main=True)


def empty_log(path: Path, seconds: float = 2) -> None:
    """Moves the write-ahead log into the file, and cuts it to nothing. It waits for those who read."""
    with closing(sqlite3.connect(path, timeout=seconds)) as connection:
        if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("another program is reading it; erase again when that has ended")


def _copied(path: Path, opened: ExitStack) -> Path:
    try:
        return copy_store(path, Path(opened.enter_context(TemporaryDirectory(prefix="redraft-"))))
    except OSError as error:
        raise BadInput(
            f"Cannot read the store at {path} through a temporary copy: {error.strerror}. "
            "Check REDRAFT_HOME and TMPDIR."
        ) from error


def _prepare(engine: sa.Engine, path: Path, is_main: bool) -> None:
    make_home(path.parent)
    try:
        # SQLite gives its side files the mode of this one.
        private_file(path)
        with FileLock(path.with_name("migrate.lock"), mode=0o600), engine.begin() as connection:
            migrate(connection, Sqlite.setting, is_main=is_main)
    except (OSError, sa.exc.DatabaseError) as error:
        check_room(path.parent)
        cause = getattr(error, "orig", error)
        raise BadInput(f"Cannot open the store at {path}: {cause}. Check REDRAFT_HOME.") from error


def _keep_connection(context: sa.engine.ExceptionContext) -> None:
    """SQLAlchemy would close one that Ctrl-C meets in a statement, and the store keeps its two for good."""
    context.is_disconnect = False


def _tune(connection: Any, _record: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")
