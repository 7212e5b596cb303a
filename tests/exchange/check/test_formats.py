"""Exams as people and other programs write them."""

import io
import json
import zipfile

import docx
import openpyxl
import pytest
from docx.enum.text import WD_COLOR_INDEX

from redraft.errors import BadInput
from redraft.exchange.check.readers.html_text import text_of
from redraft.exchange.check.reading import exam_in, read_exam
from redraft.exchange.export import Format, export
from tests.exchange.export.jobs import job

TWO = [("What flows?", ["Ice", "Lava", "Sand"], "Lava"), ("What melts?", ["Ice", "Air", "Wax"], "Ice; Wax")]


def read(name, content):
    return exam_in(name, content.encode() if isinstance(content, str) else content)


def seen(exam):
    return [(each.text, list((each.options or {}).values()), each.answer_text) for each in exam.questions]


def keys(exam):
    return [(each.type, each.answer_text) for each in exam.questions]


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(**files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in files.items():
            package.writestr(f"{name}.xml", content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "What flows?\nA. Ice\nB. Lava\nC. Sand\nANSWER: B\nWhat melts?\nA) Ice\nB) Air\nC) Wax\nANSWER: A, C",
        "\ufeffRocks\r\n\r\nWhat flows?\r\nA. Ice\r\nB. Lava*\r\nC. Sand\r\n\r\n"
        "What melts?\r\nA. Ice*\r\nB. Air\r\nC. Wax*",
        "Rocks\n1) What flows?\n a) Ice\n *b) Lava\n c) Sand\n2) What melts?\n *a) Ice\n b) Air\n *c) Wax",
        "1. What flows?\nA. Ice  B. Lava  C. Sand\n2. What melts?\n(A) Ice (B) Air (C) Wax\n"
        "Answers: 1. B 2. A, C",
        "1. What flows? (A) Ice (B) Lava (C) Sand\n2. What melts? A) Ice B) Air C) Wax\nKey\n1\tB\n2\tAC",
        "1. What flows?\nA. Ice\nB. Lava\nC. Sand\n2. What melts?\nA. Ice\nB. Air\nC. Wax\n"
        "Key\n1\t2\nB\tA, C",
        "Q1: What flows?\na. Ice\nb. Lava\nc. Sand\nAns: Lava\nQuestion 2\n"
        "What melts?\na. Ice\nb. Air\nc. Wax\nCorrect answers: a and c",
        "1. What flows?\n① Ice ② Lava ③ Sand\n정답: ②\n2. What melts?\n① Ice ② Air ③ Wax\n정답: ①, ③",
        "1、What flows?\nＡ．Ice\nＢ．Lava\nＣ．Sand\n答案：Ｂ\n"
        "2、What melts?\nA、Ice\nB、Air\nC、Wax\n答案：AC",
        "What flows? {~Ice =Lava ~Sand}\n\nWhat melts? {\n~%50%Ice\n~%-100%Air\n~%50%Wax\n}",
    ],
)
def test_a_typed_exam_gives_its_keys(text):
    exam = read("exam.txt", text)
    assert (seen(exam), exam.left_out) == (TWO, [])


def test_parts_that_start_again_and_a_list_within_a_stem():
    exam = read(
        "exam.txt",
        "Quiz\nPart A: Choose\n1. Which hold? (2 marks)\n1. Ice floats.\n2. Wax sinks.\n"
        "a) Only 1\nb) Only 2\n"
        "Part B: Write\n1. Ice is cold.\n2. What is the symbol of fluorine?\n3. Water boils at ___ °C.\n"
        "4. How far is 2 km, in metres?\nAnswer key\n1. a\n1. T\n2. F\n3. 100\n4. 2000 m",
    )
    assert keys(exam) == [
        ("multiple_choice", "Only 1"),
        ("true_false", "True"),
        ("short_answer", "F"),
        ("cloze", "100"),
        ("numeric", "2000 m"),
    ]
    assert (exam.questions[0].text, exam.questions[0].points) == (
        "Which hold?\n1. Ice floats.\n2. Wax sinks.",
        2,
    )
    assert "Part B" in exam.left_out[0]


def test_a_star_that_belongs_to_an_option_marks_no_key():
    exam = read("exam.txt", "Which is a pointer?\nA. int\nB. char*\nC. long\nANSWER: B")
    assert seen(exam) == [("Which is a pointer?", ["int", "char*", "long"], "char*")]


