"""Puts the parts together and polls Temporal. `python worker.py` is the same as `redraft worker`."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from datetime import timedelta

from temporalio.client import Client
from temporalio.worker import Worker
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

from activities.choosing import Contests
from activities.conduct import Conduct
from activities.critics import Critics
from activities.edits import Edits
from activities.experiment import Trials
from activities.feedback import Revising
from activities.generation import Generation
from activities.ingest import Reading
from activities.judging import Judgements, Judges
from activities.learning import Learning
from activities.records import Records
from activities.retrieval import Retrieval
from activities.webhook import Webhooks
from activities.workshop import Workshop
from redraft.domain.request import TASK_QUEUE
from redraft.llm.gateway import Gateway
from redraft.settings import Settings
from redraft.store.database import Database
from workflows.critic_loop import CriticLoop
from workflows.experiment import ExperimentTrial, RedraftExperiment
from workflows.ingest import RedraftIngest
from workflows.job import RedraftJob
from workflows.judge import RedraftJudge
from workflows.judging import Judging
from workflows.learning import RedraftLearning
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
    Judging,
    RedraftJudge,
    RedraftExperiment,
    ExperimentTrial,
]
ACTIVITIES = [
    Webhooks,
    Reading,
    Records,
    Contests,
    Retrieval,
    Generation,
    Critics,
    Revising,
    Edits,
    Learning,
    Judges,
    Judgements,
    Trials,
]

# No workflow module keeps state of its own, so none needs importing again for each run.
RUNNER = SandboxedWorkflowRunner(
    restrictions=SandboxRestrictions.default.with_passthrough_modules("workflows", "activities", "redraft")
)


@asynccontextmanager
async def running_worker(
    client: Client, settings: Settings, database: Database, task_queue: str = TASK_QUEUE
) -> AsyncIterator[Worker]:
    async with aclosing(Gateway(settings, database)) as gateway:
        workshop = Workshop(settings, database, gateway)
        worker = Worker(
            client,
            task_queue=task_queue,
            workflows=WORKFLOWS,
            activities=[step for group in ACTIVITIES for step in group(workshop).activities()],
            workflow_runner=RUNNER,
            interceptors=[Conduct()],
            # A cancelled call stops at its next heartbeat, and by default those are sent ten seconds apart.
            max_heartbeat_throttle_interval=timedelta(seconds=2),
        )
        async with worker:
            yield worker


if __name__ == "__main__":
    from starter.cli import main

    main(["worker"])
