"""The most that an experiment or an evaluation spends in all."""

import asyncio
from decimal import Decimal

from redraft.jobs.budgets import open_budget, total_of
from redraft.llm.prices import require_prices
from redraft.settings.loading import Settings
from redraft.store.database import Database

DEFAULT_TOTAL_USD = Decimal(20)
# Where no price is known, the total is the tokens of this many jobs.
_JOBS = 10


async def open_total(database: Database, settings: Settings, name: str, stated: Decimal | None) -> None:
    """Raises BadInput if a total is stated, and a model has no known price."""
    if stated:
        names = (settings.role_providers | settings.roles).values()
        await asyncio.to_thread(require_prices, names, settings.all_providers)
    tokens = 0 if stated else _JOBS * settings.max_tokens
    await open_budget(database, total_of(name), stated or DEFAULT_TOTAL_USD, tokens)
