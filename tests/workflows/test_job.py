import pytest
from temporalio.client import WorkflowFailureError

from tests.classroom import questions

SOUND = {"unique_content_id": "m-0", "prompt": "5 questions"}


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([], "unique_content_id: Field required"),
        (["a text"], "object"),
        ([b"\xff\x00"], "JSON"),
        ([SOUND | {"prompt": "  "}], "prompt: is empty"),
        ([SOUND | {"max_iteration": 2}], "max_iteration: not a known name"),
        ([SOUND | {"questions": {"true_false": 201}}], "1 to 200 questions, not 201"),
        ([SOUND, SOUND], "positional argument"),
        ([SOUND], "m-0"),
        ([SOUND | {"providers": {"writer": "elsewhere"}}], "elsewhere"),
    ],
)
async def test_malformed_input_fails_the_workflow_with_a_reason(classroom, arguments, reason):
    handle = await classroom.start_raw(*arguments)

    with pytest.raises(WorkflowFailureError) as failure:
        await handle.result()

    assert reason in failure.value.cause.message


async def test_a_service_learns_that_the_draft_is_ready_by_update_and_by_query(classroom):
    handle = await classroom.start(user_id=7)

    ready = await handle.execute_update("wait_for_draft")

    assert ready == {"status": "completed", "review_state": "not_required", "version": 1}
    assert await handle.query("status") == ready
    assert (await classroom.document(handle)).request.user_id == "7"


async def test_a_closed_jobs_id_cannot_be_started_over_its_record(classroom):
    first = await classroom.run("2 true/false")

    with pytest.raises(WorkflowFailureError) as failure:
        await (again := await classroom.start("3 short answer", id=first.job_id)).result()

    assert "exists already" in failure.value.cause.message
    assert await classroom.document(again) == first


async def test_the_histories_hold_neither_material_nor_draft_nor_key(classroom, client):
    job = await classroom.run()

    histories = [
        await client.get_workflow_handle(id).fetch_history() for id in (job.job_id, f"{job.job_id}/loop")
    ]

    stored = b"".join(event.SerializeToString() for history in histories for event in history.events)
    assert b"Quality critic on q1, q2, q3, q4, q5" in stored
    for secret in [classroom.provider["api_key"], *(each.source.evidence[:30] for each in questions(job))]:
        assert secret.encode() not in stored
