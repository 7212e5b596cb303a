"""The writes to one SQLite file, in the order of their arrival.

SQLite takes one writer at a time, and has the others sleep and poll, so a queue is faster. A thread must win
Python's lock back from the event loop several times for each statement, at more cost than the statement. So
short transactions run on the loop, and those that wait together share one commit. Whatever may take long
runs on a thread: a commit, long work, and the wait for another process.
"""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, wait
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import sqlalchemy as sa

T = TypeVar("T")

BUSY_SECONDS = 30
# The loop does nothing else while it runs these.
_MOST_TOGETHER = 32
# These, such as a full disk, fail all that wait together.
_OF_THE_FILE = (sqlite3.Error, sa.exc.OperationalError)


@dataclass
class _Write:
    work: Callable[[sa.Connection], Any]
    short: bool
    answer: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Writes:
    def __init__(self, connect: Callable[[], sa.Connection], threads: Executor) -> None:
        self._connect, self._threads = connect, threads
        self._waiting: deque[_Write] = deque()
        self._working: asyncio.Task[None] | None = None

    async def make(self, work: Callable[[sa.Connection], T], *, short: bool) -> T:
        """Returns once the work is on the disk. Work that raises changes nothing."""
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Write(work, short, answer))
        if not self._working or self._working.done():
            self._working = asyncio.create_task(self._work_off())
        return await answer

    @cached_property
    def _connection(self) -> sa.Connection:
        connection = self._connect()
        connection.exec_driver_sql("PRAGMA busy_timeout=0")
        return connection

    @cached_property
    def _driver(self) -> sqlite3.Connection:
        driver = self._connection.connection.driver_connection
        assert isinstance(driver, sqlite3.Connection)
        return driver

    async def _work_off(self) -> None:
        while self._waiting:
            group = [self._waiting.popleft()]
            while group[0].short and self._waiting and self._waiting[0].short and len(group) < _MOST_TOGETHER:
                group.append(self._waiting.popleft())
            if not (group := [write for write in group if not write.answer.cancelled()]):
                continue
            failure: BaseException | None = None
            try:
                await self._commit(group)
            except (Exception, KeyboardInterrupt) as error:
                failure = error
            for write in (each for each in group if not each.answer.cancelled()):
                if cause := write.error or failure:
                    write.answer.set_exception(cause)
                else:
                    write.answer.set_result(write.result)

    async def _commit(self, group: list[_Write]) -> None:
        if group[0].short and self._begins_at_once():
            self._run(group)
            ending = self._threads.submit(self._end)
        else:
            ending = self._threads.submit(self._wait_and_run, group)
        try:
            await asyncio.shield(asyncio.wrap_future(ending))
        except asyncio.CancelledError:
            # A loop that ends cancels every task, and what they write as they end needs the connection.
            wait([ending])
            raise

    def _begins_at_once(self) -> bool:
        try:
            self._driver.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
        return True

    def _wait_and_run(self, group: list[_Write]) -> None:
        """The driver begins long work at its first change, so VACUUM and a checkpoint can be such work."""
        self._driver.execute(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000}")
        try:
            if group[0].short:
                self._driver.execute("BEGIN IMMEDIATE")
            self._run(group)
            self._end()
        finally:
            self._driver.execute("PRAGMA busy_timeout=0")

    def _run(self, group: list[_Write]) -> None:
        try:
            if len(group) == 1:
                group[0].result = group[0].work(self._connection)
            else:
                for write in group:
                    self._run_among_others(write)
        # Also Ctrl-C, or the next commit would take the half that was done.
        except BaseException:
            self._driver.rollback()
            raise

    def _run_among_others(self, write: _Write) -> None:
        self._driver.execute("SAVEPOINT work")
        try:
            write.result = write.work(self._connection)
        except Exception as error:
            if isinstance(error, _OF_THE_FILE) or not self._driver.in_transaction:
                raise
            write.error = error
            self._driver.execute("ROLLBACK TO work")

    def _end(self) -> None:
        try:
            self._driver.commit()
        finally:
            self._driver.rollback()
