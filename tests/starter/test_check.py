import json

import pytest

from tests.starter.commands import LESSON

TERMS = ["Traction", "Saltation", "Suspension", "Abrasion"]


def asked(number, description, key, options=TERMS, **source):
    return {
        "question_number": number,
        "question_text": f"_____ is {description}.",
        "options": options,
        "correct_answer": key,
        "source": source or None,
    }


LANDFORMS = ["A delta", "A levee", "A meander", "A gorge"]
BEND = "a wide bend that forms in the middle course of a river"
SILT = "the carrying of fine silt within the flowing water"
QUESTIONS = [
    asked(9, "the rolling of large boulders along the bed of the river", "a)"),
    asked(4, SILT, "Saltation"),
    asked(5, BEND, None, LANDFORMS, evidence=f"A meander is {BEND}"),
    asked(5, "a raised bank that repeated floods leave beside the channel", "B", LANDFORMS[:3]),
    asked(6, "the capital of Peru", "A", ["Lima", "Quito", "Cusco", "Sucre"]),
    asked(7, "a fan of sediment", "A", LANDFORMS, evidence="Deltas are shaped like a Greek letter."),
]


def test_each_question_is_judged_under_its_own_number_and_fix_repairs_those_that_fail(beside_serve, served):
    redraft, stand_in = beside_serve, served.stand_in
    (redraft.folder / "exam.json").write_text(
        json.dumps([{"type": "multiple_choice", "questions": QUESTIONS}])
    )

    report = redraft.json("check", "exam.json", "lesson.md", "--mode", "comprehensive")

    assert [
        (
            each["question_number"],
            each["is_passed"],
            {finding["rule"] for finding in each["findings"] if finding["severity"] == "failure"},
        )
        for each in report["questions"]
    ] == [
        (9, True, set()),
        (4, False, {"Blind_Solve"}),
        (5, False, {"invalid_key", "repeated_number"}),
        (5, False, {"repeated_number"}),
        (6, False, {"evidence"}),
        (7, False, {"evidence"}),
    ]
    assert "retrieved_evidence" in [finding["rule"] for finding in report["questions"][0]["findings"]]
    assert not stand_in.calls_of("MultipleChoiceQuestions")

    def mending(item_id, evidence, key):
        another = {"question_text": "Which landform is the oldest?", "options": [], "explanation": ""}
        return {"id": item_id, "evidence": evidence, "reason": "", "correct_answer": key, **another}

    silt = f"Suspension is {SILT}"
    proposed = [mending("q2", silt, "C"), mending("q3", f"A meander is {BEND}", "C"), mending("q5", "", "B")]
    stand_in.on("Mendings", lambda call: {"questions": proposed})
    fix = ("check", "exam.json", "lesson.md", "--fix", "--mode", "comprehensive")
    job = redraft.json(*fix)

    assert job["review"]["state"] == "pending"
    fixed = job["final_result"]["content"][0]["questions"]
    assert [each["question_text"] for each in fixed] == [each["question_text"] for each in QUESTIONS]
    assert [each["correct_answer"] for each in fixed] == list("ACCBAA")
    assert job["visualization_data"]["modified_questions"] == [2, 3]
    assert not stand_in.calls_of("MultipleChoiceQuestions")
    shown = redraft.text("show", job["job_id"])
    assert (shown.count("Yours"), shown.count("Why: Blind_Solve")) == (2, 1)


@pytest.mark.usefixtures("common_home")
def test_without_a_model_or_the_material_nothing_is_repaired_and_no_job_is_reopened(redraft):
    folder = redraft.folder
    (folder / "own.md").write_text(LESSON.replace("# Rivers", "# Rivers to repair"))
    (folder / "exam.json").write_text(json.dumps([{"type": "multiple_choice", "questions": QUESTIONS[:2]}]))
    (folder / "class.csv").write_text("Student,Q1,Q2\n" + "".join(f"s{n},A,B\n" for n in range(40)))

    job = redraft.json("check", "exam.json", "own.md", "--fix")
    assert any(each.startswith("No model is set, so no question was changed") for each in job["warnings"])
    job_id = job["job_id"]

    def refusal():
        repair = redraft.json("results", job_id, "--repair", status=1)["repair"]
        assert repair["job_id"] == job_id
        return repair["questions"][0]["message"]

    redraft.json("cancel", job_id)
    redraft.json("results", job_id, "class.csv", "--order", "1,2")
    assert "needs a model" in refusal()
    redraft.json("forget", "own.md")
    assert "was forgotten" in refusal()
