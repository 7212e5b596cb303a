"""The `agent_tasks` and `task_evaluations` tables: every step of a job, with its output and its cost."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from redraft.errors import RedraftError
from redraft.jobs.ledger import task_usage
from redraft.store.database import Database
from redraft.store.differences import as_differences, load_whole
from redraft.store.tables import evaluations, tasks

Output = TypeVar("Output", bound=BaseModel)

# Erasing a user rewrites these fields of a brief in place, so no other row may rest on them.
_PERSONS_WORDS = ("request", "instruction", "bounds")
_ENDED_WELL = sa.select(tasks.c.id).where(
    tasks.c.id.in_(sa.bindparam("ids", expanding=True)), tasks.c.error.is_(None)
)


class Step(BaseModel):
    """A row of `agent_tasks`."""

    id: str
    agent_name: str
    iteration_number: int
    parent_task_id: str | None
    model: str | None
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float | None
    duration_ms: int
    error: str | None


@dataclass
class Task:
    """A step in progress. Its id is the same on every retry, so it leaves one row.

    A step that judges sets `passed`, and its output is then also stored as an evaluation.
    """

    id: str
    job_id: str
    agent_name: str
    iteration: int
    parent_id: str | None = None
    output: BaseModel | None = None
    passed: bool | None = None
    revises_brief: bool = False
    """Whether the output is the parent's brief with changes, which alone are then stored."""


@asynccontextmanager
async def recorded(database: Database, task: Task) -> AsyncIterator[Task]:
    """Times the step and stores it, also when it fails: a failed step may have cost money."""
    started = time.monotonic()
    try:
        yield task
    except RedraftError as error:
        await _save(database, task, started, str(error))
        raise
    await _save(database, task, started, None)


async def load_output(database: Database, task_id: str, shape: type[Output]) -> Output:
    return shape.model_validate(await load_whole(database, tasks.c.output, task_id), extra="ignore")


async def shared_output(database: Database, task_id: str, shape: type[Output]) -> Output:
    """For a caller that only reads it. The steps of a round get the same object, which is parsed once."""
    return await database.remembered((shape, task_id), partial(load_output, database, task_id, shape))


async def with_output(database: Database, task_ids: list[str]) -> list[str]:
    """Those of these tasks that have ended well."""
    return [row["id"] for row in await database.rows(_ENDED_WELL, ids=task_ids)]


async def steps_of(database: Database, job_id: str) -> list[Step]:
    columns = [tasks.c[name] for name in Step.model_fields]
    query = sa.select(*columns).where(tasks.c.job_id == job_id).order_by(tasks.c.created_at, tasks.c.id)
    return [Step.model_validate(dict(row)) for row in await database.rows(query)]


async def _save(database: Database, task: Task, started: float, error: str | None) -> None:
    usage, model = await task_usage(database, task.id)
    output = task.output.model_dump(mode="json") if task.output else None
    # A reopened job's first brief is the closed job's, and each job's rows must be whole without another's.
    if output and task.revises_brief and task.parent_id and task.parent_id.startswith(f"{task.job_id}/"):
        output = await as_differences(database, tasks.c.output, task.parent_id, output, _PERSONS_WORDS)
    statements = [
        database.upsert(
            tasks,
            id=task.id,
            job_id=task.job_id,
            agent_name=task.agent_name,
            iteration_number=task.iteration,
            parent_task_id=task.parent_id,
            model=model,
            prompt_tokens=usage.prompt_tokens,
            completion_tokens=usage.completion_tokens,
            cost_usd=usage.cost_usd,
            duration_ms=round((time.monotonic() - started) * 1000),
            output=output,
            error=error,
        )
    ]
    if task.passed is not None:
        statements.append(
            database.upsert(evaluations, task_id=task.id, is_passed=task.passed, metric_details=output)
        )
    await database.write(*statements, short=True)
