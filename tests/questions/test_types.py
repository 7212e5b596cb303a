import re

import pytest

from redraft.errors import BadInput
from redraft.exchange.export.forms import shuffled
from redraft.questions.points import shared
from redraft.questions.types import TYPES
from redraft.review.feedback.editing import edited, fields_of
from tests.questions.examples import example_of


@pytest.mark.parametrize("kind", TYPES)
def test_the_example_that_a_writer_is_shown_passes_its_own_rules(kind):
    definition, question = TYPES[kind], example_of(kind)
    assert (definition.key_fault(question), definition.options_fault(question)) == (None, None)
    assert definition.key_fault(question.model_copy(update={"answer": ""}))


@pytest.mark.parametrize("kind", ["multiple_choice", "true_false"])
def test_a_choice_is_read_from_its_key_or_its_text(kind):
    definition, question = TYPES[kind], example_of(kind)
    choices = definition.choices(question)
    assert question.answer in choices
    for key, text in choices.items():
        assert {definition.read_key(each, question.options or {}) for each in (key.lower(), text)} == {key}
    assert definition.read_key("something else", question.options or {}) is None


@pytest.mark.parametrize("kind", TYPES)
def test_a_label_and_a_flag_name_one_type(kind):
    label, flag = TYPES[kind].label.lower(), TYPES[kind].flag
    assert [
        other
        for other, each in TYPES.items()
        if re.search(f"{each.request_words}|{each.counted_words}", label)
    ] == [kind]
    assert [other for other, each in TYPES.items() if each.flag == flag] == [kind]


STEPS = ["Starch breaks into sugar", "Yeast ferments sugar", "Gas collects in bubbles", "Gluten stretches"]


@pytest.mark.parametrize(
    ("kind", "answers", "mark"),
    [
        ("multiple_response", ["Doubling its salt", "Chilling it"], 1),
        ("multiple_response", ["Chilling it"], 1 / 2),
        ("multiple_response", ["Chilling it", "Covering it"], 1 / 6),
        ("multiple_response", list("ABCDE"), 0),
        ("multiple_response", ["Z"], None),
        ("numeric", ["1.64 L"], 1),
        ("numeric", ["8/5"], 1),
        ("numeric", ["1.7"], 0),
        ("numeric", ["1,6"], 1),
        ("numeric", ["1,6,0"], None),
        ("matching", ["Yeast", "Gluten", "Salt"], 1),
        ("matching", ["Yeast", "Salt", "Water"], 1 / 3),
        ("ordering", STEPS, 1),
        ("ordering", [STEPS[1], STEPS[0], *STEPS[2:]], 1 / 2),
        ("cloze", ["co2", " Gluten"], 1),
        ("cloze", ["oxygen", "gluten"], 1 / 2),
    ],
)
def test_the_same_answers_earn_the_same_marks_in_every_form(kind, answers, mark):
    for form in range(6):
        [question] = shuffled([example_of(kind)], "seed", form)
        assert TYPES[kind].mark(question, answers) == pytest.approx(mark)


def test_steps_never_stand_in_their_right_order_or_its_reverse():
    for seed in range(60):
        written = example_of("ordering", question=f"Order {seed}", steps=STEPS[: 3 + seed % 2])
        for question in [written, *(shuffled([written], str(seed), form)[0] for form in range(4))]:
            assert question.keys not in (sorted(question.keys), sorted(question.keys, reverse=True))


