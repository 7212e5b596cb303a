"""Calls to the configured models outside any job: under a budget of their own, with no Temporal."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from redraft.errors import ModelBusy
from redraft.jobs.allowance import allowance_of
from redraft.jobs.budgets import open_budget
from redraft.jobs.ledger import budget_usage
from redraft.jobs.status import Account, Usage
from redraft.llm.gateway import Gateway, Model
from redraft.llm.prices import require_prices
from redraft.questions.evidence import Passage
from redraft.retrieval.meaning import closeness_to
from redraft.retrieval.search import Closeness
from redraft.settings.loading import Settings
from redraft.settings.sections import Role
from redraft.store.database import Database, open_database

Row = TypeVar("Row")
Result = TypeVar("Result")

TRIES = 4
_AT_ONCE = 8


@dataclass(frozen=True)
class DirectCalls:
    id: str
    settings: Settings
    database: Database
    gateway: Gateway
    limit_stated: bool = False

    def model(self, role: Role) -> Model | None:
        name = (self.settings.role_providers | self.settings.roles).get(role)
        return self.named(name) if name else None

    def named(self, provider: str) -> Model:
        model = self.gateway.model(provider, Account(job_id=self.id, budget_id=self.id, task_id=self.id))
        if self.limit_stated:
            require_prices([provider], {provider: model.provider})
        return model

    async def closeness(self, queries: list[str], passages: list[Passage], *, keep: bool) -> Closeness:
        """A busy model is tried again. `keep` stores the passages' vectors."""
        model, database = self.model(Role.EMBEDDING), self.database if keep else None
        return await patiently(lambda: closeness_to(queries, passages, model, database))

    async def usage(self) -> Usage:
        return await budget_usage(self.database, self.id)


@asynccontextmanager
async def open_direct_calls(
    settings: Settings, max_cost_usd: Decimal | None = None, budget_id: str | None = None
) -> AsyncIterator[DirectCalls]:
    """The budget is that of one job, unless `max_cost_usd` is given."""
    budget_id = budget_id or f"direct-{uuid.uuid4().hex}"
    async with open_database(settings) as database, aclosing(Gateway(settings, database)) as gateway:
        limit = (await allowance_of(database, settings)).first_limit(max_cost_usd, settings)
        await open_budget(database, budget_id, limit, settings.max_tokens)
        stated = bool(max_cost_usd) or "max_cost_usd" in settings.model_fields_set
        await gateway.providers(settings.all_providers)
        yield DirectCalls(budget_id, settings, database, gateway, stated)


async def patiently(call: Callable[[], Awaitable[Result]]) -> Result:
    for attempt in range(1, TRIES):
        try:
            return await call()
        except ModelBusy as busy:
            await asyncio.sleep(busy.pause(attempt))
    return await call()


async def measure_each(rows: Sequence[Row], measure: Callable[[Row], Awaitable[Result]]) -> list[Result]:
    """Results in the rows' order. A busy model is tried again; any other failure stops the rest."""
    turn = asyncio.Semaphore(_AT_ONCE)

    async def in_turn(row: Row) -> Result:
        async with turn:
            return await patiently(lambda: measure(row))

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(in_turn(row)) for row in rows]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]
