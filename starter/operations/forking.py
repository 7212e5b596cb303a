"""Starts the background process as a copy of the command, so that the libraries they share load once."""

import gc
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from redraft.home import check_room
from redraft.settings.loading import Settings
from starter.embedded.launch import Notify, open_log, ready_program, setup_digest, stop_unhosted_server
from starter.embedded.roster import TAKEOVER, Roster
from starter.embedded.sealing.openings import begin_record
from starter.embedded.server import start_ahead
from starter.operations import background


def fork_background(settings: Settings, notify: Notify, prompt: str) -> None:
    """Call it before taking a lock or opening the store. Where it starts no host, `Launcher` spawns one.

    In the copy it never returns, and ends with SystemExit.
    """
    if settings.temporal_address or not _can_fork():
        return
    roster = Roster(settings.home)
    check_room(roster.home)
    if roster.host() or TAKEOVER in roster.needs():
        return
    with _server_ahead(ready_program(settings, notify), roster):
        _load_shared(prompt)
        setup = setup_digest(settings)
        if roster.host() or not _can_fork():
            return
        if not (pid := _fork(roster)):
            sys.exit(_be_host(roster.home, setup))
        collecting = _collect(pid)
        while collecting.is_alive() and not roster.host():
            time.sleep(0.002)


def _load_shared(prompt: str) -> None:
    """What both processes need. None of it may start a thread."""
    background.import_structlog()
    import starter.client.jobs
    import starter.client.telemetry
    import starter.embedded.sealing.plugin  # noqa: F401
    from redraft.writing.request_rules import parse_request

    # Both read the request, and the first reading compiles the rules' long patterns.
    parse_request(prompt)


def _can_fork() -> bool:
    """macOS's own libraries do not survive a fork, and another thread's locks stay taken in the copy."""
    has_streams = all((sys.stdin, sys.stdout, sys.stderr))
    return sys.platform == "linux" and has_streams and psutil.Process().num_threads() == 1


@contextmanager
def _server_ahead(program: Path, roster: Roster) -> Iterator[None]:
    """The server starts while the libraries load. It is stopped if no host has come by the block's end.

    A small process sees to both, so this holds even if the command is killed.
    """
    ended, writing = os.pipe()
    if not (pid := _fork(roster, keep=ended)):
        try:
            # A lock's object serves only the process that made it.
            roster = Roster(roster.home)
            with roster.gate:
                if not roster.host():
                    begin_record(roster.home)
                    start_ahead(program, roster.folder)
            os.read(ended, 1)
            stop_unhosted_server(roster)
        except Exception:
            # The host meets the same failure, and reports it.
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(ended)
    command = os.getpid()
    try:
        yield
    finally:
        if os.getpid() == command:
            os.close(writing)
            _collect(pid)


def _fork(roster: Roster, keep: int | None = None) -> int:
    """The copy has a session of its own, writes to the log, and holds none of the command's open files."""
    sys.stdout.flush()
    sys.stderr.flush()
    # A collection would write to every page that the two processes share.
    gc.freeze()
    with open_log(roster) as log:
        if pid := os.fork():
            return pid
        os.setsid()
        nothing = os.open(os.devnull, os.O_RDONLY)
        inherited = {int(each.name) for each in Path("/proc/self/fd").iterdir()}
        # Replaced and not closed, or an object that owns one could later close a file that took its number.
        for number in inherited - {keep, log.fileno(), nothing}:
            os.dup2(log.fileno() if number in (1, 2) else nothing, number, inheritable=number <= 2)
    return 0


def _be_host(home: Path, setup: str) -> int:
    try:
        from setproctitle import setproctitle

        # Other accounts can list processes, and the command's arguments hold its request.
        setproctitle(f"redraft background {home}")
        # As -P does for a spawned one.
        if not sys.flags.safe_path:
            del sys.path[0]
        return background.main(home, setup)
    except Exception:
        traceback.print_exc()
        return 1


def _collect(pid: int) -> threading.Thread:
    """Waits for a child in a thread, so that no zombie stays."""

    def wait() -> None:
        # Where SIGCHLD is ignored, the system has collected it.
        with suppress(ChildProcessError):
            os.waitpid(pid, 0)

    thread = threading.Thread(target=wait, daemon=True)
    thread.start()
    return thread
