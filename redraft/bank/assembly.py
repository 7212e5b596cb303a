"""What may be asked of `assemble`, and the chosen questions as a job's first draft."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from redraft.bank.choosing import Chosen
from redraft.bank.exam_material import ExamMaterial
from redraft.exchange.check.exam import OutsideExam
from redraft.exchange.check.grounding import first_draft_of
from redraft.fields import Dollars, LanguageTag, Name, Seconds
from redraft.jobs.request import MAX_MATERIALS, MAX_QUESTIONS, Critic, check_rows
from redraft.questions.blueprint import MOST_ROWS, Row
from redraft.questions.draft import Question
from redraft.questions.evidence import Passage, Source
from redraft.questions.plan import FirstDraft
from redraft.settings.sections import Skill

UNTITLED = "Exam"


class Assembly(BaseModel, extra="forbid"):
    """An exam from the bank: of the questions in `pick`, or of those that meet a `blueprint`."""

    pick: list[Name] = Field(
        [], max_length=MAX_QUESTIONS, description="Ids in the bank, in the exam's order."
    )
    blueprint: Annotated[list[Row], AfterValidator(check_rows)] = Field([], max_length=MOST_ROWS)
    fill: bool = Field(False, description="Have the questions that the bank lacks written from the material.")
    materials: list[Name] = Field(
        [], max_length=MAX_MATERIALS, description="Ids. A blueprint then takes only questions on these."
    )
    title: Name | None = None
    language: LanguageTag | None = None
    user_id: Name | None = None
    enabled_critics: list[Critic] | None = None
    max_cost_usd: Dollars | None = None
    timeout_seconds: Seconds | None = None
    review_timeout_seconds: Seconds | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.pick) == bool(self.blueprint):
            raise ValueError("give either questions to pick or a blueprint")
        if self.fill and not self.blueprint:
            raise ValueError("only a blueprint has gaps to fill")
        return self


def first_draft(order: Assembly, chosen: Chosen, material: ExamMaterial, skill: Skill) -> FirstDraft:
    """The questions stand row by row, and the plan asks for all that the blueprint does."""
    questions = [
        each.model_copy(update={"id": f"q{number}"}) for number, each in enumerate(chosen.in_order, 1)
    ]
    titles = {question.source.material_title for question in questions if question.source.material_title}
    title = order.title or (titles.pop() if len(titles) == 1 else UNTITLED)
    exam = OutsideExam(title=title, language=chosen.language, questions=questions)
    first = first_draft_of(exam, material.course.material, skill)
    first.warnings = chosen.warnings
    brief = first.brief
    for question, slot in zip(questions, brief.slots, strict=True):
        slot.level, slot.topic = question.level, question.topic
        if question.source.found and question.source.passage_id not in slot.passage_ids:
            passage = _as_passage(question.source)
            brief.passages[passage.id] = _joined(brief.passages.get(passage.id), passage)
            slot.passage_ids = [passage.id, *slot.passage_ids]
    if order.blueprint:
        _give_rows(first, order.blueprint, chosen, material)
    return first


def _give_rows(first: FirstDraft, rows: Sequence[Row], chosen: Chosen, material: ExamMaterial) -> None:
    brief = first.brief
    brief.plan.rows, brief.scopes, brief.row_notes = list(rows), material.scopes(rows), chosen.row_notes
    slots = iter(brief.slots)
    for number, row in enumerate(rows, 1):
        for _ in chosen.questions[number]:
            slot = next(slots)
            slot.row, slot.level = number, row.level or slot.level
            slot.topic = brief.scopes[row.about].topic or slot.topic
    [(usual, _)] = Counter(item.type for item in first.items if isinstance(item, Question)).most_common(1)
    for gap in chosen.gaps(rows).values():
        brief.plan.add(gap.type or usual, gap.count)


def _as_passage(source: Source) -> Passage:
    """Where the job lacks a question's material, the critics are shown its quote instead."""
    return Passage(
        id=source.passage_id or "",
        material_id=source.material_id or "",
        material_title=source.material_title or "",
        text=source.evidence,
        page_number=source.page_number,
        printed_page=source.printed_page,
        location=source.location or "",
        transcribed=source.transcribed,
    )


def _joined(earlier: Passage | None, later: Passage) -> Passage:
    return later.model_copy(update={"text": f"{earlier.text}\n{later.text}"}) if earlier else later
