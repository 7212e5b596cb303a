"""Has a model write questions of one type. Code places the key and finds the quote."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from pydantic import create_model

from redraft.critics.form import distractors
from redraft.llm.gateway import Model
from redraft.llm.prompt import Prompt, quoted
from redraft.questions.draft import Item, Question, QuestionType
from redraft.questions.plan import Assignment, Slot
from redraft.questions.types import TYPES
from redraft.questions.types.definition import Written
from redraft.text import fold, sentences, terms
from redraft.writing.context import GROUND_RULES, WritingContext, passage_ids_of, problems_of, repair_notes
from redraft.writing.figures import Offer

PLAN_SHOWN = 20

CRAFT = """\
Write questions that a demanding teacher would hand out unchanged. Each tests its task's idea, at its level:
- remember: asks directly and simply for a term, rule, condition or fact that matters. Do not dress it up \
as a puzzle.
- understand: has the student explain why, compare, classify or predict, asked directly and with no invented \
story. Matching words is not enough. Where the idea is a distinction, ask which example is which.
- apply: has the student work or decide a new, concrete case of your own (a scenario, numbers, data or a \
command), which the passages decide but do not contain. A method or formula is carried out from start to \
end, on data for which each usual mistake gives another result. Give every fact that is needed, keep it \
short enough to do by hand, and work it step by step in `working` before you give the answer. Its evidence \
is the rule that it applies. At other levels `working` is "".
Ask the question that a good textbook would: the plainest one that shows whether a student has the idea. \
Make it need study through wrong answers that tempt, never through a twisted stem, a trick or a side detail. \
If common sense, tone or elimination would get a bright outsider there, choose better wrong answers.
A question stands alone. Students see no passage, so it names its own setting, never "the passage", "the \
lesson", a slide, a figure or an author's aside, and asks for no incidental detail of an example or its \
code. It is understood at first reading, and keeps the material's own terms. It asks one thing, about the \
heart of the idea and not a corner of it, in few and plain words, as a whole and positive question: no \
"not" or "except", and no blank unless its type has them.
No stem or option states its own answer, or the answer to another question of the plan, and no other \
question states yours. The key says no more than the passages settle.
Outside the evidence, put code in backticks, and a formula that plain text cannot show in $LaTeX$.
The evidence must bear on the key. `explanation` is one or two sentences on why the key is right, and names \
no option by letter."""

TASKS = """\
Write one question a task, under its `id`, from its `passages` and to its `key` if it has one, in JSON. \
First copy its evidence exactly."""

# A small model follows an example better than a description, and a server may never show it the schema.
_EXAMPLE = """\
Example:
{"questions": [{"id": "q9", "evidence": "Yeast, which dies above 60 °C, gives off the gas that lifts \
dough.", %s, "explanation": "Only living yeast releases gas."}]}"""

TYPE_TEXTS = [text for each in TYPES.values() for text in (each.instructions, _EXAMPLE % each.example)]


@cache
def reply_of(written: type[Written]) -> Any:
    return create_model(f"{written.__name__}Questions", questions=list[written])  # type: ignore[valid-type]


async def write_questions(
    model: Model, desk: WritingContext, assignments: Sequence[Assignment]
) -> list[Item]:
    kind = assignments[0].slot.type
    assert kind is not None
    offer = _offer(desk, assignments)
    reply = await model.ask(
        question_prompt(desk, kind, assignments),
        reply_of(offer.asking(TYPES[kind].asking(desk.brief.plan.options)[1])),
        max_tokens=(TYPES[kind].reply_tokens + offer.reply_tokens) * len(assignments),
    )
    pairs = matched([assignment.slot for assignment in assignments], reply.questions)
    earlier = {each.slot.id: each.earlier for each in assignments}
    questions = [
        offer.attached(question_from(desk, kind, slot, each), desk.taken_in(each), earlier[slot.id])
        for slot, each in pairs
    ]
    return [question for question in questions if question.text]


def _offer(desk: WritingContext, assignments: Sequence[Assignment]) -> Offer:
    return Offer.of(desk, desk.labels(passage_ids_of(assignments)), [each.earlier for each in assignments])


def matched(slots: Sequence[Slot], written: Sequence[Written]) -> list[tuple[Slot, Written]]:
    """A small model may make up its own ids: such questions fill the open slots in order."""
    asked = {slot.id for slot in slots}
    by_id = {each.id.strip().lower(): each for each in reversed(written)}
    strays = iter(each for each in written if each.id.strip().lower() not in asked)
    return [(slot, each) for slot in slots if (each := by_id.get(slot.id) or next(strays, None))]


def example_of(kind: QuestionType) -> str:
    return f"Example of its own fields: {{{TYPES[kind].example}}}"


def question_prompt(desk: WritingContext, kind: QuestionType, assignments: Sequence[Assignment]) -> Prompt:
    plan = desk.brief.plan
    system = [plan.skill.prompt, GROUND_RULES, CRAFT, TYPES[kind].asking(plan.options)[0]]
    # A repair has its earlier version for an example, unless that had no real quote.
    if not all(isinstance(each.earlier, Question) and each.earlier.source.found for each in assignments):
        system.append(_EXAMPLE % TYPES[kind].example)
    labels = desk.labels(passage_ids_of(assignments))
    offer = _offer(desk, assignments)
    parts = [desk.passages(labels), desk.request, *offer.prompt_parts]
    # Only questions on the same passages are shown, so that a repair costs no more in a long exam.
    near = [
        item.text
        for item in desk.others
        if isinstance(item, Question)
        and not item.idea_id
        and not labels.keys().isdisjoint(desk.brief.slot(item.id).passage_ids)
    ]
    parts += desk.asked_already(labels, near)
    parts += [*rest_of_plan(desk, [each.slot for each in assignments]), TASKS]
    parts += [_task(desk, kind, assignment, labels, offer) for assignment in assignments]
    return Prompt("\n".join(system), "\n\n".join(parts))


def rest_of_plan(desk: WritingContext, slots: Sequence[Slot]) -> list[str]:
    """Each other question as it was written, or else its idea. Of a long exam, the nearest ones."""
    brief = desk.brief
    own = {slot.id for slot in slots}
    place = {passage_id: at for at, passage_id in enumerate(brief.passages)}
    here = place[slots[0].passage_ids[0]]
    written = {
        item.id: f"{item.text} → {item.answer_text}" for item in desk.others if isinstance(item, Question)
    }
    others = [
        (slot, idea) for slot in brief.slots if slot.id not in own and (idea := brief.idea(slot.idea_id))
    ]
    others.sort(key=lambda pair: abs(place[pair[0].passage_ids[0]] - here))
    rest = "\n".join(f"- {written.get(slot.id, idea.statement)}" for slot, idea in others[:PLAN_SHOWN])
    return ["The exam's other questions:\n" + quoted("plan", rest)] if rest else []


def aims_of(slot: Slot) -> list[str]:
    """The lines of a task that name its topic and its learning objective."""
    lines = [quoted("topic", slot.topic)] if slot.topic else []
    if slot.objective:
        lines.append("It must show whether the student meets this:\n" + quoted("objective", slot.objective))
    return lines


def _task(
    desk: WritingContext, kind: QuestionType, assignment: Assignment, labels: dict[str, str], offer: Offer
) -> str:
    slot = assignment.slot
    passages = " ".join(labels[each] for each in slot.passage_ids)
    key = f' key="{slot.key}"' if slot.key and TYPES[kind].is_statement else ""
    # Code sets each attribute, and each text within is quoted already.
    level = f' level="{slot.level}"' if slot.level else ""
    lines = [f'<task id="{slot.id}" passages="{passages}"{key}{level}>']
    if idea := desk.brief.idea(slot.idea_id):
        lines.append(quoted("idea", idea.statement))
        lines += [quoted("mistakes", "; ".join(idea.mistakes))] if idea.mistakes else []
    lines += aims_of(slot)
    if isinstance(earlier := assignment.earlier, Question):
        if nearest := _nearest_sentence(desk, earlier):
            # Shown its unfounded question, a weak model keeps it and only pins the new quote to it.
            lines += [
                problems_of(assignment),
                "Write a new question that this sentence answers, and copy it as the evidence:",
                quoted("sentence", nearest),
            ]
        else:
            lines += repair_notes(assignment, _as_written(earlier, offer))
    elif assignment.problems:
        faults = quoted("faults", "\n".join(assignment.problems))
        lines.append(f"It replaces a question on another idea. Avoid that one's faults:\n{faults}")
    elif slot.focus:
        lines.append("Start from this sentence:\n" + quoted("sentence", slot.focus))
    return "\n".join([*lines, "</task>"])


def _nearest_sentence(desk: WritingContext, question: Question) -> str:
    """A model whose quote was not found tends to make one up again, unless it is handed a real sentence."""
    source = question.source
    if source.found or source.withdrawn or source.own or desk.brief.slot(question.id).given:
        return ""
    meant = set(terms(question.source.evidence))
    passages = desk.brief.passages_for(question.id)
    own = [each for passage in passages for each in sentences(passage.text) if each.endswith((".", "。"))]
    return max(own, key=lambda each: (len(meant.intersection(terms(each))), len(each)), default="")


def _as_written(question: Question, offer: Offer) -> str:
    """Without letters, and without a quote that was not found: a model copies what it is shown."""
    fields = {
        "Evidence": question.source.evidence if question.source.found else "",
        "Working": question.working,
        "Figure": offer.label_of(question.figure),
        "Alt text": question.figure.alt_text if question.figure else "",
        "Question": question.text,
        "Right answer": question.answer_text,
        "Wrong answers": " | ".join(distractors(question)),
        "Explanation": question.explanation,
        "Rubric": " | ".join(row.criterion for row in question.rubric),
    }
    return "\n".join(f"{name}: {text}" for name, text in fields.items() if text)


def question_from(desk: WritingContext, kind: QuestionType, slot: Slot, written: Written) -> Question:
    taken = desk.taken_in(written)
    source = desk.source(slot.id, written.evidence)
    # A small model copies the idea for its evidence. The idea has a real quote, which the critic then judges.
    if (
        not source.found
        and (idea := desk.brief.idea(slot.idea_id))
        and fold(idea.statement) == fold(taken.evidence)
    ):
        source = idea.sources[0]
    question = Question(
        id=slot.id,
        type=kind,
        source=source,
        **slot.model_dump(include={"idea_id", "level", "topic", "objective"}),
        **taken.model_dump(include={"working", "explanation"}),
        **taken.worded(slot.key),
    )
    return TYPES[kind].worth(question, slot.worth or TYPES[kind].usual_points)
