"""Numeric: a student works out a number, which is right within a tolerance."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import ClassVar

from redraft.errors import BadInput
from redraft.questions.draft import Level, Question
from redraft.questions.numerals import (
    COMMA,
    POINT,
    ambiguous,
    possible_marks,
    readings,
    shown_mark,
    stem_mark,
    with_points,
)
from redraft.questions.plan import Form
from redraft.questions.types.definition import AnswerShape, Fields, TypeDefinition, Written

_NUMBER = r"[-+]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:[eE][-+]?\d{1,2})?"
# Digits belong to a unit only as its power, so "12 to 14" and "3x10^8" are no number with a unit.
_UNIT = r"(?!x ?\d)[^\d\s,./±(^×*:;~–-](?:[^±\d]|(?<=[A-Za-z^{])-?\d(?!\d))*?"
_KEY = re.compile(
    rf"(?P<value>{_NUMBER})(?:/(?P<below>[1-9]\d{{0,9}}))? ?(?P<unit>{_UNIT})?"
    rf"(?: ?\(?(?:±|\+/?-) ?(?P<tolerance>{_NUMBER}) ?(?P<after>(?!\)){_UNIT})?\)?)?"
)


class UnclearNumber(BadInput):
    """Its comma or point may part thousands or decimals."""


def in_digits(number: float) -> str:
    """With no exponent unless it is very large or small, and none of a float's stray digits."""
    text = f"{number:.15g}"
    return f"{Decimal(text):f}" if 1e-9 <= abs(number) < 1e15 else text


def numeric_key(value: float, tolerance: float, unit: str) -> Fields:
    answer = f"{in_digits(value)} {unit}".strip() + (f" (± {in_digits(tolerance)})" if tolerance else "")
    return {"value": value, "tolerance": tolerance, "unit": unit, "answer": answer}


def _typed_mark(question: Question, typed: str) -> str:
    """The decimal mark of a key that a person typed. Raises UnclearNumber."""
    if (mark := shown_mark(typed)) or not (number := ambiguous(typed)):
        return mark or POINT
    # Redraft shows a key with a point in every language.
    if number in (in_digits(abs(each or 0)) for each in (question.value, question.tolerance)):
        return POINT
    usual = stem_mark(question.text)
    if COMMA in number and usual:
        return usual
    if COMMA not in number and usual != COMMA:
        return POINT
    whole, fraction = sorted(readings(number).values(), key=float, reverse=True)
    clear = fraction.replace(POINT, COMMA) if usual else fraction
    raise UnclearNumber(f"“{number}” may be {whole} or {clear}. Write one of those.")