def test_a_question_without_a_key_and_stray_text_are_kept_in_sight():
    exam = read("exam.txt", "1. One?\n*a) x\nb) y\nRead the map first.\n2. Two?\na) x\nb) y")
    assert [each.answer for each in exam.questions] == ["A", ""]
    assert "Read the map first." in exam.left_out[0]


@pytest.mark.parametrize("style", ["bold", "underline", "highlight"])
def test_word_marks_a_key_by_its_look(style):
    document = docx.Document()
    for number, (stem, options, right) in enumerate(TWO, 1):
        document.add_paragraph().add_run(f"{number}. {stem}").bold = True
        for letter, option in zip("abc", options, strict=True):
            paragraph = document.add_paragraph()
            paragraph.add_run(f"{letter}) ").bold = True
            font = paragraph.add_run(option).font
            if option in right and style == "highlight":
                font.highlight_color = WD_COLOR_INDEX.YELLOW
            elif option in right:
                setattr(font, style, True)
    assert seen(read("exam.docx", saved(document))) == TWO


def test_sheets_as_people_save_them():
    rows = [
        ["Rocks, week 3"],
        [],
        ["No.", "Question Text", "Option 1", "Option 2", "Option 3", "Correct Answer", "Marks", "Author"],
        [1, "What flows?", "Ice", "Lava", "Sand", 2, "1,5", "Kim"],
        [2, "What melts?", "Ice", "Air", "Wax", "a, c", 2, None],
        [None, None, None, None, None, None, 3.5],
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    text = "\n".join(";".join("" if cell is None else str(cell) for cell in row) for row in rows)
    for exam in (read("exam.xlsx", saved(book)), read("exam.csv", text)):
        assert (seen(exam), [each.points for each in exam.questions]) == (TWO, [1.5, 2])
        assert ["Author" in exam.left_out[0], "Row 6" in exam.left_out[1]] == [True, True]


def test_a_number_is_no_place_among_options_that_are_numbers():
    exam = read("exam.csv", "Question,A,B,C,Answer\n1+1?,3,4,2,2\n2+3?,4,5,6,2")
    assert [each.answer for each in exam.questions] == ["C", "2"]


def test_gift_as_people_write_it():
    exam = read(
        "exam.gift",
        "// A comment\n::Q1:: 1+1\\=2 {T}\n\nGrant is {~born =buried} here.\n\nFrom 1 to 5? {#1..5}\n\n"
        "Two plus two is {=four =4}.\n\nPair them. {=cat -> meow =dog -> woof}\n\nUnclosed {=a ~b",
    )
    assert keys(exam) == [
        ("true_false", "True"),
        ("multiple_choice", "buried"),
        ("numeric", "3 (± 2)"),
        ("cloze", "four / 4"),
        ("matching", "cat → meow; dog → woof"),
    ]
    assert [each.text for each in exam.questions[:2]] == ["1+1=2", "Grant is _____ here."]
    assert "line 12" in exam.left_out[0]


def test_qti_that_is_not_from_canvas():
    item = """<item ident="i1" title="Flow"><presentation><flow><material><mattext>What flows?</mattext>
    <matimage uri="a.png"/></material><response_lid ident="R"><render_choice>
    <response_label ident="x"><material><mattext>Ice</mattext></material></response_label>
    <response_label ident="y"><material><mattext>Lava</mattext></material></response_label>
    </render_choice></response_lid></flow></presentation><resprocessing>
    <respcondition><conditionvar><varequal respident="R">x</varequal></conditionvar>
    <setvar>0</setvar></respcondition>
    <respcondition><conditionvar><varequal respident="R">y</varequal></conditionvar>
    <setvar>1</setvar></respcondition>
    </resprocessing></item>"""
    text = f'<!DOCTYPE questestinterop SYSTEM "ims_qtiasiv1p2.dtd"><questestinterop>{item}</questestinterop>'
    for exam in (read("a.xml", text), read("a.zip", zipped(quiz=text))):
        assert seen(exam) == [("What flows?", ["Ice", "Lava"], "Lava")]
        assert exam.left_out == ["Question 1 (“Flow”): Its image was left out."]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>H<sub>2</sub>O, 10<sup>-3</sup></p><p>a &lt; b</p>", "H₂O, 10⁻³\na < b"),
        ("v<sub>max</sub> on the 2<sup>nd</sup>", r"v\({}_{max}\) on the 2nd"),
        ("Run <code>a  b</code><pre>if x:\n    y()</pre>", "Run `a  b`\n```\nif x:\n    y()\n```"),
        ('<img class="equation_image" data-equation-content="x^2">', r"\(x^2\)"),
        ("<ol><li>one</li><li><p>two</p></li></ol><table><tr><td>a<td>b</table>", "1. one\n2. two\na | b"),
    ],
)
def test_html_becomes_text_that_means_the_same(markup, text):
    assert (text_of(markup, lost := []), lost) == (text, [])


