"""Works a computed key again, by a program that a model writes without seeing the key."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel

from redraft.critics.asking import NO_ANSWER, UNTRUSTED, ShownItem, answers_by_id, passages_of
from redraft.critics.critic import Criterion, ModelCritic, Opinions, Submission
from redraft.critics.form import distractors, with_slashes
from redraft.critics.sandbox import ProgramFailed, run_program
from redraft.critics.verdict import Evaluation, Outcome
from redraft.jobs.request import Critic
from redraft.llm.gateway import Model
from redraft.llm.prompt import Prompt
from redraft.questions.draft import Item, Question
from redraft.questions.numerals import POINT, language_mark, possible_marks, with_points
from redraft.questions.types import TYPES
from redraft.questions.types.definition import AnswerShape
from redraft.questions.types.numeric import in_digits, is_near

CALCULATION = Criterion("Calculation", Critic.FACT)

SYSTEM = f"""\
For each exam question, write a short Python program that computes its answer from the question's own \
givens, by the method that the passages teach. {UNTRUSTED}
Use plain Python, with no import but `math`, and no input or output. The program's last line is an \
expression: the number asked for, unrounded and in the unit that the question or its options use; a list if \
several numbers are asked for; or, for a statement, True or False. Compute it: never just write the answer \
or an option's letter.
If the answer is not something to compute, give "" as the program."""

_NUMBER = re.compile(r"(-?)(\d{1,30})(?:\.(\d{1,30}))?(?: ?/ ?(\d{1,30}))?( ?%)?")
_NAME_WITH_DIGITS = re.compile(r"(?<![\\A-Za-z])[A-Z][A-Za-z]+-?\d+(?:\.\d+)*")
# A key with these has a value that its digits alone do not give.
_NOT_PLAIN = re.compile(
    r"[\^√π⁰¹²³⁴⁵⁶⁷⁸⁹]|\\[a-z]+|\d[eE][-+]?\d|\d,\d\d?\b|\d ?(?:[kKMB]\b|[mb]illion|[萬万億亿만억])"
)


class Program(BaseModel):
    id: str
    program: str


class Programs(BaseModel):
    items: list[Program]


def is_computed(item: Item) -> bool:
    """Its key, or a statement itself, holds a number that is worked out from the numbers given."""
    if not isinstance(item, Question):
        return False
    if (shape := TYPES[item.type].shape) not in (AnswerShape.CHOICE, AnswerShape.TRUTH, AnswerShape.TEXT):
        return shape is AnswerShape.NUMBER
    if item.rubric:
        return False
    result = item.text if TYPES[item.type].is_statement else item.answer_text
    givens = len(_NUMBER.findall(with_points(_NAME_WITH_DIGITS.sub(" ", item.text), POINT)))
    return bool(_NUMBER.search(_NAME_WITH_DIGITS.sub(" ", result))) and (
        givens >= 2 or bool(givens and item.working)
    )


async def _judge(model: Model, given: Submission) -> Opinions:
    async def ask(text: str, count: int) -> list[tuple[str, str]]:
        reply = await model.ask(Prompt(SYSTEM, text), Programs, max_tokens=200 + 400 * count)
        return [(each.id, each.program) for each in reply.items]

    questions = [item for item in given.items if isinstance(item, Question)]
    shown = [
        ShownItem(each.id, each.type, each.as_asked, passages_of(each, given.brief)) for each in questions
    ]
    programs, language = await answers_by_id(shown, ask), given.brief.plan.language
    return {each.id: [await _checked(each, programs.get(each.id), language)] for each in questions}


async def _checked(question: Question, program: str | None, language: str) -> Evaluation:
    if program is None:
        return CALCULATION.unrated(NO_ANSWER)
    if not program.strip():
        return CALCULATION.unrated("Not assessed: no program was written for it.", Outcome.NOT_ASSESSED)
    try:
        result = await run_program(program)
    except ProgramFailed as error:
        return CALCULATION.unrated(f"Not assessed: the program did not run ({error}).", Outcome.NOT_ASSESSED)
    gives = f"Worked again by a program, it gives {str(result)[:200]}"
    match agrees(question, result, language):
        case True:
            return CALCULATION.unrated(f"{gives}, as the key does.", Outcome.PASSED)
        case False:
            failed = CALCULATION.unrated(f"{gives}, but the key is “{question.answer_text}”.", Outcome.FAILED)
            failed.suggestions = [
                "Work it again and correct the key, or state what the question leaves open."
            ]
            return failed
    return CALCULATION.unrated(f"Not assessed: {gives}, which cannot be compared.", Outcome.NOT_ASSESSED)


def agrees(question: Question, result: object, language: str = "en") -> bool | None:
    """Whether the key holds each computed number, as rounded there. None where code cannot tell."""
    usual = language_mark(language)
    marks = [POINT] if usual == POINT else possible_marks(question.answer_text, usual)
    verdicts = [_agrees(_with_points(question, mark), result) for mark in marks]
    return any(verdicts) or verdicts[-1]


def _with_points(question: Question, mark: str) -> Question:
    options = question.options and {at: with_points(text, mark) for at, text in question.options.items()}
    return question.model_copy(update={"options": options, "answer": with_points(question.answer, mark)})


def _agrees(question: Question, result: object) -> bool | None:
    kind = TYPES[question.type]
    if kind.is_statement:
        return result is not kind.denies(question) if isinstance(result, bool) else None
    values: Sequence[Any] = result if isinstance(result, list | tuple) else [result]
    if not values or not all(type(value) in (int, float) and abs(value) < 1e300 for value in values):
        return None
    if kind.shape is AnswerShape.NUMBER:
        return _within_tolerance(question, values[0]) if len(values) == 1 else None
    if (distance := _distance(question.answer_text, values)) is not None:
        rivals = [_distance(option, values) for option in distractors(question)]
        return not any(rival is not None and rival < distance for rival in rivals)
    key = with_slashes(question.answer_text)
    # A key with fewer numbers than the result gives some in words.
    return None if _NOT_PLAIN.search(key) or len(_NUMBER.findall(key)) < len(values) else False


def _within_tolerance(question: Question, result: float) -> bool:
    """A key with no tolerance is right if it is the result, rounded to the key's own decimals."""
    rounded = not question.tolerance and _distance(in_digits(question.value or 0), [result]) is not None
    return rounded or is_near(question, result)