@pytest.mark.parametrize(
    ("kind", "changes", "result"),
    [
        ("multiple_response", {"correct_answer": "c and a"}, {"answer": "A, C"}),
        ("matching", {"correct_answer": "2:a 1:b 3:d"}, {"answer": "1-B, 2-A, 3-D"}),
        ("ordering", {"correct_answer": "D → B → A → C"}, {"answer": "D, B, A, C"}),
        ("numeric", {"correct_answer": "1,600.0 mL ± 2%"}, {"value": 1600, "tolerance": 32, "unit": "mL"}),
        ("numeric", {"correct_answer": "−3"}, {"answer": "-3 L (± 0.05)", "explanation": ""}),
        ("numeric", {"tolerance": "0.1"}, {"answer": "1.6 L (± 0.1)", "explanation": "Because."}),
        ("numeric", {"correct_answer": str(2**48)}, {"answer": "281474976710656 L (± 0.05)"}),
        ("numeric", {"correct_answer": "9.8 m/s^2"}, {"value": 9.8, "unit": "m/s^2"}),
        ("numeric", {"correct_answer": "2 mol L-1"}, {"value": 2, "unit": "mol L-1"}),
        (
            "cloze",
            {"correct_answer": "fumes/smoke; km/h"},
            {"blanks": [["fumes", "smoke", "fumes/smoke"], ["km/h"]]},
        ),
        ("numeric", {"unit": ""}, {"answer": "1.6 (± 0.05)"}),
        ("cloze", {"correct_answer": "1. gas; 2. I/O / gluten"}, {"blanks": [["gas"], ["I/O", "gluten"]]}),
        (
            "cloze",
            {"question_text": "Yeast makes ___.", "correct_answer": "gas; mostly"},
            {"text": "Yeast makes ____(1)____.", "blanks": [["gas; mostly"]]},
        ),
        ("essay", {"rubric.3": "", "rubric.1.points": "4", "rubric.2.points": "1,5"}, {"points": 5.5}),
        ("multiple_choice", {"points": "2.5"}, {"points": 2.5, "explanation": "Because."}),
    ],
)
def test_a_person_edits_a_key_as_people_type_it(kind, changes, result):
    question = edited(example_of(kind), changes, None)
    assert question.model_dump(include=set(result)) == result


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        ("multiple_response", {"correct_answer": "A, F"}, "no right answer"),
        ("matching", {"correct_answer": "1-A, 2-B"}, "each of the 3 premises"),
        ("ordering", {"correct_answer": "A, A, B, C"}, "every option once"),
        ("numeric", {"correct_answer": "3x10^8 m/s"}, "is not a number"),
        ("numeric", {"correct_answer": "12 to 14"}, "is not a number"),
        ("numeric", {"correct_answer": "3:4"}, "is not a number"),
        ("numeric", {"correct_answer": "2.5 cm ± 1 mm"}, "is not a number"),
        ("numeric", {"correct_answer": "0.004 g"}, "would accept 0"),
        ("essay", {"points": "20", "rubric.1.points": "1"}, "rubric adds up"),
        ("numeric", {"correct_answer": "2,5,1"}, "is not a number"),
        ("numeric", {"correct_answer": "3 × 10^8"}, "is not a number"),
        ("cloze", {"question_text": "No gap."}, "0 gaps"),
        ("essay", {"points": "0"}, "above 0"),
        ("multiple_choice", {"options.A": ""}, "no right answer"),
        ("multiple_choice", dict.fromkeys(["options.B", "options.C", "options.D"], ""), "fewer than 2"),
    ],
)
def test_an_edit_that_leaves_no_usable_key_is_refused(kind, changes, cause):
    with pytest.raises(BadInput, match=cause):
        edited(example_of(kind), changes, None)


@pytest.mark.parametrize("kind", TYPES)
def test_saving_every_field_as_it_stands_changes_nothing(kind):
    question = example_of(kind)
    assert edited(question, fields_of(question), None) == question


def test_options_close_up_and_the_key_and_feedback_follow_them():
    question = edited(
        example_of("multiple_choice"), {"correct_answer": "D", "option_feedback.C": "No."}, None
    )

    fewer = edited(question, {"options.B": "", "options.E": "The oven was cold"}, None)

    assert (list(fewer.options), fewer.answer, fewer.option_feedback) == (list("ABCD"), "C", {"B": "No."})
    assert (fewer.answer_text, fewer.options["D"]) == (question.answer_text, "The oven was cold")


@pytest.mark.parametrize(
    ("points", "weights", "shares"),
    [(5, [2, 1, 1, 1], [2, 1, 1, 1]), (10, [1, 1, 1], [4, 3, 3]), (1, [2, 1, 1], [0.5, 0.25, 0.25])],
)
def test_a_rubric_shares_the_points_in_round_numbers(points, weights, shares):
    assert shared(points, weights) == shares
