"""A cluster's payload keys, on a real server."""

import asyncio
from uuid import uuid4

import pytest
from pydantic import SecretStr, ValidationError
from temporalio import activity, workflow
from temporalio.api.common.v1 import Payload
from temporalio.client import WorkflowFailureError, WorkflowUpdateFailedError
from temporalio.common import RetryPolicy
from temporalio.converter import WorkflowSerializationContext
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from activities.messages.operations import ANSWER_CHECKUP, AnswerCheckupResult
from redraft.settings.loading import Settings
from starter.client.connection import connect_cluster
from starter.client.encryption import KEY_ID, ClusterCodec, key_id, keys_in
from starter.operations import doctor
from tests.classroom import until
from worker import running_worker
from workflows.steps import step

OLD, NEW = SecretStr("old-" * 8), SecretStr("new-" * 8)


@pytest.fixture
def having(temporal_server, home):
    def settings(*keys):
        return Settings(home=home, temporal_address=temporal_server.address, payload_keys=list(keys))

    return settings


async def stored(client, job_id):
    """All that Temporal serves of a job and its children."""
    pending, found = [job_id], b""
    while pending:
        handle = client.get_workflow_handle(pending.pop())
        found += (await handle.describe()).raw_description.SerializeToString()
        for event in (await handle.fetch_history()).events:
            found += event.SerializeToString()
            started = event.child_workflow_execution_started_event_attributes
            pending += filter(None, [started.workflow_execution.workflow_id])
    return found


async def test_temporal_holds_no_words_and_a_service_with_no_key_is_answered(classroom, client, having):
    classroom.client = await connect_cluster(having(OLD))
    job = await classroom.pending("2 multiple choice for the zebra class", user_id="zebra-keeper")
    edit = {"question": 1, "set": {"explanation": "A zebra."}, "user_id": "zebra", "request_id": "first"}
    assert (await job.execute_update("edit", edit))["set"] == edit["set"]
    with pytest.raises(WorkflowUpdateFailedError) as refused:
        await job.execute_update("edit", {"zebra": 1})
    assert "zebra" in refused.value.cause.message

    service = client.get_workflow_handle(job.id)
    assert (await service.query("status"))["version"] == 2
    entries = [
        *await service.query("history"),
        await service.execute_update("edit", {"question": 1, "delete": True, "request_id": "first"}),
    ]
    assert [(each["request_id"], each["outcome"]) for each in entries] == [("first", "applied")] * 2
    assert "zebra" not in str(entries)
    own = await service.execute_update("edit", {"version": 2, "title": "Okapi", "user_id": "lms"})
    assert own["user_id"] == "lms"
    with pytest.raises(WorkflowUpdateFailedError) as refused:
        await service.execute_update("approve", {"version": 1})
    assert "version" in refused.value.cause.message
    await service.signal("approve", {"version": 3})
    assert (await service.result())["review_state"] == "approved"

    everything = await stored(client, job.id)
    assert b"Okapi" in everything and b"zebra" not in everything


async def test_a_failure_is_plain_only_for_a_plain_start(classroom, client, having):
    classroom.client = await connect_cluster(having(OLD))
    own = await classroom.start_raw({"zebra": 1})
    plain = await client.start_workflow(
        "RedraftJob", {"zebra": 1}, id=uuid4().hex, task_queue=classroom.queue
    )

    for handle in (own, plain):
        with pytest.raises(WorkflowFailureError) as failed:
            await handle.result()
        assert "prompt" in failed.value.cause.message
    assert b"prompt" not in await stored(client, own.id)


