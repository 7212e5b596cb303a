import asyncio
from datetime import date
from decimal import Decimal

import pytest

from redraft.errors import BadInput, CostLimit, OverBudget
from redraft.jobs.attempts import Attempt, abandon, release, reserve, settle
from redraft.jobs.budgets import check_month, open_budget, renewal_of, total_of
from redraft.jobs.ledger import CallState, Charge
from redraft.jobs.spend import checked_month, space_spend
from redraft.jobs.status import Account
from redraft.store.tables import budgets, model_calls

CENT = 10_000_000
MONTHLY = Decimal("0.10")


async def attempt(database, job, cents, model="model"):
    await open_budget(database, job, Decimal(1), 1000)
    account = Account(job_id=job, budget_id=job, task_id=job)
    return Attempt(job, account, "hash", model, Charge(10, 10, cents and cents * CENT))


async def test_a_month_is_held_across_jobs_and_erasing_them_refunds_nothing(database, settings):
    attempts = [await attempt(database, f"job-{number}", 3) for number in range(12)]
    taken = await asyncio.gather(*(reserve(database, each, 60, MONTHLY) for each in attempts))
    first, second, third = (each for each, fits in zip(attempts, taken, strict=True) if fits)
    await check_month(database, MONTHLY, 5 * CENT)
    for _ in range(2):
        await settle(database, first, Charge(1, 2, 2 * CENT), "reply")
        await release(database, second)
    await abandon(database, third, CallState.UNKNOWN)
    await reserve(database, await attempt(database, "local", None, "unpriced"), 60)
    await database.write(model_calls.delete(), budgets.delete())

    spent = await space_spend(database, settings)
    assert [(each.model, each.calls, each.cost_usd, each.unpriced_tokens) for each in spent.models] == [
        ("model", 2, 0.05, 0),
        ("unpriced", 1, 0, 20),
    ]
    words = rf"\$0\.05 of the space's monthly budget of \$0\.1 is spent. It renews on {spent.renews_on}"
    with pytest.raises(CostLimit, match=words):
        await reserve(database, await attempt(database, "late", 6), 60, MONTHLY)
    with pytest.raises(OverBudget, match=words):
        await check_month(database, MONTHLY, 6 * CENT)
    assert await reserve(database, await attempt(database, "free", 0), 60, Decimal(0))
    assert not (await space_spend(database, settings, "2020-01")).calls


async def test_the_jobs_of_an_experiment_share_its_total(database):
    await open_budget(database, total_of("trial"), MONTHLY, 0)
    attempts = [await attempt(database, f"trial.c{number}.r1.arm", 4) for number in range(4)]
    assert [await reserve(database, each, 60) for each in attempts[:3]] == [True, True, False]
    for each in attempts[:2]:
        await settle(database, each, Charge(1, 1, 35 * CENT // 10), "reply")

    with pytest.raises(CostLimit, match=r"\$0\.07 of the total of \$0\.1 .* --max-total"):
        await reserve(database, attempts[3], 60)
    assert await reserve(database, await attempt(database, "other.c1.r1.arm", 4), 60)


def test_months():
    assert [renewal_of(each) for each in ("2026-02", "2026-12")] == [
        date(2026, 3, 1),
        date(2027, 1, 1),
    ]
    with pytest.raises(BadInput, match="not a month"):
        checked_month("2026-13")
