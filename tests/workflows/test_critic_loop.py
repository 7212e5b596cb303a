from collections import Counter

import pytest
import sqlalchemy as sa

from redraft.jobs.request import Critic
from redraft.store.tables import evaluations, jobs, tasks
from tests.classroom import questions
from tests.stand_in.critics import for_wording, judged
from tests.stand_in.writers import asked, route, script_few_ideas, script_model, script_writer, tasks_in


def marking(first=(), repaired=()):
    """Marks the named questions, so that a scripted critic can tell them."""

    def change(task, question):
        mark = dict(repaired if task.repair else first).get(task.id)
        return question | {"question": f"{question['question']} {mark}"} if mark else question

    return change


def by_mark(text):
    return for_wording(1 if "AWFUL" in text else 3 if "WEAK" in text else 5)


def steps(job):
    return Counter(step.agent_name for step in job.debug_info.generation_history)


@pytest.mark.parametrize("mode", ["quick", "comprehensive"])
async def test_a_sound_exam_passes_with_the_types_asked_for_and_its_quotes_placed(classroom, lesson, mode):
    job = await classroom.run("4 multiple choice, 2 true/false and 1 short answer", critic_mode=mode)

    assert (job.status, job.stop_reason, job.engine, job.warnings) == ("completed", "passed", "model", [])
    assert [(group.type, len(group.questions)) for group in job.final_result.content] == [
        ("multiple_choice", 4),
        ("true_false", 2),
        ("short_answer", 1),
    ]
    assert [question.question_number for question in questions(job)] == [1, 2, 3, 4, 5, 6, 7]
    assert sorted(each.correct_answer for each in questions(job)[:6]) == ["A", "B", "C", "D", "False", "True"]
    sections = {part.split("\n")[0]: part for part in lesson.read_text().split("## ")}
    for question in questions(job):
        [heading] = [name for name in sections if name in question.source.location]
        assert question.source.evidence in sections[heading]
    assert job.critic_summary.final_passed
    assert job.critic_summary.scores_history[0].critics[Critic.QUALITY].overall_score == 5


async def test_only_the_two_failing_questions_are_rewritten_and_judged_again(classroom, stand_in):
    script_model(stand_in, ratings=by_mark, unsupported=lambda text: "UNTRUE" in text)
    script_writer(stand_in, marking(first={"q2": "WEAK", "q4": "UNTRUE"}))

    job = await classroom.run(debug_mode=True)

    assert (job.status, job.critic_summary.total_iterations, job.final_result.iteration) == (
        "completed",
        2,
        2,
    )
    repairs = sorted((task for task in asked(stand_in) if task.repair), key=lambda task: task.id)
    assert [task.id for task in repairs] == ["q2", "q4"]
    assert "side detail" in repairs[0].notes
    assert "Faithfulness" in repairs[1].notes
    assert [len(judged(stand_in, critic)) for critic in Critic] == [7, 7]
    assert steps(job)["retriever"] == 1
    assert job.visualization_data.modified_questions == [2, 4]
    assert job.visualization_data.modifications[4].improved_criteria == ["Faithfulness"]
    assert job.visualization_data.score_trends["Grammatical"] == [4.6, 5]
    first = job.critic_summary.improvement_history[0]
    assert [each.question_index for each in first.detailed_feedback.per_question] == [2, 4]
    assert Counter(call.schema for call in stand_in.calls) == {
        "KeyIdeas": 1,
        "MultipleChoiceQuestions": 4,
        "FactVerdicts": 2,
        "QualityRatings": 2,
        "ExamReview": 2,
    }
    assert (job.usage.calls, job.usage.prompt_tokens) == (
        len(stand_in.calls),
        sum(call.prompt_tokens for call in stand_in.calls),
    )


async def test_without_the_cache_and_partial_repair_it_retrieves_and_writes_all_again(classroom, stand_in):
    classroom.settings |= {"enable_rag_cache": False, "enable_partial_refinement": False}
    script_model(stand_in, ratings=by_mark)
    script_writer(stand_in, marking(first={"q2": "WEAK"}))

    job = await classroom.run(debug_mode=True)

    assert job.status == "completed"
    assert sum(task.repair for task in asked(stand_in)) == 5
    assert steps(job)["retriever"] == 2
    assert (job.debug_info.rag_cache_used, job.debug_info.refinement_strategy) == (False, "full")


async def test_a_summary_is_rewritten_whole(classroom, stand_in, lesson, tmp_path):
    long = tmp_path / "long.md"
    long.write_text("\n".join(lesson.read_text().replace(" the ", f" the {n}th ") for n in range(4, 8)))
    script_model(stand_in, ratings=lambda text: 3 if "In short" in text and "4th" in text else 5)

    job = await classroom.run("Summarize this", material=long)

    sections = job.final_result.content
    assert (job.status, job.final_result.display_type) == ("completed", "summary")
    assert len(sections) > 1
    assert len(job.critic_summary.improvement_history[0].detailed_feedback.per_question) < len(sections)
    assert all(point.text.startswith("Put better") for section in sections for point in section.points)


