"""Typed keys that can be misread: each gives the right value, or its doubt."""

import pytest

from redraft.errors import BadInput
from redraft.exchange.check.reading import exam_in

OPTIONS = "a) Neon\nb) Iron\nc) Argon\n"
FIRST = "1. Which is a metal?\na) Neon\n*b) Iron\n"
MATCH = "Match them.\n1) Fe\n2) Ne\n3) Ar\n" + OPTIONS
PARTS = "".join(f"{{{at}}}\n1. One?\n{OPTIONS}2. Two?\n{OPTIONS}" for at in range(2)) + "Answer key\n"


def read(text, name="exam.txt"):
    exam = exam_in(name, text.encode())
    return exam.questions, " ".join(exam.left_out)


def answers(text, name="exam.txt"):
    questions, listed = read(text, name)
    return [each.answer for each in questions], listed


@pytest.mark.parametrize("after", ["", "\n3. Which is a gas?\n*a) Neon\nb) Iron"])
@pytest.mark.parametrize(
    ("question", "kind", "key", "doubt"),
    [
        (MATCH + "Answer: 1-B, 2-A, 3-C", "matching", "1-B, 2-A, 3-C", ""),
        (MATCH + "Answers: 1-B, 3-C, 2-A", "matching", "1-B, 2-A, 3-C", ""),
        (MATCH + "Answer: A-2, B-1, C-3", "matching", "1-B, 2-A, 3-C", ""),
        (MATCH + "Answer: B, A, C", "matching", "1-B, 2-A, 3-C", ""),
        (MATCH + "Answer: 1-B, 2-A", "matching", "", "3 numbered lines"),
        ("Name two gases.\nAnswer: 1. Neon 2. Argon", "short_answer", "1. Neon 2. Argon", ""),
        (f"Which are elements? Select all.\n{OPTIONS}Answer: B, A, C", "multiple_response", "A, B, C", ""),
        (f"Put them in order.\n{OPTIONS}Answer: A, B, C", "ordering", "A, B, C", ""),
        (f"Which are elements?\n{OPTIONS}Answer: B, A, C", "ordering", "B, A, C", "every option"),
        (f"Which?\n{OPTIONS}Answer: A. Iron", "multiple_choice", "", "words of option B"),
        (f"Which?\n{OPTIONS}Answer: b) iron, as it conducts", "multiple_choice", "B", ""),
        (f"Which?\n{OPTIONS}Answer: B\nAnswer: C", "multiple_choice", "", "two answers"),
        (f"Which?\nSolution: 0.1 M HCl\n{OPTIONS}Answer: B", "multiple_choice", "B", ""),
        ("Which group?\na) O\nb) A\nAnswer: A", "multiple_choice", "A", "text of option B"),
        ("Which colour?\nSolution: 0.1 M HCl\nAnswer: red", "short_answer", "red", "kept in its text"),
        ("Which colour?\nAnswer: red\nSolution: It is an acid.", "short_answer", "red", ""),
        ("Which colour?\nSolution: red", "short_answer", "red", ""),
        ("What is pi to three decimals?\nAnswer: 3,142", "numeric", "3.142", "read as 3.142"),
        ("What is pi?\nAnswer: 3,142", "short_answer", "3,142", "3142 or 3.142"),
        ("How many metres are 1.5 km?\nAnswer: 1,500", "numeric", "1500", "read as 1500"),
        (
            "Wie lang ist der Weg, den das Licht hier nimmt?\nAnswer: 1,250 m",
            "numeric",
            "1.25 m",
            "as 1.25 m",
        ),
        ("Which roots?\nAnswer: 2,5", "short_answer", "2,5", "two numbers or 2.5"),
        ("What is the symbol of fluorine\nAnswer: F", "short_answer", "F", ""),
        ("Give the symbol of oxygen.\nAnswer: O", "short_answer", "O", "read as text"),
        ("Ice, which is cold, sinks.\nAnswer: F", "true_false", "False", ""),
        (f"Match them.\n{OPTIONS}Answer: A-1, B-2", "multiple_response", "", "no numbered lines"),
        ("Symbol of fluorine\nAnswer: F", "true_false", "False", "no symbol"),
        ("Ice is hot.\nAnswer: F", "true_false", "False", ""),
    ],
)
def test_a_key_is_right_or_its_doubt_is_listed(question, kind, key, doubt, after):
    (first, second, *rest), listed = read(f"{FIRST}2. {question}{after}")
    assert (first.answer, second.type, second.answer) == ("B", kind, key)
    assert [each.answer for each in rest] == ["A"] * bool(after)
    assert doubt in listed if doubt else not listed


def test_a_star_beside_a_marked_option_is_text():
    (question,), listed = read("1. Which?\na) int\nb) char*\n*c) void*\nd) long *")
    assert (list(question.options.values()), question.answer) == (["int", "char*", "void*", "long *"], "C")
    assert "B, D" in listed


@pytest.mark.parametrize(
    ("titles", "key", "expected"),
    [
        (("Part A", "Part B: Gases"), "Part B\n1. c\n2. c\nPart A\n1. b\n2. a", ["B", "A", "C", "C"]),
        (("Part A", "Part B"), "Part B: 1. c 2. c\nPart A: 1. b 2. a", ["B", "A", "C", "C"]),
        (("Metals", "Gases"), "Gases\n1. c\n2. c\nMetals\n1. b\n2. a", ["B", "A", "C", "C"]),
        (("Part A", "Part B"), "Part A\n1. b\nPart B\n1. c\n2. c", ["B", "", "C", "C"]),
    ],
)
def test_an_answer_key_goes_by_the_parts_that_it_names(titles, key, expected):
    assert answers(PARTS.format(*titles) + key)[0] == expected


def test_an_answer_key_with_unknown_parts_is_doubted():
    text = PARTS.format("Part A", "Part B") + "Part 2\n1. c\n2. c\nPart 1\n1. b\n2. a"
    assert "“Part 2” names no part" in read(text)[1]


def test_a_sheet_that_counts_from_zero():
    sheet = "Question,Option 1,Option 2,Option 3,Answer\nOne?,x,y,z,1\nTwo?,x,y,z,0\nThree?,x,y,z,"
    keys, listed = answers(sheet + "2", "exam.csv")
    assert (keys, "counted from 0" in listed) == (["B", "A", "C"], True)
    with pytest.raises(BadInput, match="row 3 counts the options from 0, but row 4 from 1"):
        read(sheet + "3", "exam.csv")


def test_a_place_counts_empty_cells():
    questions, _ = read("Question,A,B,C,D,Answer\nOne?,x,,y,z,3", "exam.csv")
    assert questions[0].answer_text == "y"


def test_options_that_are_typed_out_of_order_keep_their_letters():
    [question], _ = read("1. Which is a bulb?\na) Apple\nb) Leek\nd) Kale\nc) Onion\nAnswer: C")
    assert (list(question.options.values()), question.answer) == (["Apple", "Leek", "Onion", "Kale"], "C")
