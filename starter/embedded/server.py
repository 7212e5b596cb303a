"""A Temporal dev server on a file, in a process session of its own so that Ctrl-C does not reach it."""

import json
import os
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import psutil
from pydantic import BaseModel, ValidationError

from redraft.errors import BadInput, Unavailable
from redraft.jobs.status import Attribute

LOOPBACK = "127.0.0.1"
START_SECONDS = 60
STOP_SECONDS = 5
RETENTION_DAYS = 90
# Where `redraft serve` offers the Web UI and its codec, on its own port.
UI_PATH = "/temporal"
CODEC_PATH = "/codec"

_RETAIN = {"config": {"workflowExecutionRetentionTtl": f"{RETENTION_DAYS * 86_400}s"}}
_LISTENERS = ("port", "ui-port", "http-port", "metrics-port")
TUNING = (
    "--sqlite-pragma=journal_mode=WAL",
    "--sqlite-pragma=synchronous=FULL",
    # An erased history is overwritten, and at once: by default Temporal first waits up to a minute.
    "--sqlite-pragma=secure_delete=ON",
    "--dynamic-config-value=history.transferProcessorEnsureCloseBeforeDelete=false",
    # The default throttle costs each activity about 80 ms.
    "--dynamic-config-value=history.transferProcessorMaxPollRPS=2000",
    # Hands an activity straight to the worker that scheduled it, which saves a trip through the queue.
    "--dynamic-config-value=system.enableActivityEagerExecution=true",
    # One machine gains nothing from a queue in four parts, and pays for forwarding between them.
    "--dynamic-config-value=matching.numTaskqueueReadPartitions=1",
    "--dynamic-config-value=matching.numTaskqueueWritePartitions=1",
    # Spaces take turns. The tasks that were queued before this was on are moved over.
    "--dynamic-config-value=matching.useNewMatcher=true",
    "--dynamic-config-value=matching.enableFairness=true",
    "--dynamic-config-value=matching.enableMigration=true",
    "--dynamic-config-value=frontend.enableServerVersionCheck=false",
)
_WEB = (
    f"--ui-public-path={UI_PATH}",
    f"--ui-codec-endpoint={CODEC_PATH}",
    f'--dynamic-config-value=frontend.httpAllowedHosts=["{LOOPBACK}:*", "localhost:*"]',
)


class Server(BaseModel):
    """What `server.json` remembers: the process, for adoption, and its ports, for the next start."""

    pid: int
    started: float
    database: Path
    ports: dict[str, int]
    flags: tuple[str, ...] = ()
    # Until a server has been ready on it, the database holds no job, and may lack some of its tables.
    database_is_new: bool = False

    @property
    def address(self) -> str:
        return f"{LOOPBACK}:{self.ports['port']}"

    @property
    def ui_url(self) -> str:
        return f"http://{LOOPBACK}:{self.ports['ui-port']}{UI_PATH}"

    def process(self) -> psutil.Process | None:
        """The live process, and never a stranger that was given the same id later."""
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            # Setting the clock moves the start time that the system reports.
            same = process.create_time() == self.started or _file_flag(self.database) in process.cmdline()
            if same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


def remembered_server(folder: Path) -> Server | None:
    try:
        server = Server.model_validate_json((folder / "server.json").read_bytes())
    except (OSError, ValidationError):
        return None
    # A copy of a home must not claim the original's server.
    return server if server.database == _database(folder) else None


def start_ahead(program: Path, folder: Path) -> None:
    """Starts a server for `start_server` to adopt, unless one runs, and does not wait for it."""
    earlier = remembered_server(folder)
    if not (earlier and earlier.process()):
        _spawn(program, folder, _free_ports(earlier.ports if earlier else {}, None))