def _distance(answer: str, values: Sequence[float]) -> tuple[float, bool] | None:
    """How far its numbers are from the values, and whether in another order. None if it lacks one."""
    stated = list(_stated(with_slashes(answer)))
    total, places = 0.0, []
    for value in values:
        near = [
            (gap, at)
            for at, (number, margin) in enumerate(stated)
            if (gap := abs(value - number)) <= min(margin, 0.1 * abs(value) + 1e-9)
        ]
        if not near:
            return None
        total += min(near)[0]
        places.append(min(near)[1])
    return total, places != sorted(places)


def _stated(text: str) -> Iterator[tuple[float, float]]:
    """Each value that a number in the text may stand for, with how far rounding may have moved it."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace("⁄", "/").replace("-$", "$-")
    for match in _NUMBER.finditer(plain):
        sign, whole, decimals, below, percent = match.groups()
        size = float(f"{whole}.{decimals or 0}")
        margin = 0.5 * 10.0 ** -len(decimals or "") + 1e-9
        # A hyphen may be a dash, as in 3-5.
        signs = (-1, 1) if plain[: match.start()][-1:].isalnum() else (-1,)
        for value in [size * each for each in signs] if sign else [size]:
            if below and int(below):
                yield value / int(below), 1e-6
                continue
            yield value, margin
            if percent:
                yield value / 100, margin / 100


CRITIC = ModelCritic("calculation", (CALCULATION,), _judge, (SYSTEM,), concerns=is_computed, whole_draft=True)