def _read(text: str, mark: str) -> tuple[float, float | None, str] | None:
    """The value, and the tolerance and the unit if the text gives them."""
    narrow = re.sub("[０-９．－]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    if not (match := _KEY.fullmatch(with_points(" ".join(narrow.replace("−", "-").split()), mark))):
        return None
    value = float(match["value"]) / int(match["below"] or 1)
    unit, after = match["unit"] or "", match["after"] or ""
    tolerance = abs(float(match["tolerance"])) if match["tolerance"] else None
    if tolerance and after == "%" != unit:
        return value, abs(value) * tolerance / 100, unit
    return None if unit and after and unit != after else (value, tolerance, unit or after)


class Numeric(Written):
    question: str
    working: str = ""
    value: float
    tolerance: float = 0
    unit: str = ""
    explanation: str

    def worded(self, key: str | None) -> Fields:
        if not math.isfinite(self.value + self.tolerance):
            return {"text": self.question, "answer": ""}
        return {"text": self.question} | numeric_key(self.value, abs(self.tolerance), self.unit)


class NumericType(TypeDefinition):
    label = "Numeric"
    headings: ClassVar[Mapping[str, str]] = {"zh-TW": "計算題", "zh-CN": "计算题", "ko": "계산형"}
    flag = "numeric"
    request_words = (
        r"\b(?:numeric(?:al)?|calculations?)(?= (?:questions?|items?|problems?)\b)"
        r"|[計计]算[題题]|[數数]值[題题]|계산(?:형|(?= ?문제))"
    )
    counted_words = r"numeric(?:al)?|calculations?|[計计]算|계산"
    usual_points = 2

    written = Numeric
    instructions = """\
Write numeric questions, whose answer is one number that the student works out from the question's own \
givens by a rule of the passages. Never ask for a number to be recalled. The `question` gives every value \
that is needed, and names the unit of the answer and how to round it. Work it in `working`, then give the \
`value`; the `tolerance`, how far from it a right answer may fall through rounding (0 for a count), small \
enough that each usual mistake falls outside; and the `unit` in plain text, or "" for none."""
    example = """"question": "A dough of 0.4 L doubles in volume every 45 minutes. What is its volume after \
90 minutes, in litres to one decimal place?", "working": "90 / 45 = 2 doublings, and 0.4 × 2 × 2 = 1.6.", \
"value": 1.6, "tolerance": 0.05, "unit": "L\""""
    unsuited_levels = (Level.REMEMBER, Level.UNDERSTAND)
    suited_forms: ClassVar[Mapping[Form, int]] = {Form.FORMULA: 6, Form.METHOD: 3}
    needs_suited_form = True

    shape = AnswerShape.NUMBER
    blind_solve = 'the number alone, in the unit that the question names, such as ["12.5"].'

    def mark(self, question: Question, answers: Sequence[str]) -> float | None:
        """A number that can be read in two ways gets the better reading."""
        read = [_values(question, answer) for answer in answers]
        if not all(read):
            return None
        return float(len(read) == 1 and any(is_near(question, value) for value in read[0]))

    def own_fields(self, question: Question) -> dict[str, str]:
        return {"tolerance": in_digits(question.tolerance or 0), "unit": question.unit}

    def edited(self, question: Question, fields: Mapping[str, str]) -> Question:
        """A tolerance or a unit that is typed in its own field wins over the one in the key."""
        old, given = self.own_fields(question), fields["correct_answer"]
        is_number = _read(given, POINT) or _read(given, COMMA)
        if not (key := is_number and _read(given, _typed_mark(question, given))):
            raise BadInput(
                f"correct_answer {given[:40]!r} is not a number. Write it like “12.5 m (± 0.1)” or “3e8 m/s”."
            )
        value, tolerance, unit = key
        if tolerance is None or fields["tolerance"] != old["tolerance"]:
            typed = fields["tolerance"].lstrip("± ") or "0"
            if not (read := _read(f"{value} ± {with_points(typed, _typed_mark(question, typed))}", POINT)):
                raise BadInput("tolerance should be a number, such as 0.05, or a share, such as 2%.")
            tolerance = read[1] or 0
        if tolerance and value and tolerance >= abs(value):
            raise BadInput(
                f"A tolerance of {in_digits(tolerance)} would accept 0. Set a smaller `tolerance`."
            )
        if not unit or fields["unit"] != old["unit"]:
            unit = fields["unit"]
        return question.model_copy(update=numeric_key(value, tolerance, unit))

    def key_fault(self, question: Question) -> str | None:
        if question.value is None or not question.answer:
            return "The question has no number as its key. Work it out, and give the value."
        if question.value and (question.tolerance or 0) > abs(question.value) / 4:
            return "The tolerance is over a quarter of the value, so a wrong answer would pass. Narrow it."
        return None


def _values(question: Question, answer: str) -> list[float]:
    usual = stem_mark(question.text) if ambiguous(answer) else None
    return [read[0] for mark in possible_marks(answer, usual) if (read := _read(answer, mark))]


def is_near(question: Question, number: float) -> bool:
    value = question.value
    return value is not None and abs(number - value) <= (question.tolerance or 0) + 1e-9 * abs(value)


DEFINITION = NumericType()