def start_server(program: Path, folder: Path, port: int | None = None) -> Server:
    """Adopts the server on `folder`, such as a killed process leaves, or starts one. Waits for it."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    earlier = remembered_server(folder)
    if earlier and earlier.process():
        if earlier.flags == _WEB and port in (None, earlier.ports["port"]) and _becomes_ready(earlier):
            return _keep_database(earlier, folder)
        stop_server(earlier)
    # Another program can take a port between its choice and the server's start.
    for preferred in (earlier.ports if earlier else {}, {}):
        server = _spawn(program, folder, _free_ports(preferred, port))
        with ExitStack() as unless_ready:
            unless_ready.callback(stop_server, server)
            if _becomes_ready(server):
                unless_ready.pop_all()
                return _keep_database(server, folder)
        # Temporal makes its tables only in a file that is not there yet, and may have died halfway.
        if server.database_is_new:
            for ending in ("-wal", "-shm", ""):
                Path(f"{server.database}{ending}").unlink(missing_ok=True)
            _keep_database(server, folder)
    raise not_started(program, folder)


def not_started(program: Path, folder: Path) -> Unavailable:
    log = folder / "server.log"
    last = log.read_text(errors="replace").strip().rpartition("\n")[2][:200]
    return Unavailable(f"The Temporal server ({program}) did not start: {last or 'no output'}\nSee {log}.")


def stop_server(server: Server) -> None:
    if process := server.process():
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            deadline = time.monotonic() + STOP_SECONDS
            while server.process():
                if time.monotonic() > deadline:
                    process.kill()
                time.sleep(0.01)


def _database(folder: Path) -> Path:
    return folder.resolve() / "temporal.db"


def _file_flag(database: Path) -> str:
    return f"--db-filename={database}"


def _free_ports(preferred: dict[str, int], fixed: int | None) -> dict[str, int]:
    ports = {}
    with ExitStack() as held:
        for name in _LISTENERS:
            listener = held.enter_context(socket.socket())
            if os.name == "posix":
                # As the server does, so that the last run's closing connections do not count as use.
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            demanded = fixed if name == "port" else None
            try:
                listener.bind((LOOPBACK, demanded or preferred.get(name, 0)))
            except OSError as error:
                if demanded:
                    raise BadInput(
                        f"--temporal-port: cannot listen on {demanded} ({error.strerror}). Choose another."
                    ) from error
                listener.bind((LOOPBACK, 0))
            listener.listen()
            ports[name] = listener.getsockname()[1]
    return ports


def _environment() -> dict[str, str]:
    """Neither a model's key nor the settings for another cluster are this server's business."""
    needed = ("PATH", "HOME", "USER", "TMPDIR", "TEMP", "SYSTEMROOT", "APPDATA", "USERPROFILE")
    tuning = ("GOGC", "GOMEMLIMIT", "GOMAXPROCS")
    # Go collects a quarter as often as by default, for as long as the server stays small.
    usual = {"GOGC": "400", "GOMEMLIMIT": "1GiB"}
    return usual | {name: os.environ[name] for name in needed + tuning if name in os.environ}


def _spawn(program: Path, folder: Path, ports: dict[str, int]) -> Server:
    database, earlier = _database(folder), remembered_server(folder)
    is_new = not database.exists() or bool(earlier and earlier.database_is_new)
    command = [str(program), "server", "start-dev", f"--ip={LOOPBACK}", _file_flag(database)]
    command += [*TUNING, *_WEB, *(f"--{name}={number}" for name, number in ports.items())]
    command += [f"--search-attribute={attribute}=Keyword" for attribute in Attribute]
    with (folder / "server.log").open("wb") as log:
        try:
            process = psutil.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=folder,
                env=_environment(),
                start_new_session=True,
            )
        except OSError as error:
            raise BadInput(
                f"Cannot run {program}: {error.strerror}. Check REDRAFT_TEMPORAL_PROGRAM."
            ) from error
    # The thread holds the handle while the server runs, and collects its status so that no zombie stays.
    threading.Thread(target=process.wait, daemon=True).start()
    server = Server(
        pid=process.pid,
        started=process.create_time(),
        database=database,
        ports=ports,
        flags=_WEB,
        database_is_new=is_new,
    )
    return _remember(server, folder)


def _keep_database(server: Server, folder: Path) -> Server:
    """From now on, a start that fails leaves the database alone."""
    return _remember(server.model_copy(update={"database_is_new": False}), folder)


def _remember(server: Server, folder: Path) -> Server:
    scratch = folder / "server.json.new"
    scratch.write_text(server.model_dump_json())
    scratch.replace(folder / "server.json")
    return server


def _becomes_ready(server: Server) -> bool:
    """Lengthens the retention of closed histories from a day, once the server has its search attributes."""
    deadline = time.monotonic() + START_SECONDS
    while server.process() and time.monotonic() < deadline:
        known = _ask(server, "search-attributes") or {}
        # Both are changes to the namespace, and the server ends if its own is refused.
        if set(Attribute) <= set(known.get("customAttributes", ())) and _ask(server, "update", _RETAIN):
            return True
        time.sleep(0.02)
    return False


def _ask(server: Server, path: str, body: object = None) -> dict[str, Any] | None:
    """By the server's HTTP API, which needs neither the SDK nor a second process. None without an answer."""
    from http.client import HTTPConnection, HTTPException

    with (
        closing(HTTPConnection(LOOPBACK, server.ports["http-port"], timeout=5)) as api,
        suppress(OSError, HTTPException, ValueError),
    ):
        method, sent = ("POST", json.dumps(body)) if body else ("GET", None)
        api.request(method, f"/api/v1/namespaces/default/{path}", sent)
        with api.getresponse() as answer:
            return dict(json.load(answer)) if answer.status == 200 else None
    return None
