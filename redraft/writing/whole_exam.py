"""Has a large model plan and write a short exam in one call, with every idea and its passages in view."""

from collections import Counter

from redraft.llm.gateway import Model
from redraft.questions.draft import Item, Level
from redraft.questions.plan import Brief, Idea, Slot
from redraft.questions.types import TYPES
from redraft.writing.context import WritingContext
from redraft.writing.open_tasks import (
    AFTER_THE_PLAN,
    ChoiceWithLevel,
    OpenTasks,
    attributes_of,
    labelled,
    write_open_tasks,
)

TASKS = f"""\
Write the whole exam, in JSON. First `plan` it as a whole: for each task give its `id`, the `idea` that it \
will test, its `level`, and in a few words what it `asks`. Choose the ideas so that each main section, file \
and topic has its share and no two questions are on one matter, and give each idea the type and level that \
test it best, and one of the task's `forms` if it names any. \
Keep written answers for the best reasoning or the main skill.
{AFTER_THE_PLAN}"""


async def write_whole_exam(model: Model, desk: WritingContext) -> list[Item]:
    slots = desk.brief.slots
    levels = Counter(slot.level for slot in slots)
    shares = ", ".join(f"{levels[level]} {level}" for level in Level if levels[level])
    wording = [f"{TASKS}\nLevels: about {shares}.", "\n".join(map(_task, slots))]
    ideas = labelled(_ideas_shown(desk.brief))
    return await write_open_tasks(model, desk, OpenTasks("WholeExam", slots, ideas, wording, ChoiceWithLevel))


def _ideas_shown(brief: Brief) -> list[Idea]:
    """The most important first. An earlier exam's are left out, unless the plan needs them."""
    planned = {slot.idea_id for slot in brief.slots}
    ideas = [idea for idea in brief.ideas if idea.idea_id in planned or not idea.is_asked_in(brief.avoided)]
    return sorted(ideas, key=lambda idea: -idea.importance)


def _task(slot: Slot) -> str:
    assert slot.type is not None
    kind = TYPES[slot.type]
    suited = " ".join(form for form, fit in kind.suited_forms.items() if fit > 0)
    forms = f' forms="{suited}"' if kind.needs_suited_form else ""
    return f"<task {attributes_of(slot)}{forms}/>"
