"""Jobs a second, against empty workflows with the same steps on the same server."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from uuid import uuid4

from temporalio import activity, workflow
from temporalio.client import WorkflowHistory
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from benchmarks.contenders import running_redraft
from benchmarks.loop import FAILING
from benchmarks.rig import row, spread
from benchmarks.script import Script, latency
from tests.stand_in.server import StandIn

JOBS = 200
_LIMIT = timedelta(minutes=5)


@activity.defn
async def nothing() -> None:
    pass


@workflow.defn
class Empty:
    @workflow.run
    async def run(self, stages: list[int]) -> None:
        """A stage is that many activities side by side, or a local activity where it is 0."""
        for width in stages:
            if not width:
                await workflow.execute_local_activity(nothing, start_to_close_timeout=_LIMIT)
            calls = [workflow.execute_activity(nothing, start_to_close_timeout=_LIMIT) for _ in range(width)]
            await asyncio.gather(*calls)


def stages_of(history: WorkflowHistory) -> list[int]:
    stages, scheduling = [], False
    for event in history.events:
        if event.HasField("activity_task_scheduled_event_attributes"):
            stages.append(stages.pop() + 1 if scheduling else 1)
        elif event.marker_recorded_event_attributes.marker_name == "core_local_activity":
            stages.append(0)
        scheduling = event.HasField("activity_task_scheduled_event_attributes")
    return stages


async def rate(job: Callable[[], Awaitable[object]]) -> float:
    began = time.monotonic()
    await asyncio.gather(*(job() for _ in range(JOBS)))
    return JOBS / (time.monotonic() - began)


async def measure(repeats: int) -> list[bool]:
    full, empty = [], []
    with StandIn(latency) as model:
        script = Script(model)
        script.failing = FAILING
        # The stand-in has no limit, so only the worker's cap on steps holds its calls back.
        async with running_redraft(model, REDRAFT_PROVIDER__MAX_CONCURRENCY="256") as redraft:
            await redraft.exam(10)
            stages = [width for history in await redraft.histories() for width in stages_of(history)]

            def run_empty() -> Awaitable[None]:
                return redraft.client.execute_workflow(Empty.run, stages, id=uuid4().hex, task_queue="empty")

            runner = UnsandboxedWorkflowRunner()
            async with Worker(
                redraft.client,
                task_queue="empty",
                workflows=[Empty],
                activities=[nothing],
                workflow_runner=runner,
            ):
                for _ in range(repeats):
                    empty.append(await rate(run_empty))
                    script.repaired.clear()
                    full.append(await rate(partial(redraft.exam, 10)))
                    assert Counter(script.repaired) == dict.fromkeys(FAILING, JOBS)
                    model.calls.clear()
            megabytes = redraft.worker.memory_info().rss // 2**20
    print(
        f"{JOBS} at once, each of {sum(stages)} activities and {stages.count(0)} local ones: {spread(full)} "
        f"jobs a second in {megabytes} MB, and {spread(empty)} empty workflows"
    )
    shares = [own / other for own, other in zip(full, empty, strict=True)]
    return [row("Jobs a second against empty workflows", shares, least=0.5)]
