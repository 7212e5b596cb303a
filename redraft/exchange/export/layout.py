"""Puts the sheets of a printed file together: papers, answer sheets and keys, or a summary or text."""

from collections.abc import Iterator

from redraft.exchange.export import PaperSize, Part
from redraft.exchange.export.key_sheet import citation, key_blocks
from redraft.exchange.export.merging import ExportSet, Paper, one_line
from redraft.exchange.export.printing import Printing
from redraft.exchange.export.printout import Block, Line, LineStyle, Printout, Sheet, marked, plain
from redraft.exchange.export.question_sheet import answer_blocks, question_blocks
from redraft.exchange.export.words import NOT_APPROVED
from redraft.markup import Kind
from redraft.questions.draft import Prose, Section

_APART = "\u2003·\u2003"


def printout_of(merged: ExportSet, printing: Printing) -> Printout:
    return Printout(
        title=one_line(merged.title),
        language=merged.words.language,
        size=printing.paper_size or PaperSize.A4,
        sheets=list(_sheets(merged, printing)),
        warnings=list(merged.warnings),
    )


def _sheets(merged: ExportSet, printing: Printing) -> Iterator[Sheet]:
    words = merged.words

    def sheet(paper: Paper, kind: str, blocks: list[Block]) -> Sheet:
        footer = " — ".join(filter(None, [one_line(merged.title, 60), merged.form_name(paper), kind]))
        head = _head(merged, printing, paper, kind)
        return Sheet(footer + ("" if merged.approved else _APART + NOT_APPROVED), [head, *blocks])

    if not merged.papers[0].draft.questions:
        yield sheet(merged.papers[0], "", [*_instructions(merged, printing), *_reading(merged)])
        return
    name = _name_line(merged, printing)
    for paper in merged.papers if printing.part is not Part.KEY else []:
        questions = question_blocks(merged, paper, with_room=not printing.answer_sheet)
        yield sheet(paper, "", [name, *_instructions(merged, printing), *questions])
        if printing.answer_sheet:
            yield sheet(paper, words.paper.answer_sheet, [name, *answer_blocks(words, paper)])
    for paper in merged.papers if printing.part in (Part.KEY, Part.BOTH) else []:
        yield sheet(paper, words.key, list(key_blocks(merged, paper)))


def _head(merged: ExportSet, printing: Printing, paper: Paper, kind: str) -> Block:
    words, own = merged.words, merged.words.paper
    total = sum(question.points for question in paper.draft.questions)
    facts = {
        words.date: printing.date,
        own.time: own.minutes.format(printing.time) if printing.time.isdecimal() else printing.time,
        own.total: words.worth(total) if total else "",
    }
    lines = {
        LineStyle.COURSE: printing.course,
        LineStyle.TITLE: merged.title_of(paper, kind),
        LineStyle.FACTS: _APART.join(own.label.format(name) + fact for name, fact in facts.items() if fact),
        LineStyle.NOTICE: "" if merged.approved else words.notice,
    }
    return [Line(style, marked(text)) for style, text in lines.items() if text]


def _name_line(merged: ExportSet, printing: Printing) -> Block:
    words = merged.words
    if printing.date:
        blanks = {words.name: 36, words.paper.student_id: 22}
    else:
        blanks = {words.name: 26, words.paper.student_id: 14, words.date: 12}
    text = "\u2003".join(f"{name} {'_' * length}" for name, length in blanks.items())
    return [Line(LineStyle.BLANKS, [plain(text)])]


def _instructions(merged: ExportSet, printing: Printing) -> list[Block]:
    words = merged.words.paper
    said = [printing.instructions, words.use_answer_sheet if printing.answer_sheet else ""]
    text = "\n".join(filter(None, said))
    return (
        [[Line(LineStyle.PROSE, marked(text), label=words.label.format(words.instructions))]] if text else []
    )


def _reading(merged: ExportSet) -> Iterator[Block]:
    for item in merged.papers[0].draft.items:
        if isinstance(item, Section):
            heading: Block = [Line(LineStyle.HEADING, marked(" ".join(item.title.split())))]
            points: list[Block] = [
                [Line(LineStyle.POINT, marked(point.text), "•"), *citation(merged.words, point.source)]
                for point in item.points
            ]
            yield from [heading + (points[0] if points else []), *points[1:]]
        elif isinstance(item, Prose):
            yield from _prose(item.text)
            for source in {merged.words.citation(source): source for source in item.sources}.values():
                if lines := citation(merged.words, source, LineStyle.SOURCE):
                    yield [*lines]


def _prose(text: str) -> Iterator[Block]:
    """An empty line ends a paragraph, unless it is within code."""
    lines = [Line(LineStyle.PROSE)]
    for piece in marked(text):
        first, *others = map(plain, piece.text.split("\n\n")) if piece.kind is Kind.TEXT else [piece]
        lines[-1].pieces.append(first)
        lines += [Line(LineStyle.PROSE, [plain(other.text.lstrip("\n"))]) for other in others]
    return ([line] for line in lines if any(piece.text.strip() for piece in line.pieces))
