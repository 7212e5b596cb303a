from redraft.critics.checked import CheckedDraft
from redraft.critics.shortfalls import shortfalls
from redraft.critics.verdict import Verdict
from redraft.jobs.status import Engine
from redraft.questions.blueprint import Row
from redraft.settings.sections import DisplayType
from starter.web.pages.wording import current_warnings
from tests.critics.samples import brief, draft, question, section
from tests.exchange.export.jobs import job


def warnings_on(item, planned):
    written = draft(item).model_copy(update={"display_type": planned.plan.skill.display_type})
    checked = CheckedDraft(draft=written, brief_id="b", critics=[], verdicts={item.id: Verdict()}, writers={})
    return shortfalls(checked, planned, None, Engine.MODEL)


def test_a_row_that_has_all_its_questions_gets_its_note_without_a_count():
    item = question("What makes ATP?", "Mitochondria")
    planned = brief([item], rows=[Row(count=1, type="short_answer"), Row(count=2, type="essay")])
    planned.slots[0].row, planned.row_notes = 1, {1: "It only asks for recall.", 2: "It needs a model."}

    assert warnings_on(item, planned) == [
        "Row 1 (short answer): It only asks for recall.",
        "Row 2 (essay) has 0 of the 2 asked for. It needs a model.",
    ]


def test_a_summary_with_too_few_points_says_so_until_it_has_them():
    two = section("Mitochondria make ATP.", "Ribosomes build proteins.")
    met, short = (warnings_on(two, brief([two], display_type=DisplayType.SUMMARY, points=n)) for n in (2, 3))

    assert (met, short) == ([], ["The summary has 2 of the 3 points asked for. The rest were not written."])
    for count, shown in ((1, ["The summary has 1 of the 3 points asked for."]), (3, [])):
        edited = job([section(*["Mitochondria make ATP."] * count)], kind="summary")
        edited.warnings, edited.final_result.version = short, 2
        assert current_warnings(edited) == shown
