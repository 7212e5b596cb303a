import json
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from temporalio.client import WorkflowHistory
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.worker import Replayer

from redraft.settings import Settings
from redraft.store.database import open_database
from redraft.store.documents import job_document
from worker import RUNNER, WORKFLOWS

RECORDINGS = sorted(Path(__file__).parent.glob("*.zip"))
STORES = sorted(Path(__file__).parent.rglob("*.zip"))


def entries(recording, folder):
    with ZipFile(recording) as archive:
        names = [name for name in archive.namelist() if name.startswith(folder)]
        return {
            name.removeprefix(folder).removesuffix(".json"): archive.read(name).decode() for name in names
        }


def histories(recording):
    return [WorkflowHistory.from_json(name, text) for name, text in entries(recording, "histories/").items()]


def within(old, new):
    """A later release may add fields, but keeps every one that was there."""
    if isinstance(old, dict):
        return {name: within(value, new[name]) for name, value in old.items()}
    if isinstance(old, list):
        return [within(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_every_workflow_has_a_recorded_history():
    recorded = {
        history.events[0].workflow_execution_started_event_attributes.workflow_type.name
        for recording in RECORDINGS
        for history in histories(recording)
    }

    assert recorded == {workflow.__name__ for workflow in WORKFLOWS}


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.stem)
async def test_a_releases_histories_replay(recording):
    async def recorded():
        for history in histories(recording):
            yield history

    replayer = Replayer(workflows=WORKFLOWS, workflow_runner=RUNNER, data_converter=pydantic_data_converter)
    results = await replayer.replay_workflows(recorded(), raise_on_replay_failure=False)

    assert results.replay_failures == {}


@pytest.mark.parametrize("recording", STORES, ids=lambda path: path.stem)
async def test_a_releases_store_opens_with_its_jobs_whole(recording, home):
    home.mkdir()
    with closing(sqlite3.connect(home / "redraft.db")) as store:
        store.executescript(entries(recording, "store")[".sql"])

    async with open_database(Settings(home=home)) as database:
        for job_id, text in entries(recording, "jobs/").items():
            then, now = json.loads(text), (await job_document(database, job_id)).model_dump(mode="json")
            if then["review"]["state"] == "pending":
                del then["review"]["state"]  # Its time runs out, whatever the release.
            assert within(then, now) == then
