"""Booking an attempt at a model call. It is charged its worst case before it is sent, and corrected after.

Rows are always locked in one order, which rules out deadlocks: job, round, total, month.
"""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

import sqlalchemy as sa
from pydantic import JsonValue

from redraft.ids import experiment_of
from redraft.jobs.budgets import ROUND, WHOLE, fits_budget, fits_month, fits_total, month_of, total_of
from redraft.jobs.ledger import CallState, Charge
from redraft.jobs.status import Account
from redraft.store.database import Change, Database
from redraft.store.outage import outlasting_outage
from redraft.store.tables import budgets, jobs, model_calls, months, spend

_calls = model_calls.c
_SAME = (_calls.task_id == sa.bindparam("task")) & (_calls.prompt_hash == sa.bindparam("prompt"))
_EARLIER = sa.select(_calls.state, _calls.reply).where(_SAME)
_UNSETTLED = (_calls.id == sa.bindparam("attempt")) & (_calls.state != CallState.SETTLED)
_OPEN = model_calls.insert()
_CLOSE = model_calls.update().where(_UNSETTLED)
_SETTLE = _CLOSE.returning(_calls.spend_id, _calls.total_id)
_RELEASE = model_calls.delete().where(_UNSETTLED).returning(_calls.spend_id, _calls.total_id)
_PAYER = sa.select(sa.func.coalesce(jobs.c.user_id, jobs.c.identity)).where(
    jobs.c.id == sa.bindparam("budget")
)
_CORRECT_MONTH = (
    months.update()
    .where(months.c.id == sa.select(spend.c.month).where(spend.c.id == sa.bindparam("row")).scalar_subquery())
    .values(nanodollars=months.c.nanodollars + sa.bindparam("more_nanodollars"))
)
_COUNTS = ("calls", "prompt_tokens", "completion_tokens", "nanodollars", "unpriced_tokens")
_COUNT = spend.update().values({name: spend.c[name] + sa.bindparam(f"more_{name}") for name in _COUNTS})
_CORRECT_SPEND = _COUNT.where(spend.c.id == sa.bindparam("row"))


@dataclass(frozen=True)
class Attempt:
    id: str
    account: Account
    prompt_hash: str
    model: str
    worst_case: Charge


@dataclass(frozen=True)
class Earlier:
    """What came of a task's earlier attempts at one prompt."""

    reply: JsonValue
    timed_out: bool


class _MustWait(Exception):
    """Rolls back a charge that does not fit yet."""


async def recall(database: Database, task_id: str, prompt_hash: str) -> Earlier:
    """Only a retry asks the same again, so an attempt still in flight is dead: nobody need wait for it."""
    same = {"task": task_id, "prompt": prompt_hash}
    rows = await database.rows(_EARLIER, **same)
    states = {row["state"] for row in rows}
    if CallState.IN_FLIGHT in states:
        dead = model_calls.update().where(_SAME, _calls.state == CallState.IN_FLIGHT)
        await database.write(Change(dead, same | {"state": CallState.UNKNOWN}))
    reply = next((row["reply"] for row in rows if row["reply"] is not None), None)
    return Earlier(reply, CallState.TIMED_OUT in states)


async def reserve(
    database: Database, attempt: Attempt, seconds: float, monthly_usd: Decimal | None = None
) -> bool:
    """Charges the worst case of an attempt that ends within `seconds`.

    False if it may fit once the calls in flight have settled. Raises CostLimit if it cannot.
    """
    worst, account = attempt.worst_case, attempt.account
    call = {
        "id": attempt.id,
        "prompt_hash": attempt.prompt_hash,
        "model": attempt.model,
        "state": CallState.IN_FLIGHT,
        "expires_at": datetime.now(UTC) + timedelta(seconds=seconds),
    }

    def charge(connection: sa.Connection) -> None:
        # All of a job's reservations wait for its row, so two workers cannot both take the last of a limit.
        own = account.budget_id == account.job_id
        job = _add(connection, account.job_id, worst, worst.amount if own else 0)
        fits = not job or fits_budget(connection, _calls.job_id, account.job_id, worst, WHOLE)
        if not (job and own):
            _add(connection, account.budget_id, worst, worst.amount)
            limit = ROUND if job else WHOLE
            fits &= fits_budget(connection, _calls.budget_id, account.budget_id, worst, limit)
        experiment = experiment_of(account.job_id)
        total = _add(connection, total_of(experiment), worst, worst.amount) if experiment else None
        if total:
            fits &= fits_total(connection, total.id, total.charged - worst.amount, total.most, worst)
        month, cost = month_of(datetime.now(UTC)), worst.nanodollars or 0
        adding = _adding_to_month(database.insert)
        charged = connection.execute(adding, {"id": month, "nanodollars": cost}).scalar_one()
        if monthly_usd is not None:
            fits &= fits_month(connection, month, charged - cost, monthly_usd, cost)
        if not fits:
            raise _MustWait
        user = job.payer if job else connection.scalar(_PAYER, {"budget": account.job_id})
        booked = {"spend_id": _count(connection, month, user, attempt), "total_id": total and total.id}
        connection.execute(_OPEN, call | booked | vars(account) | vars(worst))

    try:
        await database.transaction(charge, short=True)
    except _MustWait:
        return False
    return True


