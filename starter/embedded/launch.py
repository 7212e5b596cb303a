"""A command's side of the embedded default: starting the background process, and stopping it."""

import asyncio
import hashlib
import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

import psutil
from pydantic import BaseModel, SecretStr

from redraft.errors import BadInput, Refused, Unavailable
from redraft.home import check_room, private_file
from redraft.settings.loading import SENT_WITH_JOB, Settings
from starter.embedded.program import find_program, installed_program
from starter.embedded.roster import ANY_HOST, TAKEOVER, Host, Roster
from starter.embedded.server import remembered_server, stop_server

Notify = Callable[[str], None]

POLL_SECONDS = 0.01
START_SECONDS = 150
STOP_SECONDS = 30
LOG_BYTES = 5_000_000
BAD_INPUT_STATUS = 2

# What travels with a job is no reason for a restart.
_NOT_THE_WORKERS = {*SENT_WITH_JOB, "home", "temporal_program"}


def background_settings(settings: Settings, home: Path) -> Settings:
    """Without what the starting command chose for its own job, which later commands' jobs would inherit."""
    defaults = {name: Settings.model_fields[name].default for name in SENT_WITH_JOB}
    own = settings.model_copy(update=defaults | {"home": home})
    own.model_fields_set.difference_update(SENT_WITH_JOB)
    return own


def setup_digest(settings: Settings) -> str:
    """Differs when a worker would behave differently: other providers, keys, settings or release."""

    def plain(value: object) -> object:
        if isinstance(value, SecretStr):
            return value.get_secret_value()
        # A stated value holds, where an equal default yields to what the server shows.
        return (
            [value.model_dump(), sorted(value.model_fields_set)]
            if isinstance(value, BaseModel)
            else str(value)
        )

    # The file's place and time tell two builds of one version apart.
    release = [version("redraft"), __file__, Path(__file__).stat().st_mtime_ns]
    setup = [release, settings.model_dump(exclude=_NOT_THE_WORKERS), settings.all_providers]
    return hashlib.sha256(json.dumps(setup, default=plain, sort_keys=True).encode()).hexdigest()[:32]


def ready_program(settings: Settings, notify: Notify) -> Path:
    if not installed_program(settings):
        notify("Installing the Temporal server into your cache. This happens once.")
    return find_program(settings)


def open_log(roster: Roster) -> BinaryIO:
    """For a background process that is about to start."""
    with roster.gate:
        roster.failure.unlink(missing_ok=True)
        if roster.log.exists() and roster.log.stat().st_size > LOG_BYTES:
            roster.log.replace(roster.log.with_suffix(".log.1"))
    return private_file(roster.log).open("ab")


class Launcher:
    """Keeps a host running. With `own_setup`, a background process has to have these very settings."""

    def __init__(self, settings: Settings, notify: Notify, *, own_setup: bool) -> None:
        self.roster = Roster(settings.home)
        self._settings = settings
        self._notify = notify
        self._setup = setup_digest(settings)
        self.need = self._setup if own_setup else ANY_HOST
        self._child: subprocess.Popen[bytes] | None = None

    def launch(self) -> Host | None:
        """The present host. Without one, starts the background process and does not wait for it."""
        check_room(self.roster.home)
        if host := self.roster.host():
            return host
        if self._child and self._child.poll() is None:
            return None
        # A process that was killed has a negative status, and is simply replaced.
        if self._child and self._child.returncode > 0:
            raise self._failure(self._child.returncode)
        if TAKEOVER not in self.roster.needs():
            ready_program(self._settings, self._notify)
            self._child = self._spawn()
            # It outlives this launcher, so a thread holds its handle and collects its status.
            threading.Thread(target=self._child.wait, daemon=True).start()
        return None

    async def address(self) -> str:
        """Where a fitting host listens, once there is one. The caller holds a claim for `need`."""
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            if (host := self.launch()) and host.address:
                if self.need in (ANY_HOST, host.setup):
                    return host.address
                if not host.background:
                    self._notify(
                        "`redraft serve` does the work, and its settings differ from this command's."
                    )
                    return host.address
                self._notify("The background process has other settings, and restarts once its work is done.")
                deadline = time.monotonic() + START_SECONDS
            await asyncio.sleep(POLL_SECONDS)
        raise Unavailable(
            f"The background process does not answer. Run `redraft stop`; see {self.roster.log}."
        )

    def _spawn(self) -> subprocess.Popen[bytes]:
        with open_log(self.roster) as output:
            # It inherits this environment and folder, so it reads the same settings and no key is passed.
            # -P keeps a `worker.py` or `workflows/` in that folder from being imported for Redraft's.
            return subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "starter.operations.background",
                    str(self.roster.home),
                    self._setup,
                ],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def _failure(self, status: int) -> Exception:
        with suppress(OSError):
            message = self.roster.failure.read_text(encoding="utf-8")
            return BadInput(message) if status == BAD_INPUT_STATUS else Unavailable(message)
        return Unavailable(f"The background process ended unexpectedly. See {self.roster.log}.")


def dismiss_background(roster: Roster) -> bool:
    """Ends the background process, and says whether there was one."""
    host = roster.host()
    if not host:
        return False
    if not host.background:
        raise Refused(f"`redraft serve` (process {host.pid}) is serving this home. Stop it with Ctrl-C.")
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(host.pid)
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while (present := roster.host()) and present.pid == host.pid:
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(POLL_SECONDS)
    return True


def stop_background(home: Path) -> bool:
    """Ends the background process, or the server that a killed one left. Says whether either ran."""
    roster = Roster(home)
    stopped = dismiss_background(roster)
    return stop_unhosted_server(roster) or stopped


def stop_unhosted_server(roster: Roster) -> bool:
    with roster.gate:
        if not roster.host() and (server := remembered_server(roster.folder)) and server.process():
            stop_server(server)
            return True
    return False
