"""GIFT, as Moodle's importer reads it."""

import re
from collections.abc import Sequence

from redraft.exchange.export.forms import with_options_spelt_out
from redraft.exchange.export.lms import (
    Entry,
    by_category,
    decimal,
    entries_of,
    moodle_matching,
    moodle_path,
    without_wildcards,
)
from redraft.exchange.export.lms_text import as_html, paragraphs
from redraft.exchange.export.merging import ExportSet
from redraft.questions.types.definition import AnswerShape

# In plain text, Moodle takes the first for matching and the second for one of its own escapes.
_NO_ESCAPE = re.compile(r"->|&&\d{3}")


def write(merged: ExportSet) -> bytes:
    blocks = [] if merged.approved else [f"// {merged.words.notice}"]
    for paper, entries in entries_of(merged):
        for category, group in by_category(entries).items():
            blocks.append(f"$CATEGORY: {moodle_path(merged, paper, category)}")
            for entry in group:
                written = _WRITERS[entry.shape](entry)
                if entry.question.figure:
                    entry.changes.append(
                        "GIFT holds no files, so the figure is a data URL. Moodle XML is safer."
                    )
                if (mark := entry.question.points / len(written)) != 1:
                    entry.changes.append(f"GIFT holds no points. Set the mark to {mark:.4g} in the quiz.")
                blocks += written
    return ("\n\n".join(blocks) + "\n").encode()


def _question(entry: Entry, answers: Sequence[str], stem: str = "", said: str = "", gap: int = 0) -> str:
    """One with no answers is an essay. `gap` numbers the parts of a cloze question that is split."""
    idnumber, name = entry.idnumber, entry.name
    if gap:
        idnumber, name = f"{idnumber}/{gap}", name.replace(entry.label, f"{entry.label}.{gap}", 1)
    comment = " ".join([f"// [id:{idnumber}]", *(f"[tag:{tag}]" for tag in entry.tags)])
    lines = [*answers, *([f"####{_html(said)}"] if (said := said + entry.grounds) else [])]
    return "\n".join([comment, f"::{_escaped(name)}::{_html(stem or entry.stem())}{{", *lines, "}"])


def _choice(entry: Entry) -> list[str]:
    """GIFT cannot stop Moodle from shuffling the options. With no `=`, several may be picked."""
    question = with_options_spelt_out(entry.question)
    answers = []
    for letter, percent in entry.percents.items():
        sign = "=" if letter == question.answer else "~"
        start = sign if entry.shape is AnswerShape.CHOICE else f"~%{percent}%"
        said = as_html(question.option_feedback.get(letter, ""))
        answers.append(
            start + _html(as_html((question.options or {})[letter])) + (said and f"#{_html(said)}")
        )
    return [_question(entry, answers)]


def _truth(entry: Entry) -> list[str]:
    return [_question(entry, [entry.question.answer.upper()])]


def _essay(entry: Entry) -> list[str]:
    if entry.question.rubric:
        entry.changes.append(
            "GIFT has no notes for the grader, so the rubric is in the feedback, which students may see."
        )
    return [_question(entry, [], said=entry.marking)]


def _number(entry: Entry) -> list[str]:
    return [_question(entry, [f"#{decimal(entry.question.value):f}:{decimal(entry.question.tolerance):f}"])]


def _matching(entry: Entry) -> list[str]:
    """Moodle's own GIFT for ordering does not undo escapes, and so garbles formulas and code."""
    if entry.shape is AnswerShape.ORDER:
        entry.changes.append("GIFT has no ordering, so each step is matched with its place.")
    stem, rows = moodle_matching(entry)
    return [_question(entry, [f"={_escaped(row)} -> {_escaped(choice)}" for row, choice in rows], stem)]


def _cloze(entry: Entry) -> list[str]:
    blanks = entry.question.blanks
    if any(_NO_ESCAPE.search(answer) for accepted in blanks for answer in accepted):
        entry.changes.append("GIFT cannot hold an answer with “->” or “&&”, so this is an essay to mark.")
        return [_question(entry, [], said=paragraphs([entry.merged.words.answer + entry.question.answer]))]
    if len(blanks) == 1:
        return [_question(entry, _accepting(blanks[0]))]
    entry.changes.append("GIFT holds one gap in a question, so each gap is a question of its own.")
    return [
        _question(
            entry,
            _accepting(accepted),
            entry.stem() + paragraphs([f"{entry.merged.words.answer}____({gap})____"]),
            gap=gap,
        )
        for gap, accepted in enumerate(blanks, 1)
    ]


def _accepting(answers: Sequence[str]) -> list[str]:
    """A weight and a marker come first, so that an answer may start with its own `%` or `[`."""
    return [
        f"=%100%{'[plain]' * each.startswith('[')}{_escaped(without_wildcards(each))}" for each in answers
    ]


def _html(markup: str) -> str:
    """With the marker first and all on one line, `%50%` is no weight and `//` no comment."""
    return f"[html]{_escaped(markup)}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text)


_WRITERS = {
    AnswerShape.CHOICE: _choice,
    AnswerShape.TRUTH: _truth,
    AnswerShape.TEXT: _essay,
    AnswerShape.CHOICES: _choice,
    AnswerShape.NUMBER: _number,
    AnswerShape.PAIRS: _matching,
    AnswerShape.ORDER: _matching,
    AnswerShape.BLANKS: _cloze,
}
