"""What is asked of the store, Temporal and the body before anything is begun."""

import asyncio
from collections.abc import Callable, Coroutine
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from fastapi import Depends, HTTPException, Request
from pydantic_core import from_json
from temporalio.api.workflowservice.v1 import GetSystemInfoRequest

from redraft.errors import BadInput, StoreDown
from redraft.store.tables import jobs
from starter.client.liveness import naming_outage
from starter.web.api.site import SiteDep

PROBE_SECONDS = 5


async def store_answers(site: SiteDep) -> None:
    await _in_time(site.database.rows(sa.select(jobs.c.id).limit(1)), lambda: site.database.reads)


async def temporal_answers(site: SiteDep) -> None:
    """By the call that every client makes as it connects, so that any credentials may make it."""
    client = await site.connection.client()
    # Temporal renews each connection every five minutes, which cancels a call that is just being sent.
    with naming_outage(client):
        await client.workflow_service.get_system_info(
            GetSystemInfoRequest(), retry=True, timeout=timedelta(seconds=PROBE_SECONDS)
        )


async def can_work(site: SiteDep) -> None:
    """Asked first, since a start or an action that is sent into an outage may still land after it."""
    await temporal_answers(site)
    # This changes no row, yet fails as a write would in a store that is locked or read-only.
    write = site.database.write(sa.update(jobs).where(sa.false()).values(version=None))
    await _in_time(write, lambda: site.database.writes)


async def sound_json(request: Request) -> None:
    """Python's own parser admits NaN and half a surrogate pair, which no store or payload can hold."""
    if not (body := await request.body()):
        return
    if "json" not in request.headers.get("content-type", "").lower():
        raise HTTPException(415, "Content-Type: send the body as application/json.")
    try:
        from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise BadInput(f"body: not valid JSON: {error}") from None


STARTS_WORK = [Depends(sound_json), Depends(can_work)]


async def _in_time(query: Coroutine[Any, Any, object], answered: Callable[[], int]) -> None:
    """In a burst a query waits long for its turn. A store that answers others meanwhile is only busy."""
    before = answered()
    # The shield leaves a query that hangs behind, where cancelling it would wait for the driver.
    try:
        await asyncio.wait_for(asyncio.shield(query), PROBE_SECONDS)
    except TimeoutError:
        if answered() == before:
            raise StoreDown("The store does not answer. Check its database, and try again.") from None
