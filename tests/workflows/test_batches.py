"""No batch waits for another. A reply is held back until something else has happened, so nothing is timed."""

import threading
from decimal import Decimal

import pytest

from redraft.critics.queries import load_draft, shared_draft
from redraft.jobs.budgets import set_limits
from redraft.jobs.progress import merged
from redraft.jobs.records import find_job
from redraft.jobs.status import Progress, ReadyItem
from redraft.jobs.tasks import load_output, shared_output, steps_of
from redraft.questions.plan import Brief
from redraft.store.tables import drafts
from tests.classroom import questions, until
from tests.stand_in.critics import judged, script_critics
from tests.stand_in.server import Reply
from tests.stand_in.writers import asked, script_model, script_writer
from tests.workflows.test_critic_loop import by_mark, marking, steps


def holding(stand_in, schema, **how):
    """Holds the replies of this schema back until the event is set."""
    release, answer = threading.Event(), stand_in.handler(schema)
    stand_in.on(schema, lambda call: Reply(answer(call), until=release.is_set, **how))
    return release


async def progress_shows(classroom, handle, states):
    async def shows():
        job = await find_job(classroom.database, handle.id)
        return job and job.progress and {item.number: item.state for item in job.progress.items} == states

    await until(shows)
    return (await find_job(classroom.database, handle.id)).progress.items


def repairs(stand_in):
    return [task for task in asked(stand_in) if task.repair]


async def test_one_batch_is_checked_and_repaired_while_another_is_being_written(classroom, stand_in):
    script_model(stand_in, ratings=by_mark)
    script_writer(stand_in, marking(first={"q2": "WEAK"}, repaired={"q2": "Mended"}))
    release = holding(stand_in, "TrueFalseQuestions")
    handle = await classroom.start("2 multiple choice and 1 true/false", debug_mode=True)

    ready = await progress_shows(classroom, handle, {1: "checked", 2: "checked"})
    assert ready[1].text.endswith("Mended")
    assert not stand_in.calls_of("ExamReview")
    release.set()
    job = await classroom.finished(handle)

    assert (job.status, job.critic_summary.total_iterations, job.progress) == ("completed", 2, None)
    assert [each.question_text for each in questions(job)[:2]] == [each.text for each in ready]
    assert [task.id for task in repairs(stand_in)] == ["q2"]
    assert (steps(job)["writer"], steps(job)["quality_critic"], steps(job)["exam_critic"]) == (3, 3, 2)
    # The steps share what they have parsed, so none may have changed it.
    database = classroom.database
    for row in await database.rows(drafts.select()):
        draft = await load_draft(database, row["id"])
        assert await shared_draft(database, row["id"]) == draft
    brief = database, draft.brief_id, Brief
    assert await shared_output(*brief) == await load_output(*brief)


def script_two_faults(stand_in):
    """The second question has a fault of its own, and another that only the whole exam shows."""

    def review(call):
        reply = passing(call)
        for each in reply["questions"]:
            if each["id"] == "q2" and "WEAK" in call.user:
                each |= {"fault": "guessable", "reason": "Anyone would guess it."}
        return reply

    def mends_what_it_is_told(task, question):
        mark = "Mended" if "Anyone would guess it." in task.notes else "Half" if task.repair else "WEAK"
        return question | {"question": f"{question['question']} {mark}"} if task.id == "q2" else question

    script_model(stand_in, ratings=by_mark)
    script_writer(stand_in, mends_what_it_is_told)
    passing = stand_in.handler("ExamReview")
    stand_in.on("ExamReview", review)


async def test_a_repair_is_made_again_if_the_whole_exam_shows_another_fault(classroom, stand_in):
    script_two_faults(stand_in)

    job = await classroom.run("2 multiple choice")

    assert (job.status, job.critic_summary.total_iterations) == ("completed", 2)
    assert questions(job)[1].question_text.endswith("Mended")
    assert job.usage.prompt_tokens == sum(call.prompt_tokens for call in stand_in.calls)


@pytest.mark.parametrize(("dropped", "stop_reason"), [(True, "passed"), (False, "cost_limit")])
async def test_an_early_repair_reaches_the_cost_limit_only_if_a_round_needs_it(
    classroom, stand_in, dropped, stop_reason
):
    script_two_faults(stand_in)
    if not dropped:
        script_critics(stand_in, ratings=by_mark)
    rated, reviewed = holding(stand_in, "QualityRatings"), holding(stand_in, "ExamReview")
    handle = await classroom.start("2 multiple choice")
    await until(lambda: all(map(stand_in.calls_of, ["FactVerdicts", "QualityRatings", "ExamReview"])))

    async def was_refused():
        return any(step.error for step in await steps_of(classroom.database, handle.id))

    await set_limits(classroom.database, handle.id, Decimal(0), 0)
    rated.set()
    await until(was_refused)
    await set_limits(classroom.database, handle.id, Decimal(1), 0)
    reviewed.set()
    job = await classroom.finished(handle)

    assert job.stop_reason == stop_reason
    assert any("--max-cost" in warning for warning in job.warnings) != dropped


async def test_the_first_question_of_one_call_is_checked_while_the_rest_is_written(classroom, stand_in):
    classroom.with_large_model()
    script_model(stand_in)
    release = holding(stand_in, "WholeExam", held_at='"id": "q4", "evidence"')
    handle = await classroom.start("4 multiple choice")

    await progress_shows(classroom, handle, {1: "checked", 2: "written", 3: "written"})
    release.set()
    job = await classroom.finished(handle)

    assert (job.status, len(questions(job)), len(judged(stand_in, "quality"))) == ("completed", 4, 4)
    assert job.usage.completion_tokens == sum(call.completion_tokens for call in stand_in.calls)


async def test_a_verdict_on_a_reply_that_broke_off_is_not_given_to_the_next(classroom, stand_in):
    def is_judged():
        return bool(stand_in.calls_of("QualityRatings"))

    def whole_exam(call):
        reply = answer(call)
        if len(stand_in.calls_of("WholeExam")) > 1:
            return reply
        reply["multiple_choice"][0]["question"] += " AWFUL"
        return Reply(reply, held_at='"id": "q3", "evidence"', until=is_judged, drop=True)

    classroom.with_large_model()
    script_model(stand_in, ratings=by_mark)
    answer = stand_in.handler("WholeExam")
    stand_in.on("WholeExam", whole_exam)

    job = await classroom.run("3 multiple choice")

    assert "AWFUL" in stand_in.calls_of("QualityRatings")[0].user
    assert (job.status, job.critic_summary.total_iterations) == ("completed", 1)
    assert "AWFUL" not in job.final_result.model_dump_json()


def progress(step, iteration, *items):
    ready = [ReadyItem(number=number, text=text, state=state) for number, text, state in items]
    return Progress(step=step, iteration=iteration, items=ready)


def test_late_news_takes_back_neither_a_step_nor_a_check():
    earlier = progress("repairing", 2, (2, "Why?", "checked"), (3, "How?", "checked"))
    news = progress("checking", 1, (1, "Who?", "written"), (2, "Why?", "written"), (3, "When?", "written"))

    assert merged(earlier, news) == progress(
        "repairing", 2, (1, "Who?", "written"), (2, "Why?", "checked"), (3, "When?", "written")
    )
    assert merged(progress("checking", 1), progress("writing", 1)).step == "checking"
