import re
from xml.etree import ElementTree

import pytest
import qti2latex

from redraft.exchange.export import Format, export, gift, qti
from redraft.exchange.export import moodle as moodle_xml
from redraft.exchange.export.lms_text import as_html, paragraphs
from redraft.exchange.export.merging import merge
from redraft.questions.draft import Level, QuestionType
from tests.exchange.export import readers
from tests.exchange.export.jobs import AWKWARD, awkward_questions, job, question, source
from tests.exchange.export.readers import from_gift, from_moodle, from_qti, shown
from tests.questions.examples import example_of

QUESTIONS = awkward_questions()
CHOICES = QUESTIONS[: len(AWKWARD)]
EVERY_TYPE = [example_of(kind) for kind in QuestionType if kind != "true_false"]
TWO_JOBS = [
    job([question("One?", answer="True", material="TCP/IP"), question("Two?", answer="True")]),
    job([question("Three?", answer="False", material="TCP/IP")], "j2", state="pending"),
]


def displayed(text):
    return text.replace(r"$\frac{a}{b}$", r"\(\frac{a}{b}\)").replace("`", "")


def moodle(jobs, forms=None):
    return ElementTree.fromstring(export(jobs, Format.MOODLE, forms).data)


def gift_of(*questions):
    return export([job(questions)], Format.GIFT).data.decode()


def package(jobs, forms=None):
    return readers.package(export(jobs, Format.QTI, forms).data)


def qti_items(jobs, forms=None):
    return readers.qti_items(export(jobs, Format.QTI, forms).data)


def warnings_of(writer, *questions, forms=None):
    bank = merge([job(questions)], Format.MOODLE, forms)
    writer.write(bank)
    return bank.warnings


def changed(kind, **fields):
    return example_of(kind).model_copy(update=fields)


def cloze(*accepted):
    return example_of("cloze", text="___ " * len(accepted), blanks=[{"accepted": [at]} for at in accepted])


@pytest.mark.parametrize(
    ("format", "reader"), [(Format.MOODLE, from_moodle), (Format.GIFT, from_gift), (Format.QTI, from_qti)]
)
def test_awkward_text_shows_as_typed(format, reader):
    read = reader(export([job(CHOICES, state="pending")], format).data)

    assert [(stem, [(text, bool(worth)) for text, worth in key.items()]) for _, stem, key in read] == [
        (displayed(each.text), [(displayed(text), at == each.answer) for at, text in each.options.items()])
        for each in CHOICES
    ]


def test_moodle_shows_text_and_feedback_as_typed():
    for element, original in zip(moodle([job(CHOICES)])[1:], CHOICES, strict=True):
        assert shown(element.findtext("questiontext/text")) == displayed(original.text)
        assert shown(element.findtext("generalfeedback/text")) == (
            f"Explanation: {displayed(original.explanation)}Source: Rivers, p. 7 — “Water runs downhill.”"
        )


def test_moodle_has_lower_case_truth_values_and_an_essay_with_its_sample_for_the_grader():
    *_, true, false, essay = moodle([job(QUESTIONS)])

    assert [
        [(at.findtext("text"), at.get("fraction")) for at in each.iter("answer")] for each in (true, false)
    ] == [
        [("true", "100"), ("false", "0")],
        [("true", "0"), ("false", "100")],
    ]
    assert essay.get("type") == "essay"
    assert "Since a<b ~ c=d" in shown(essay.findtext("graderinfo/text"))


def test_moodle_may_shuffle_only_options_whose_order_means_nothing():
    options = [["Sand", "Silt", "Clay"], ["1", "2", "30"], ["Sand", "Silt", "All of the above"]]

    root = moodle([job([question("Which?", each) for each in options])])

    assert [each.text for each in root.iter("shuffleanswers")] == ["true", "false", "false"]


