"""An erasure from beginning to end, for a command and for the retention Schedule alike.

Histories go first, since only the rows tell which they are. So one that is cut short can be run again.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from temporalio.client import Client

from activities.histories import closed_start, delete_runs, failed_starts, find_runs
from redraft.erasure.choosing import choose, choose_expired
from redraft.erasure.rows import count_rows, delete_rows, finish, shut_out
from redraft.erasure.target import Erasure, Target
from redraft.errors import NotFound
from redraft.jobs.space_rules import space_rules
from redraft.research.experiments.queries import load_experiment
from redraft.spaces import id_in, prefix_of
from redraft.store.database import Database

Choice = Callable[[], Awaitable[Erasure]]


async def preview(client: Client, database: Database, target: Target) -> Erasure:
    erasure = await (await _choice(client, database, target))()
    erasure.rows = await count_rows(database, erasure, target)
    runs = await find_runs(client, await _workflow_ids(database, erasure), _prefix(database, target))
    erasure.histories = len(runs)
    return erasure


async def erase(client: Client, database: Database, target: Target) -> Erasure:
    await shut_out(database, target)
    return await _carry_out(client, database, await _choice(client, database, target), target)


async def _choice(client: Client, database: Database, target: Target) -> Choice:
    """A request that was refused has a history and no record, so Temporal is asked before any is deleted."""
    space = database.space
    starts = await (closed_start(client, space, target.job) if target.job else failed_starts(client, space))
    return partial(choose, database, target, starts)


async def erase_expired(client: Client, database: Database, days: float | None, now: datetime) -> Erasure:
    """The space's own period comes before the installation's `days`. With neither, nothing goes."""
    if days := (await space_rules(database)).retention_days or days:
        expired = partial(choose_expired, database, now - timedelta(days=min(days, 365_000)))
        if (found := await expired()).owners or found.materials:
            return await _carry_out(client, database, expired, None)
        # The last run may have been cut short after its rows had gone.
        await database.empty_log()
    return Erasure(space=database.space)


async def _carry_out(client: Client, database: Database, chosen: Choice, target: Target | None) -> Erasure:
    erasure, deleted, histories = await chosen(), set[str](), 0
    were_open = erasure.open_jobs
    ids = await _workflow_ids(database, erasure)
    # Meanwhile, someone may have reopened one of the jobs, or started another on the material.
    while True:
        histories += await delete_runs(client, ids - deleted, _prefix(database, target))
        deleted |= ids
        with suppress(NotFound):
            erasure = await chosen()
        if (ids := await _workflow_ids(database, erasure)) <= deleted:
            break
    rows = await count_rows(database, erasure, target)
    await delete_rows(database, erasure, target)
    await finish(database, erasure, target)
    done = {"erased": True, "rows": rows, "histories": histories, "open_jobs": were_open}
    return erasure.model_copy(update=done)


async def _workflow_ids(database: Database, erasure: Erasure) -> set[str]:
    ids = erasure.owners | set(erasure.cleared_jobs) - set(erasure.histories_left)
    for experiment_id in erasure.experiments:
        trials = (await load_experiment(database, experiment_id)).schedule.trials
        ids |= {trial.job_id("trial") for trial in trials}
    return ids | {id_in(database.space, f"{material_id}/ingest") for material_id in erasure.materials}


def _prefix(database: Database, target: Target | None) -> str:
    """`default` has none, and its namespace may hold other programs' workflows."""
    return prefix_of(database.space) if target and target.whole_space else ""
