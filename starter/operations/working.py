"""A process at work: its worker, and the chores that go on beside it."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog
from temporalio.client import Client

from redraft.settings.loading import Settings
from redraft.store.database import Database
from starter.operations.collector import spare_what_is_loaded
from starter.operations.schedule import schedule_chores
from starter.operations.sweep import keep_sweeping
from worker import running_worker

log = structlog.get_logger()


@asynccontextmanager
async def at_work(
    client: Client, settings: Settings, database: Database, grace_seconds: float
) -> AsyncIterator[None]:
    # While a thread computes, the event loop waits this long after each statement: by default, 5 ms.
    sys.setswitchinterval(0.0005)
    spare_what_is_loaded()
    async with running_worker(client, settings, database, grace_seconds=grace_seconds):
        chores = [
            asyncio.create_task(schedule_chores(client)),
            asyncio.create_task(keep_sweeping(client, database)),
        ]
        log.info("worker_started", worker=client.identity, providers=list(settings.all_providers))
        try:
            yield
        finally:
            log.info("worker_stopping", worker=client.identity, grace_seconds=grace_seconds)
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)
