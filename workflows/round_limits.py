"""The time limit of a feedback round or an edit, which starts again after its work has lacked a worker."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from temporalio import workflow
from temporalio.exceptions import ActivityError, CancelledError

from activities.messages import Activity, Input
from activities.messages.review import LAST_HELD_UP
from workflows.limits import Limits
from workflows.steps import model_step, step

T = TypeVar("T")

_PATCH = "round-outlasts-worker"


class RoundLimits(Limits):
    """Only a round whose time seems to be up asks why, so the others pay nothing for this."""

    def __init__(self, seconds: float) -> None:
        self._allowed = timedelta(seconds=seconds)
        super().__init__(workflow.info().workflow_start_time + self._allowed)

    async def hold(self, work: Coroutine[Any, Any, T]) -> T:
        if not self.seconds_left and workflow.patched(_PATCH):
            self.deadline = workflow.now() + self._allowed
        return await super().hold(work)

    def model_call(
        self, activity: Activity[Input, T], given: Input, summary: str
    ) -> Callable[[], Awaitable[T]]:
        return partial(model_step, activity, given, summary, self._allowed.total_seconds())

    def extend(self, seconds: float) -> None:
        was_out = self._out_of_time
        self._allowed += timedelta(seconds=seconds)
        super().extend(seconds)
        if self._out_of_time and not was_out and workflow.patched(_PATCH):
            self._out_of_time = False

    async def _make_up_lost_time(self) -> None:
        if not workflow.patched(_PATCH):
            return
        try:
            resumed = await step(LAST_HELD_UP, workflow.info().workflow_id, "Check for lost time", 0)
        except ActivityError as error:
            # The work has ended and cancelled its timer, which the SDK reports as the step's failure.
            if isinstance(error.cause, CancelledError):
                raise asyncio.CancelledError from error
            return
        if resumed:
            self.deadline = max(self.deadline, resumed + self._allowed)
