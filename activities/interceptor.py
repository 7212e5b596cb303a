"""What every activity does alike: it works in its space, logs, heartbeats, and says whether to retry."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

import structlog
from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from redraft.errors import OTHER_STORE, MissingRecord, ModelBusy, RedraftError, StoreDown, Unavailable
from redraft.ids import job_of
from redraft.jobs.ledger import Charge
from redraft.llm.turns import calling_job
from redraft.store.database import Database, counting_erasures_once

# Each heartbeat is a write on the server, and Temporal Cloud bills it.
HEARTBEAT_SECONDS = 5
MODEL_ATTEMPTS = 5
# A minute or two. If no worker has found a job's records by then, its store is lost.
ATTEMPTS_WITHOUT_RECORDS = 10

log = structlog.get_logger()


step_database: ContextVar[Database] = ContextVar("step_database")


class ActivityInterceptor(Interceptor):
    def __init__(self, database: Database) -> None:
        self._database = database

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Inbound(next, self._database)


class _Inbound(ActivityInboundInterceptor):
    def __init__(self, next: ActivityInboundInterceptor, database: Database) -> None:
        super().__init__(next)
        self._database = database

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        info = activity.info()
        job_id = job_of(info.workflow_id or "")
        calling_job.set(job_id)
        # An attempt lost with a worker or the store is not the model's, so its failures are counted apart.
        refusals: int = next(iter(info.heartbeat_details), 0)
        pulse = asyncio.create_task(_pulse(refusals)) if info.heartbeat_timeout else None
        with structlog.contextvars.bound_contextvars(job_id=job_id, step=info.activity_type):
            try:
                step_database.set(await self._database.for_workflow(job_id))
                with _needing_records_of(job_id), counting_erasures_once():
                    result = await super().execute_activity(input)
            except RedraftError as error:
                log.warning("step_failed", attempt=info.attempt, kind=error.kind, cause=str(error))
                refusals += isinstance(error, ModelBusy)
                if pulse:
                    activity.heartbeat(refusals)
                raise _failure(error, refusals) from None
            except ApplicationError as error:
                log.warning("step_failed", attempt=info.attempt, kind=error.type, cause=error.message)
                raise
            finally:
                if pulse:
                    pulse.cancel()
            log.info("step_done")
            return result


@contextmanager
def _needing_records_of(job_id: str) -> Iterator[None]:
    """One worker that was given another store must not fail a job which the others can go on with."""
    try:
        yield
    except MissingRecord as error:
        if error.job_id != job_id:
            raise
        kind = StoreDown if activity.info().attempt < ATTEMPTS_WITHOUT_RECORDS else Unavailable
        raise kind(f"A worker's store lacks the records of job {job_id}. {OTHER_STORE}") from None


async def _pulse(refusals: int) -> None:
    """Cancellation reaches only an activity that heartbeats, and a dead worker shows by its silence."""
    while True:
        await asyncio.sleep(HEARTBEAT_SECONDS)
        activity.heartbeat(refusals)


def _failure(error: RedraftError, refusals: int) -> ApplicationError:
    if isinstance(error, ModelBusy) and refusals < MODEL_ATTEMPTS:
        wait = timedelta(seconds=error.pause(refusals))
        return ApplicationError(str(error), type=error.kind, next_retry_delay=wait)
    return ApplicationError(str(error), type=error.kind, non_retryable=not isinstance(error, StoreDown))


def count_charge(model: str, charge: Charge) -> None:
    meter = activity.metric_meter().with_additional_attributes({"model": model})
    meter.create_counter("redraft_model_calls", "Model calls that were charged").add(1)
    tokens = meter.create_counter("redraft_tokens", "Tokens read and written")
    tokens.add(charge.prompt_tokens, {"kind": "prompt"})
    tokens.add(charge.completion_tokens, {"kind": "completion"})
    # The SDK's counters take whole numbers.
    meter.create_counter("redraft_cost_nanodollars", "Billionths of a dollar").add(charge.nanodollars or 0)
