"""Essay: a longer answer, which a teacher marks by a rubric."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import BaseModel, Field

from redraft.errors import BadInput
from redraft.questions.draft import Level, Question, RubricRow
from redraft.questions.plan import Form
from redraft.questions.points import read_points
from redraft.questions.types.definition import AnswerShape, Fields, TypeDefinition, Written, numbered


class Criterion(BaseModel):
    criterion: str
    weight: int = 1


class Essay(Written):
    question: str
    sample_answer: str
    rubric: list[Criterion] = Field(json_schema_extra={"minItems": 3, "maxItems": 5})
    explanation: str

    def worded(self, key: str | None) -> Fields:
        rows = [RubricRow(criterion=row.criterion, points=min(max(row.weight, 1), 10)) for row in self.rubric]
        return {"text": self.question, "answer": self.sample_answer, "rubric": rows}


class EssayType(TypeDefinition):
    label = "Essay"
    headings: ClassVar[Mapping[str, str]] = {"zh-TW": "申論題", "zh-CN": "论述题", "ko": "논술형"}
    flag = "essay"
    request_words = (
        r"\b(?:essay|long[ -]answer)(?= (?:questions?|items?|prompts?)\b)"
        r"|(?:申[論论]|[論论]述)[題题]|논술형"
    )
    counted_words = r"essays?|long[ -]answers?|申[論论]|[論论]述|논술|에세이"
    usual_points = 5
    reply_tokens = 1200

    written = Essay
    instructions = """\
Write essay questions, which have the student reason at length: weigh two approaches, diagnose a case, or \
argue from a principle. The `question` says exactly what to cover, and takes a student one or two \
paragraphs. It cannot be answered with a list from memory. `sample_answer` is a full-mark answer of about \
120 words. The `rubric` has three to five rows. Each `criterion` states one specific thing that a good \
answer says, which the question asks for and the passages bear out, so that two teachers would mark alike; \
its `weight` is 1, or 2 for a main one."""
    example = """"question": "A bakery's loaves rise well in spring and poorly in winter. Give the likely \
cause, and weigh two remedies.", "sample_answer": "Cold slows the yeast, so …", "rubric": [{"criterion": \
"Says that cold slows the yeast's making of gas", "weight": 2}, {"criterion": "Gives two remedies that act \
on that cause", "weight": 1}, {"criterion": "Names a cost of each remedy", "weight": 1}]"""
    unsuited_levels = (Level.REMEMBER,)
    suited_forms: ClassVar[Mapping[Form, int]] = {Form.MECHANISM: 3, Form.FAMILY: 2, Form.METHOD: 1}

    shape = AnswerShape.TEXT
    rows = "rubric"
    row_parts = ("", ".points")

    def own_fields(self, question: Question) -> dict[str, str]:
        fields: dict[str, str] = {}
        for number, row in enumerate(question.rubric, 1):
            fields |= {f"rubric.{number}": row.criterion, f"rubric.{number}.points": f"{row.points:g}"}
        return fields

    def edited(self, question: Question, fields: Mapping[str, str]) -> Question:
        """An emptied row goes, and a new one is worth 1 unless told. The question is worth their sum."""
        rows = [
            RubricRow(criterion=criterion, points=read_points(fields.get(f"rubric.{number}.points") or "1"))
            for number, criterion in enumerate(numbered(fields, self.rows), 1)
            if criterion
        ]
        if question.rubric and not rows:
            raise BadInput("That would leave the rubric empty.")
        total = round(sum(row.points for row in rows), 2)
        points = read_points(f"{total:g}") if rows != question.rubric else question.points
        return question.model_copy(
            update={"answer": fields["correct_answer"], "rubric": rows, "points": points}
        )

    def key_fault(self, question: Question) -> str | None:
        if not question.answer.strip():
            return "There is no sample answer. Write one from the material."
        if not question.rubric or not all(row.criterion.strip() for row in question.rubric):
            return "There is no rubric, or a row of it is empty. List what a good answer says."
        return None


DEFINITION = EssayType()
