"""The writing step, the same for a first draft and for a repair."""

import asyncio
from collections.abc import Sequence
from functools import partial
from itertools import groupby

import structlog

from redraft.errors import CostLimit, ModelBusy, ModelError
from redraft.llm.gateway import Model
from redraft.llm.splitting import both_halves, in_halves, side_by_side
from redraft.questions.draft import Item
from redraft.questions.plan import Assignment
from redraft.settings.sections import DisplayType
from redraft.writing import extractive
from redraft.writing.context import WritingContext
from redraft.writing.exam import write_questions
from redraft.writing.other_ideas import write_on_chosen_ideas
from redraft.writing.prose import write_prose
from redraft.writing.summary import write_section
from redraft.writing.unfinished import OnItems, write_whole_exam_telling
from redraft.writing.whole_exam import write_whole_exam

log = structlog.get_logger()


async def write(
    model: Model | None,
    desk: WritingContext,
    assignments: Sequence[Assignment],
    on_items: OnItems | None = None,
) -> list[Item]:
    """An item for each assignment that could be met. With no model, the extractive engine writes."""
    if model is None:
        return await asyncio.to_thread(_extract, desk, assignments)
    display_type = desk.brief.plan.skill.display_type
    if display_type is DisplayType.EXAM:
        return await _write_exam(model, desk, assignments, on_items)
    writer = write_section if display_type is DisplayType.SUMMARY else write_prose
    return [item for assignment in assignments for item in await writer(model, desk, assignment)]


async def _write_exam(
    model: Model, desk: WritingContext, assignments: Sequence[Assignment], on_items: OnItems | None
) -> list[Item]:
    """On ideas that the writer chooses, where the brief allows that and the model manages it."""
    slots = [each.slot for each in assignments]
    if not (desk.others or any(each.earlier or each.problems for each in assignments)):
        try:
            if desk.brief.in_one_call and len(slots) == len(desk.brief.slots):
                if on_items:
                    return await write_whole_exam_telling(model, desk, on_items)
                return await write_whole_exam(model, desk)
            if any(slot.other_ideas for slot in slots):
                return await write_on_chosen_ideas(model, desk, slots)
        except ModelBusy:
            raise
        # Shorter calls may still fit the model, its time-out and the cost limit.
        except (ModelError, CostLimit) as error:
            log.info("writing_by_type", cause=error.kind)
    runs = [list(run) for _, run in groupby(assignments, key=lambda each: each.slot.type)]
    written = await side_by_side(
        (both_halves if _worth_halving(model, run) else in_halves)(run, partial(write_questions, model, desk))
        for run in runs
    )
    return [item for items in written for item in items]


def _extract(desk: WritingContext, assignments: Sequence[Assignment]) -> list[Item]:
    """Each row of a blueprint is written from its own passages alone, the narrowest first."""
    brief = desk.brief
    groups: dict[tuple[str, ...], list[Assignment]] = {}
    for assignment in assignments:
        groups.setdefault(tuple(brief.scope_of(assignment.slot).passage_ids), []).append(assignment)
    written: list[Item] = []
    for ids in sorted(groups, key=lambda ids: len(ids or desk.material)):
        slots = [slot for slot in brief.slots if tuple(brief.scope_of(slot).passage_ids) == ids]
        material = brief.within(groups[ids][0].slot, desk.material)
        own = brief.model_copy(update={"slots": slots})
        written += extractive.write(own, groups[ids], [*desk.others, *written], material)
    return written


def _worth_halving(model: Model, assignments: Sequence[Assignment]) -> bool:
    """Writing is most of a job's time. Two calls at once halve it, for one more copy of the instructions."""
    most = 1 if assignments[0].earlier else 3
    return len(assignments) > most and model.provider.max_concurrency > 1
