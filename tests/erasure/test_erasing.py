import asyncio
import json
import stat
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from uuid import uuid4
from zipfile import ZipFile

import pytest
import sqlalchemy as sa
from temporalio.client import WorkflowFailureError
from temporalio.service import RPCError

from activities import erasing, histories, interceptor
from activities.erasing import erase, erase_expired, preview
from redraft.bank.intake import catch_up
from redraft.critics.queries import load_draft
from redraft.erasure import archive, rows
from redraft.erasure.target import Target
from redraft.errors import BadInput, NotFound, RedraftError
from redraft.identity import NOBODY, Actor
from redraft.jobs.records import find_job
from redraft.jobs.request import JobRequest
from redraft.jobs.senders import find_sender, start_id
from redraft.jobs.space_rules import SpaceRules, save_space_rules
from redraft.judging.judgement import JudgeRequest
from redraft.review.document_queries import job_document
from redraft.settings.loading import Settings
from redraft.store import tables
from redraft.store.database import open_database
from starter.client.connection import Connection
from starter.client.jobs import start_job
from starter.client.judgements import judge
from tests.classroom import ingest_file, until
from tests.workflows.test_experiment import run as run_experiment

PHRASE = "zanzibarquokka"
ONE = "1 multiple choice"


@pytest.fixture
def url(request):
    return request.getfixturevalue("postgres_url") if getattr(request, "param", "") == "postgresql" else None


@pytest.fixture
async def database(url, home):
    async with open_database(Settings(home=home, database_url=url)) as opened:
        yield opened


@pytest.fixture
def planted(lesson, tmp_path):
    path = tmp_path / "planted.md"
    path.write_text(lesson.read_text().replace("Nature notes", PHRASE).replace(" the ", f" the {PHRASE} "))
    return path


async def tables_with(database, text):
    found = set()
    for table in tables.SPACE_TABLES:
        if text in repr([dict(row) for row in await database.rows(sa.select(table))]):
            found.add(table.name)
    return found


async def histories_with(client, workflow_id, text):
    """Follows children through the histories themselves."""
    try:
        history = await client.get_workflow_handle(workflow_id).fetch_history()
    except RPCError:
        return set()
    has_text = any(text.encode() in event.SerializeToString() for event in history.events)
    found = {workflow_id} if has_text else set()
    for event in history.events:
        if child := event.child_workflow_execution_started_event_attributes.workflow_execution.workflow_id:
            found |= await histories_with(client, child, text)
    return found


async def reviewed(classroom, feedback, *, by=None, approve=True, prompt=ONE, **options):
    job = await classroom.pending(prompt, **options)
    await job.execute_update("feedback", {"text": feedback, "user_id": by})
    if approve:
        version = (await classroom.document(job)).final_result.version
        await job.execute_update("approve", {"user_id": by, "version": version})
        await job.result()
    return job


async def reopened(classroom, job):
    request = (await find_job(classroom.database, job.id)).request
    again = await classroom.start_raw(request.model_copy(update={"reopens": job.id}))
    await again.execute_update("wait_for_draft")
    return again


def test_every_table_of_a_space_has_one_rule():
    ruled = [column.table for column in rows.OF_WORK + rows.OF_MATERIAL] + rows.BY_OWN_RULE + rows.KEPT

    assert sorted(table.name for table in ruled) == sorted(table.name for table in tables.SPACE_TABLES)


