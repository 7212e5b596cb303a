"""The one process of a home that runs its Temporal server and a worker."""

import asyncio
import os
import signal
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from redraft.settings.loading import Settings
from redraft.spaces import DEFAULT_SPACE
from starter.embedded.launch import Notify, dismiss_background, ready_program, setup_digest
from starter.embedded.roster import ANY_HOST, TAKEOVER, Host, Roster
from starter.embedded.sealing.openings import begin_record, set_open
from starter.embedded.server import Server, not_started, start_server, stop_server

if TYPE_CHECKING:
    from temporalio.client import Client

    from redraft.store.database import Database

TICK_SECONDS = 0.25
CONNECT_TRIES = 4

# What runs in front of the worker, given the address of Temporal's Web UI. It starts last and stops first.
Front = Callable[["Client", "Database", str | None], AbstractAsyncContextManager[None]]

log = structlog.get_logger()


async def serve(settings: Settings, port: int | None, notify: Notify, front: Front) -> None:
    """Hosts the home until a signal comes. A background process gives way, and its jobs go on here."""
    program = ready_program(settings, notify)
    roster = Roster(settings.home)
    host = Host(pid=os.getpid(), background=False, setup=setup_digest(settings))
    with roster.claim(TAKEOVER):
        while not roster.become_host(host):
            dismiss_background(roster)
            await asyncio.sleep(0.02)
    await run_host(settings, roster, host, program, port, front)


async def run_host(
    settings: Settings,
    roster: Roster,
    host: Host,
    program: Path,
    port: int | None = None,
    front: Front | None = None,
) -> None:
    """Runs the server and a worker, for a process that the roster has made the host.

    Naming a `port` opens the server to other programs' calls, until a host starts without one.
    """
    stop = stop_requests()
    begin_record(roster.home)
    with ExitStack() as servers:

        def start(port: int | None) -> Server:
            server = start_server(program, roster.folder, port)
            servers.callback(stop_server, server)
            return server

        # The server starts while the worker's libraries load.
        with ThreadPoolExecutor(1) as beside:
            starting = beside.submit(start, port)
            import_module("starter.operations.working")
        server = starting.result()

        async def start_again_if_dead() -> None:
            nonlocal server
            if not server.process():
                log.warning("server_died", pid=server.pid)
                server = await asyncio.to_thread(start, server.ports["port"])

        from temporalio.service import RPCError

        from redraft.store.database import open_database
        from starter.client.connection import connect_embedded
        from starter.client.jobs import any_at_work
        from starter.operations.working import at_work

        metrics_address = None if host.background else settings.metrics_address
        # Whoever stops a background process waits for it, to take its place or to be done.
        grace = 0 if host.background else settings.shutdown_seconds
        # The server answers before all its parts have started, and one of those may still end it.
        for tries_left in reversed(range(CONNECT_TRIES)):
            await start_again_if_dead()
            try:
                client = await connect_embedded(server.address, roster.home, metrics_address=metrics_address)
                await set_open(client, roster.home, is_open=port is not None)
                break
            except (RPCError, RuntimeError) as error:
                if not tries_left:
                    raise not_started(program, roster.folder) from error
                await asyncio.sleep(TICK_SECONDS)
        # The command that launched it may be erasing its own space, which opening would list again.
        own = settings.model_copy(update={"space": DEFAULT_SPACE}) if host.background else settings
        async with (
            open_database(own) as database,
            at_work(client, settings, database, grace),
            AsyncExitStack() as fronts,
        ):
            log.info("host_started", pid=host.pid, temporal=server.address, web_ui=server.ui_url)
            if front:
                await fronts.enter_async_context(front(client, database, server.ui_url))
            # Not sooner: while the front loads, the worker cannot poll, and a command would give up on it.
            roster.publish(host.model_copy(update={"address": server.address}))
            retirement = _Retirement(roster, host, settings.idle_seconds)
            # A home that was deleted has no record of its host.
            while not stop.is_set() and (recorded := roster.recorded()) and recorded.pid == host.pid:
                await start_again_if_dead()
                if host.background and await retirement.is_due(partial(any_at_work, client, database)):
                    break
                await asyncio.sleep(TICK_SECONDS)
            if stop.is_set():
                roster.publish(host)
    log.info("host_stopped", pid=host.pid)


def stop_requests() -> asyncio.Event:
    """An event that is set by Ctrl-C, `kill` or the closing of the terminal.

    A further Ctrl-C ends the process at once.
    """
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()

    def on_signal(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        loop.call_soon_threadsafe(stop.set)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        # `nohup` has SIGHUP ignored, and that stands.
        if number and (name != "SIGHUP" or signal.getsignal(number) is not signal.SIG_IGN):
            signal.signal(number, on_signal)
    return stop


class _Retirement:
    """A background process ends when it has long been idle, or is idle and other settings are wanted."""

    def __init__(self, roster: Roster, host: Host, idle_seconds: float) -> None:
        self._roster = roster
        self._host = host
        self._idle_seconds = idle_seconds
        self._last_needed = time.monotonic()

    async def is_due(self, at_work: Callable[[], Awaitable[bool]]) -> bool:
        """When it is, the host's address has been withdrawn, so no command can count on it any more."""
        # Claims are read before the jobs, as a command lets go of its claim only once its job is recorded.
        if self._claimed() or await at_work():
            self._last_needed = time.monotonic()
            return False
        with self._roster.gate:
            expired = time.monotonic() - self._last_needed >= self._idle_seconds
            if self._claimed() or not (expired or self._roster.needs()):
                return False
            self._roster.publish(self._host)
            return True

    def _claimed(self) -> bool:
        return bool(self._roster.needs() & {self._host.setup, ANY_HOST})
