"""Holds a workflow's model calls to its time limit, and stops them when it is cancelled."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from temporalio import workflow
from temporalio.exceptions import ActivityError, ApplicationError, CancelledError, ChildWorkflowError

from activities.messages import Activity, Input
from redraft.errors import CostLimit
from redraft.jobs.status import Failure, StopReason
from workflows.steps import failure_of, model_step

T = TypeVar("T")
OnFailure = Callable[[Failure], None]

IN_FLIGHT = 64


class Limits:
    """Only what goes through `side_by_side` is ever cut short, so work that is done can still be recorded."""

    def __init__(self, deadline: datetime) -> None:
        self.failures: list[Failure] = []
        self.cancelled = False
        self.deadline = deadline
        self._out_of_time = False
        self._places = asyncio.Semaphore(IN_FLIGHT)

    @property
    def reached(self) -> StopReason | None:
        if self._out_of_time:
            return StopReason.TIME_LIMIT
        spent = any(failure.type == CostLimit.kind for failure in self.failures)
        return StopReason.COST_LIMIT if spent else None

    @property
    def interrupted(self) -> bool:
        return self.cancelled or self._out_of_time

    @property
    def seconds_left(self) -> float:
        return max(0, (self.deadline - workflow.now()).total_seconds())

    async def hold(self, work: Coroutine[Any, Any, T]) -> T:
        """Runs `work` to its own end, under the timer."""
        self._out_of_time = not self.seconds_left
        timer = asyncio.create_task(self._run_out())
        try:
            return await outlasting_cancellation(work, self._cancel)
        finally:
            timer.cancel()

    async def side_by_side(
        self, calls: Iterable[Callable[[], Awaitable[T]]], on_failure: OnFailure | None = None
    ) -> list[T]:
        """The results of the calls that finished, in order.

        Why any other failed goes to `on_failure`, or else into `failures`.
        """
        if self.interrupted:
            return []
        results: dict[int, T] = {}

        async def attempt(index: int, call: Callable[[], Awaitable[T]]) -> None:
            async with self._places:
                try:
                    results[index] = await call()
                except (ActivityError, ApplicationError, ChildWorkflowError) as error:
                    if not isinstance(error.cause, CancelledError):
                        (on_failure or self.failures.append)(failure_of(error))

        tasks = [asyncio.create_task(attempt(index, call)) for index, call in enumerate(calls)]
        await workflow.wait_condition(lambda: all(task.done() for task in tasks) or self.interrupted)
        for task in tasks:
            if not task.cancel():
                task.result()
        return [results[index] for index in sorted(results)]

    def model_call(
        self, activity: Activity[Input, T], given: Input, summary: str
    ) -> Callable[[], Awaitable[T]]:
        """A call for `side_by_side` or `one`, which may take the time that is left."""
        return partial(model_step, activity, given, summary, self.seconds_left)

    async def one(self, call: Callable[[], Awaitable[T]], on_failure: OnFailure | None = None) -> T | None:
        return next(iter(await self.side_by_side([call], on_failure)), None)

    def extend(self, seconds: float) -> None:
        self.deadline += timedelta(seconds=seconds)
        self._out_of_time = not self.seconds_left

    async def _run_out(self) -> None:
        while True:
            await workflow.wait_condition(lambda: not self._out_of_time)
            deadline = self.deadline
            if self.seconds_left:
                await workflow.sleep(self.seconds_left, summary="Time limit")
            if deadline == self.deadline:
                await self._make_up_lost_time()
            self._out_of_time = deadline == self.deadline

    async def _make_up_lost_time(self) -> None:
        """Runs when the time seems to be up, and may move the deadline. Here no time counts as lost."""

    def _cancel(self) -> None:
        self.cancelled = True


async def outlasting_cancellation(work: Coroutine[Any, Any, T], on_cancel: Callable[[], object]) -> T:
    """Awaits `work` even if the workflow is cancelled, which only calls `on_cancel`."""
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        # The SDK also cancels a workflow's tasks when it drops them from its cache.
        if workflow.cancellation_reason() is None:
            raise
        on_cancel()
        return await task