@pytest.mark.parametrize("url", ["sqlite", "postgresql"], indirect=True)
async def test_a_planted_phrase_is_exported_and_then_nowhere(classroom, client, database, planted, home):
    prompt = f"{ONE} questions for the class {PHRASE}"
    job = await reviewed(classroom, f"Make question 1 clearer for {PHRASE}", prompt=prompt, material=planted)
    again = await reopened(classroom, job)
    other = await classroom.run(ONE, id=f"{job.id}-2")
    await catch_up(database)
    figures = {"marking_id": "m", "can_flag_key": False, "figures": {"question_text": PHRASE}}
    await database.write(
        database.insert_new(tables.results, id="sat", job_id=job.id, report={"title": PHRASE}),
        database.insert_new(tables.result_questions, results_id="sat", number=1, **figures),
        database.insert_new(tables.figures, id="f-1", material_id="", info={}, data=PHRASE.encode()),
    )
    target = Target(material=(await ingest_file(database, planted)).material_id)
    held = {
        "materials",
        "orchestration_jobs",
        "review_trail",
        "model_calls",
        "agent_tasks",
        "feedback_parses",
    }
    assert await tables_with(database, PHRASE) >= held
    with_phrase = await histories_with(client, job.id, PHRASE)
    assert job.id in with_phrase and len(with_phrase) > 1

    saved = await archive.export_space(database, Path("space.zip"))
    assert stat.S_IMODE(saved.path.stat().st_mode) == 0o600
    with ZipFile(saved.path) as file:
        assert PHRASE in json.loads(file.read(f"jobs/{job.id}.json"))["review"]["history"][0]["text"]
        [figure] = json.loads(file.read("tables/figures.json"))
        assert file.read(figure["data"]) == PHRASE.encode()
        assert len(json.loads(file.read("tables/orchestration_jobs.json"))) == 3
        assert not [name for name in file.namelist() if "token" in name or "session" in name]
    with pytest.raises(BadInput, match="exists already"):
        await archive.export_space(database, saved.path)

    foreseen = await preview(client, database, target)
    assert (foreseen.jobs, foreseen.open_jobs) == (sorted([job.id, again.id]), [again.id])
    assert await tables_with(database, PHRASE) >= held
    spent = await database.rows(sa.select(tables.months))

    done = await erase(client, database, target)

    assert (done.erased, done.jobs, done.rows) == (True, foreseen.jobs, foreseen.rows)
    assert await tables_with(database, PHRASE) == set()
    assert await tables_with(database, again.id) == await tables_with(database, target.material) == set()
    assert not [path for path in home.glob("*.db*") if PHRASE.encode() in path.read_bytes()]
    assert not [each for each in [*with_phrase, again.id] if await histories_with(client, each, "")]
    assert await job_document(database, other.job_id) == other
    assert await histories_with(client, other.job_id, "")
    assert await database.rows(sa.select(tables.months)) == spent
    with pytest.raises(NotFound):
        await erase(client, database, target)


@pytest.mark.parametrize("url", ["sqlite", "postgresql"], indirect=True)
async def test_a_snapshot_misses_what_is_written_meanwhile(database, lesson):
    async with database.snapshot() as still:
        await still.rows(sa.select(tables.jobs))
        await ingest_file(database, lesson)

        assert await still.rows(sa.select(tables.materials.c.id)) == []
    assert await database.rows(sa.select(tables.materials.c.id))


async def test_an_erasure_cut_short_at_any_step_finishes_and_frees_the_id(
    classroom, client, database, planted, monkeypatch
):
    job_id = f"it's 100%_\\ {uuid4().hex}"
    await classroom.run(ONE, material=planted, id=job_id)
    draft_id = (await find_job(database, job_id)).draft_id
    assert PHRASE in (await load_draft(database, draft_id)).model_dump_json()

    async def cut(*_):
        raise asyncio.CancelledError

    for step in ("delete_runs", "delete_rows", "finish"):
        with monkeypatch.context() as patch, pytest.raises(asyncio.CancelledError):
            patch.setattr(erasing, step, cut)
            await erase(client, database, Target(job=job_id))

    assert (await erase(client, database, Target(job=job_id))).erased
    assert await tables_with(database, PHRASE) <= {"materials", "material_ideas"}
    assert not await histories_with(client, f"{job_id}/loop", "")
    afresh = await classroom.run(ONE, id=job_id)
    assert afresh.status == "completed" and PHRASE not in afresh.model_dump_json()


