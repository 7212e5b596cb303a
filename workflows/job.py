"""A job from its request to its end. It stays short and steady: the loop runs as a child."""

import asyncio
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RawValue
from temporalio.exceptions import ApplicationError, ChildWorkflowError

from activities.records import Closing, Opening, Records
from redraft.domain.errors import BadInput
from redraft.domain.job import Ending, JobStatus, Status, Terms
from redraft.domain.request import JobRequest, check_job_id
from workflows.critic_loop import Commission, CriticLoop
from workflows.intake import NOTHING, read
from workflows.limits import outlasting_cancellation
from workflows.steps import bookkeeping, failure_of


# A start with a second argument raises TypeError, which by default would leave the workflow running for ever.
@workflow.defn(failure_exception_types=[TypeError])
class RedraftJob:
    def __init__(self) -> None:
        self._status = JobStatus(status=Status.RUNNING)
        self._cancelled = False

    @workflow.run
    async def run(self, given: RawValue = NOTHING) -> JobStatus:
        try:
            check_job_id(workflow.info().workflow_id)
            request = read(given, JobRequest)
        except BadInput as error:
            raise ApplicationError(f"Wrong request: {error}", type=error.kind, non_retryable=True) from None
        ending = await outlasting_cancellation(self._draft(request), self._cancel)
        await workflow.wait_condition(workflow.all_handlers_finished)
        if ending.status is Status.CANCELLED:
            raise asyncio.CancelledError
        if ending.error:
            raise ApplicationError(ending.error.message, type=ending.error.type, non_retryable=True)
        return self._status

    @workflow.query
    def status(self) -> JobStatus:
        return self._status

    @workflow.update
    async def wait_for_draft(self) -> JobStatus:
        await workflow.wait_condition(lambda: self._status.status is not Status.RUNNING)
        return self._status

    async def _draft(self, request: JobRequest) -> Ending:
        info = workflow.info()
        opening = Opening(
            job_id=info.workflow_id,
            run_id=info.first_execution_run_id,
            started_at=info.workflow_start_time,
            request=request,
        )
        terms = await bookkeeping(Records.open_job, opening, "Record the job")
        ending = await self._loop(terms)
        await bookkeeping(
            Records.end_job, Closing(job_id=info.workflow_id, ending=ending), f"Record: {ending.status}"
        )
        drafted = ending.status in (Status.COMPLETED, Status.PARTIAL_SUCCESS)
        self._status = JobStatus(
            status=ending.status,
            review_state="not_required" if drafted else None,
            version=1 if drafted else None,
        )
        return ending

    async def _loop(self, terms: Terms) -> Ending:
        info = workflow.info()
        deadline = info.workflow_start_time + timedelta(seconds=terms.timeout_seconds)
        try:
            loop = await workflow.start_child_workflow(
                CriticLoop.run,
                Commission(job_id=info.workflow_id, terms=terms, deadline=deadline),
                id=f"{info.workflow_id}/loop",
                static_summary="Write, check and repair the draft",
            )
            await workflow.wait_condition(lambda: loop.done() or self._cancelled)
            loop.cancel()
            return await loop
        except ChildWorkflowError as error:
            if self._cancelled:
                return Ending(status=Status.CANCELLED)
            return Ending(status=Status.FAILED, error=failure_of(error))

    def _cancel(self) -> None:
        self._cancelled = True
