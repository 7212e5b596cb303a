"""Puts the parts together and polls Temporal. `python worker.py` is the same as `redraft worker`."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from datetime import timedelta
from functools import partial
from importlib.metadata import version

from temporalio.client import Client
from temporalio.worker import (
    ResourceBasedSlotConfig,
    UnsandboxedWorkflowRunner,
    Worker,
    WorkerTuner,
    WorkflowRunner,
)

from activities.choosing import ChoosingActivities
from activities.critics import CriticActivities
from activities.edits import EditActivities
from activities.experiment import ExperimentActivities
from activities.feedback import FeedbackActivities
from activities.interceptor import HEARTBEAT_SECONDS, ActivityInterceptor, count_charge
from activities.jobs import JobActivities
from activities.judging import JudgementActivities, JudgingActivities
from activities.operations import OperationActivities
from activities.planning import PlanningActivities
from activities.reviews import ReviewActivities
from activities.search_attributes import AttributeProbe
from activities.transcribing import TranscribingActivities
from activities.writing import WritingActivities
from redraft.critics.rules import rule_levels
from redraft.jobs.request import TASK_QUEUE, models_queue
from redraft.llm.gateway import Gateway
from redraft.settings.loading import Settings
from redraft.store.database import Database
from workflows.critic_loop import CriticLoop
from workflows.experiment import ExperimentTrial, RedraftExperiment
from workflows.fairness import Fairness
from workflows.job import RedraftJob
from workflows.judgement import RedraftJudge
from workflows.judging import Judging
from workflows.operations import RedraftCheckup, RedraftIngest, RedraftLearning, RedraftRetention
from workflows.revision import EditCheck, FeedbackRound
from workflows.webhook import Delivery

WORKFLOWS = [
    Delivery,
    RedraftIngest,
    RedraftJob,
    CriticLoop,
    FeedbackRound,
    EditCheck,
    RedraftLearning,
    RedraftRetention,
    Judging,
    RedraftJudge,
    RedraftExperiment,
    ExperimentTrial,
    RedraftCheckup,
]
ACTIVITIES = [
    JobActivities,
    TranscribingActivities,
    PlanningActivities,
    WritingActivities,
    ChoosingActivities,
    CriticActivities,
    ReviewActivities,
    FeedbackActivities,
    EditActivities,
    JudgingActivities,
    JudgementActivities,
    ExperimentActivities,
    OperationActivities,
]

# The sandbox would import `workflows` afresh for each run. Tests use it, to catch what cannot replay.
RUNNER: WorkflowRunner = UnsandboxedWorkflowRunner()
# A job that is not among these is replayed from its history when it is next needed.
CACHED_WORKFLOWS = 500
# With more in hand on busy cores, their heartbeats come late, and steps time out and are paid for again.
MODEL_STEPS_WHEN_BUSY = 96
# These keep a worker's one core at work even where a call takes ten seconds.
MOST_MODEL_STEPS = 192


@asynccontextmanager
async def running_worker(
    client: Client,
    settings: Settings,
    database: Database,
    task_queue: str = TASK_QUEUE,
    grace_seconds: float = 0,
) -> AsyncIterator[None]:
    """On leaving it takes no more work, and gives the steps in hand `grace_seconds` to finish."""
    rule_levels(settings.rules)
    async with aclosing(Gateway(settings, database.main, count_charge)) as gateway:
        shared = settings, gateway, AttributeProbe(client)
        polling = partial(
            Worker,
            client,
            activities=[step for group in ACTIVITIES for step in group(*shared).activities()],
            # Left to itself, the SDK spends a third of a second hashing every loaded module.
            build_id=version("redraft"),
            interceptors=[ActivityInterceptor(database.main), Fairness()],
            graceful_shutdown_timeout=timedelta(seconds=grace_seconds),
            # A cancelled call stops at its next heartbeat, which the SDK would hold back for ten seconds.
            max_heartbeat_throttle_interval=timedelta(seconds=HEARTBEAT_SECONDS - 1),
        )
        jobs = polling(
            task_queue=task_queue,
            workflows=WORKFLOWS,
            workflow_runner=RUNNER,
            max_cached_workflows=CACHED_WORKFLOWS,
        )
        models = polling(task_queue=models_queue(task_queue), tuner=_model_steps(settings))
        async with jobs, models:
            try:
                yield
            finally:
                await asyncio.gather(jobs.shutdown(), models.shutdown())


def _model_steps(settings: Settings) -> WorkerTuner:
    """By default more than one job sends, so a small job gets past it. Other workers can take the rest."""
    places = sum(each.max_concurrency for each in settings.all_providers.values())
    if (steps := min(MOST_MODEL_STEPS, 8 + 2 * places)) <= MODEL_STEPS_WHEN_BUSY:
        return WorkerTuner.create_fixed(activity_slots=steps)
    return WorkerTuner.create_resource_based(
        target_cpu_usage=0.98,
        target_memory_usage=0.9,
        activity_config=ResourceBasedSlotConfig(MODEL_STEPS_WHEN_BUSY, steps, timedelta(milliseconds=10)),
    )


if __name__ == "__main__":
    # The command is built on this module, so it takes over the process and is not imported.
    os.execv(sys.executable, [sys.executable, "-m", "starter.cli", "worker", *sys.argv[1:]])