LAUGHS = '<!DOCTYPE quiz [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><quiz>&b;</quiz>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "1. One?\na) x\nb) y\n2. Two?\na) x\nb) y", "has no keys"),
        ("a.csv", "Question,A,B\nOne?,x,y", "has no keys"),
        ("a.txt", "1. One?\na) x\nb) y\nAnswer: a\nAnswer key\n1. b", "Keep the right one"),
        ("a.txt", "Rivers run to the sea.\n\nThey carry silt.", "no question"),
        ("a.txt", "One?\nA. x\nB. y\nANSWER: A\n" * 201, "the limit is 200"),
        ("a.txt", "é".encode("latin-1"), "not UTF-8"),
        ("a.xml", LAUGHS, "entities"),
        ("a.xml", LAUGHS.encode("utf-16"), "entities"),
        ("a.zip", zipped(quiz=LAUGHS.replace("quiz", "questestinterop")), "entities"),
        ("a.xml", "<quiz><question>", "not well-formed"),
        ("a.zip", zipped(item="<assessmentItem/>"), "QTI 2"),
        ("a.zip", "PK", "damaged"),
        ("a.docx", "text", "not the Office file"),
        ("a.pdf", "%PDF", "The exam comes first"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_bad_input_names_its_cause(name, content, cause):
    with pytest.raises(BadInput, match=cause):
        read(name, content)


@pytest.mark.parametrize("name", ["a.zip", "a.docx", "a.xlsx"])
def test_an_archive_that_unpacks_to_gigabytes_is_refused_unopened(name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as package:
        package.writestr("quiz.xml", "<questestinterop/>")
        package.getinfo("quiz.xml").file_size = 3 * 2**30
    with pytest.raises(BadInput, match="unpacks to"):
        read(name, buffer.getvalue())


def test_real_exams_give_their_keys(shared):
    for name, expected in json.loads((shared / "faults/expected.json").read_text())["exams"].items():
        questions = read_exam(shared / "faults" / name).questions
        assert [each.answer_text.split("; ") for each in questions] == expected["keys"], name


def test_moodles_own_bank_comes_in_and_survives_an_export(shared):
    xml, gift = (read_exam(shared / "moodle" / name) for name in ("bank.xml", "bank.gift.txt"))
    assert (len(xml.questions), len(gift.questions)) == (14, 13)
    twins = {each.name: each.answer_text for each in xml.questions}
    unlike = {each.name for each in gift.questions if each.answer_text != twins[each.name]}
    # GIFT holds neither a grader's notes nor a unit.
    assert unlike == {"Urban floods", "Depth of runoff"}
    for lost in ("description", "bar chart.png", "“Evaporation” (50%)"):
        assert all(lost in " ".join(exam.left_out) for exam in (xml, gift))
    for exam in (xml, gift):
        for format, name in {Format.MOODLE: "a.xml", Format.GIFT: "a.gift", Format.QTI: "a.zip"}.items():
            again = read(name, export([job(exam.questions)], format).data)
            assert str(keys(again)).replace("$", "") == str(keys(exam)).replace(r"\\(", "").replace(
                r"\\)", ""
            )


def test_a_sheets_total_is_no_question_and_full_width_points_count():
    exam = read("exam.csv", "Question,Answer,Points\nWhat flows?,Lava,１．５\nTotal,,1.5")

    assert [each.points for each in exam.questions] == [1.5]
    assert "a total" in exam.left_out[0]


@pytest.mark.parametrize("options", ["Options", "Choices"])
def test_a_sheet_may_have_all_options_in_one_column(options):
    exam = read("exam.csv", f"Question,{options},Answers\nWhat flows?,Ice|Lava|Sand,B")

    assert seen(exam) == TWO[:1]
