"""Nothing is stored or answered that Temporal's history may still take back, and nothing is lost with it."""

import asyncio
import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from temporalio.client import WithStartWorkflowOperation, WorkflowFailureError
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.service import RPCError
from temporalio.worker import UnsandboxedWorkflowRunner

from activities.messages.review import CarriedReview
from redraft.jobs.records import load_job
from redraft.materials.queries import forget_material
from redraft.review.document_queries import job_document
from redraft.store import tables
from starter.client.liveness import diverged_jobs
from tests.classroom import questions, until
from tests.stand_in.writers import script_model
from tests.workflows.test_review import STEM, refusal, trail
from workflows import job as job_workflow

READ_ONLY = {"first_entry", "check_approval", "count_late_signals"}
FROM_THE_START_EVENT_ALONE = {"open_job", "adopt_draft"}


async def test_no_local_activity_stores_what_a_lost_workflow_task_could_decide_otherwise(classroom):
    handle = await classroom.pending("2 multiple choice", candidates=2)
    await handle.execute_update("feedback", {"text": "Replace question 2"})
    await handle.execute_update("edit", STEM)
    await handle.execute_update("approve", {"version": 3})
    await handle.result()

    local = set()
    for child in ["", "/loop", "/feedback-1", "/edit-2"]:
        async for event in classroom.client.get_workflow_handle(handle.id + child).fetch_history_events():
            if (marker := event.marker_recorded_event_attributes).marker_name == "core_local_activity":
                local.add(json.loads(marker.details["data"].payloads[0].data)["activity_type"])
    assert "open_job" in local <= READ_ONLY | FROM_THE_START_EVENT_ALONE


async def test_with_no_worker_an_approval_counts_if_it_came_in_time(classroom):
    async def end_of_review(handle):
        # A review that has expired already takes no update.
        with suppress(RPCError):
            await handle.execute_update("wait_for_draft")
        return (await classroom.document(handle)).review.expires_at

    seconds, in_time = 1, False
    # On a machine that was too slow to approve in time, this is set up again with more.
    while not in_time:
        seconds *= 2
        await classroom.start_worker()
        timely, late = await asyncio.gather(
            *(classroom.start("1 true/false", review=True, review_timeout_seconds=seconds) for _ in range(2))
        )
        ends = [await end_of_review(each) for each in (timely, late)]
        await classroom.stop_worker()
        with suppress(RPCError):
            await timely.signal("approve")
            in_time = datetime.now(UTC) < min(ends)
    await until(lambda: datetime.now(UTC) > max(ends))
    await late.signal("approve")
    await timely.signal("reject")
    assert (await classroom.document(timely)).review.state == "pending"

    await classroom.start_worker()

    outcomes = [
        [e.outcome for e in (await classroom.finished(each)).review.history] for each in (timely, late)
    ]
    assert outcomes == [["approved", "refused"], ["expired", "refused"]]


async def test_a_review_whose_carried_state_cannot_be_read_goes_on_from_the_store(classroom, monkeypatch):
    monkeypatch.setattr("worker.RUNNER", UnsandboxedWorkflowRunner())
    handle = await classroom.pending()
    first = await handle.execute_update("edit", STEM | {"request_id": "first", "user_id": "ann"})
    carry = job_workflow.RedraftJob._to_carry

    def damaged(self):
        carried = carry(self)
        return carried and carried.model_dump(mode="json") | {"guardrails": "of a later release"}

    monkeypatch.setattr(job_workflow.RedraftJob, "_to_carry", damaged)
    monkeypatch.setattr(job_workflow, "LONG_HISTORY", (await handle.describe()).history_length)
    await asyncio.gather(*(handle.signal("approve", {"version": 9}) for _ in range(30)))
    await trail(classroom, handle, 31)

    async def continued():
        return (await handle.describe()).run_id != handle.first_execution_run_id

    await until(continued)
    started = (await handle.fetch_history()).events[0].workflow_execution_started_event_attributes
    monkeypatch.undo()

    with pytest.raises(ValueError, match="guardrails"):
        CarriedReview.model_validate_json(started.input.payloads[0].data)
    assert await handle.execute_update("edit", STEM | {"request_id": "first"}) == first
    assert (await handle.execute_update("reject", {"user_id": "ann"}))["version"] == 3
    assert (await handle.execute_update("edit", STEM | {"user_id": "ann"}))["version"] == 4
    assert (await handle.execute_update("edit", {"undo": True, "user_id": "ann"}))["undoes"] == 4
    assert await refusal(handle, "edit", {"undo": True, "user_id": "ann"}) == "no_revision"
    assert (await handle.execute_update("approve", {"user_id": "ann"}))["number"] == 35


@pytest.mark.parametrize(
    ("editor", "approver", "outcome"),
    [("ann", "ann", "approved"), ("ann", "ben", "version_required"), (None, None, "version_required")],
)
async def test_an_approval_with_no_version_accepts_only_the_senders_own_changes(
    classroom, editor, approver, outcome
):
    handle = await classroom.pending("2 true/false")
    await handle.execute_update("edit", {"question": 2, "delete": True, "user_id": editor})

    await handle.signal("approve", {"user_id": approver})

    entry = (await trail(classroom, handle, 2))[-1]
    assert (entry.reason or entry.outcome) == outcome


async def test_an_unnamed_sender_cannot_undo_another_unnamed_senders_edit_unseen(classroom):
    handle = await classroom.pending("2 true/false")
    await classroom.stop_worker()
    await handle.signal("edit", {"question": 2, "delete": True})
    await handle.signal("reject")
    await classroom.start_worker()

    assert [each.reason for each in await trail(classroom, handle, 2)] == [None, "stale_version"]


