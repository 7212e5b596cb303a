"""What only the teacher gets: each answer, how to mark it, and the grounds for it."""

from collections.abc import Iterator

from redraft.exchange.export.merging import ExportSet, Paper
from redraft.exchange.export.printout import Block, Line, LineStyle, Table, marked, plain
from redraft.exchange.export.question_sheet import heading, points_of
from redraft.exchange.export.words import Words
from redraft.markup import Piece
from redraft.questions.content import CheckedBy, QuestionGroup
from redraft.questions.draft import Question
from redraft.questions.evidence import Source
from redraft.questions.specifications import total_points
from redraft.questions.types import TYPES
from redraft.questions.types.definition import AnswerShape
from redraft.questions.types.numeric import in_digits


def key_blocks(merged: ExportSet, paper: Paper) -> Iterator[Block]:
    for kind, questions in paper.parts:
        opening: Block = [heading(merged.words, kind, questions)]
        for number, question in questions:
            yield [
                *opening,
                _answer(merged.words, question, number),
                *_marking(merged.words, question),
                *_grounds(merged.words, question),
                *_checks(merged, paper, question),
            ]
            opening = []
    if rows := _specifications(merged, paper):
        yield [Line(LineStyle.HEADING, [plain(merged.words.paper.specifications)]), Table(rows)]


def _specifications(merged: ExportSet, paper: Paper) -> list[list[str]]:
    """The jobs' rows, with the numbers that their questions have on this paper. An empty column goes."""
    words, questions, rows = merged.words, paper.draft.questions, []
    numbers = {
        (origin.job_id, question.id.removeprefix(f"{origin.job_id}/")): number
        for number, question in enumerate(questions, 1)
        for origin in [merged.origin_of[question.id]]
    }
    for origin in merged.origins:
        groups = [group for group in origin.result.content if isinstance(group, QuestionGroup)]
        ids = {each.question_number: each.question_id for group in groups for each in group.questions}
        for row in origin.result.specifications:
            own = sorted(filter(None, (numbers.get((origin.job_id, ids[at])) for at in row.question_numbers)))
            rows.append(
                [
                    ", ".join(filter(None, [row.topic, row.material, row.pages and f"p. {row.pages}"])),
                    row.objective,
                    words.heading(row.type) if row.type else "",
                    words.level_name(row.level) if row.level else "",
                    ", ".join(map(str, own)) or "—",
                    in_digits(total_points(questions[number - 1] for number in own)),
                ]
            )
    columns = [column for column in zip(words.paper.columns, *rows, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*columns, strict=True)]


def citation(words: Words, source: Source, style: LineStyle = LineStyle.NOTE) -> list[Line]:
    """Nothing for a quote that was not found in the material, since it is no evidence."""
    quote = [plain(f"{words.place(source)} — “"), *marked(source.evidence), plain("”")]
    return [Line(style, quote, label=words.source)] if source.found else []


def _answer(words: Words, question: Question, number: int) -> Line:
    shape, label, answer = TYPES[question.type].shape, words.answer + question.answer, list[Piece]()
    if shape is AnswerShape.TEXT:
        label, answer = words.sample, marked(question.answer)
    elif shape is AnswerShape.TRUTH:
        label = words.key_of(question)
    elif shape is AnswerShape.BLANKS:
        label, answer = words.answer, _first_accepted(question)
    elif shape is AnswerShape.CHOICE and question.keys:
        label, answer = f"{label}. ", marked(question.answer_text)
    elif shape is AnswerShape.ORDER and question.keys:
        label = words.answer + " → ".join(question.keys)
    points = plain("\u2002" + points_of(words, question).text.rstrip())
    return Line(LineStyle.KEY, [*answer, points], f"{number}.", label)


def _first_accepted(question: Question) -> list[Piece]:
    gaps = [[plain(f"({at}) "), *marked(each[0])] for at, each in enumerate(question.blanks, 1) if each]
    return _joined(gaps, "; ")


def _marking(words: Words, question: Question) -> Iterator[Line]:
    """What the key's letters stand for, and what else earns the points."""
    shape, options, own = TYPES[question.type].shape, question.options or {}, words.paper
    if shape is AnswerShape.PAIRS:
        for at, (premise, key) in enumerate(zip(question.premises, question.keys, strict=False), 1):
            pair = [plain(f"({at}) "), *marked(premise), plain(f" → {key}. "), *marked(options[key])]
            yield Line(LineStyle.NOTE, pair)
    elif shape in (AnswerShape.CHOICES, AnswerShape.ORDER):
        yield from (Line(LineStyle.NOTE, [plain(f"{key}. "), *marked(options[key])]) for key in question.keys)
    elif shape is AnswerShape.NUMBER and question.value is not None and question.tolerance:
        ends = (in_digits(question.value + side * question.tolerance) for side in (-1, 1))
        accepted = own.between.format(*(f"{end} {question.unit}".rstrip() for end in ends))
        yield Line(LineStyle.NOTE, [plain(accepted)], label=own.label.format(own.accepted))
    for at, answers in enumerate(question.blanks, 1):
        if answers[1:]:
            every = [plain(f"({at}) "), *_joined([marked(answer) for answer in answers], " / ")]
            yield Line(LineStyle.NOTE, every, label=own.label.format(own.accepted))
    if question.rubric:
        yield Line(LineStyle.NOTE, label=own.label.format(own.rubric).rstrip())
    for row in question.rubric:
        points = plain(" " + own.aside.format(words.worth(row.points)))
        yield Line(LineStyle.CRITERION, [*marked(row.criterion), points], "•")


def _grounds(words: Words, question: Question) -> Iterator[Line]:
    notes = {words.working: question.working, words.explanation: question.explanation}
    notes |= {words.if_chosen.format(letter): text for letter, text in question.option_feedback.items()}
    yield from (Line(LineStyle.NOTE, marked(text), label=label) for label, text in notes.items() if text)
    yield from citation(words, question.source)
    if question.level:
        yield Line(LineStyle.NOTE, [plain(words.level_name(question.level))], label=words.level)


def _checks(merged: ExportSet, paper: Paper, question: Question) -> Iterator[Line]:
    words = merged.words
    if merged.checked_by[question.id] is CheckedBy.RULES:
        yield Line(LineStyle.NOTE, [plain(words.rules_only)])
    for finding in merged.findings_on(question):
        # A message names questions and options as its job does, and here they may have moved.
        moved = paper.label or len(merged.origins) > 1
        place = [plain(" " + words.as_in.format(finding.job_id, finding.question_number))] if moved else []
        label = words.failure if finding.failed else words.warning
        yield Line(LineStyle.NOTE, [*marked(finding.message), *place], label=label)


def _joined(parts: list[list[Piece]], between: str) -> list[Piece]:
    return [piece for part in parts for piece in [plain(between), *part]][1:]
