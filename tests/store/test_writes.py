import asyncio
import sqlite3
import weakref
from contextlib import AsyncExitStack, closing
from functools import partial

import pytest
import sqlalchemy as sa

from redraft.errors import DiskFull
from redraft.settings.loading import Settings
from redraft.store.database import counting_erasures_once, open_database
from redraft.store.remembering import Remembered
from redraft.store.tables import erasures, first_drafts, spaces


def adding(database, name, body=None):
    return database.write(first_drafts.insert().values(id=name, body=body or {}), short=True)


async def names_in(database):
    return sorted(row["id"] for row in await database.rows(sa.select(first_drafts.c.id)))


async def test_of_writes_that_come_together_one_that_fails_undoes_only_itself(database):
    def half_done(connection):
        connection.execute(first_drafts.insert().values(id="half", body={}))
        raise ValueError

    outcomes = await asyncio.gather(
        adding(database, "a"),
        database.transaction(half_done, short=True),
        adding(database, "b"),
        adding(database, "b"),
        database.transaction(half_done),
        adding(database, "c"),
        return_exceptions=True,
    )

    failures = [type(each).__name__ for each in outcomes if each]
    assert failures == ["ValueError", "IntegrityError", "ValueError"]
    assert await names_in(database) == ["a", "b", "c"]


async def test_a_short_write_waits_for_another_process_while_the_loop_goes_on(home):
    async with open_database(Settings(home=home)) as database:
        with closing(sqlite3.connect(home / "redraft.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            waiting = asyncio.create_task(adding(database, "waits"))
            await asyncio.sleep(0.05)
            given_up = asyncio.create_task(adding(database, "given up"))
            await asyncio.sleep(0)
            given_up.cancel()
            assert not waiting.done()
            other.rollback()
            await waiting
            assert other.execute("SELECT id FROM first_drafts").fetchall() == [("waits",)]
        await adding(database, "later")
        assert await names_in(database) == ["later", "waits"]


async def test_a_space_that_waits_for_another_process_holds_up_no_other_space(home):
    async with open_database(Settings(home=home)) as database:
        north = await database.in_space("north")
        with closing(sqlite3.connect(home / "space-north.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            waiting = asyncio.create_task(adding(north, "waits"))
            await asyncio.sleep(0)
            await adding(database, "goes on")
            assert not waiting.done()
        await waiting
        assert (await names_in(database), await names_in(north)) == (["goes on"], ["waits"])


@pytest.mark.parametrize("in_statement", [False, True])
def test_the_store_is_whole_and_usable_after_ctrl_c_within_a_read_or_a_write(home, in_statement):
    class Interrupting:
        def __conform__(self, _):
            raise KeyboardInterrupt

    def interrupt(connection):
        if in_statement:
            connection.exec_driver_sql("SELECT ?", (Interrupting(),))
        raise KeyboardInterrupt

    def half_done(connection):
        connection.execute(first_drafts.insert().values(id="half", body={}))
        interrupt(connection)

    with asyncio.Runner() as runner:
        opened = AsyncExitStack()
        database = runner.run(opened.enter_async_context(open_database(Settings(home=home))))
        for work in (database.read(interrupt), database.transaction(half_done, short=True)):
            with pytest.raises(KeyboardInterrupt):
                runner.run(work)
        runner.run(database.write(first_drafts.insert().values(id="later", body={})))
        assert runner.run(names_in(database)) == ["later"]
        runner.run(opened.aclose())


async def test_a_read_that_leaves_rows_unread_hides_no_later_write(database):
    for name in "abc":
        await adding(database, name)
    await database.read(lambda connection: any(connection.scalars(sa.select(first_drafts.c.id))))
    await database.read(lambda connection: any(row.id for row in connection.execute(first_drafts.select())))
    await adding(database, "d")

    assert await names_in(database) == ["a", "b", "c", "d"]


async def test_no_write_is_confirmed_that_a_full_disk_has_undone(home):
    async with open_database(Settings(home=home)) as database:
        await database.transaction(lambda each: each.exec_driver_sql("PRAGMA max_page_count=1").all())
        writes = (
            adding(database, "a"),
            adding(database, "large", {"text": "x" * 10**5}),
            adding(database, "b"),
        )
        outcomes = await asyncio.gather(*writes, return_exceptions=True)

        assert [type(each) for each in outcomes] == [DiskFull] * 3
        await adding(database, "c")
        assert await names_in(database) == ["c"]


async def test_a_step_counts_erasures_once_and_the_next_sees_a_new_one(database):
    await adding(database, "a", {"words": "a person's"})
    with counting_erasures_once():
        await database.settled(first_drafts.c.body, "a")
        reads = database.reads
        await database.settled(first_drafts.c.body, "a")
        assert database.reads == reads
    erasure = erasures.insert().values(id="1", histories_left=[])
    await database.write(first_drafts.update().values(body={"words": ""}), erasure)

    with counting_erasures_once():
        assert await database.settled(first_drafts.c.body, "a") == {"words": ""}


async def test_listing_the_spaces_brings_back_none_that_is_erased_meanwhile(database, monkeypatch):
    await database.in_space("north")
    rows = database.rows

    async def rows_and_erase(query, **values):
        found = await rows(query, **values)
        await database.write(spaces.delete())
        return found

    monkeypatch.setattr(database, "rows", rows_and_erase)
    assert [each.space for each in await database.every_space()] == ["default", "north"]
    assert not await rows(spaces.select())


@pytest.mark.parametrize(("later", "kept"), [(59, "first"), (61, None)])
def test_a_record_that_nobody_has_read_for_a_minute_is_let_go(monkeypatch, later, kept):
    remembered = Remembered()
    for now, key in ((0, "first"), (later, "second")):
        with monkeypatch.context() as patch:
            patch.setattr("time.monotonic", lambda now=now: now)
            remembered.keep(key, key)

    assert (remembered.get("first"), remembered.get("second")) == (kept, "second")


async def test_spaces_share_no_record_and_an_idle_one_keeps_none(database, monkeypatch):
    north = await database.in_space("north")
    for space in (database, north):
        await adding(space, "a", {"of": space.space})
        assert await space.settled(first_drafts.c.body, "a") == {"of": space.space}
    kept = weakref.ref(await north.remembered("any", partial(asyncio.sleep, 0, {"a set"})))
    assert kept()

    monkeypatch.setattr("redraft.store.remembering._SECONDS", 0)
    await database.settled(first_drafts.c.body, "a")
    assert not kept()
