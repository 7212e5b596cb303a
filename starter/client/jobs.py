"""Starting, awaiting and cancelling jobs, for every way in. Nothing here prints."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.service import RPCError

from redraft.errors import OTHER_STORE, BadInput, Refused, Unavailable, error_of
from redraft.identity import NOBODY, Actor
from redraft.jobs.records import JobRecord, find_job, load_job, overdue_job_ids, working_job_ids
from redraft.jobs.request import JobRequest, check_job_id
from redraft.jobs.senders import CANCEL, keep_refused_sender, leave_sender, remove_sender, start_id
from redraft.jobs.status import ReviewState, Status
from redraft.judging.queries import running_judgement_ids
from redraft.spaces import space_of
from redraft.store.database import Database
from redraft.store.outage import outlasting_outage
from redraft.writing.job_settings import same_request
from starter.client.connection import Connection
from starter.client.following import (
    PICK_UP_SECONDS,
    poll,
    request_cancel,
    see_through,
    start_workflow,
    withdrawing,
)
from starter.client.liveness import (
    NO_WORKER,
    Lost,
    close_if_gone,
    has_worker,
    lacks_record,
    naming_outage,
    workflow_ending,
    workflow_runs,
)
from starter.client.results import OnProgress


async def start_job(
    connection: Connection, database: Database, job_id: str, request: JobRequest, actor: Actor = NOBODY
) -> JobRecord:
    """Returns once the job has its record. An id that is taken by the same request gives that job."""
    check_job_id(job_id)
    job = await find_job(database, job_id)
    if not job:
        if space_of(job_id) != database.space:
            raise BadInput(f"The id {job_id!r} cannot name a job here: it begins as those of a space do.")
        summary = f"Write and check a draft from {len(request.unique_content_id)} material(s)"
        await leave_sender(database, job_id, start_id(request), actor)
        await start_workflow(connection, "RedraftJob", request, job_id, summary, once=True)
        job = await _first_record(connection, database, job_id, start_id(request))
    if not same_request(job.request, request):
        raise Refused(f"Job {job_id!r} has another request. Choose another id or Idempotency-Key.")
    return job


async def run_job(
    connection: Connection,
    database: Database,
    job_id: str,
    request: JobRequest,
    on_progress: OnProgress | None,
    *,
    detach: bool,
    actor: Actor,
) -> None:
    if not await find_job(database, job_id):
        # Waiting for a host can be long, and until it ends Ctrl-C has nothing to cancel.
        await connection.client()
    wait = partial(_wait_while, lambda job: job.at_work and not detach, connection, database, job_id)
    start = start_job(connection, database, job_id, request, actor)
    cancel = partial(_cancel, connection, database, job_id, actor)
    await see_through(connection, job_id, start, partial(wait, on_progress), cancel=cancel)


async def wait_for_job(
    connection: Connection, database: Database, job_id: str, on_progress: OnProgress | None = None
) -> JobRecord:
    """Returns when the job is neither writing nor revising."""
    return await _wait_while(lambda job: job.at_work, connection, database, job_id, on_progress)


async def wait_for_close(connection: Connection, database: Database, job_id: str) -> JobRecord:
    """Returns when the job has ended, and its review too."""
    return await _wait_while(lambda job: job.is_open, connection, database, job_id, None)


async def _wait_while(
    holds: Callable[[JobRecord], bool],
    connection: Connection,
    database: Database,
    job_id: str,
    on_progress: OnProgress | None,
) -> JobRecord:
    """The store says when it is over; Temporal is only asked if the workflow lives."""

    @outlasting_outage
    async def look() -> JobRecord | None:
        if not holds(job := await load_job(database, job_id)):
            return job
        if on_progress:
            await on_progress(job)
        return None

    async def without_worker(_: Client) -> None:
        connection.notify(f"{NO_WORKER}. The job goes on when `redraft worker` is started.")

    runs = outlasting_outage(workflow_runs)
    return await poll(connection, look, without_worker, lambda client: runs(client, database, job_id))


async def cancel_job(connection: Connection, database: Database, job_id: str, actor: Actor) -> JobRecord:
    """Cancels a job that runs or waits for review, and returns when it has stopped. Its content is kept."""
    job = await load_job(database, job_id)
    if job.is_open:
        job = await _cancel(connection, database, job_id, actor)
    if job.status is not Status.CANCELLED:
        raise Refused(f"{has_ended(job)}, so there is nothing to cancel.")
    return job


async def _cancel(connection: Connection, database: Database, job_id: str, actor: Actor) -> JobRecord:
    await leave_sender(database, job_id, CANCEL, actor)
    try:
        await request_cancel(connection, job_id)
    except Unavailable:
        # A later cancellation in Temporal must not pass for this one.
        await remove_sender(database, job_id, CANCEL)
        raise
    await close_if_gone(await connection.client(), database, job_id)
    job = await wait_for_close(connection, database, job_id)
    await remove_sender(database, job_id, CANCEL)
    return job


async def settle_overdue(connection: Connection, database: Database, job_ids: list[str]) -> None:
    """Lets the workflows of reviews whose time is up say how they ended: a decision may have come in time."""

    async def without_worker(_: object = None) -> None:
        raise Unavailable("A worker has yet to record it.")

    async def check(client: Client) -> None:
        with naming_outage(client):
            for job_id in job_ids:
                await workflow_runs(client, database, job_id)
        if time.monotonic() > deadline:
            await without_worker()

    async def look() -> bool | None:
        return set(job_ids).isdisjoint(await overdue_job_ids(database)) or None

    try:
        await connection.client()
        deadline = time.monotonic() + 2 * PICK_UP_SECONDS
        await poll(connection, look, without_worker, check)
    except Unavailable as error:
        connection.notify(f"A review's time is up, and how it ended is not known yet. {error}")


def has_ended(job: JobRecord) -> str:
    how = job.status if job.review_state in (None, ReviewState.NOT_REQUIRED) else job.review_state
    return f"Job {job.id} has already ended ({how})"


async def any_at_work(client: Client, database: Database) -> bool:
    """Whether a job needs this server's worker. A record that no open workflow stands behind does not."""
    for space in await database.every_space():
        if await _any_at_work_in(client, space):
            return True
    return False


