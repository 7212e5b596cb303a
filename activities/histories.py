"""Finding and deleting the Temporal histories of what is erased."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Collection
from contextlib import suppress
from typing import NamedTuple, TypeVar

from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import DeleteWorkflowExecutionRequest
from temporalio.client import Client, WorkflowExecutionDescription, WorkflowExecutionStatus
from temporalio.client import WorkflowExecution as ListedRun
from temporalio.converter import WorkflowSerializationContext
from temporalio.service import RPCError, RPCStatusCode

from activities.interceptor import HEARTBEAT_SECONDS
from redraft.erasure.holdings import Start
from redraft.errors import MissingKey, Unavailable
from redraft.ids import job_of
from redraft.spaces import space_of
from redraft.store.tables import jobs, judgements

T = TypeVar("T")

# A step learns from its next heartbeat that its workflow has ended.
STEP_STOPS_SECONDS = HEARTBEAT_SECONDS + 3
# A cluster deletes a history only once it has noted its closing, which it does each half minute.
WAIT_SECONDS = 300
POLL_SECONDS = 0.2
_IDS_A_QUERY = 20
_TABLES = {"RedraftJob": jobs, "RedraftJudge": judgements}
# Visibility stores escape other signs each in their own way, so a query holds only an id's beginning.
_PLAIN = re.compile(r"[\w./-]*", re.ASCII)


class Run(NamedTuple):
    workflow_id: str
    run_id: str


async def find_runs(client: Client, ids: Collection[str], prefix: str = "") -> set[Run]:
    """Every run of these workflows and their children, and of any whose id has the `prefix`."""
    beginnings = sorted({_beginning(each) for each in [*ids, *filter(None, [prefix])]})
    found = set()
    for start in range(0, len(beginnings), _IDS_A_QUERY):
        some = beginnings[start : start + _IDS_A_QUERY]
        query = " OR ".join(f"WorkflowId STARTS_WITH '{each}'" for each in some) if all(some) else None
        async for run in client.list_workflows(query):
            if run.id in ids or job_of(run.id) in ids or (prefix and run.id.startswith(prefix)):
                found.add(Run(run.id, run.run_id))
    # Temporal lists a workflow a little late.
    for workflow_id in set(ids) - {run.workflow_id for run in found}:
        if latest := await _describe(client, Run(workflow_id, "")):
            found.add(Run(workflow_id, latest.run_id))
    return found


async def delete_runs(client: Client, ids: Collection[str], prefix: str = "") -> int:
    """Returns their number when Temporal serves none of them, and none of their steps is at work."""
    deleted: set[Run] = set()
    # A workflow may start a child, or continue as new, until it is ended.
    while runs := await find_runs(client, ids, prefix) - deleted:
        if any([await _end(client, run) for run in sorted(runs)]):
            await asyncio.sleep(STEP_STOPS_SECONDS)
        for run in runs:
            execution = WorkflowExecution(workflow_id=run.workflow_id, run_id=run.run_id)
            request = DeleteWorkflowExecutionRequest(namespace=client.namespace, workflow_execution=execution)
            await _unless_gone(client.workflow_service.delete_workflow_execution(request, retry=True))
        deadline = time.monotonic() + WAIT_SECONDS
        for run in runs:
            while await _describe(client, run):
                if time.monotonic() > deadline:
                    raise Unavailable("Temporal has yet to delete the histories. Erase again in a while.")
                await asyncio.sleep(POLL_SECONDS)
        deleted |= runs
    return len(deleted)


async def failed_starts(client: Client, space: str) -> list[Start]:
    """The users and materials that the space's failed runs were started with. Their input may be anything."""
    query = f"WorkflowType IN {tuple(_TABLES)} AND ExecutionStatus IN ('Failed', 'Canceled', 'Terminated')"
    starts = []
    async for run in client.list_workflows(query):
        if space_of(run.id) == space and (given := await _unless_gone(_input_of(client, run))) is not None:
            request = {name: _texts(given.get(name)) for name in ("user_id", "unique_content_id")}
            starts.append(Start(run.id, request, run.start_time, _TABLES[run.workflow_type]))
    return starts


async def _input_of(client: Client, run: ListedRun) -> dict[str, object]:
    handle = client.get_workflow_handle(run.id, run_id=run.run_id)
    started = (
        await anext(handle.fetch_history_events(page_size=1))
    ).workflow_execution_started_event_attributes
    payloads = list(started.input.payloads)
    place = WorkflowSerializationContext(namespace=client.namespace, workflow_id=run.id)
    with suppress(MissingKey, IndexError, ValueError, RecursionError):
        if codec := client.data_converter.with_context(place).payload_codec:
            payloads = await codec.decode(payloads)
        if isinstance(given := json.loads(payloads[0].data), dict):
            return given
    return {}


def _texts(value: object) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list) else [value]) if each is not None]


async def closed_start(client: Client, space: str, workflow_id: str) -> list[Start]:
    """The space's closed job or judgement of this id, if Temporal has one."""
    run = await _describe(client, Run(workflow_id, "")) if space_of(workflow_id) == space else None
    if not (run and run.close_time and run.workflow_type in _TABLES):
        return []
    return [Start(run.id, {}, run.start_time, _TABLES[run.workflow_type])]


async def _end(client: Client, run: Run) -> bool:
    """Whether a worker may still have one of its steps in hand."""
    handle = client.get_workflow_handle(run.workflow_id, run_id=run.run_id)
    await _unless_gone(handle.terminate(reason="Erased"))
    ended = await _describe(client, run)
    if not ended or ended.status is not WorkflowExecutionStatus.TERMINATED:
        return False
    return bool(ended.raw_description.pending_activities)


async def _describe(client: Client, run: Run) -> WorkflowExecutionDescription | None:
    return await _unless_gone(client.get_workflow_handle(run.workflow_id, run_id=run.run_id).describe())


async def _unless_gone(call: Awaitable[T]) -> T | None:
    try:
        return await call
    except RPCError as error:
        if error.status is not RPCStatusCode.NOT_FOUND:
            raise
        return None


def _beginning(workflow_id: str) -> str:
    return match[0] if (match := _PLAIN.match(workflow_id)) else ""