@pytest.mark.parametrize("workflow", ["RedraftJob", "RedraftJudge"])
async def test_a_refused_request_is_erased_though_it_has_no_record(classroom, client, database, workflow):
    job = await classroom.start_raw({"prompt": PHRASE}, workflow=workflow)
    with pytest.raises(WorkflowFailureError):
        await job.result()

    with pytest.raises(NotFound):
        await erase(client, await database.in_space("north"), Target(job=job.id))
    assert await histories_with(client, job.id, PHRASE)
    await erase(client, database, Target(job=job.id))
    assert not await histories_with(client, job.id, "")


async def test_a_refused_request_goes_with_its_user_or_material(classroom, client, database):
    user, material = uuid4().int % 10**12, uuid4().hex
    others = await classroom.run(ONE)
    refused = [
        await classroom.start_raw({"prompt": PHRASE, "user_id": user}),
        await classroom.start(f"{ONE} {PHRASE}", id=others.job_id, user_id=user),
        await classroom.start_raw({"unique_content_id": f"{material}:2", "user_id": {"odd": []}}),
    ]
    await asyncio.gather(*(each.result() for each in refused), return_exceptions=True)

    async def listed():
        return {each.job_id for each in await histories.failed_starts(client, "default")} >= {
            each.id for each in refused
        }

    await until(listed)
    done = await erase(client, database, Target(user=str(user)))
    assert (done.jobs, done.cleared_jobs) == ([refused[0].id], [others.job_id])
    assert [bool(await histories_with(client, each.id, "")) for each in refused] == [False, False, True]
    assert (await erase(client, database, Target(material=material))).jobs == [refused[2].id]
    assert not await histories_with(client, refused[2].id, "")


async def test_a_refused_request_goes_with_its_proved_sender(classroom, client, database, monkeypatch):
    monkeypatch.setattr("starter.client.following.TASK_QUEUE", classroom.queue)
    await classroom.start_worker()
    job_id, connection = uuid4().hex, Connection(Settings(**classroom.settings), print, None, client)
    request = JobRequest(unique_content_id="m", prompt=PHRASE, reopens="unknown")
    with pytest.raises(RedraftError):
        await start_job(connection, database, job_id, request, Actor("oidc:ada"))
    assert await find_sender(database, job_id, start_id(request)) == NOBODY
    assert await histories_with(client, job_id, PHRASE)

    assert (await erase(client, database, Target(user="oidc:ada"))).jobs == [job_id]

    assert await histories_with(client, job_id, "") == await tables_with(database, "oidc:ada") == set()


async def test_judgements_go_with_their_sender_whether_reached_or_refused(
    classroom, client, database, monkeypatch
):
    monkeypatch.setattr("starter.client.following.TASK_QUEUE", classroom.queue)
    await classroom.start_worker()
    connection = Connection(Settings(**classroom.settings), print, None, client)
    request = JudgeRequest(problem=PHRASE, candidates=[{"text": "42"}], strategy="vote")
    ada, ben = Actor("oidc:ada"), Actor("oidc:ben")
    reached, others = [await judge(connection, database, each, request) for each in (ada, ben)]
    with pytest.raises(BadInput, match="ceiling"):
        await judge(connection, database, ada, request.model_copy(update={"max_cost_usd": Decimal(26)}))
    found = await preview(client, database, Target(user="oidc:ada"))
    assert (found.jobs, len(found.judgements)) == ([], 2) and reached.judgement_id in found.judgements
    assert all([await histories_with(client, each, PHRASE) for each in found.judgements])

    await erase(client, database, Target(user="oidc:ada"))

    assert not any([await histories_with(client, each, "") for each in found.judgements])
    assert not await tables_with(database, "oidc:ada") | await tables_with(database, reached.judgement_id)
    assert await histories_with(client, others.judgement_id, PHRASE)


