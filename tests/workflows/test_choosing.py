import re

from tests.classroom import questions
from tests.stand_in.judge import script_judge
from tests.stand_in.writers import multiple_choice, tasks_in


def three_drafts(stand_in):
    """The first draft is plain, the second has causes, and the third invents its quotes."""

    def write(call):
        angle = re.search(r"Where you can, .*?(causes|concrete)", call.user)
        change = {"explanation": f"About {angle[1]}."} if angle else {}
        change |= {"evidence": "Nowhere is this said at all."} if angle and angle[1] == "concrete" else {}
        return {"questions": [multiple_choice(task) | change for task in tasks_in(call)]}

    stand_in.on("MultipleChoiceQuestions", write)


async def test_the_judge_chooses_question_by_question_among_drafts_that_pass_the_rules(classroom, stand_in):
    three_drafts(stand_in)
    shown = []

    def prefer(problem, a, b):
        shown.extend([a, b])
        return "A" if ("causes" in a) == ("volcano" in a) else "B"

    script_judge(stand_in, prefer)

    job = await classroom.run("8 multiple choice", candidates=3)

    assert (job.status, job.critic_summary.total_iterations, job.warnings) == ("completed", 1, [])
    assert ["causes" in each.explanation for each in questions(job)] == [True] + [False] * 7
    assert shown and not any("concrete" in text for text in shown)
    assert job.usage.calls == len(stand_in.calls)


async def test_a_judge_with_no_verdict_leaves_the_first_sound_draft_and_a_warning(classroom, stand_in):
    three_drafts(stand_in)
    script_judge(stand_in, lambda problem, a, b: "neither")

    job = await classroom.run("1 multiple choice", candidates=2)

    assert (job.status, "causes" in questions(job)[0].explanation, len(job.warnings)) == (
        "completed",
        False,
        1,
    )
