import asyncio
from decimal import Decimal

import pytest

from redraft.errors import CostLimit
from redraft.jobs.attempts import Attempt, recall, reserve, settle
from redraft.jobs.budgets import open_budget, set_limits
from redraft.jobs.ledger import Charge, budget_usage, job_usage, spent_so_far, task_usage
from redraft.jobs.status import Account, Usage

CENT = 10_000_000


def attempt(name, cents):
    account = Account(job_id="job", budget_id="budget", task_id=name)
    return Attempt(name, account, "hash", "model", Charge(10, 10, cents * CENT))


@pytest.fixture(autouse=True)
async def budget(database):
    await open_budget(database, "budget", Decimal("0.10"), 1000)


async def test_a_job_without_calls_cost_nothing(database):
    assert await task_usage(database, "none") == (Usage(), None)


async def test_opening_a_budget_again_changes_nothing(database):
    await open_budget(database, "budget", Decimal(5), 1000)
    with pytest.raises(CostLimit, match=r"\$0\.11.*limit of \$0\.1 "):
        await reserve(database, attempt("a", 11), 60)


async def test_settling_twice_gives_back_the_difference_once(database):
    await reserve(database, attempt("a", 8), 60)
    for _ in range(2):
        await settle(database, attempt("a", 8), Charge(1, 1, 3 * CENT), "reply")
    with pytest.raises(CostLimit):
        await reserve(database, attempt("b", 8), 60)
    assert await reserve(database, attempt("b", 7), 60)


async def test_a_crashed_attempt_is_waited_for_until_its_retry_begins(database):
    await reserve(database, attempt("a", 8), 60)
    assert not await reserve(database, attempt("b", 8), 60)
    await recall(database, "a", "hash")
    with pytest.raises(CostLimit):
        await reserve(database, attempt("b", 8), 60)
    assert (await job_usage(database, "job")).cost_usd == 0.08


async def test_what_is_only_reserved_is_not_yet_spent(database):
    for name in "ab":
        await reserve(database, attempt(name, 4), 60)
    await settle(database, attempt("a", 4), Charge(1, 2, CENT), "reply")

    spent = Usage(calls=1, prompt_tokens=1, completion_tokens=2, cost_usd=0.01)
    assert await spent_so_far(database, "job") == spent


async def test_nobody_waits_for_an_attempt_past_its_time(database):
    await reserve(database, attempt("a", 8), -1)
    with pytest.raises(CostLimit):
        await reserve(database, attempt("b", 8), 60)


async def test_attempts_at_the_same_moment_never_pass_the_limit(database):
    taken = await asyncio.gather(*(reserve(database, attempt(str(n), 3), 60) for n in range(12)))

    assert sum(taken) == 3
    usage = Usage(calls=3, prompt_tokens=30, completion_tokens=30, cost_usd=0.09)
    assert await job_usage(database, "job") == usage


async def test_sums_past_32_bits_are_exact(database):
    await open_budget(database, "large", Decimal(100), 10**12)
    account = Account(job_id="job", budget_id="large", task_id="a")
    assert await reserve(database, Attempt("a", account, "hash", "model", Charge(1, 1, 6000 * CENT)), 60)
    assert (await budget_usage(database, "large")).cost_usd == 60


def in_round(name, cents, round):
    account = Account(job_id="budget", budget_id=round, task_id=name)
    return Attempt(name, account, "hash", "model", Charge(10, 10, cents * CENT))


async def test_rounds_at_the_same_moment_never_pass_the_limit_of_their_job(database):
    for number in range(12):
        await open_budget(database, f"round-{number}", Decimal(1), 1000)
    attempts = [in_round(str(number), 3, f"round-{number}") for number in range(12)]
    assert sum(await asyncio.gather(*(reserve(database, each, 60) for each in attempts))) == 3


async def test_each_limit_names_its_own_setting_and_that_of_a_job_can_be_raised(database):
    for name in ("first", "second"):
        await open_budget(database, name, Decimal("0.08"), 1000)
    await reserve(database, in_round("a", 6, "first"), -1)
    with pytest.raises(CostLimit, match=r"round's limit of \$0\.08 .* REDRAFT_ROUND_COST_USD"):
        await reserve(database, in_round("b", 3, "first"), 60)
    with pytest.raises(CostLimit, match=r"\$0\.06 of the limit of \$0\.1 .* --max-cost"):
        await reserve(database, in_round("b", 6, "second"), 60)
    await set_limits(database, "budget", Decimal("0.12"), 1000)
    assert await reserve(database, in_round("b", 6, "second"), 60)
