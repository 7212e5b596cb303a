"""Has a model write one section of a summary."""

from pydantic import BaseModel

from redraft.domain.draft import Item, Point, Section
from redraft.domain.plan import Assignment
from redraft.llm.gateway import Model
from redraft.llm.prompt import Prompt
from redraft.skills.desk import GROUND_RULES, Desk, repair_notes

TOKENS_A_POINT = 220
USUAL_POINTS = 6

INSTRUCTIONS = """\
Other sections cover the rest of the material. Give this one a short `title`, and `points` that follow \
the passages' order and cover their central ideas from first to last. A point's `text` is one plain \
sentence that stands alone and says no more than its evidence."""


class SummaryPoint(BaseModel):
    evidence: str
    text: str


class SummarySection(BaseModel):
    title: str
    points: list[SummaryPoint]


async def write_section(model: Model, desk: Desk, assignment: Assignment) -> list[Item]:
    slot = assignment.slot
    most = slot.points or USUAL_POINTS
    reply = await model.ask(
        section_prompt(desk, assignment), SummarySection, max_tokens=TOKENS_A_POINT * (most + 1)
    )
    points = [
        Point(text=desk.taken(point.text), source=desk.source(slot.id, point.evidence))
        for point in reply.points[: slot.points]
        if point.text.strip()
    ]
    return [Section(id=slot.id, title=desk.taken(reply.title), points=points)] if points else []


def section_prompt(desk: Desk, assignment: Assignment) -> Prompt:
    count = assignment.slot.points or f"2 to {USUAL_POINTS}"
    parts = [desk.opening([assignment]), f"Points in your section: {count}. Reply in JSON."]
    if isinstance(earlier := assignment.earlier, Section):
        lines = [f"- {point.text}\n  Evidence: {point.source.evidence}" for point in earlier.points]
        parts += repair_notes(assignment, "\n".join([earlier.title, *lines]))
    return Prompt("\n".join([desk.brief.plan.skill.prompt, GROUND_RULES, INSTRUCTIONS]), "\n\n".join(parts))