async def test_general_chat_skips_the_critics(classroom, stand_in):
    job = await classroom.run("Why are there two high tides a day?")

    assert (job.status, job.stop_reason, job.final_result.display_type) == (
        "completed",
        "not_critiqued",
        "text",
    )
    assert [call.schema for call in stand_in.calls] == ["Route", "CitedText"]
    assert job.critic_summary.enabled_critics == []
    assert all(source.found for source in job.final_result.content.sources)


async def test_a_prose_skill_from_the_settings_is_routed_to_written_and_checked(classroom, stand_in):
    glossary = {
        "name": "glossary",
        "description": "Terms with their meanings.",
        "prompt": "You write a glossary.",
    }
    classroom.settings["skills"] = [glossary]
    stand_in.on("Route", lambda call: route("glossary"))

    job = await classroom.run("List the vocabulary with definitions")

    assert (job.stop_reason, job.plan.skill, job.final_result.title) == (
        "passed",
        "glossary",
        "A planned title",
    )
    assert glossary["description"] in stand_in.calls_of("Route")[0].system
    assert stand_in.calls_of("CitedText")[0].system.startswith(glossary["prompt"])
    assert len(judged(stand_in, Critic.QUALITY)) == 1


async def test_a_worse_repair_is_thrown_away_and_a_better_one_kept(classroom, stand_in):
    script_model(stand_in, ratings=by_mark)
    script_writer(stand_in, marking(first={"q1": "WEAK", "q3": "WEAK"}, repaired={"q1": "AWFUL"}))

    job = await classroom.run(max_iterations=2)

    assert (job.status, job.stop_reason) == ("partial_success", "max_iterations")
    assert questions(job)[0].question_text.endswith("WEAK")
    assert job.visualization_data.modified_questions == [3]
    assert [item.question_number for item in job.critic_summary.items if not item.is_passed] == [1]
    assert job.critic_summary.items[0].mean_rating == pytest.approx(25 / 7, abs=0.01)


async def test_a_round_that_improves_nothing_ends_the_loop_where_no_idea_is_spare(classroom, stand_in):
    script_model(stand_in, ratings=by_mark)
    script_writer(stand_in, marking(first={"q1": "WEAK"}, repaired={"q1": "WEAK"}))
    script_few_ideas(stand_in, 5)

    job = await classroom.run(max_iterations=5)

    assert (job.status, job.stop_reason) == ("partial_success", "no_progress")
    assert job.critic_summary.total_iterations == 2


async def test_an_invented_quote_goes_to_repair_without_a_critics_opinion(classroom, stand_in):
    def invent(task, question):
        wrong = task.id == "q3" and not task.repair
        return question | {"evidence": "Whales navigate by the taste of the water."} if wrong else question

    script_writer(stand_in, invent)

    job = await classroom.run()

    assert job.status == "completed"
    assert job.critic_summary.improvement_history[0].failed_criteria == ["Evidence", "Task_Satisfaction"]
    [repair] = [task for task in asked(stand_in) if task.repair]
    assert repair.id == "q3"
    assert "<sentence>" in repair.notes and "Which word" not in repair.notes, "it starts anew from real words"
    assert len(judged(stand_in, Critic.FACT)) == 5


async def test_a_true_quote_with_other_punctuation_costs_no_repair(classroom, stand_in, lesson):
    script_writer(
        stand_in, lambda task, each: each | {"evidence": each["evidence"].replace(",", "").replace("'", "’")}
    )

    job = await classroom.run("8 multiple choice")

    assert job.critic_summary.total_iterations == 1
    assert all(question.source.evidence in lesson.read_text() for question in questions(job))


async def test_questions_that_the_model_left_out_are_asked_for_again(classroom, stand_in):
    def at_the_second_asking(task, question):
        return question if task.id < "q4" or sum(each.id == task.id for each in asked(stand_in)) > 1 else None

    script_writer(stand_in, at_the_second_asking)

    job = await classroom.run()

    assert (job.status, len(questions(job))) == ("completed", 5)
    assert job.critic_summary.improvement_history[0].failed_criteria == ["Task_Satisfaction"]


async def test_a_model_that_never_writes_them_leaves_a_stated_shortfall(classroom, stand_in):
    script_writer(stand_in, lambda task, each: each if task.id < "q4" else None)

    job = await classroom.run()

    assert (job.status, job.stop_reason) == ("partial_success", "no_progress")
    assert "3 of the 5 questions" in job.warnings[0]