async def test_a_job_outlasts_a_first_key_a_worker_without_it_and_a_rotation(
    classroom, client, having, monkeypatch
):
    async def go_on_with(*keys):
        await classroom.stop_worker()
        classroom.client = await connect_cluster(having(*keys))
        await classroom.start_worker()
        return classroom.client.get_workflow_handle(job.id)

    job = await classroom.pending("2 multiple choice")
    await (await go_on_with(OLD)).execute_update("edit", {"title": "One"})

    await (await go_on_with()).signal("edit", {"version": 2, "title": "Two"})
    await until(lambda: doctor._lacking_key(client, job.id))
    assert key_id(OLD) in await doctor._lacking_key(client, job.id)

    handle = await go_on_with(NEW, OLD)
    monkeypatch.setattr(doctor, "TASK_QUEUE", classroom.queue)
    assert f"need {key_id(OLD)}: 1" in (await doctor._keys(client, having(NEW, OLD))).message
    early = await doctor._keys(client, having(NEW))
    assert early.state == "failed" and key_id(OLD) in early.message

    await handle.signal("approve", {"version": 3})
    assert (await handle.result())["review_state"] == "approved"
    assert (await classroom.document(job)).final_result.title == "Two"
    assert keys_in(await job.fetch_history()) == {key_id(OLD), key_id(NEW)}


@workflow.defn
class OneAttempt:
    @workflow.run
    async def run(self, queue: str) -> str:
        once = RetryPolicy(maximum_attempts=1)
        return (await step(ANSWER_CHECKUP, "given", "", 0, queue, once)).worker


@activity.defn(name=ANSWER_CHECKUP.name)
async def answer(given: str) -> AnswerCheckupResult:
    return AnswerCheckupResult(worker=given, same_store=True, providers=[])


async def test_a_worker_without_the_key_cannot_use_up_a_steps_attempts(having):
    keyed, lacking = await connect_cluster(having(NEW)), await connect_cluster(having(OLD))
    queue, steps = uuid4().hex, uuid4().hex
    runner = UnsandboxedWorkflowRunner()

    async with Worker(keyed, task_queue=queue, workflows=[OneAttempt], workflow_runner=runner, build_id="1"):
        handle = await keyed.start_workflow(OneAttempt.run, steps, id=queue, task_queue=queue)
        async with Worker(lacking, task_queue=steps, activities=[answer], build_id="1"):
            while f"{key_id(NEW)} is missing".encode() not in await stored(keyed, queue):
                await asyncio.sleep(0.02)
            # The other worker stays, since one that stops may drop an attempt that it has just been sent.
            async with Worker(keyed, task_queue=steps, activities=[answer], build_id="2"):
                assert await handle.result() == "given"


async def test_a_payload_opens_only_in_its_workflow_and_anothers_key_raises_nothing():
    def within(workflow_id):
        context = WorkflowSerializationContext(namespace="default", workflow_id=workflow_id)
        return ClusterCodec([OLD]).with_context(context)

    given = [Payload(metadata={"encoding": b"json/plain"}, data=b'"zebra"')]
    foreign = Payload(metadata={"encoding": b"binary/encrypted", KEY_ID: b"theirs\xff"}, data=b"x")
    sealed = await within("a").encode(given)

    assert await within("a").decode(sealed) == given
    assert b"zebra" not in (await within("b").decode(sealed))[0].data
    assert await within("b").decode(await ClusterCodec([OLD]).encode(given)) == given
    assert (await within("a").decode([foreign]))[0].data == b"x"


@pytest.mark.parametrize("keys", ["guessable", f"{'k' * 32},guessable", ","])
def test_a_short_key_is_refused_and_not_shown(keys):
    with pytest.raises(ValidationError, match="openssl rand") as refused:
        Settings(payload_keys=keys)
    assert "guessable" not in str(refused.value)


async def test_doctor_says_which_side_lacks_a_key(having, database, monkeypatch):
    async def finding(*keys):
        return (await doctor._worker(await connect_cluster(having(*keys)), database, having())).message

    async with running_worker(await connect_cluster(having(OLD)), having(OLD), database):
        assert "answered, and has" in await finding(OLD)
        assert f"another key. The payload key {key_id(OLD)} is missing" in await finding()
        monkeypatch.setattr(doctor, "ANSWER_SECONDS", 2)
        assert f"says: The payload key {key_id(NEW)} is missing" in await finding(NEW)
