"""The `model_calls` table: what each call was charged, and the sums for a job, a budget or a task."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import sqlalchemy as sa

from redraft.jobs.status import Usage
from redraft.store.database import Database
from redraft.store.tables import model_calls

NANODOLLARS = 10**9

_calls = model_calls.c


class CallState(StrEnum):
    IN_FLIGHT = "in_flight"
    SETTLED = "settled"
    TIMED_OUT = "timed_out"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Charge:
    """`nanodollars` is None for a model with no known price, whose tokens are limited instead."""

    prompt_tokens: int
    completion_tokens: int
    nanodollars: int | None
    cached_tokens: int = 0

    @property
    def is_priced(self) -> bool:
        return self.nanodollars is not None

    @property
    def amount(self) -> int:
        return self.prompt_tokens + self.completion_tokens if self.nanodollars is None else self.nanodollars


async def job_usage(database: Database, job_id: str) -> Usage:
    """A call that is in flight, or whose outcome is unknown, counts at its worst case."""
    return (await _usage(database, _calls.job_id, job_id))[0]


async def spent_so_far(database: Database, job_id: str) -> Usage:
    """For a job at work: its usage without what is only reserved for the calls in flight."""
    return (await _usage(database, _calls.job_id, job_id, in_flight=False))[0]


async def task_usage(database: Database, task_id: str) -> tuple[Usage, str | None]:
    """The usage, and the model's name if one was called."""
    return await _usage(database, _calls.task_id, task_id)


async def budget_usage(database: Database, budget_id: str) -> Usage:
    return (await _usage(database, _calls.budget_id, budget_id))[0]


@cache
def _summing(key: sa.Column[str], in_flight: bool) -> sa.Executable:
    sums = [_calls.prompt_tokens, _calls.cached_tokens, _calls.completion_tokens, _calls.nanodollars]
    return sa.select(
        sa.func.count().label("calls"),
        sa.func.count(_calls.nanodollars).label("priced"),
        sa.func.max(_calls.model).label("model"),
        *(sa.func.coalesce(sa.func.sum(column), 0).label(column.name) for column in sums),
    ).where(key == sa.bindparam("key"), sa.true() if in_flight else _calls.state != CallState.IN_FLIGHT)


async def _usage(
    database: Database, column: sa.Column[str], key: str, *, in_flight: bool = True
) -> tuple[Usage, str | None]:
    [row] = await database.rows(_summing(column, in_flight), key=key)
    usage = Usage(
        calls=row["calls"],
        prompt_tokens=row["prompt_tokens"],
        cached_tokens=row["cached_tokens"],
        completion_tokens=row["completion_tokens"],
        cost_usd=int(row["nanodollars"]) / NANODOLLARS if row["priced"] == row["calls"] else None,
    )
    return usage, row["model"]