async def _any_at_work_in(client: Client, database: Database) -> bool:
    for job_id in await working_job_ids(database):
        try:
            if await workflow_runs(client, database, job_id):
                return True
        except Lost:
            continue
        except RPCError:
            return True
    for judgement_id in await running_judgement_ids(database):
        with suppress(RPCError):
            described = await client.get_workflow_handle(judgement_id).describe()
            if described.status is WorkflowExecutionStatus.RUNNING:
                return True
    return False


async def _first_record(connection: Connection, database: Database, job_id: str, sender_id: str) -> JobRecord:
    """The sender counts only while a worker may yet record the job, as after an outage."""
    refused = partial(keep_refused_sender, database, job_id, sender_id)
    late = time.monotonic() + PICK_UP_SECONDS
    look = partial(outlasting_outage(find_job), database, job_id)

    async def check(client: Client) -> None:
        if (ending := await workflow_ending(client, job_id)) and not await look():
            await refused()
            if not ending.error:
                raise Refused("The job was cancelled before it began.")
            raise error_of(ending.error.type, ending.error.message)
        if time.monotonic() < late:
            return
        if await lacks_record(client, database, job_id):
            raise Unavailable(
                f"Job {job_id} is open in Temporal, and this store lacks it. {OTHER_STORE} "
                "If the store is lost, choose another id."
            )
        if await has_worker(client):
            connection.notify(
                "No worker has recorded the job yet. Is `redraft worker` running with this store?"
            )

    async def withdraw(client: Client) -> None:
        try:
            await withdrawing(job_id, "job")(client)
        except Unavailable:
            await refused()
            raise

    job = await poll(connection, look, withdraw, check)
    await remove_sender(database, job_id, sender_id)
    return job
