"""JSON: a job, an export of one, or just its content."""

import codecs
import re
from contextlib import suppress
from string import ascii_uppercase
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic_core import from_json

from redraft.errors import BadInput, wording
from redraft.exchange.check.exam import OutsideExam
from redraft.exchange.check.readers.answers import MOST_OPTIONS, options_and_key, type_of
from redraft.exchange.check.readers.entries import MAX_CHARACTERS, too_many
from redraft.fields import LanguageTag
from redraft.jobs.request import MAX_QUESTIONS
from redraft.questions.draft import Details, Question, QuestionType
from redraft.questions.evidence import Source
from redraft.questions.types import TYPES
from redraft.questions.types.definition import AnswerShape
from redraft.review.own_items import type_by_details

_FENCE = re.compile(rb"^[ \t]*(?:```|~~~).*$", re.MULTILINE)
_SHAPE = 'Give a job, or its content: [{"type": "multiple_choice", "questions": [{"question_text": …}]}].'


def _as_text(value: object) -> object:
    if isinstance(value, str) and "\x00" in value:
        raise ValueError("holds a NUL character")
    if isinstance(value, str | int | float):
        return str(value).strip()
    return "" if value is None else value


def _as_key(value: object) -> object:
    """Several keys become one text, which is no option's letter, so a rule names the question."""
    return _as_text(", ".join(map(str, value)) if isinstance(value, list) else value)


def _as_labelled(value: object) -> object:
    if isinstance(value, list):
        if len(value) > MOST_OPTIONS:
            raise ValueError(f"has more than {MOST_OPTIONS} options")
        return dict(zip(ascii_uppercase, value, strict=False))
    return {} if value is None else value


def _as_number(value: object) -> object:
    """The number of "Q3" or "p. 12". A text with none, or with a range, states no number."""
    if not isinstance(value, str):
        return value
    numbers = re.findall(r"\d{1,9}", value[:100])
    return int(numbers[0]) if len(numbers) == 1 else None


_Text = Annotated[str, Field(max_length=MAX_CHARACTERS), BeforeValidator(_as_text)]
_Number = Annotated[Annotated[int, Field(ge=0, lt=10**9)] | None, BeforeValidator(_as_number)]


class _Citation(BaseModel):
    evidence: _Text = ""
    page_number: _Number = None


class _Written(Details, frozen=True):
    question_number: _Number = None
    question_text: _Text = ""
    options: Annotated[dict[_Text, _Text], Field(max_length=MOST_OPTIONS), BeforeValidator(_as_labelled)] = (
        Field({})
    )
    correct_answer: Annotated[str, Field(max_length=MAX_CHARACTERS), BeforeValidator(_as_key)] = ""
    explanation: _Text = ""
    source: _Citation | None = None


class _Group(BaseModel):
    type: QuestionType | None = None
    questions: list[_Written] = Field(fail_fast=True)


_CONTENT = TypeAdapter[list[_Group]](Annotated[list[_Group], Field(fail_fast=True)])
_LANGUAGE = TypeAdapter[str | None](LanguageTag | None)


def read_json(file: str, data: bytes) -> OutsideExam:
    """From a job document, its `final_result`, or just the `content`."""
    document, place = _document(file, data), ""
    result: dict[str, Any] = {}
    left_out = []
    match document:
        case {"forms": [{"content": content}, *_], **about}:
            document = about | {"content": content}
            left_out.append("The forms after the first were left out: they shuffle the same questions.")
    for name in ("final_result", "content"):
        if isinstance(document, dict) and name in document:
            result, document, place = document, document[name], f"{place}.{name}"
    written = [(group.type, each) for group in _groups(file, document, place) for each in group.questions]
    if not any(each.question_text for _, each in written):
        raise BadInput(f"{file} has no question with a question_text. {_SHAPE}")
    if len(written) > MAX_QUESTIONS:
        raise too_many(file, len(written))
    by_id = {f"q{number}": pair for number, pair in enumerate(written, 1)}
    title = result.get("title")
    return OutsideExam(
        title=title[:200] if isinstance(title, str) and title.strip() and title.isprintable() else "Exam",
        language=_language(file, result.get("language")),
        questions=[_question(item_id, kind, each) for item_id, (kind, each) in by_id.items()],
        left_out=left_out,
        numbers={
            item_id: each.question_number
            for item_id, (_, each) in by_id.items()
            if each.question_number is not None
        },
    )


def _document(file: str, data: bytes) -> object:
    try:
        return from_json(_unfenced(data.removeprefix(codecs.BOM_UTF8)), allow_inf_nan=False)
    except ValueError as error:
        raise BadInput(
            f"{file} is not JSON in UTF-8: {error}. The exam comes first, then the material."
        ) from None


def _unfenced(data: bytes) -> bytes:
    """A chat gives JSON in a code fence, often between remarks. No line of JSON starts with a fence."""
    parts = _FENCE.split(data, maxsplit=3)
    if len(parts) > 3:
        raise ValueError("it holds several code blocks, so keep only the exam's")
    return parts[1] if len(parts) > 1 else data


def _groups(file: str, content: object, place: str) -> list[_Group]:
    try:
        return _CONTENT.validate_python(content)
    except ValidationError as error:
        problem = error.errors()[0]
    place += "".join(f"[{part}]" if isinstance(part, int) else f".{part[:40]}" for part in problem["loc"])
    message = "should be an object" if problem["type"] == "model_type" else wording(problem)
    where = place.removeprefix(".") or "the top level"
    raise BadInput(f"{file} is no exam at {where}: {message}. {_SHAPE}")


def _language(file: str, stated: object) -> str | None:
    try:
        return _LANGUAGE.validate_python(stated)
    except ValidationError:
        raise BadInput(f"{file}: language should be a language tag, such as en, ko or zh-TW.") from None


def _question(item_id: str, stated: QuestionType | None, written: _Written) -> Question:
    kind = stated or type_by_details(written) or type_of(written.options, written.correct_answer)
    options, key = options_and_key(kind, written.options, written.correct_answer)
    cited = written.source or _Citation()
    question = Question(
        **written.details,
        id=item_id,
        type=kind,
        text=written.question_text,
        options=options,
        answer=key,
        explanation=written.explanation,
        source=Source(evidence=cited.evidence, stated_page=cited.page_number),
    )
    if TYPES[kind].shape in (AnswerShape.NUMBER, AnswerShape.BLANKS) and TYPES[kind].key_fault(question):
        with suppress(BadInput):
            return TYPES[kind].edited(question, TYPES[kind].own_fields(question) | {"correct_answer": key})
    return question