async def test_failed_items_are_approved_only_by_version_also_after_reopening(classroom, stand_in):
    script_model(stand_in, ratings=lambda text: 2)
    handle = await classroom.pending("1 true/false", max_iterations=1)
    assert await refusal(handle, "approve") == "version_required"
    await handle.execute_update("reject")
    await handle.result()

    again = await classroom.pending(reopens=handle.id)

    assert await refusal(again, "approve") == "version_required"
    assert (await again.execute_update("approve", {"version": 1}))["outcome"] == "approved"


async def test_a_job_is_reopened_once_and_both_jobs_name_the_other(classroom):
    closed = await classroom.run("1 true/false")

    handles = await asyncio.gather(*(classroom.start(reopens=closed.job_id) for _ in range(3)))
    results = await asyncio.gather(*(each.result() for each in handles), return_exceptions=True)

    [winner] = [each for each, result in zip(handles, results, strict=True) if isinstance(result, dict)]
    assert (await load_job(classroom.database, closed.job_id)).reopened_as == winner.id
    assert (await classroom.document(winner)).review.reopens == closed.job_id


async def test_starting_a_closed_jobs_id_again_gives_its_result(classroom, stand_in):
    handle = await classroom.pending("1 true/false")
    await handle.execute_update("approve")
    result, calls = await handle.result(), len(stand_in.calls)

    again = await classroom.start("1 true/false", id=handle.id, review=True)
    assert await again.result() == await again.query("status") == result
    assert len(stand_in.calls) == calls

    other = await classroom.start("2 true/false", id=handle.id, review=True)
    with pytest.raises(WorkflowFailureError):
        await other.result()
    assert (await other.query("status"))["status"] == "failed"
    assert (await classroom.document(handle)).review.state == "approved"


async def test_starting_a_terminated_reviews_id_again_resumes_it(classroom):
    handle = await classroom.pending("2 true/false")
    await handle.execute_update("edit", {"question": 2, "delete": True})
    await handle.terminate()

    again = await classroom.start("2 true/false", id=handle.id, review=True)

    assert (await again.execute_update("wait_for_draft"))["version"] == 2
    await again.execute_update("reject", {"version": 2})
    assert len(questions(await classroom.document(again))) == 2


async def test_an_approval_that_starts_an_expired_review_again_is_late(classroom):
    handle = await classroom.pending("2 true/false")
    await handle.terminate()
    await classroom.database.write(tables.jobs.update().values(review_expires_at=datetime.now(UTC)))
    request = (await load_job(classroom.database, handle.id)).request

    again = await classroom.client.start_workflow(
        "RedraftJob", request, id=handle.id, task_queue=classroom.queue, start_signal="approve"
    )

    review = (await classroom.finished(again)).review
    assert [entry.outcome for entry in review.history] == ["expired", "refused"]


async def test_a_store_that_lacks_an_entry_takes_no_decision_after_it(classroom):
    handle = await classroom.pending("2 true/false")
    await handle.execute_update("edit", {"question": 2, "delete": True})
    await classroom.database.write(tables.trail.delete(), tables.jobs.update().values(version=1))

    assert await diverged_jobs(classroom.client, classroom.database) == [handle.id]

    await handle.signal("approve", {"version": 2})

    review = (await classroom.finished(handle)).review
    assert (review.state, review.version, review.history) == ("pending", 1, [])


async def test_waiting_together_with_the_start_answers_for_a_job_that_has_ended(classroom):
    job = await classroom.run()
    start = WithStartWorkflowOperation(
        "RedraftJob",
        job.request,
        id=job.job_id,
        task_queue=classroom.queue,
        id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
    )

    ready = await classroom.client.execute_update_with_start_workflow(
        "wait_for_draft", start_workflow_operation=start
    )

    assert ready == {"status": "completed", "review_state": "not_required", "version": 1}
    assert (await classroom.finished(await start.workflow_handle())).usage == job.usage


async def test_a_draft_is_edited_and_checked_after_its_material_is_forgotten(classroom):
    handle = await classroom.pending()
    await forget_material(classroom.database, (await classroom.document(handle)).request.unique_content_id[0])

    entries = [await handle.execute_update("edit", edit) for edit in (STEM, {"question": 2, "delete": True})]

    assert [(each["outcome"], each["version"], each["message"]) for each in entries] == [
        ("applied", 2, ""),
        ("applied", 3, ""),
    ]
    job = await classroom.document(handle)
    assert job.critic_summary.final_passed
    quote = questions(job)[1].source.evidence
    await handle.execute_update("edit", {"question": 1, "set": {"evidence": quote}})
    assert questions(await classroom.document(handle))[0].source.evidence == quote


async def test_a_job_opens_with_the_fields_of_a_later_release(classroom):
    job = await classroom.run()
    [row] = await classroom.database.rows(tables.jobs.select())
    later = {"added_later": 1}
    terms = row["terms"] | {"guardrails": row["terms"]["guardrails"] | later}
    await classroom.database.write(tables.jobs.update().values(request=row["request"] | later, terms=terms))

    assert await job_document(classroom.database, job.job_id) == job


async def test_a_child_has_a_timeout_that_outlasts_the_holidays(classroom):
    job = await classroom.run()
    loop = await classroom.client.get_workflow_handle(f"{job.job_id}/loop").describe()

    assert loop.raw_description.execution_config.workflow_execution_timeout.ToTimedelta().days == 365
