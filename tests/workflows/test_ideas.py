"""An exam is planned from the material's ideas, checked as a whole, and repaired with spare ideas."""

import re

import pytest

from tests.classroom import questions
from tests.stand_in.critics import script_critics
from tests.stand_in.writers import DENIAL, asked, key_ideas, script_writer

READING_LIST = "Students who want more should read the third chapter of the Oxford companion to the oceans."


def critics(stand_in, **script):
    script_critics(stand_in, false=lambda text: DENIAL in text, **script)


def first_failures(job):
    return job.critic_summary.improvement_history[0].failed_criteria


async def test_ideas_are_found_once_and_a_second_exam_takes_those_left_out(classroom, stand_in):
    first = await classroom.run("4 multiple choice")
    second = await classroom.run("4 multiple choice", avoid=[first.job_id])

    quotes = [{each.source.evidence for each in questions(job)} for job in (first, second)]
    assert len(stand_in.calls_of("KeyIdeas")) == 1
    assert (len(quotes[0] | quotes[1]), second.status) == (8, "completed")


async def test_an_invented_idea_is_dropped_and_a_doubtful_statement_carries_no_question(classroom, stand_in):
    def ideas(call):
        found = key_ideas(call)["ideas"][:4]
        found[0]["evidence"] = "The Moon is made of green cheese, as everyone knows."
        return {
            "ideas": found,
            "doubts": [{"evidence": found[1]["evidence"], "problem": "It is the reverse."}],
        }

    stand_in.on("KeyIdeas", ideas)
    job = await classroom.run("10 multiple choice")

    assert (job.stop_reason, len(questions(job))) == ("material_exhausted", 2)
    assert any("It is the reverse." in warning for warning in job.warnings)
    doubted = key_ideas(stand_in.calls_of("KeyIdeas")[0])["ideas"][1]["evidence"]
    assert not any(doubted in call.user for call in stand_in.calls if call.schema != "KeyIdeas")
    assert any("holds 2 key ideas" in warning for warning in job.warnings)


async def test_a_wrong_calculation_is_caught_by_a_program_that_never_saw_the_key(classroom, stand_in):
    def computed(task, question):
        key = "42" if task.repair else "48"
        sum = {"question": "A tide of 6 m comes 7 times. How many metres is that?", "working": "6 times 7"}
        return question | sum | {"sample_answer": key}

    script_writer(stand_in, computed)
    critics(stand_in, program=lambda text: "6 * 7")
    job = await classroom.run("1 short answer")

    assert (job.status, first_failures(job), questions(job)[0].correct_answer) == (
        "completed",
        ["Calculation"],
        "42",
    )
    assert "48" not in stand_in.calls_of("Programs")[0].user


async def test_a_real_quote_on_another_matter_fails_its_question(classroom, stand_in):
    def misquote(task, question):
        elsewhere = key_ideas(stand_in.calls_of("KeyIdeas")[0])["ideas"][-1]["evidence"]
        return question if task.repair else question | {"evidence": elsewhere}

    def on_another_matter(text):
        return text.partition("Answer: ")[2].partition("\n")[0] not in text.partition("Quote: ")[2]

    script_writer(stand_in, misquote)
    critics(stand_in, misquoted=on_another_matter)
    job = await classroom.run("1 short answer")

    [question] = questions(job)
    assert (job.status, first_failures(job)) == ("completed", ["Faithfulness"])
    assert question.correct_answer in question.source.evidence


async def test_of_two_batches_questions_on_one_fact_one_takes_a_spare_idea(classroom, stand_in):
    def twin(task, question):
        reworded = {"question": "Which body raises the seas twice daily?", "sample_answer": "Luna"}
        planted = task.id == "q2" and sum(each.id == "q2" for each in asked(stand_in)) == 1
        return question | reworded if planted else question

    script_writer(stand_in, twin)
    critics(stand_in, fault=lambda text, others: "overlap" if "Luna" in text and others else "none")
    job = await classroom.run("1 multiple choice and 1 short answer")

    first, second = (task for task in asked(stand_in) if task.id == "q2")
    assert (job.status, first_failures(job)) == ("completed", ["Exam_Fit"])
    assert first.sentence != second.sentence == questions(job)[1].source.evidence


async def test_a_question_on_a_reading_list_is_replaced(classroom, stand_in, lesson, tmp_path):
    material = tmp_path / "with-reading.md"
    material.write_text(f"# To begin\n\n{READING_LIST}\n\n{lesson.read_text()}")
    critics(stand_in, fault=lambda text, others: "side_issue" if "Oxford" in text else "none")

    job = await classroom.run("3 multiple choice", material=material)

    assert (job.status, first_failures(job), len(questions(job))) == ("completed", ["Exam_Fit"], 3)
    assert all("Oxford" not in each.source.evidence for each in questions(job))


