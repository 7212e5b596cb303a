"""Has a large model choose each question's idea among those that it is shown, and then write the question.

Blind graders prefer such questions to ones on ideas that code chose, which are guessable more often.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel, create_model

from redraft.llm.gateway import Model
from redraft.llm.prompt import Prompt, quoted
from redraft.questions.draft import Item, Level, QuestionType
from redraft.questions.plan import Idea, Slot
from redraft.questions.types import TYPES
from redraft.questions.types.definition import Written
from redraft.writing.context import GROUND_RULES, WritingContext
from redraft.writing.exam import CRAFT, example_of, matched, question_from
from redraft.writing.figures import Offer

_TOKENS_A_CHOICE = 80

AFTER_THE_PLAN = """\
Then write one question a task, under its `id` and to its `key` if it has one. First copy its evidence \
exactly. The key must follow from its idea's passages; wrong answers may draw on any."""


class Choice(BaseModel):
    id: str
    idea: str


class ChoiceWithLevel(Choice):
    level: Level
    asks: str = ""


class OpenTasks(NamedTuple):
    """`ideas` are by label, and `wording` ends the prompt. The reply's schema is called `name`."""

    name: str
    slots: Sequence[Slot]
    ideas: dict[str, Idea]
    wording: list[str]
    choice: type[Choice]


def labelled(ideas: Iterable[Idea]) -> dict[str, Idea]:
    return {f"I{number}": idea for number, idea in enumerate(ideas, 1)}


def attributes_of(slot: Slot) -> str:
    assert slot.type is not None
    key = f' key="{slot.key}"' if TYPES[slot.type].is_statement else ""
    return f'id="{slot.id}" type="{slot.type}"{key}'


@cache
def _reply_of(name: str, choice: type[BaseModel], *shapes: tuple[QuestionType, type[Written]]) -> Any:
    groups: dict[str, Any] = {kind.value: list[written] for kind, written in shapes}  # type: ignore[valid-type]
    return create_model(name, plan=list[choice], **groups)  # type: ignore[valid-type]


async def write_open_tasks(model: Model, desk: WritingContext, tasks: OpenTasks) -> list[Item]:
    by_type: dict[QuestionType, list[Slot]] = {}
    for slot in tasks.slots:
        assert slot.type is not None
        by_type.setdefault(slot.type, []).append(slot)
    labels = desk.labels(each for idea in tasks.ideas.values() for each in idea.passage_ids)
    offer = Offer.of(desk, labels)
    more = _TOKENS_A_CHOICE + offer.reply_tokens
    shapes = ((kind, offer.asking(TYPES[kind].asking(desk.brief.plan.options)[1])) for kind in by_type)
    reply = await model.ask(
        _prompt(desk, list(by_type), tasks, labels, offer),
        _reply_of(tasks.name, tasks.choice, *shapes),
        max_tokens=sum((TYPES[kind].reply_tokens + more) * len(own) for kind, own in by_type.items()),
    )
    choices = {choice.id.strip().lower(): choice for choice in reply.plan}
    questions = [
        offer.attached(
            question_from(desk, kind, _chosen(desk, slot, choices, tasks, written), written),
            desk.taken_in(written),
        )
        for kind, own in by_type.items()
        for slot, written in matched(own, getattr(reply, kind))
    ]
    return [question for question in questions if question.text]


def _chosen(
    desk: WritingContext,
    slot: Slot,
    choices: dict[str, Choice],
    tasks: OpenTasks,
    written: Written,
) -> Slot:
    """The slot on the idea that the writer named, or else on one that its quote belongs to."""
    # A question under another id than its slot's was planned under that id.
    choice = choices.get(written.id.strip().lower())
    allowed = {
        label: idea
        for label, idea in tasks.ideas.items()
        if desk.brief.in_one_call or idea.idea_id in slot.open_to
    }
    idea = allowed.get(choice.idea.strip().upper()) if choice else None
    if not idea:
        cited = desk.source(slot.id, written.evidence).passage_id
        idea = next((each for each in allowed.values() if cited in each.passage_ids), None)
    chosen = desk.brief.about(slot, idea) if idea else slot
    level = choice.level if isinstance(choice, ChoiceWithLevel) else None
    if not level or slot.keeps_level or (slot.type and level in TYPES[slot.type].unsuited_levels):
        return chosen
    return chosen.model_copy(update={"level": level})


def _prompt(
    desk: WritingContext, kinds: list[QuestionType], tasks: OpenTasks, labels: dict[str, str], offer: Offer
) -> Prompt:
    brief = desk.brief
    system = [brief.plan.skill.prompt, GROUND_RULES, CRAFT]
    system += [f"{kind}: {TYPES[kind].asking(brief.plan.options)[0]}\n{example_of(kind)}" for kind in kinds]
    files = {idea.sources[0].material_id for idea in tasks.ideas.values()}
    shown = [
        quoted(
            "idea",
            "\n".join([idea.statement, *(f"Mistake: {each}" for each in idea.mistakes)]),
            id=label,
            passages=" ".join(labels[each] for each in idea.passage_ids),
            importance=idea.importance,
            form=idea.form if any(TYPES[kind].needs_suited_form for kind in kinds) else None,
            file=idea.sources[0].material_title if len(files) > 1 else None,
            subject=idea.topic or idea.subject or None,
        )
        for label, idea in tasks.ideas.items()
    ]
    key_ideas = "The material's key ideas:\n" + "\n".join(shown)
    material = "\n\n".join([desk.passages(labels), *offer.prompt_parts, key_ideas])
    parts = [material, desk.request, *desk.asked_already(labels), *tasks.wording]
    # Only an exam's whole material comes again in a later job.
    cached = len(material) if brief.in_one_call else 0
    return Prompt("\n".join(system), "\n\n".join(parts), material_end=cached)
