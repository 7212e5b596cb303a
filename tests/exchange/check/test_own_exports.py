"""What Redraft exports, it reads again."""

import pytest

from redraft.exchange.check.reading import exam_in
from redraft.exchange.export import Format, export
from redraft.exchange.export.printing import Printing
from redraft.questions.draft import Level, QuestionType
from tests.exchange.export.jobs import AWKWARD, awkward_questions, job
from tests.questions.examples import example_of

FILES = {Format.MOODLE: "a.xml", Format.GIFT: "a.gift", Format.QTI: "a.zip", Format.JSON: "a.json"}
EVERY_TYPE = [example_of(kind) for kind in QuestionType]


def again(questions, format, forms=None, language="en"):
    return exam_in(FILES[format], export([job(questions, language=language)], format, forms).data)


def whole(question):
    options = question.options or {}
    return {
        **question.model_dump(
            include={"type", "text", "explanation", "working", "rubric", "blanks", "premises"}
        ),
        "key": question.answer_text,
        "options": sorted(options.values()),
        "feedback": {options[letter]: text for letter, text in question.option_feedback.items()},
    }


@pytest.mark.parametrize("language", ["en", "zh-TW", "ko"])
@pytest.mark.parametrize("format", FILES)
def test_every_type_comes_back_whole(format, language):
    exam = again(EVERY_TYPE, format, language=language)
    assert list(map(whole, exam.questions)) == list(map(whole, EVERY_TYPE))
    assert not exam.left_out
    if format is not Format.GIFT:
        assert [each.points for each in exam.questions] == [each.points for each in EVERY_TYPE]


@pytest.mark.parametrize("format", FILES)
def test_awkward_text_and_its_quote_come_back_as_typed(format):
    given = awkward_questions()[: len(AWKWARD)]
    # An LMS has one way to delimit a formula.
    expected = str(list(map(whole, given))).replace(r"\\(x_1\\)", "$x_1$")
    read = again(given, format).questions
    assert str(list(map(whole, read))).replace(r"\\(x_1\\)", "$x_1$") == expected
    assert {each.source.evidence for each in read} == {"Water runs downhill."}


@pytest.mark.parametrize("format", FILES)
def test_of_shuffled_forms_one_is_read(format):
    exam = again(EVERY_TYPE, format, forms=3)
    assert sorted(each.text for each in exam.questions) == sorted(each.text for each in EVERY_TYPE)
    assert "forms after" in exam.left_out[0]


@pytest.mark.parametrize("format", [Format.MOODLE, Format.GIFT])
def test_topic_level_tags_and_order_come_back(format):
    about = {"topic": "Tides", "level": Level.APPLY, "tags": ["week 3"]}
    given = [each.model_copy(update=about) for each in awkward_questions()[:3]]
    given[1] = given[1].model_copy(update={"source": given[1].source.model_copy(update={"material_id": "b"})})
    read = again(given, format).questions
    assert [(each.text, each.idnumber) for each in read] == [
        (AWKWARD[at], f"j1/q{at + 1}") for at in range(3)
    ]
    assert all(each.model_dump(include=set(about)) == about for each in read)


def printed(format, forms=None, language="en", **printing):
    draft = job(EVERY_TYPE, state="pending", language=language)
    file = export([draft], format, forms, printing=Printing(part="both", **printing))
    return exam_in("a.docx" if format is Format.DOCX else "a.md", file.data)


def test_of_a_paper_in_several_forms_one_is_read_and_the_teacher_s_own_lines_are_listed():
    exam = printed(Format.MARKDOWN, 2, course="Earth", date="1 May", instructions="No notes.")

    assert exam.title == "Rivers quiz"
    assert sorted(each.answer_text for each in exam.questions if not each.keys[1:]) == sorted(
        each.answer_text for each in EVERY_TYPE if not each.keys[1:]
    )
    assert exam.left_out == [
        "Only Form A was read: the other forms shuffle the same questions.",
        "Text that belongs to no question was left out: “Earth Instructions: No notes.”",
    ]


@pytest.mark.parametrize(
    ("format", "language", "answer_sheet"),
    [
        (Format.DOCX, "en", False),
        *((Format.MARKDOWN, each, False) for each in ("en", "zh-TW", "de", "es", "fr")),
        (Format.MARKDOWN, "ko", True),
    ],
)
def test_a_paper_with_its_key_comes_back_whole_with_no_warning(format, language, answer_sheet):
    exam = printed(format, language=language, answer_sheet=answer_sheet)
    assert (exam.title, exam.left_out) == ("Rivers quiz", [])
    assert [(whole(each), each.points) for each in exam.questions] == [
        (whole(each), each.points) for each in EVERY_TYPE
    ]
