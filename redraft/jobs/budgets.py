"""The limits on what model calls cost: a job's, a round's, an experiment's total and a space's month.

The budget that has a job's id limits all of the job's calls, also those that are booked to a round's budget.
A total and a month are running sums.
"""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache, partial
from typing import NamedTuple

import sqlalchemy as sa

from redraft.errors import CostLimit, NotFound, OverBudget
from redraft.jobs.ledger import NANODOLLARS, CallState, Charge
from redraft.store.database import Database
from redraft.store.tables import budgets, model_calls, months, spend

_calls = model_calls.c
_IN_FLIGHT = (_calls.state == CallState.IN_FLIGHT) & (_calls.expires_at > sa.bindparam("now"))


class Limit(NamedTuple):
    name: str
    setting: str


WHOLE = Limit("the limit", "--max-cost")
ROUND = Limit("the round's limit", "REDRAFT_ROUND_COST_USD")
_TOTAL = Limit("the total", "--max-total")


def month_of(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m}"


def renewal_of(month: str) -> date:
    return (date.fromisoformat(f"{month}-01") + timedelta(days=31)).replace(day=1)


def total_of(experiment_id: str) -> str:
    """The id of the budget that all of an experiment's work shares."""
    return f"{experiment_id}/total"


async def open_budget(database: Database, budget_id: str, max_cost_usd: Decimal, max_tokens: int) -> None:
    """`max_tokens` holds only the models with no known price. A budget that exists is left as it is."""
    limit = int(max_cost_usd * NANODOLLARS)
    await database.write(
        database.insert_new(budgets, id=budget_id, max_nanodollars=limit, max_unpriced_tokens=max_tokens)
    )


async def set_limits(database: Database, job_id: str, max_cost_usd: Decimal, max_tokens: int) -> None:
    limits = {"max_nanodollars": int(max_cost_usd * NANODOLLARS), "max_unpriced_tokens": max_tokens}
    await database.write(budgets.update().where(budgets.c.id == job_id).values(limits))


async def cost_limit(database: Database, job_id: str) -> Decimal | None:
    """The job's limit as it stands. None until its budget is open."""
    limit = await database.value(budgets.c.max_nanodollars, job_id)
    return None if limit is None else Decimal(limit) / NANODOLLARS


async def check_month(database: Database, budget: Decimal, least: int) -> None:
    """Raises OverBudget unless `least` nanodollars are left, once the calls in flight have settled."""
    month, most = month_of(datetime.now(UTC)), int(budget * NANODOLLARS)
    if not least or (await database.value(months.c.nanodollars, month) or 0) + least <= most:
        return
    flying = _flying(_of_month(month), True).scalar_subquery()
    settled = sa.select((months.c.nanodollars - flying).label("used")).where(months.c.id == month)
    used = sum(int(row["used"]) for row in await database.rows(settled, now=datetime.now(UTC)))
    if used + least > most:
        raise OverBudget(f"Too little is left to begin. {_month_spent(month, used, most)}")


def fits_budget(
    connection: sa.Connection, key: sa.Column[str], budget_id: str, worst: Charge, limit: Limit
) -> bool:
    """Whether the calls with this `key` leave room. Raises CostLimit if those that have ended leave none."""
    values = {"budget": budget_id, "now": datetime.now(UTC)}
    if not (row := connection.execute(_standing(key, worst.is_priced), values).first()):
        raise NotFound(
            f"There is no budget {budget_id!r} in this store. "
            "Check the worker's REDRAFT_DATABASE_URL or REDRAFT_HOME."
        )
    most, charged, in_flight = map(int, row)
    return _fits(worst.amount, charged, most, lambda: in_flight, partial(_limit_spent, worst, limit))


def fits_total(connection: sa.Connection, total_id: str, charged: int, most: int, worst: Charge) -> bool:
    in_flight = partial(_in_flight, connection, _calls.total_id == total_id, worst.is_priced)
    return _fits(worst.amount, charged, most, in_flight, partial(_limit_spent, worst, _TOTAL))


def fits_month(connection: sa.Connection, month: str, charged: int, budget: Decimal, amount: int) -> bool:
    return _fits(
        amount,
        charged,
        int(budget * NANODOLLARS),
        lambda: _in_flight(connection, _of_month(month), True),
        lambda used, most: f"The next call could cost {_dollars(amount)}. {_month_spent(month, used, most)}",
    )


def _fits(
    amount: int, charged: int, most: int, in_flight: Callable[[], int], refusal: Callable[[int, int], str]
) -> bool:
    """False for an amount that may fit once the calls in flight have settled. CostLimit if it cannot."""
    if charged + amount <= most or not amount:
        return True
    if (used := charged - in_flight()) + amount <= most:
        return False
    raise CostLimit(refusal(used, most))


def _limit_spent(worst: Charge, limit: Limit, used: int, most: int) -> str:
    if not worst.is_priced:
        return (
            f"The next call could take {worst.amount:,} tokens, and {used:,} of {most:,} are spent. "
            "Raise REDRAFT_MAX_TOKENS, or give the provider a `price`."
        )
    return (
        f"The next call could cost {_dollars(worst.amount)}, and {_dollars(used)} of {limit.name} of "
        f"{_dollars(most)} is spent. Raise {limit.setting}."
    )


def _month_spent(month: str, used: int, most: int) -> str:
    return (
        f"{_dollars(used)} of the space's monthly budget of {_dollars(most)} is spent. "
        f"It renews on {renewal_of(month)} (UTC), unless the operator raises it sooner."
    )


def _dollars(nanodollars: int) -> str:
    return f"${(Decimal(nanodollars) / NANODOLLARS).normalize():f}"


def _of_month(month: str) -> sa.ColumnElement[bool]:
    return _calls.spend_id.in_(sa.select(spend.c.id).where(spend.c.month == month))


def _flying(own: sa.ColumnElement[bool], priced: bool) -> sa.Select[int]:
    """Reads only the last minutes' calls, by the index of their expiry."""
    return sa.select(sa.func.coalesce(sa.func.sum(_amount(priced)), 0)).where(_IN_FLIGHT, own)


def _in_flight(connection: sa.Connection, own: sa.ColumnElement[bool], priced: bool) -> int:
    return int(connection.execute(_flying(own, priced), {"now": datetime.now(UTC)}).scalar_one())


def _amount(priced: bool) -> sa.ColumnElement[int]:
    tokens = sa.case((_calls.nanodollars.is_(None), _calls.prompt_tokens + _calls.completion_tokens))
    return _calls.nanodollars if priced else tokens


@cache
def _standing(key: sa.Column[str], priced: bool) -> sa.Executable:
    """A budget's limit, what is charged against it, and how much of that is for calls in flight."""
    amount = _amount(priced)
    limit = budgets.c.max_nanodollars if priced else budgets.c.max_unpriced_tokens
    sums = (sa.func.coalesce(sa.func.sum(each), 0) for each in (amount, sa.case((_IN_FLIGHT, amount))))
    return (
        sa.select(limit, *sums)
        .select_from(budgets.outerjoin(model_calls, key == budgets.c.id))
        .where(budgets.c.id == sa.bindparam("budget"))
        .group_by(limit)
    )
