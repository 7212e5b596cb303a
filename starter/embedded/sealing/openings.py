"""When a home's server took plain calls: before it was first sealed, and under `serve --temporal-port`.

A call is judged by the time that the server wrote beside it, so a replay decides as the first run did, and
nothing that a stranger can put into a history has a say.
"""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

if TYPE_CHECKING:
    from temporalio.client import Client, WorkflowHistory


class Openings(BaseModel):
    # The moments at which the server opened, closed, opened again, and so on.
    changes: list[float] = []
    # A signal reaches its workflow with no time of its own. These are the event ids, by run, of those that
    # no worker had handled when the server closed.
    unhandled: dict[str, list[int]] = {}

    @property
    def is_open(self) -> bool:
        return len(self.changes) % 2 == 1

    def was_open(self, moment: float) -> bool:
        return sum(change <= moment for change in self.changes) % 2 == 1


def is_sealed(home: Path) -> bool:
    return _path(home).exists()


def read_openings(home: Path) -> Openings:
    try:
        return Openings.model_validate_json(_path(home).read_bytes())
    except FileNotFoundError:
        # Histories with no such record are from a release that sealed nothing.
        return Openings(changes=[0] if _path(home).with_name("temporal.db").exists() else [])


def begin_record(home: Path) -> None:
    """Before the server starts, since it makes the file that tells a release's home from a new one."""
    if not is_sealed(home):
        _write(home, read_openings(home))


async def set_open(client: "Client", home: Path, *, is_open: bool) -> None:
    """For the home's host, before its worker starts."""
    openings = read_openings(home)
    if openings.is_open == is_open:
        return
    if not is_open:
        async for run in client.list_workflows("ExecutionStatus = 'Running'"):
            handle = client.get_workflow_handle(run.id, run_id=run.run_id)
            if (await handle.describe()).raw_description.HasField("pending_workflow_task"):
                signals = _unhandled_signals(await handle.fetch_history())
                openings.unhandled.setdefault(run.run_id, []).extend(signals)
    openings.changes.append(time.time())
    _write(home, openings)


def _unhandled_signals(history: "WorkflowHistory") -> list[int]:
    handled = max(each.workflow_task_completed_event_attributes.started_event_id for each in history.events)
    later = history.events[handled:]
    return [each.event_id for each in later if each.HasField("workflow_execution_signaled_event_attributes")]


def _write(home: Path, openings: Openings) -> None:
    scratch = _path(home).with_suffix(".new")
    with scratch.open("w") as file:
        file.write(openings.model_dump_json())
        file.flush()
        os.fsync(file.fileno())
    scratch.replace(_path(home))


def _path(home: Path) -> Path:
    return home / "temporal" / "openings.json"