async def test_a_question_is_mended_in_place_once_and_then_takes_a_spare_idea(classroom, stand_in):
    def weak(text):
        return {"Phrasing": 2} if asked(stand_in)[0].sentence[-20:-8] in text else 5

    critics(stand_in, ratings=weak)
    job = await classroom.run("1 true/false")

    first, mended, fresh = asked(stand_in)
    assert (job.status, mended.repair, fresh.repair) == ("completed", True, False)
    assert first.sentence == mended.sentence != fresh.sentence


async def test_an_idea_that_is_copied_as_the_evidence_stands_for_its_own_quote(classroom, stand_in):
    def reworded(call):
        ideas = key_ideas(call)["ideas"]
        return {"ideas": [idea | {"statement": f"Point number {n} matters."} for n, idea in enumerate(ideas)]}

    def copies_the_idea(task, question):
        return question | {"evidence": task.notes.partition("<idea>\n")[2].partition("\n")[0]}

    script_writer(stand_in, copies_the_idea)
    stand_in.on("KeyIdeas", reworded)
    job = await classroom.run("1 short answer")

    assert (job.status, len(asked(stand_in))) == ("completed", 1)
    assert questions(job)[0].source.evidence in classroom.lesson.read_text().replace("\n", " ")


async def test_a_large_model_writes_the_exam_in_one_call_on_ideas_of_its_choice(classroom, stand_in):
    def invents_a_quote(task, question):
        return (
            question | {"evidence": "Nobody wrote this."} if task.id == "q2" and not task.notes else question
        )

    classroom.with_large_model()
    script_writer(stand_in, invents_a_quote)
    job = await classroom.run("3 multiple choice and 1 true/false")

    [whole], [repair] = stand_in.calls_of("WholeExam"), asked(stand_in)
    chosen = re.findall(r"<idea [^>]*>\n([^\n]*)", whole.user)[::-1][:4]
    assert (job.status, repair.id, [each.level for each in questions(job)]) == (
        "completed",
        "q2",
        ["apply"] * 3 + ["understand"],
    )
    assert f"<idea>\n{chosen[1]}\n</idea>" in repair.notes
    assert [each.source.evidence for each in questions(job) if each.question_id != "q2"] == chosen[
        :1
    ] + chosen[2:]


async def test_a_question_under_an_id_of_its_own_keeps_what_was_planned_for_it(classroom, stand_in):
    write = stand_in.handler("WholeExam")

    def renamed(call):
        reply = write(call)
        reply["plan"][0]["id"] = reply["multiple_choice"][0]["id"] = "first"
        return reply

    classroom.with_large_model()
    stand_in.on("WholeExam", renamed)
    job = await classroom.run("2 multiple choice", enabled_critics=[])

    assert [each.level for each in questions(job)] == ["apply", "apply"]


async def test_an_exam_is_written_type_by_type_where_one_call_is_too_much(classroom, stand_in):
    classroom.with_large_model()
    stand_in.on("WholeExam", lambda call: {"plan": "none"})
    job = await classroom.run("1 multiple choice and 1 true/false")

    assert (job.status, sorted(task.id for task in asked(stand_in))) == ("completed", ["q1", "q2"])


async def test_a_large_model_chooses_each_batchs_ideas_and_a_repair_keeps_to_them(classroom, stand_in):
    def invents_a_quote(task, question):
        is_first = task.id == "q1" and not task.notes
        return question | {"evidence": "Nobody wrote this."} if is_first else question

    classroom.provider |= {"context_tokens": 128_000, "batch_size": 2}
    script_writer(stand_in, invents_a_quote)
    job = await classroom.run("3 multiple choice")

    chosen = {}
    for call in stand_in.calls_of("ChosenIdeas"):
        ideas = dict(re.findall(r'<idea id="(\w+)"[^>]*>\n([^\n]*)', call.user))
        chosen |= {task: ideas[last] for task, last in re.findall(r'id="(q\d)".* (I\d+)" level', call.user)}
    [repair] = asked(stand_in)
    assert (job.status, len(stand_in.calls_of("ChosenIdeas")), len(set(chosen.values()))) == (
        "completed",
        2,
        3,
    )
    assert f"<idea>\n{chosen['q1']}\n</idea>" in repair.notes
    assert [each.source.evidence for each in questions(job)[1:]] == [chosen["q2"], chosen["q3"]]


@pytest.mark.parametrize("has_model", [True, False])
async def test_only_a_model_asks_about_the_exercise_of_a_web_page(classroom, tmp_path, has_model):
    page = tmp_path / "lesson.html"
    page.write_text(
        "<main><h1>Water</h1><p>Evaporation is the change of liquid water into vapour without boiling."
        "<div class='challenge'><h3>Try it</h3>"
        "<p>Sublimation is the change of solid ice into vapour without any melting.</div></main>"
    )
    if not has_model:
        classroom.without_model()

    job = await classroom.run("2 short answer", material=page)

    subjects = {each.source.evidence.split()[0] for each in questions(job)}
    assert subjects == ({"Evaporation", "Sublimation"} if has_model else {"Evaporation"})
