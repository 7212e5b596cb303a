"""Starting, awaiting and cancelling jobs, for every way in. Nothing here prints."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowExecutionStatus, WorkflowFailureError
from temporalio.common import WorkflowIDReusePolicy
from temporalio.exceptions import ApplicationError, CancelledError, WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from redraft.domain.errors import BadInput, RedraftError, Refused, Unavailable
from redraft.domain.job import Ending, Failure, Status
from redraft.domain.request import TASK_QUEUE, JobRequest, check_job_id
from redraft.store.database import Database
from redraft.store.jobs import JobRecord, end_job, find_job, load_job, working_job_ids
from redraft.terms import same_request
from starter.connection import Connection

POLL_SECONDS = 0.05
CHECK_SECONDS = 1
PICK_UP_SECONDS = 5
OUTAGE_SECONDS = 60

_CALL = timedelta(seconds=3)
# A worker renews its poll each minute, while Temporal goes on listing a dead one for five.
_FRESH_POLL = timedelta(seconds=75)
_NO_WORKER = f"No worker polls the task queue `{TASK_QUEUE}`"

OnProgress = Callable[[JobRecord], Awaitable[None]]


class Lost(Unavailable):
    """The store holds a running job that this Temporal server has no workflow for."""


def new_job_id() -> str:
    return f"job-{secrets.token_hex(5)}"


async def start_job(
    connection: Connection, database: Database, job_id: str, request: JobRequest
) -> JobRecord:
    """Returns once the job has its record. An id that is taken by the same request gives that job."""
    check_job_id(job_id)
    job = await find_job(database, job_id)
    if not job:
        await _start_workflow(await connection.client(), job_id, request)
        job = await _first_record(connection, database, job_id)
    if not same_request(job.request, request):
        raise Refused(f"The id {job_id!r} belongs to a job with another request. Choose another id.")
    return job


async def wait_for_job(
    connection: Connection, database: Database, job_id: str, on_progress: OnProgress | None = None
) -> JobRecord:
    """Returns when the job has stopped running. The store says so; Temporal is only asked if it lives."""
    began = heard = time.monotonic()
    next_check = 0.0
    while (job := await load_job(database, job_id)).status is Status.RUNNING:
        if on_progress:
            await on_progress(job)
        if time.monotonic() >= next_check:
            client = await connection.client()
            try:
                await _is_open(client, database, job_id)
                if time.monotonic() - began > PICK_UP_SECONDS and not await _has_worker(client):
                    connection.notify(f"{_NO_WORKER}. The job goes on when `redraft worker` is started.")
                heard = time.monotonic()
            except (RPCError, RuntimeError) as error:
                if time.monotonic() - heard > OUTAGE_SECONDS:
                    raise _silent(client, error) from error
            next_check = time.monotonic() + CHECK_SECONDS
        await asyncio.sleep(POLL_SECONDS)
    return job


async def cancel_job(connection: Connection, database: Database, job_id: str) -> JobRecord:
    """Cancels a running job and returns when it has stopped. What it had written is kept."""
    job = await load_job(database, job_id)
    if job.status not in (Status.RUNNING, Status.CANCELLED):
        raise Refused(f"Job {job_id} has already ended ({job.status}), so there is nothing to cancel.")
    if job.status is Status.RUNNING:
        await request_cancel(connection, job_id)
    return await wait_for_job(connection, database, job_id)


async def request_cancel(connection: Connection, job_id: str) -> None:
    client = await connection.client()
    try:
        await client.get_workflow_handle(job_id).cancel()
    except (RPCError, RuntimeError) as error:
        # "Not found" also means that it has just closed, which waiting will show.
        if not _not_found(error):
            raise _silent(client, error) from error


async def any_at_work(client: Client, database: Database) -> bool:
    """Whether a job needs this server's worker. A record that no open workflow stands behind does not."""
    for job_id in await working_job_ids(database):
        try:
            if await _is_open(client, database, job_id):
                return True
        except Lost:
            continue
        except RPCError:
            return True
    return False