async def test_rewordings_of_one_question_are_repaired(classroom, stand_in):
    first = {}
    script_writer(
        stand_in, lambda task, each: each if task.repair else first.setdefault(0, each) | {"id": task.id}
    )

    job = await classroom.run()

    assert [task.id for task in asked(stand_in) if task.repair][:4] == ["q2", "q3", "q4", "q5"]
    assert len({question.source.evidence for question in questions(job)}) == 5


@pytest.mark.parametrize("with_model", [True, False])
async def test_short_material_gives_fewer_questions_and_says_so(classroom, with_model):
    if not with_model:
        classroom.without_model()

    job = await classroom.run("60 short answer questions")

    assert (job.status, job.stop_reason) == ("partial_success", "material_exhausted")
    assert f"{len(questions(job))} of the 60" in job.warnings[-1]


async def test_a_topic_that_the_material_lacks_gets_a_message_and_no_exam(classroom, stand_in):
    job = await classroom.run("3 questions about quantum chromodynamics")

    assert (job.status, job.error.type, job.final_result) == ("failed", "topic_not_covered", None)
    assert "quantum chromodynamics" in job.error.message
    assert stand_in.calls == []


async def test_a_topic_steers_retrieval(classroom):
    job = await classroom.run("2 short answer questions about glaciers")

    assert ["Glaciers" in question.source.location for question in questions(job)] == [True, True]


async def test_with_no_model_the_criteria_that_need_one_show_as_not_assessed(classroom):
    classroom.without_model()

    job = await classroom.run("2 short answer")

    assert (job.status, job.engine, job.usage.calls) == ("completed", "extractive", 0)
    assert {each.outcome for item in job.critic_summary.items for each in item.evaluations} == {
        "not_assessed"
    }
    assert job.critic_summary.scores_history[0].critics[Critic.QUALITY].overall_score is None


@pytest.mark.parametrize(
    ("critics", "workflow_type"),
    [
        ([], "1_no_critic"),
        (["fact"], "2_fact_only"),
        (["quality"], "3_qual_only"),
        (["quality", "fact"], "4_all_critics"),
    ],
)
async def test_the_records_hold_each_enabled_critic_under_the_task_it_judged(
    classroom, database, critics, workflow_type
):
    await classroom.run(enabled_critics=critics)

    [job] = await database.rows(sa.select(jobs))
    [writer] = await database.rows(sa.select(tasks).where(tasks.c.agent_name == "writer"))
    judges = await database.rows(sa.select(tasks, evaluations).join_from(tasks, evaluations))
    assert job["experiment_config"]["workflow_type"] == workflow_type
    assert job["experiment_config"]["models"]["writer"] == writer["model"] == "stand-in"
    assert writer["cost_usd"] == pytest.approx(
        (writer["prompt_tokens"] + 4 * writer["completion_tokens"]) / 1e6
    )
    agents = {"fact": ["fact_critic"], "quality": ["quality_critic", "exam_critic"]}
    assert {row["agent_name"] for row in judges} - {"rule_checks"} == {
        agent for name in critics for agent in agents[name]
    }
    assert all(row["parent_task_id"] == writer["id"] and row["is_passed"] for row in judges)


async def test_the_repair_of_a_paraphrased_quote_is_shown_the_sentence_that_was_meant(classroom, stand_in):
    paraphrase = {"evidence": "Valleys with rounded floors are carved by moving ice."}
    script_writer(stand_in, lambda task, each: each if task.repair else each | paraphrase)

    job = await classroom.run("1 short answer about glaciers")

    [repair] = [task for task in asked(stand_in) if task.repair]
    assert "<sentence>\nMoving ice carves valleys with a rounded floor.\n</sentence>" in repair.notes
    assert job.status == "completed"


async def test_by_default_a_first_draft_is_written_and_judged_two_questions_at_a_time(classroom, stand_in):
    del classroom.provider["batch_size"]

    job = await classroom.run("4 multiple choice")

    assert [len(tasks_in(call)) for call in stand_in.calls_of("MultipleChoiceQuestions")] == [2, 2]
    assert (job.status, len(stand_in.calls_of("FactVerdicts"))) == ("completed", 2)


@pytest.mark.parametrize(("concurrency", "sizes"), [(1, [5]), (2, [2, 3])])
async def test_a_batch_is_written_in_halves_where_calls_can_run_side_by_side(
    classroom, stand_in, concurrency, sizes
):
    classroom.provider["max_concurrency"] = concurrency

    job = await classroom.run()

    assert sorted(len(tasks_in(call)) for call in stand_in.calls_of("MultipleChoiceQuestions")) == sizes
    assert (job.status, len(stand_in.calls_of("FactVerdicts"))) == ("completed", 1)
