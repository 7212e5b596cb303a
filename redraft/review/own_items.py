"""Reads a question or a section that a person wrote, in the shape of a job's document."""

import re
from collections.abc import Callable, Mapping
from string import ascii_uppercase
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, JsonValue, StringConstraints, ValidationError

from redraft.errors import BadInput, describe
from redraft.fields import Text
from redraft.questions.draft import Details, Point, Question, QuestionType, Section
from redraft.questions.evidence import Source
from redraft.questions.options import key_letter, key_letters, plain, truth_value
from redraft.questions.points import read_points
from redraft.questions.types import TYPES
from redraft.questions.types.cloze import gapped
from redraft.questions.types.definition import AnswerShape

Find = Callable[[str], Source]
Shape = TypeVar("Shape", bound=BaseModel)

_PLAIN_NUMBER = re.compile(r"[-+−]?(?:0|[1-9]\d*)(?:\.\d+)?(?:[^±]{0,20}±.*)?")
# These mean true or false to some, but may as well answer a question.
_NO_VERDICTS = {"t", "f", "o", "x", "yes", "no"}
_BELONGS_TO = {
    "premises": QuestionType.MATCHING,
    "blanks": QuestionType.CLOZE,
    "rubric": QuestionType.ESSAY,
    "value": QuestionType.NUMERIC,
    "tolerance": QuestionType.NUMERIC,
    "unit": QuestionType.NUMERIC,
}


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value


def _lettered(options: object) -> object:
    if isinstance(options, list):
        return dict(zip(ascii_uppercase, options, strict=False))
    if isinstance(options, dict) and len({letter.upper() for letter in options}) == len(options):
        return dict(sorted((letter.upper(), text) for letter, text in options.items()))
    return options


_Words = Annotated[str, StringConstraints(strip_whitespace=True), BeforeValidator(_as_text)]


class _Quote(BaseModel):
    """Only code sets a quote's place, so the rest of a source is passed over."""

    evidence: _Words = ""


class _OwnQuestion(Details, frozen=True, extra="forbid"):
    type: QuestionType | None = None
    question_text: Text
    options: Annotated[dict[str, _Words], BeforeValidator(_lettered)] = Field({})
    correct_answer: Annotated[
        list[_Words], BeforeValidator(lambda key: key if type(key) is list else [key])
    ] = Field([])
    explanation: _Words = ""
    source: _Quote = _Quote()
    # A question that is copied from a document has these, and gets new ones.
    question_id: JsonValue = None
    question_number: JsonValue = None
    checked_by: JsonValue = None

    @property
    def key(self) -> str:
        if len(self.correct_answer) == 1:
            return self.correct_answer[0]
        return ", ".join(key_letter(each, self.options) or each for each in self.correct_answer)


class _OwnPoint(BaseModel, extra="forbid"):
    text: Text
    source: _Quote | None = None


class _OwnSection(BaseModel, extra="forbid"):
    section_title: Text
    points: list[
        Annotated[_OwnPoint, BeforeValidator(lambda point: {"text": point} if type(point) is str else point)]
    ] = Field(min_length=1)


def own_source(quote: str, find: Find) -> Source:
    return (find(quote) if quote else Source(evidence="")).model_copy(update={"own": True})


def own_section(given: Mapping[str, JsonValue], item_id: str, find: Find) -> Section:
    """Raises BadInput."""
    written = _read(given, _OwnSection)
    points = [
        Point(text=each.text, source=own_source(each.source.evidence if each.source else "", find))
        for each in written.points
    ]
    return Section(id=item_id, title=written.section_title, points=points)


def own_question(given: Mapping[str, JsonValue], item_id: str, find: Find) -> Question:
    """Raises BadInput where a student could not answer it, or a teacher not mark it."""
    written = _read(given, _OwnQuestion)
    name = written.type or _type_of(written)
    kind, options, key = TYPES[name], written.options, written.key
    for field, owner in _BELONGS_TO.items():
        if getattr(written, field) and owner is not name:
            raise BadInput(f"{field} belongs to the type {owner}, and this question's is {name}.")
    if kind.shape is AnswerShape.TRUTH and _are_verdicts(options):
        key, options = options.get(key_letter(key, options) or "", key), {}
    if options and not kind.option_counts:
        raise BadInput(f"A question of the type {name} has no options.")
    if stray := [letter for letter in written.option_feedback if letter not in options]:
        raise BadInput(f"option_feedback names {stray[0][:40]!r}, which is none of the options.")
    question = Question(
        **written.details,
        id=item_id,
        type=name,
        text=written.question_text,
        options=options or None,
        answer=key,
        explanation=written.explanation,
        source=own_source(written.source.evidence, find),
    )
    question = question.model_copy(update=_key_from_parts(written, kind.shape))
    if not question.answer:
        raise BadInput("The question has no key. Give its correct_answer.")
    if fault := kind.options_fault(question):
        raise BadInput(fault)
    question = kind.edited(question, kind.own_fields(question) | {"correct_answer": question.answer})
    if fault := kind.key_fault(question):
        raise BadInput(fault)
    usual = sum(row.points for row in question.rubric) or kind.usual_points
    return kind.worth(question, read_points(f"{written.points if given.get('points') else usual:g}"))


def _read(given: Mapping[str, JsonValue], shape: type[Shape]) -> Shape:
    try:
        return shape.model_validate({name: each for name, each in given.items() if each is not None})
    except ValidationError as error:
        raise BadInput(f"Cannot add this. {describe(error)[:400]}.") from None


def _key_from_parts(written: _OwnQuestion, shape: AnswerShape) -> dict[str, Any]:
    """A list is a cloze question's answers: all for its one gap, or else one for each."""
    keys = written.correct_answer
    if shape is AnswerShape.BLANKS and (written.blanks or len(keys) > 1):
        blanks = written.blanks or ([[key] for key in keys] if _gaps(written) > 1 else [keys])
        return gapped(written.question_text, blanks)
    if shape is AnswerShape.BLANKS or keys or written.value is None:
        return {}
    return {"answer": repr(written.value)}


def _gaps(written: _OwnQuestion) -> int:
    return int(gapped(written.question_text, [])["text"].count("____("))


def _are_verdicts(options: Mapping[str, str]) -> bool:
    verdicts = [truth_value(text) for text in options.values() if plain(text) not in _NO_VERDICTS]
    return len(options) == 2 and set(verdicts) == {"True", "False"}


def type_by_details(details: Details) -> QuestionType | None:
    """The type that alone has one of the fields which are given, such as `rubric`."""
    given = (owner for field, owner in _BELONGS_TO.items() if getattr(details, field) not in (None, "", []))
    return next(given, None)


def _type_of(written: _OwnQuestion) -> QuestionType:
    options, key = written.options, written.key
    if owner := type_by_details(written):
        return owner
    if _are_verdicts(options):
        return QuestionType.TRUE_FALSE
    if options:
        letters = [] if key_letter(key, options) else key_letters(key, options) or []
        if len(letters) < 2:
            return QuestionType.MULTIPLE_CHOICE
        if letters == list(options):
            raise BadInput(
                "The key names every option in turn. If that is their order, give the type `ordering`."
            )
        return QuestionType.ORDERING if len(letters) == len(options) else QuestionType.MULTIPLE_RESPONSE
    if _gaps(written):
        return QuestionType.CLOZE
    if truth_value(key) and plain(key) not in _NO_VERDICTS:
        return QuestionType.TRUE_FALSE
    return QuestionType.NUMERIC if _PLAIN_NUMBER.fullmatch(key) else QuestionType.SHORT_ANSWER
