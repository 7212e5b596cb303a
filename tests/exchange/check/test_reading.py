import json
import re
from pathlib import Path

import pytest

from redraft.errors import BadInput
from redraft.exchange.check.reading import read_exam

OPTIONS = ["Ice", "Lava", "Sand", "Wax"]
LETTERED = dict(zip("ABCD", OPTIONS, strict=True))


def content(kind="multiple_choice", count=1, **fields):
    return [{"type": kind, "questions": [{"question_text": "What flows?", **fields}] * count}]


def read(document, encoding="utf-8"):
    path = Path("exam.json")
    path.write_text(document if isinstance(document, str) else json.dumps(document), encoding)
    return read_exam(path)


@pytest.mark.parametrize("key", ["B", "b)", "Ｂ", "lava", "B. Lava", ["B"]])
@pytest.mark.parametrize(
    "options",
    [
        OPTIONS,
        LETTERED,
        dict(zip("abcd", OPTIONS, strict=True)),
        [f"({letter}) {option}" for letter, option in LETTERED.items()],
    ],
)
def test_options_and_keys_are_understood_however_they_are_written(options, key):
    [question] = read(content(options=options, correct_answer=key)).questions
    assert (question.options, question.answer) == (LETTERED, "B")


@pytest.mark.parametrize(
    ("kind", "options", "key", "answer"),
    [
        ("true_false", None, False, "False"),
        ("true_false", {"A": "True", "B": "False"}, "b", "False"),
        (None, None, "對", "True"),
        ("multiple_choice", [4, 3, 2, 1], 1, "D"),
        ("multiple_choice", dict(zip("1234", OPTIONS, strict=True)), 2, "B"),
        ("multiple_choice", OPTIONS, 1, "1"),
        ("multiple_choice", OPTIONS, ["A", "B"], "A, B"),
        ("multiple_choice", ["Ice", "", "Wax"], None, ""),
    ],
)
def test_a_key_is_never_guessed(kind, options, key, answer):
    assert read(content(kind, options=options, correct_answer=key)).questions[0].answer == answer


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"rubric": [{"criterion": "Names lava", "points": 2}]}, "essay"),
        ({"value": 3, "unit": "m"}, "numeric"),
    ],
)
def test_a_types_own_fields_tell_the_type(fields, kind):
    assert read(content(None, correct_answer="3", **fields)).questions[0].type == kind


def test_a_job_with_a_byte_order_mark_is_read_and_its_places_are_not_trusted():
    source = {"evidence": "Lava flows.", "page_number": 7, "passage_id": "m:1"}
    result = {"title": "Rocks", "language": "ko", "content": content(source=source, question_number=12)}
    exam = read({"final_result": result}, "utf-8-sig")
    assert (exam.title, exam.language, exam.numbers) == ("Rocks", "ko", {"q1": 12})
    source = exam.questions[0].source
    assert (source.found, source.page_number, source.stated_page) == (False, None, 7)


@pytest.mark.parametrize(
    ("document", "place"),
    [
        ('[\n{"type": }]', "line 2 column 10"),
        ("[" * 10_000, "not JSON"),
        ({"name": "package"}, "the top level"),
        ({"final_result": None}, "at final_result"),
        ([{"section_title": "A summary", "points": []}], "[0].questions"),
        ({"content": content(options="Ice, Lava")}, "content[0].questions[0].options"),
        (content(explanation="a\x00b"), "explanation: holds a NUL"),
        (content(explanation="a" * 5001), "at most 5,000 characters"),
        (content("crossword"), "[0].type"),
        ([], "no question"),
        (content(count=201), "the limit is 200"),
    ],
)
def test_a_file_that_is_no_exam_gets_a_message_with_the_place(document, place):
    with pytest.raises(BadInput, match=rf"exam\.json.*{re.escape(place)}"):
        read(document)