async def _start_workflow(client: Client, job_id: str, request: JobRequest) -> None:
    try:
        await client.start_workflow(
            "RedraftJob",
            request,
            id=job_id,
            task_queue=TASK_QUEUE,
            id_reuse_policy=WorkflowIDReusePolicy.ALLOW_DUPLICATE_FAILED_ONLY,
            # The Web UI reads a summary as Markdown, so the request's own words stay out of it.
            static_summary=f"Write and check a draft from {len(request.unique_content_id)} material(s)",
        )
    except WorkflowAlreadyStartedError:
        return
    except (RPCError, RuntimeError) as error:
        raise _silent(client, error) from error


async def _first_record(connection: Connection, database: Database, job_id: str) -> JobRecord:
    began = checked = time.monotonic()
    while not (job := await find_job(database, job_id)):
        if time.monotonic() - checked > CHECK_SECONDS:
            client = await connection.client()
            try:
                if (ending := await _ending(client, job_id)) and not await find_job(database, job_id):
                    raise _as_error(ending)
                if time.monotonic() - began > PICK_UP_SECONDS:
                    await _insist_on_worker(connection, client, job_id)
            except (RPCError, RuntimeError) as error:
                if time.monotonic() - began > OUTAGE_SECONDS:
                    raise _silent(client, error) from error
            checked = time.monotonic()
        await asyncio.sleep(POLL_SECONDS / 2)
    return job


async def _insist_on_worker(connection: Connection, client: Client, job_id: str) -> None:
    if await _has_worker(client):
        connection.notify("No worker has recorded the job yet. Is `redraft worker` running with this store?")
        return
    # Left in the queue, it would spend money at some later time, unknown to `redraft list`.
    await client.get_workflow_handle(job_id).terminate(reason="No worker picked the job up.")
    raise Unavailable(f"{_NO_WORKER}, so the job was withdrawn. Start `redraft worker` and try again.")


async def _has_worker(client: Client) -> bool:
    queue = await client.workflow_service.describe_task_queue(
        DescribeTaskQueueRequest(
            namespace=client.namespace,
            task_queue=TaskQueue(name=TASK_QUEUE),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
        ),
        timeout=_CALL,
    )
    since = datetime.now(UTC) - _FRESH_POLL
    return any(poller.last_access_time.ToDatetime(UTC) > since for poller in queue.pollers)


async def _is_open(client: Client, database: Database, job_id: str) -> bool:
    """Whether the workflow runs. One that closed with no last word, as when terminated, is given one."""
    if ending := await _ending(client, job_id):
        await end_job(database, await load_job(database, job_id), ending)
    return ending is None


async def _ending(client: Client, job_id: str) -> Ending | None:
    """How the workflow closed, as far as Temporal can tell; None while it is open."""
    handle = client.get_workflow_handle(job_id)
    try:
        if (await handle.describe(rpc_timeout=_CALL)).status is WorkflowExecutionStatus.RUNNING:
            return None
        await handle.result(rpc_timeout=_CALL)
    except RPCError as error:
        if _not_found(error):
            raise Lost(
                f"Temporal at {_address(client)} does not know job {job_id}. "
                "Set TEMPORAL_ADDRESS as it was when the job started."
            ) from error
        raise
    except WorkflowFailureError as error:
        if isinstance(error.cause, CancelledError):
            return Ending(status=Status.CANCELLED)
        if isinstance(error.cause, ApplicationError):
            failure = Failure(type=error.cause.type or RedraftError.kind, message=error.cause.message)
        else:
            message = f"The job's workflow was ended in Temporal ({error.cause}). Run the job again."
            failure = Failure(type="workflow_ended", message=message)
    else:
        message = "The job ran on a worker with another store. Give both the same REDRAFT_HOME."
        failure = Failure(type=Unavailable.kind, message=message)
    return Ending(status=Status.FAILED, error=failure)


def _as_error(ending: Ending) -> RedraftError:
    if not ending.error:
        return Refused("The job was cancelled before it began.")
    error = (BadInput if ending.error.type == BadInput.kind else RedraftError)(ending.error.message)
    error.kind = ending.error.type
    return error


def _not_found(error: Exception) -> bool:
    return isinstance(error, RPCError) and error.status is RPCStatusCode.NOT_FOUND


def _address(client: Client) -> str:
    return client.service_client.config.target_host


def _silent(client: Client, error: Exception) -> Unavailable:
    return Unavailable(f"Temporal at {_address(client)} failed: {str(error)[:200]}. Check it, and try again.")