# A reply that is paid for must not be lost with the store.
@outlasting_outage
async def settle(database: Database, attempt: Attempt, actual: Charge, reply: JsonValue) -> None:
    """Corrects the charge to what was used, and keeps the reply for a retry."""
    values = {"attempt": attempt.id, "state": CallState.SETTLED, "reply": reply, **vars(actual)}
    await _close(database, attempt, Change(_SETTLE, values), actual)


@outlasting_outage
async def release(database: Database, attempt: Attempt) -> None:
    """Forgets an attempt that certainly cost nothing."""
    await _close(database, attempt, Change(_RELEASE, {"attempt": attempt.id}), None)


async def abandon(database: Database, attempt: Attempt, state: CallState) -> None:
    """Leaves an attempt of unknown outcome charged at its worst case."""
    await database.write(Change(_CLOSE, {"attempt": attempt.id, "state": state}))


async def _close(database: Database, attempt: Attempt, change: Change, used: Charge | None) -> None:
    def close(connection: sa.Connection) -> None:
        if not (call := connection.execute(*change).first()):
            return
        worst = attempt.worst_case
        for budget_id in filter(None, [attempt.account.budget_id, call.total_id]):
            _add(connection, budget_id, worst, (used.amount if used else 0) - worst.amount)
        after = _counts(used) if used else {}
        more = {f"more_{name}": after.get(name, 0) - count for name, count in _counts(worst).items()}
        if cost := more["more_nanodollars"]:
            connection.execute(_CORRECT_MONTH, {"row": call.spend_id, "more_nanodollars": cost})
        connection.execute(_CORRECT_SPEND, {"row": call.spend_id} | more)

    await database.transaction(close, short=True)


def _add(connection: sa.Connection, budget_id: str, worst: Charge, amount: int) -> sa.Row[Any] | None:
    """Locks the budget and adds to it, in the unit of `worst`. None if there is no such budget."""
    return connection.execute(_adding(worst.is_priced), {"budget": budget_id, "amount": amount}).first()


@cache
def _adding(priced: bool) -> sa.Executable:
    own = budgets.c
    spent, most = (
        (own.nanodollars, own.max_nanodollars) if priced else (own.unpriced_tokens, own.max_unpriced_tokens)
    )
    return (
        budgets.update()
        .where(own.id == sa.bindparam("budget"))
        .values({spent: spent + sa.bindparam("amount")})
        .returning(own.id, spent.label("charged"), most.label("most"), _PAYER.label("payer"))
    )


@cache
def _adding_to_month(insert: Callable[[sa.Table], Any]) -> sa.Select[int]:
    new = insert(months)
    more = {"nanodollars": months.c.nanodollars + new.excluded.nanodollars}
    adding: sa.Select[int] = new.on_conflict_do_update(index_elements=[months.c.id], set_=more).returning(
        months.c.nanodollars
    )
    return adding


def _counts(charge: Charge) -> dict[str, int]:
    unpriced = 0 if charge.is_priced else charge.amount
    counts = 1, charge.prompt_tokens, charge.completion_tokens, charge.nanodollars or 0, unpriced
    return dict(zip(_COUNTS, counts, strict=True))


def _count(connection: sa.Connection, month: str, user: str | None, attempt: Attempt) -> str:
    """Returns the row of `spend`. The caller holds the month's, so nobody else is adding the same one."""
    counts = _counts(attempt.worst_case)
    values = {f"more_{name}": count for name, count in counts.items()}
    whose = {"of_month": month, "of_model": attempt.model} | ({} if user is None else {"user": user})
    if not (found := connection.scalar(_counting(user is None), values | whose)):
        found = uuid.uuid4().hex
        new = {"id": found, "month": month, "user_id": user, "model": attempt.model}
        connection.execute(spend.insert(), new | counts)
    return str(found)


@cache
def _counting(nobody: bool) -> sa.Executable:
    own = spend.alias().c
    first = sa.select(own.id).where(
        own.month == sa.bindparam("of_month"),
        own.user_id.is_(None) if nobody else own.user_id == sa.bindparam("user"),
        own.model == sa.bindparam("of_model"),
    )
    return _COUNT.where(spend.c.id == first.limit(1).scalar_subquery()).returning(spend.c.id)