def test_jobs_merge_under_a_category_for_each_material_and_only_unapproved_questions_are_marked():
    assert [each.findtext("*/text") for each in moodle(TWO_JOBS)] == [
        "$course$/top/TCP//IP",
        "Q01 One?",
        "Q03 (DRAFT, not approved) Three?",
        "$course$/top/Rivers",
        "Q02 Two?",
    ]
    assert re.findall(r"\$CATEGORY: (.*)", export(TWO_JOBS, Format.GIFT).data.decode()) == [
        "$course$/top/TCP//IP",
        "$course$/top/Rivers",
    ]
    sections = [each for root in package(TWO_JOBS).values() for each in root.findall(".//{*}section[@title]")]
    assert [(each.get("title"), len(each)) for each in sections] == [("TCP/IP", 2), ("Rivers", 1)]


def test_two_materials_of_one_title_stay_apart():
    twins = [question("So?", answer="True").model_copy(update={"source": source("Notes", at)}) for at in "ab"]

    paths = [each.text for each in moodle([job(twins)]).findall("*/category/text")]

    assert paths == ["$course$/top/Notes", "$course$/top/Notes (2)"]


@pytest.mark.parametrize("forms", [None, 3])
def test_qti_ids_agree_across_manifest_assessment_and_meta_file(forms):
    files = package(TWO_JOBS, forms)
    resources = {each.get("identifier"): each for each in files["imsmanifest.xml"].findall(".//{*}resource")}
    quizzes = {name: each for name, each in resources.items() if each.get("type") == "imsqti_xmlv1p2"}

    assert len(quizzes) == (forms or 1)
    for name, quiz in quizzes.items():
        meta = resources[quiz.find("{*}dependency").get("identifierref")]
        assert files[quiz.find("{*}file").get("href")].find("{*}assessment").get("ident") == name
        assert files[meta.get("href")].get("identifier") == name
    ids = [item.get("ident") for item in qti_items(TWO_JOBS, forms)]
    assert len(set(ids)) == 3 * (forms or 1)


@pytest.mark.parametrize(
    ("stem", "spelt"), [("Which settle?", "Both “Sand” and “Silt”"), ("Is it in set A or B?", "Both A and B")]
)
def test_in_gift_an_option_that_names_others_survives_moodles_shuffling(stem, spelt):
    exam = job([question(stem, ["Sand", "Silt", "Both A and B"], "C")])

    ((_, _, key),) = from_gift(export([exam], Format.GIFT).data)

    assert key[spelt] == 100


def bare(markup):
    return re.sub(r'<span class="nolink">(.*?)</span>', r"\1", markup)


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("Is $a<b$ so?", r"<p>Is \(a&lt;b\) so?</p>"),
        ("$$x^2$$", r"<p>\[x^2\]</p>"),
        (r"$20% \times 50$", r"<p>\(20\% \times 50\)</p>"),
        ("From $5 to $10, in `$HOME`", "<p>From $5 to $10, in <code>$HOME</code></p>"),
        (
            "Run:\n```c\nif (a) {\n    b();\n}\n```\nWhy?",
            "<p>Run:</p><pre><code>if (a) &#123;<br>    b();<br>}</code></pre><p>Why?</p>",
        ),
        ("{1:SA:=x} {#1}", "<p>&#123;1:SA:=x} &#123;#1}</p>"),
    ],
)
def test_formulas_and_code(text, markup):
    assert bare(paragraphs([text])) == markup


def test_no_text_is_open_to_moodles_emoticons_and_links():
    assert as_html("O(n)") == '<span class="nolink">O(n)</span>'
    for text in moodle([job(EVERY_TYPE)]).findall(".//*[@format='html']/text"):
        outside = re.sub(r'<span class="nolink">[^{]*?</span>|\{\d:SHORTANSWER:.*?\}', "", text.text or "")
        assert not shown(outside)


def test_points_arrive():
    exam = [job([each.model_copy(update={"points": 2.5}) for each in EVERY_TYPE])]

    assert [each.text for each in moodle(exam).iter("defaultgrade")] == ["2.5"] * 8
    assert [qti2latex.get_qti_metadata(item)["points_possible"] for item in qti_items(exam)] == ["2.5"] * 8
    assert "20" in [root.findtext("{*}points_possible") for root in package(exam).values()]