async def test_a_user_leaves_other_peoples_jobs(classroom, client, database):
    user, words = f"teacher-{uuid4().hex}", f"Make question 1 clearer for {PHRASE}"
    own = await classroom.run(ONE, user_id=user)
    closed = await reviewed(classroom, words, by=user, user_id="other")
    waiting = await reviewed(classroom, words, by=user, approve=False)
    exam = (await classroom.document(closed)).final_result

    done = await erase(client, database, Target(user=user))

    assert (done.jobs, done.histories_left) == ([own.job_id], [waiting.id])
    assert await tables_with(database, user) == await tables_with(database, PHRASE) == set()
    assert (await classroom.document(closed)).final_result == exam
    assert not await histories_with(client, closed.id, "")
    await waiting.execute_update("reject", {"scope": "job"})
    await waiting.result()
    assert await histories_with(client, waiting.id, PHRASE)
    assert (await erase(client, database, Target(user=user))).histories_left == []
    assert not await histories_with(client, waiting.id, "")


async def test_an_exam_that_shares_a_question_stays_in_the_bank(classroom, client, database):
    first = await classroom.pending(ONE)
    await first.signal("approve")
    await first.result()
    again = await reopened(classroom, first)
    await again.signal("approve")
    await again.result()
    await catch_up(database)

    assert (await erase(client, database, Target(job=again.id))).copies_left == [first.id]

    await catch_up(database)
    assert [row["job_id"] for row in await database.rows(sa.select(tables.bank_questions))] == [first.id]
    assert await tables_with(database, again.id) == set()


async def test_a_job_takes_its_experiment_with_it(classroom, client, database, planted):
    experiment, _, _ = await run_experiment(classroom, ONE, material=planted)
    assert await tables_with(database, PHRASE) >= {"experiment_trials", "first_drafts"}
    [trial] = experiment.schedule.trials

    done = await erase(client, database, Target(job=trial.job_id("1_no_critic")))

    assert done.experiments == [experiment.id]
    assert await tables_with(database, experiment.id) == set()
    assert await tables_with(database, PHRASE) <= {"materials", "material_ideas"}
    for workflow_id in (experiment.id, trial.job_id("trial"), *done.jobs):
        assert not await histories_with(client, workflow_id, "")


async def test_a_step_in_hand_writes_nothing_afterwards(classroom, client, database, monkeypatch):
    monkeypatch.setattr(interceptor, "HEARTBEAT_SECONDS", 0.1)
    monkeypatch.setattr("worker.HEARTBEAT_SECONDS", 1.1)
    monkeypatch.setattr(histories, "STEP_STOPS_SECONDS", 2)
    steps = []

    async def never(*_, **__):
        steps.append(asyncio.current_task())
        await asyncio.Event().wait()

    monkeypatch.setattr("activities.base.load_scope", never)
    job = await classroom.start(ONE)
    await until(lambda: steps)

    assert (await erase(client, database, Target(job=job.id))).open_jobs == [job.id]

    assert all(step.done() for step in steps)
    assert await tables_with(database, job.id) == set()


async def test_retention_takes_closed_jobs_and_unused_materials(classroom, client, database, planted):
    closed = await classroom.run(ONE, material=planted)
    waiting = await classroom.pending(ONE)
    later = datetime.now(UTC) + timedelta(days=10)

    assert not (await erase_expired(client, database, None, later)).erased
    assert not (await erase_expired(client, database, 11, later)).erased
    await save_space_rules(database, SpaceRules(retention_days=1e-9))
    retention = await classroom.start_raw(workflow="RedraftRetention")

    assert await retention.result() == 2
    assert await tables_with(database, PHRASE) == await tables_with(database, closed.job_id) == set()
    assert (await classroom.document(waiting)).review.state == "pending"
    assert len(await database.rows(sa.select(tables.materials.c.id))) == 1
