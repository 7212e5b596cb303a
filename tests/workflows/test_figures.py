import re

import pytest
from temporalio.client import WorkflowUpdateFailedError

from redraft.materials.figures.queries import keep_carried, load_pictures
from redraft.materials.queries import forget_material
from starter.client.exports import read_order
from tests.classroom import questions
from tests.materials.figure_files import CAPTION, RED, colours_in, lesson_pdf
from tests.stand_in.writers import asked, script_model, script_writer

ALT = "A long basin, closed at each end."


@pytest.fixture
def locks(tmp_path):
    (path := tmp_path / "locks.pdf").write_bytes(lesson_pdf())
    return path


def carrying(label):
    def change(task, question):
        if task.id == "q1":
            question["question"] = f"The figure shows a canal. {question['question']}"
            question |= {} if task.repair else {"figure": label, "alt_text": ALT}
        return question

    return change


async def test_a_figure_lasts_through_feedback_edits_and_forgetting(classroom, stand_in, database, locks):
    script_model(stand_in)
    script_writer(stand_in, carrying("F1"))
    job = await classroom.pending("1 multiple choice", material=locks)

    async def after(kind, **action):
        entry = await job.execute_update(kind, action)
        assert entry["outcome"] == "applied", entry
        return questions(await classroom.document(job))[0].figure

    (written,) = questions(await classroom.document(job))
    figure_id = written.figure.figure_id
    assert written.figure.alt_text == ALT
    (call,) = stand_in.calls_of("MultipleChoiceQuestions")
    assert f'<figure id="F1" passages="P1">\nCaption: {CAPTION}\nWords in it: upper gates\n' in call.user
    judging = stand_in.calls[stand_in.calls.index(call) + 1 :]
    assert judging and all(f"[Figure: {ALT}]" in each.user for each in judging)

    await job.execute_update("feedback", {"text": "Question 1 is too long"})
    assert f"Figure: F1\nAlt text: {ALT}" in asked(stand_in)[-1].notes
    assert questions(await classroom.document(job))[0].figure == written.figure

    assert (await after("edit", question=1, set={"figure.alt_text": "A basin."})).alt_text == "A basin."
    assert await after("edit", question=1, set={"figure": ""}) is None
    again = await after("edit", question=1, set={"figure": figure_id})
    assert again.alt_text == "A chamber between two pairs of gates."
    for wrong in ({"figure": "m-0-f1"}, {"figure.alt_text": ""}):
        with pytest.raises(WorkflowUpdateFailedError):
            await job.execute_update("edit", {"question": 1, "set": wrong})

    await keep_carried(database)
    await forget_material(database, written.source.material_id)
    file = (await read_order(database, [job.id], "moodle", None, None, {})).render()
    picture = (await load_pictures(database, [figure_id]))[figure_id]
    assert (picture.base64.encode() in file.data, RED in colours_in(picture.data)) == (True, True)


@pytest.mark.parametrize("label", ["F1", "F7"])
async def test_a_whole_exam_carries_only_a_figure_that_was_offered(classroom, stand_in, locks, label):
    classroom.with_large_model()
    script_model(stand_in)
    script_writer(stand_in, carrying(label))
    job = await classroom.run("2 multiple choice", material=locks)

    assert stand_in.calls_of("WholeExam")
    assert [bool(each.figure) for each in questions(job)] == [label == "F1", False]
    refused = any(re.search("figure that it does not carry", task.notes) for task in asked(stand_in))
    assert refused is (label == "F7")
