"""Records what a release leaves behind: `python -m tests.upgrades.record NAME`.

It runs every workflow once, and keeps the histories and the store in `tests/upgrades/NAME.zip`.
A released recording is never replaced: every later release must replay and open it.
"""

import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from temporalio.client import Client
from temporalio.contrib.pydantic import pydantic_data_converter

from redraft.domain.experiment import Experiment
from redraft.domain.request import JobRequest
from redraft.materials.ingest import upload
from redraft.settings import Settings, load_settings
from redraft.store.database import open_database
from redraft.store.documents import job_document
from redraft.store.experiments import save_experiment
from starter.embedded.program import find_program
from starter.embedded.server import running_server
from tests.classroom import Classroom
from tests.stand_in.server import StandIn
from tests.stand_in.writers import script_model
from tests.workflows.test_webhook import SECRET, receiving

JOBS = ["approved", "waiting", "expired"]


async def run_everything(room):
    material_id = await upload(room.database, room.lesson.name, room.lesson.read_bytes())
    await (await room.start_raw(material_id, workflow="RedraftIngest")).result()
    approved = await room.pending("2 multiple choice and 1 true/false", id="approved", candidates=2)
    await approved.execute_update("feedback", {"text": "Question 2 is too long"})
    await approved.execute_update("edit", {"question": 1, "set": {"explanation": "In my own words."}})
    await approved.execute_update("reject")
    await approved.signal("approve", {"user_id": "lms"})
    await approved.result()
    waiting = await room.pending("Summarize this", id="waiting")
    await waiting.signal("approve", {"version": 9})
    await waiting.execute_update("feedback", {"text": "Too long"})
    await room.run("1 short answer", id="expired", review=True, review_timeout_seconds=0.1)
    contest = {"problem": "What is 2 + 2?", "candidates": [{"text": "4, by counting"}, {"text": "5"}]}
    await (await room.start_raw(contest, workflow="RedraftJudge")).result()
    await (await room.start_raw(workflow="RedraftLearning")).result()
    await (await room.start_raw("token", workflow="RedraftCheckup")).result()
    experiment = Experiment(
        id="study", cases=[JobRequest(unique_content_id=material_id, prompt="1 true/false")], repeats=1
    )
    await save_experiment(room.database, experiment)
    await (await room.start_raw(experiment.schedule, workflow="RedraftExperiment")).result()


async def record(archive, home, address, model):
    client = await Client.connect(address, data_converter=pydantic_data_converter, identity="worker")
    lesson = Path(__file__).parents[1] / "lesson.md"
    async with (
        receiving() as receiver,
        open_database(Settings(home=home)) as database,
        Classroom(client, database, model, lesson, home) as room,
    ):
        room.queue = "redraft"
        room.settings |= {"webhook_url": receiver.url, "webhook_secret": SECRET}
        await run_everything(room)
        await asyncio.sleep(2)  # The list of workflows lags behind them.
        async for history in client.list_workflows().map_histories():
            archive.writestr(f"histories/{history.workflow_id}.json", history.to_json())
        for job_id in JOBS:
            archive.writestr(f"jobs/{job_id}.json", (await job_document(database, job_id)).model_dump_json())
    with closing(sqlite3.connect(home / "redraft.db")) as store:
        archive.writestr("store.sql", "\n".join(store.iterdump()))


if __name__ == "__main__":
    with (
        TemporaryDirectory() as folder,
        running_server(find_program(load_settings()), Path(folder, "temporal")) as server,
        StandIn() as model,
        ZipFile(Path(__file__).with_name(f"{sys.argv[1]}.zip"), "x", ZIP_DEFLATED) as archive,
    ):
        # A first version of the first question fails, so that the history holds a repair.
        script_model(model, ratings=lambda text: 3 if "Which word" in text else 5)
        asyncio.run(record(archive, Path(folder), server.address, model))
