"""The writing step, the same for a first draft and for a repair."""

import asyncio
from collections.abc import Sequence
from functools import partial

from redraft.domain.draft import DisplayType, Item
from redraft.domain.plan import Assignment
from redraft.llm.gateway import Model
from redraft.llm.splitting import in_halves
from redraft.skills import extractive
from redraft.skills.desk import Desk
from redraft.skills.exam import write_questions
from redraft.skills.prose import write_prose
from redraft.skills.summary import write_section


async def write(model: Model | None, desk: Desk, assignments: Sequence[Assignment]) -> list[Item]:
    """An item for each assignment that could be met. With no model, the extractive engine writes."""
    if model is None:
        return await asyncio.to_thread(
            extractive.write, desk.brief, assignments, [*desk.others, *desk.brief.avoided], desk.material
        )
    display_type = desk.brief.plan.skill.display_type
    if display_type is DisplayType.EXAM:
        return await in_halves(assignments, partial(write_questions, model, desk))
    writer = write_section if display_type is DisplayType.SUMMARY else write_prose
    return [item for assignment in assignments for item in await writer(model, desk, assignment)]
