"""What students get: the questions with room to answer, or with an answer sheet. It reads no key."""

import math
from collections.abc import Iterator

from redraft.exchange.export.merging import ExportSet, Paper
from redraft.exchange.export.printout import Block, Columns, Illustration, Line, LineStyle, marked, plain
from redraft.exchange.export.words import Words
from redraft.markup import Kind, Piece
from redraft.questions.draft import Question, QuestionType
from redraft.questions.types import TYPES
from redraft.questions.types.cloze import GAP
from redraft.questions.types.definition import AnswerShape

_MOST_LINES = 40
_MOST_WORKING = 12
_LINES_KEPT_TOGETHER = 6
_LONG_BLANK, _SHORT_BLANK = "_" * 20, "_" * 5
_APART = "\u2003\u2003"


def question_blocks(merged: ExportSet, paper: Paper, *, with_room: bool) -> Iterator[Block]:
    words = merged.words
    for kind, questions in paper.parts:
        shape = TYPES[kind].shape
        opening: Block = [heading(words, kind, questions)]
        opening.append(Line(LineStyle.DIRECTIONS, [plain(getattr(words.paper.directions, shape))]))
        for number, question in questions:
            text = marked(question.text)
            if shape is AnswerShape.BLANKS and with_room:
                text = [_with_wide_gaps(piece) for piece in text]
            asked = Line(LineStyle.QUESTION, [points_of(words, question), *text], f"{number}.")
            room = _room(words, question) if with_room else []
            figure = question.figure
            shown = [Illustration(merged.pictures[figure.figure_id], figure.alt_text)] if figure else []
            yield from _kept([*opening, asked, *shown, *_choices(question, with_room=with_room)], room)
            opening = []


def answer_blocks(words: Words, paper: Paper) -> Iterator[Block]:
    for kind, questions in paper.parts:
        opening: Block = [heading(words, kind, questions)]
        for number, question in questions:
            shape, response = TYPES[kind].shape, _response(words, question)
            room = _room(words, question) if shape in (AnswerShape.TEXT, AnswerShape.NUMBER) else []
            first = [points_of(words, question)] if room else [plain(response)]
            yield from _kept([*opening, Line(LineStyle.QUESTION, first, f"{number}.")], room)
            opening = []


def heading(words: Words, kind: QuestionType, questions: list[tuple[int, Question]]) -> Line:
    points = words.paper.aside.format(words.worth(sum(question.points for _, question in questions)))
    return Line(LineStyle.HEADING, [plain(f"{words.heading(kind)} {points}")])


def points_of(words: Words, question: Question) -> Piece:
    return plain(words.paper.aside.format(words.worth(question.points)) + " ")


def _kept(asked: Block, room: list[Line]) -> Iterator[Block]:
    """Many lines may run on to the next page, where they would otherwise leave most of this one empty."""
    ruled = len(room) >= _LINES_KEPT_TOGETHER + 3 and room[0].style is LineStyle.RULE
    kept = _LINES_KEPT_TOGETHER if ruled else len(room)
    yield [*asked, *room[:kept]]
    if room[kept:]:
        for line in room[kept:-3]:
            yield [line]
        yield [*room[-3:]]


def _with_wide_gaps(piece: Piece) -> Piece:
    return plain(GAP.sub(f"(\\1)\u00a0{_LONG_BLANK}", piece.text)) if piece.kind is Kind.TEXT else piece


def _choices(question: Question, *, with_room: bool) -> Block:
    options = [
        Line(LineStyle.OPTION, marked(text), f"{at}.") for at, text in (question.options or {}).items()
    ]
    if TYPES[question.type].shape is not AnswerShape.PAIRS:
        return [*options] if TYPES[question.type].option_counts else []
    style, blank = (LineStyle.PREMISE, "____ ") if with_room else (LineStyle.OPTION, "")
    premises = [Line(style, marked(text), f"{blank}({at})") for at, text in enumerate(question.premises, 1)]
    return [Columns(premises, options)]


def _room(words: Words, question: Question) -> list[Line]:
    """Where a student answers, unless that is in the question's text or its options."""
    response = Line(LineStyle.RESPONSE, [plain(_response(words, question))])
    lines = math.ceil(2 * question.points) + 1
    match TYPES[question.type].shape:
        case AnswerShape.TEXT:
            return [Line(LineStyle.RULE)] * min(max(lines, 10 if question.rubric else 3), _MOST_LINES)
        case AnswerShape.NUMBER:
            return [*[Line(LineStyle.SPACE)] * min(max(lines - 1, 2), _MOST_WORKING), response]
        case AnswerShape.TRUTH | AnswerShape.ORDER:
            return [response]
        case _:
            return []


def _response(words: Words, question: Question) -> str:
    """What a student ticks or fills in."""
    options = question.options or {}
    match TYPES[question.type].shape:
        case AnswerShape.CHOICE:
            return _APART.join(f"○ {letter}" for letter in options)
        case AnswerShape.CHOICES:
            return _APART.join(f"□ {letter}" for letter in options)
        case AnswerShape.TRUTH:
            return f"○ {words.true}{_APART}○ {words.false}"
        case AnswerShape.NUMBER:
            return f"{words.answer}{_LONG_BLANK} {question.unit}".rstrip()
        case AnswerShape.PAIRS:
            return _numbered(_SHORT_BLANK, len(question.premises))
        case AnswerShape.ORDER:
            return " → ".join([_SHORT_BLANK] * len(options))
        case AnswerShape.BLANKS:
            return _numbered(_LONG_BLANK, len(question.blanks))
        case AnswerShape.TEXT:
            return ""


def _numbered(blank: str, count: int) -> str:
    return "\u2002 ".join(f"({number})\u00a0{blank}" for number in range(1, count + 1))
