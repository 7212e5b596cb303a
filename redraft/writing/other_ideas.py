"""Gives each question of a batch a few spare ideas, so that a large model can choose the one to test."""

from collections.abc import Sequence

from redraft.llm.gateway import Model
from redraft.questions.draft import Item
from redraft.questions.plan import Brief, Idea, Slot
from redraft.questions.types import TYPES
from redraft.writing.context import WritingContext
from redraft.writing.exam import aims_of, rest_of_plan
from redraft.writing.open_tasks import (
    AFTER_THE_PLAN,
    Choice,
    OpenTasks,
    attributes_of,
    labelled,
    write_open_tasks,
)

MOST_OTHER_IDEAS = 2

TASKS = f"""\
Write these tasks of an exam, in JSON. First `plan` them: for each task give its `id` and the `idea` that it \
will test. Take the first of the task's `ideas`, unless another of them makes a better question of the \
task's type and level: one on a main matter that a bright outsider would get wrong. Keep written answers for \
the best reasoning or the main skill.
{AFTER_THE_PLAN}"""


def with_other_ideas(brief: Brief) -> Brief:
    """A spare goes to one slot only, so no two batches choose the same.

    That is the nearest slot that it suits, on its subject if there is one, so the exam stays spread.
    """
    place = {passage_id: at for at, passage_id in enumerate(brief.passages)}
    ideas = {idea.idea_id: idea for idea in brief.ideas}
    planned = [(slot, ideas[slot.idea_id]) for slot in brief.slots if slot.idea_id]
    others: dict[str, list[str]] = {slot.id: [] for slot in brief.slots}
    spares = [idea for idea in brief.spares([]) if not idea.is_asked_in(brief.avoided)]
    for spare in sorted(spares, key=lambda idea: -idea.importance):
        at = place[spare.passage_ids[0]]
        near = [
            (own.subject != spare.subject, abs(place[own.passage_ids[0]] - at), slot.id)
            for slot, own in planned
            if len(others[slot.id]) < MOST_OTHER_IDEAS and _can_replace(spare, own, slot, brief)
        ]
        if near:
            others[min(near)[-1]].append(spare.idea_id)
    slots = [slot.model_copy(update={"other_ideas": others[slot.id]}) for slot in brief.slots]
    return brief.model_copy(update={"slots": slots})


def _can_replace(spare: Idea, own: Idea, slot: Slot, brief: Brief) -> bool:
    """Whichever is chosen, the exam keeps its shares of levels, topics and files."""
    assert slot.type is not None
    return (
        slot.level in spare.levels
        and not TYPES[slot.type].lacks(spare)
        and (spare.topic, spare.sources[0].material_id) == (own.topic, own.sources[0].material_id)
        and spare.lies_in(brief.scope_of(slot))
    )


async def write_on_chosen_ideas(model: Model, desk: WritingContext, slots: Sequence[Slot]) -> list[Item]:
    brief = desk.brief
    ideas = labelled(
        {
            idea.idea_id: idea.model_copy(update={"passage_ids": brief.about(slot, idea).passage_ids})
            for slot in slots
            for idea in filter(None, map(brief.idea, slot.open_to))
        }.values()
    )
    labels = {idea.idea_id: label for label, idea in ideas.items()}
    wording = [*rest_of_plan(desk, slots), TASKS, "\n".join(_task(slot, labels) for slot in slots)]
    return await write_open_tasks(model, desk, OpenTasks("ChosenIdeas", slots, ideas, wording, Choice))


def _task(slot: Slot, labels: dict[str, str]) -> str:
    ideas = " ".join(labels[each] for each in slot.open_to)
    opening = f'<task {attributes_of(slot)} ideas="{ideas}" level="{slot.level}"'
    return "\n".join([f"{opening}>", *aims, "</task>"]) if (aims := aims_of(slot)) else f"{opening}/>"