@pytest.mark.parametrize(
    ("points", "marks", "said"),
    [(4, "22", None), (3, "21", "do not all count the same"), (1, "11", "Set its mark to 1 in the quiz")],
)
def test_a_cloze_questions_points_are_shared_among_its_gaps(points, marks, said):
    worth = changed("cloze", points=points)

    assert re.findall(r"\{(\d):", moodle([job([worth])])[1].findtext("questiontext/text")) == list(marks)
    assert [said in each for each in warnings_of(moodle_xml, worth)] == ([True] if said else [])


def test_tags_are_the_topic_the_level_and_the_questions_own():
    tagged = changed("numeric", topic="Growth", level=Level.APPLY, tags=["growth", "a[0]\n<b>", "x" * 60])
    tags = ["growth", "apply", "a(0) ＜b＞", "x" * 49 + "…"]

    assert [each.text for each in moodle([job([tagged])]).findall("*/tags/tag/text")] == tags
    assert "// [id:j1/q1] " + " ".join(f"[tag:{tag}]" for tag in tags) + "\n::" in gift_of(tagged)


def test_an_idnumber_names_the_job_and_the_question_whatever_else_is_exported():
    def ids(jobs, forms=None):
        return sorted(each.text for each in moodle(jobs, forms).iter("idnumber"))

    assert ids(TWO_JOBS[:1]) == ["j1/q1", "j1/q2"]
    assert ids(TWO_JOBS) == ["j1/q1", "j1/q2", "j2/q1"]
    assert ids(TWO_JOBS[1:], 2) == ["j2/q1/A", "j2/q1/B"]
    assert qti_items(TWO_JOBS[1:])[0].get("title").endswith(" [j2/q1]")
    long = ids([job([question(f"{end}?", answer="True")], "week ]" * 30 + end) for end in "ab"], 2)
    assert len(set(long)) == 4
    assert all(len(each) <= 100 and re.fullmatch(r"week%20%5D.*~\w{10}/q1/[AB]", each) for each in long)


def test_canvas_has_each_options_feedback_before_the_score():
    rocks = question("Which?", ["Sand", "Silt"]).model_copy(update={"option_feedback": {"B": "Finer."}})

    (item,) = qti_items([job([rocks])])

    _, feedback, score = item.findall(".//{*}respcondition")
    link = feedback.find("{*}displayfeedback").get("linkrefid")
    assert shown(dict(qti2latex.get_choices(item))[feedback.findtext(".//{*}varequal")]) == "Silt"
    assert shown(item.findtext(f"{{*}}itemfeedback[@ident='{link}']//{{*}}mattext")) == "Finer."
    assert score.findtext("{*}setvar") == "100"


def test_in_moodle_only_the_grader_sees_the_rubric():
    essay = example_of("essay")

    _, element = moodle([job([essay])])

    for row in essay.rubric:
        assert f"{row.criterion} ({row.points:g} point" in shown(element.findtext("graderinfo/text"))
        assert row.criterion not in element.findtext("generalfeedback/text")


@pytest.mark.parametrize(
    ("value", "digits"),
    [(-1.6, "-1.6"), (2.0**48, "281474976710656"), (0.1 + 0.2, "0.3"), (1e-7, "0.0000001")],
)
def test_a_number_keeps_its_digits_and_its_unit(value, digits):
    number = example_of("numeric", value=value, tolerance=0)

    _, element = moodle([job([number])])

    assert (element.findtext("answer/text"), element.findtext("units/unit/unit_name")) == (digits, "L")
    assert shown(element.findtext("questiontext/text")).endswith("Answer: ____ L")
    assert f"\n#{digits}:0\n" in gift_of(number)
    assert len(warnings_of(qti, number)) == (value == 1e-7)


