"""Moodle XML."""

from collections.abc import Sequence

from lxml import etree

from redraft.exchange.export.forms import may_shuffle
from redraft.exchange.export.lms import (
    Entry,
    add,
    by_category,
    decimal,
    entries_of,
    moodle_matching,
    moodle_path,
    without_wildcards,
    xml_bytes,
)
from redraft.exchange.export.lms_text import as_html
from redraft.exchange.export.merging import ExportSet
from redraft.questions.types.definition import AnswerShape

# In a gap, Moodle undoes entities, and a backslash before "#" and "}" only.
_IN_GAP = str.maketrans(
    {"#": r"\#", "}": r"\}", "<": "&lt;", ">": "&gt;"} | {sign: f"&#{ord(sign)};" for sign in "~&\\{"}
)
_LONGEST_UNIT = 50


def write(merged: ExportSet) -> bytes:
    quiz = etree.Element("quiz")
    if not merged.approved:
        quiz.append(etree.Comment(f" {merged.words.notice} "))
    for paper, entries in entries_of(merged, "@@PLUGINFILE@@"):
        for category, group in by_category(entries).items():
            add(add(quiz, "question", type="category"), "category/text", moodle_path(merged, paper, category))
            for entry in group:
                element = _WRITERS[entry.shape](entry)
                if entry.tags:
                    tags = add(element, "tags")
                    for tag in entry.tags:
                        add(tags, "tag/text", tag)
                quiz.append(element)
    return xml_bytes(quiz)


def _question(entry: Entry, kind: str, stem: str = "", **settings: str) -> etree._Element:
    element = etree.Element("question", type=kind)
    add(element, "name/text", entry.name)
    text = _html(element, "questiontext", stem or entry.stem())
    if picture := entry.merged.picture_of(entry.question):
        add(text, "file", picture.base64, name=picture.file_name, path="/", encoding="base64")
    _html(element, "generalfeedback", entry.grounds)
    add(element, "defaultgrade", f"{entry.question.points:g}")
    add(element, "idnumber", entry.idnumber)
    for name, value in settings.items():
        add(element, name, value)
    return element


def _choice(entry: Entry) -> etree._Element:
    question = entry.question
    element = _question(
        entry,
        "multichoice",
        single=str(entry.shape is AnswerShape.CHOICE).lower(),
        shuffleanswers=_shuffles(entry),
        answernumbering="ABCD",
    )
    for letter, percent in entry.percents.items():
        option = as_html((question.options or {})[letter])
        _answer(element, option, percent, "html", as_html(question.option_feedback.get(letter, "")))
    return element


def _truth(entry: Entry) -> etree._Element:
    """Moodle goes by position, not by text, unless the text is exactly "true" and "false"."""
    element = _question(entry, "truefalse")
    for truth in ("True", "False"):
        _answer(element, truth.lower(), "100" if truth == entry.question.answer else "0")
    return element


def _essay(entry: Entry) -> etree._Element:
    """Moodle's own "shortanswer" grades by string match."""
    element = _question(
        entry,
        "essay",
        responseformat="editor",
        responserequired="1",
        responsefieldlines="20" if entry.question.rubric else "10",
        attachments="0",
    )
    _html(element, "graderinfo", entry.marking + entry.grounds)
    _html(element, "responsetemplate", "")
    return element


def _number(entry: Entry) -> etree._Element:
    """A student may type the unit, and loses nothing without it."""
    question = entry.question
    has_unit = 0 < len(question.unit) <= _LONGEST_UNIT
    element = _question(
        entry, "numerical", unitgradingtype="0", unitpenalty="0", showunits="0" if has_unit else "3"
    )
    answer = _answer(element, f"{decimal(question.value):f}", "100")
    add(answer, "tolerance", f"{decimal(question.tolerance):f}")
    if has_unit:
        unit = add(element, "units/unit")
        add(unit, "multiplier", "1")
        add(unit, "unit_name", question.unit)
    return element


def _matching(entry: Entry) -> etree._Element:
    stem, rows = moodle_matching(entry)
    element = _question(entry, "matching", stem, shuffleanswers=_shuffles(entry))
    for row, choice in rows:
        add(_html(element, "subquestion", row), "answer/text", choice)
    return element


def _ordering(entry: Entry) -> etree._Element:
    """The steps stand in their right order, and Moodle shuffles them."""
    options, keys = entry.question.options or {}, entry.question.keys
    element = _question(
        entry,
        "ordering",
        layouttype="VERTICAL",
        selecttype="ALL",
        selectcount=str(len(keys)),
        gradingtype="ABSOLUTE_POSITION",
        showgrading="SHOW",
        numberingstyle="none",
        shownumcorrect="1",
    )
    for place, key in enumerate(keys, 1):
        add(add(element, "answer", fraction=str(place), format="html"), "text", as_html(options[key]))
    return element


def _cloze(entry: Entry) -> etree._Element:
    """Moodle adds up the gaps' marks, which are whole numbers, and ignores the question's."""
    blanks, points = entry.question.blanks, entry.question.points
    each, spare = divmod(max(round(points), len(blanks)), len(blanks))
    marks = [each + (place < spare) for place in range(len(blanks))]
    if sum(marks) != points:
        entry.changes.append(
            f"Moodle gives each gap whole marks, so this is worth {sum(marks)}. "
            f"Set its mark to {points:g} in the quiz."
        )
    elif spare:
        entry.changes.append("Moodle gives each gap whole marks, so the gaps do not all count the same.")
    return _question(entry, "cloze", entry.stem(map(_gap, marks, blanks)))


def _gap(mark: int, accepted: Sequence[str]) -> str:
    answers = "~".join(f"={without_wildcards(answer).translate(_IN_GAP)}" for answer in accepted)
    return f"{{{mark}:SHORTANSWER:{answers}}}"


def _shuffles(entry: Entry) -> str:
    return str(may_shuffle(entry.question) and not entry.paper.label).lower()


def _html(parent: etree._Element, tag: str, markup: str) -> etree._Element:
    element = add(parent, tag, format="html")
    add(element, "text", markup)
    return element


def _answer(
    parent: etree._Element, text: str, fraction: str, format: str = "moodle_auto_format", said: str = ""
) -> etree._Element:
    answer = add(parent, "answer", fraction=fraction, format=format)
    add(answer, "text", text)
    _html(answer, "feedback", said)
    return answer


_WRITERS = {
    AnswerShape.CHOICE: _choice,
    AnswerShape.TRUTH: _truth,
    AnswerShape.TEXT: _essay,
    AnswerShape.CHOICES: _choice,
    AnswerShape.NUMBER: _number,
    AnswerShape.PAIRS: _matching,
    AnswerShape.ORDER: _ordering,
    AnswerShape.BLANKS: _cloze,
}
