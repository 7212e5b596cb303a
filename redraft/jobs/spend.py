"""What spaces have spent in a month, by user and model. Months are those of UTC."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime

import sqlalchemy as sa
from pydantic import BaseModel, Field

from redraft.errors import BadInput
from redraft.jobs.allowance import allowance_of
from redraft.jobs.budgets import month_of, renewal_of
from redraft.jobs.ledger import NANODOLLARS
from redraft.settings.loading import Settings
from redraft.store.database import Database
from redraft.store.tables import spend

_SUMS = ("calls", "prompt_tokens", "completion_tokens", "unpriced_tokens", "nanodollars")


class Spent(BaseModel):
    """A call that is in flight, or whose outcome is unknown, counts at its worst case."""

    calls: int
    prompt_tokens: int
    completion_tokens: int
    unpriced_tokens: int = Field(description="Those of models with no known price, which `cost_usd` omits.")
    cost_usd: float


class UserSpend(Spent):
    user: str | None


class ModelSpend(Spent):
    model: str


class SpaceSpend(Spent):
    space: str
    month: str
    renews_on: date
    monthly_budget_usd: float | None = Field(description="As it stands today.")
    job_ceiling_usd: float
    users: list[UserSpend]
    models: list[ModelSpend]


def checked_month(month: str | None) -> str:
    if month is None:
        return month_of(datetime.now(UTC))
    if not re.fullmatch(r"2[0-9]{3}-(0[1-9]|1[0-2])", month):
        raise BadInput(f"month: {month[:40]!r} is not a month. Write it as 2026-09.")
    return month


async def space_spend(database: Database, settings: Settings, month: str | None = None) -> SpaceSpend:
    month = checked_month(month)
    rows = await database.rows(sa.select(spend).where(spend.c.month == month, spend.c.calls > 0))
    allowance = await allowance_of(database, settings)
    return SpaceSpend(
        space=database.space,
        month=month,
        renews_on=renewal_of(month),
        monthly_budget_usd=None if allowance.monthly_usd is None else float(allowance.monthly_usd),
        job_ceiling_usd=float(allowance.ceiling_usd),
        users=[UserSpend(user=name, **dict(spent)) for name, spent in _by("user_id", rows)],
        models=[ModelSpend(model=name, **dict(spent)) for name, spent in _by("model", rows)],
        **dict(_summed(rows)),
    )


def _by(column: str, rows: Iterable[sa.RowMapping]) -> list[tuple[str, Spent]]:
    groups: dict[str, list[sa.RowMapping]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    sums = [(name, _summed(group)) for name, group in groups.items()]
    return sorted(sums, key=lambda each: (-each[1].cost_usd, each[0] or ""))


def _summed(rows: list[sa.RowMapping]) -> Spent:
    sums = {name: sum(row[name] for row in rows) for name in _SUMS}
    return Spent(cost_usd=sums.pop("nanodollars") / NANODOLLARS, **sums)