@pytest.mark.parametrize(
    ("answer", "in_xml", "in_gift"),
    [
        ("C#", r"C\#", r"C\#"),
        ("A*", "A&#92;*", r"A\\*"),
        ("~{a}&", r"&#126;&#123;a\}&#38;", r"\~\{a\}&"),
        ("[html]", "[html]", "[plain][html]"),
        ("$x$", "$x$", "$x$"),
    ],
)
def test_a_gaps_answer_is_neither_syntax_nor_a_wildcard(answer, in_xml, in_gift):
    assert f"{{2:SHORTANSWER:={in_xml}}}" in moodle([job([cloze(answer)])])[1].findtext("questiontext/text")
    assert f"\n=%100%{in_gift}\n" in gift_of(cloze(answer))


def test_an_answer_that_gift_would_take_for_matching_is_marked_by_a_person():
    ((kind, _, said),) = from_gift(gift_of(cloze("p->next")).encode())

    assert (kind, said[:15]) == ("essay", "Answer: p->next")
    assert "essay" in warnings_of(gift, cloze("p->next"))[0]


def test_a_dropdown_shows_formulas_as_typed_and_letters_for_what_it_cannot_hold():
    def read(extra):
        pairs = [{"premise": "$a$", "match": "$b$"}, {"premise": "c", "match": "d"}]
        matching = example_of("matching", pairs=pairs, extra_match=extra)
        ((_, stem, key),) = from_moodle(export([job([matching])], Format.MOODLE).data)
        return stem, dict(key)

    assert read("e")[1] == {r"\(a\)": "$b$", "c": "d", "": "e"}
    stem, key = read("e" * 256)
    assert f"{key['c']}. d" in stem


def test_letters_that_an_explanation_names_are_listed_with_it():
    ordering = example_of("ordering", explanation="B follows from D.")

    said = shown(moodle([job([ordering])])[1].findtext("generalfeedback/text"))

    assert f"B. {ordering.options['B']}" in said


def test_what_a_format_cannot_hold_is_said_once_with_its_questions():
    assert warnings_of(moodle_xml, *EVERY_TYPE) == []
    assert [each[:22] for each in warnings_of(qti, *EVERY_TYPE, forms=2)] == [
        "A06, B06: Canvas's qui",
        "A08, B08: Canvas has n",
    ]
    assert warnings_of(gift, *EVERY_TYPE[2:7]) == [
        "Q01, Q02, Q04: GIFT holds no points. Set the mark to 2 in the quiz.",
        "Q03: GIFT holds no points. Set the mark to 3 in the quiz.",
        "Q04: GIFT has no ordering, so each step is matched with its place.",
        "Q05: GIFT holds one gap in a question, so each gap is a question of its own.",
    ]


def test_categories_follow_the_files_names():
    exam = job([question("So?", answer="True", material=title) for title in ("Rivers", "Lakes", "Seas")])
    exam.file_names = {"Rivers": "week 1.pdf", "Lakes": "Week 1.docx"}

    paths = [each.text.removeprefix("$course$/top/") for each in moodle([exam]).findall("*/category/text")]

    assert paths == ["week 1", "Week 1 (2)", "Seas"]


def test_a_question_that_two_jobs_share_appears_once_from_the_approved_job():
    first = job([question("Which?", ["a", "b"]), question("Or?", ["a", "b"]), *EVERY_TYPE], state="pending")
    second = job([question("Which?", ["b", "a"], "B"), question("Or?", ["a", "b"], "B"), *EVERY_TYPE], "j2")

    bank = merge([first, second], Format.MOODLE, None)

    kept = [each.id for each in bank.papers[0].draft.questions]
    assert sorted(kept) == sorted(["j1/q2", *(f"j2/q{number}" for number in range(1, 11))])
    assert "j1/q1 (as j2/q1)" in bank.warnings[0]


def test_every_element_is_one_that_moodle_writes_for_that_type(shared):
    theirs = ElementTree.parse(shared / "moodle/bank.xml").getroot()

    for element in moodle([job([*EVERY_TYPE, question("So?", answer="True")])]):
        known = {at.tag for each in theirs.findall(f"*[@type='{element.get('type')}']") for at in each.iter()}
        assert {each.tag for each in element.iter()} - {"defaultgrade"} <= known
