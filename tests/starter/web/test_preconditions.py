import asyncio
from types import SimpleNamespace

import pytest

from redraft.errors import StoreDown
from redraft.jobs.records import find_job
from redraft.settings.loading import load_settings
from redraft.store.database import open_database
from starter.client.connection import Connection, connect_embedded
from starter.embedded.server import TUNING
from starter.web.api.preconditions import store_answers, temporal_answers
from tests.temporal import running_server


async def test_a_store_that_answers_others_is_busy_and_not_down(monkeypatch):
    monkeypatch.setattr("starter.web.api.preconditions.PROBE_SECONDS", 0.5)
    async with open_database(load_settings()) as database:
        turn = asyncio.Event()
        with monkeypatch.context() as queue:
            queue.setattr(database, "rows", lambda _: turn.wait())
            with pytest.raises(StoreDown):
                await store_answers(SimpleNamespace(database=database))
            probe = asyncio.create_task(store_answers(SimpleNamespace(database=database)))
            await asyncio.sleep(0)
        await find_job(database, "another")

        assert await probe is None
        turn.set()


async def test_a_temporal_that_renews_its_connections_is_not_down(temporal_program, tmp_path, monkeypatch):
    often = '--dynamic-config-value=frontend.keepAliveMaxConnectionAge="20ms"'
    monkeypatch.setattr("starter.embedded.server.TUNING", (*TUNING, often))
    with running_server(temporal_program, tmp_path) as server:
        client = await connect_embedded(server.address)
        site = SimpleNamespace(connection=Connection(load_settings(), print, None, client))
        answers = []
        for _ in range(100):
            answers += await asyncio.gather(
                *(temporal_answers(site) for _ in range(8)), return_exceptions=True
            )

    assert [answer for answer in answers if answer] == []
