"""What a job sets out to write, and from which passages."""

import operator
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum

from pydantic import BaseModel, Field, field_serializer

from redraft.questions.blueprint import Row, Scope
from redraft.questions.draft import Item, Level, Question, QuestionType
from redraft.questions.evidence import Passage, Source
from redraft.questions.options import USUAL_OPTIONS
from redraft.questions.style import Aspect, Style
from redraft.settings.sections import Skill
from redraft.text import terms


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Part(BaseModel):
    type: QuestionType
    count: int
    topics: list[str] = []


class Plan(BaseModel):
    """`parts` is for exams, `points` for summaries. Without `topics`, all of the material is covered.

    A job's `style` is its learned defaults. `requested` is what the request or feedback has spoken of, which
    no default may set. A plan that does not record it leaves nothing to defaults.
    `understood` restates the request in one sentence, for people. `pages` are those that its words leave.
    """

    skill: Skill
    title: str
    language: str
    difficulty: Difficulty | None = None
    topics: list[str] = []
    parts: list[Part] = []
    points: int | None = None
    style: Style = Style()
    requested: list[Aspect] = list(Aspect)
    understood: str = ""
    pages: list[tuple[int, int]] = []
    excluded_topics: list[str] = []
    options: int = USUAL_OPTIONS
    """How many a multiple-choice question is written with."""
    rows: list[Row] = []
    """The blueprint. `parts` then holds the types of all its questions."""

    @property
    def question_count(self) -> int:
        return sum(part.count for part in self.parts)

    def types_in_turn(self, places: int) -> list[QuestionType]:
        """Types take turns along the material, so that each is spread over all of it."""
        turns = sorted(
            ((index + 0.5) / part.count, order, part.type)
            for order, part in enumerate(self.parts)
            for index in range(part.count)
        )
        return [turns[(2 * n + 1) * len(turns) // (2 * places)][2] for n in range(places)]

    def excludes(self, text: str) -> bool:
        """Whether the text names a subject that the request leaves out."""
        subjects = [set(terms(topic)) for topic in self.excluded_topics]
        return any(subject and subject <= set(terms(text)) for subject in subjects)

    def add(self, kind: QuestionType, count: int) -> None:
        if all(part.type is not kind for part in self.parts):
            self.parts.append(Part(type=kind, count=0))
        next(part for part in self.parts if part.type is kind).count += count


class Form(StrEnum):
    """What kind of knowledge an idea is, which decides the questions that it can carry."""

    FACT = "fact"
    MECHANISM = "mechanism"
    METHOD = "method"
    FORMULA = "formula"
    SEQUENCE = "sequence"
    FAMILY = "family"

    @property
    def is_worked(self) -> bool:
        """Whether a student shows it by carrying it out."""
        return self in (Form.METHOD, Form.FORMULA)


class Idea(BaseModel):
    """Something that a teacher would want every student to leave with. `importance` runs from 1 to 5."""

    idea_id: str
    statement: str
    importance: int
    levels: list[Level]
    form: Form = Form.FACT
    first_choice: bool = False
    """Whether the model that read the whole material would put it on a short exam."""
    mistakes: list[str] = []
    topic: str = ""
    subject: str = ""
    sources: list[Source]
    passage_ids: list[str]
    other_topics: list[str] = Field([], exclude_if=operator.not_)
    """Those for which it was found as well."""

    def lies_in(self, scope: Scope) -> bool:
        return scope.topic in ("", self.topic, *self.other_topics) and scope.holds(self.passage_ids[0])

    def is_asked_in(self, questions: Iterable[Question]) -> bool:
        """An imported question has no idea, but may quote the same sentence."""
        quote = self.sources[0].evidence
        return any(each.idea_id == self.idea_id or each.source.evidence == quote for each in questions)

    def level_near(self, wanted: Level | None) -> Level:
        return next(each for each in (wanted, Level.UNDERSTAND, *self.levels) if each and each in self.levels)


class Slot(BaseModel):
    """The place of one item, which takes the slot's id.

    A question's slot has a `type`, and a `key` (a letter, `True` or `False`) where code chooses it.
    It may fix the points that the question is `worth`, and the learning `objective` that it tests.
    Slots that share a passage each have a sentence as `focus`, since they may be written side by side.
    A summary's slot has a number of `points` where the request sets a length, and `piece_tokens` where
    its passages are too long for one prompt and are read in pieces of that size.
    """

    id: str
    passage_ids: list[str]
    type: QuestionType | None = None
    key: str | None = None
    topic: str = ""
    focus: str = ""
    points: int | None = None
    piece_tokens: int | None = None
    idea_id: str | None = None
    level: Level | None = None
    worth: float | None = None
    objective: str = ""
    given: bool = False
    """Whether its question came from a person's own exam."""
    row: int | None = None
    """The blueprint's row that it belongs to, from 1."""
    keeps_level: bool = False
    """Whether its row or its type sets the level, whatever the idea."""
    other_ideas: list[str] = Field([], exclude_if=operator.not_)
    """Those that the first draft's writer may test instead."""

    @property
    def open_to(self) -> list[str]:
        return [self.idea_id, *self.other_ideas] if self.idea_id else []


class Bounds(BaseModel):
    """What code holds a revision to, whatever the writer returns.

    Only these `options` change, or only the `evidence`. A question has the `typed` words, and repeats none
    that was `thrown_out`.
    """

    options: list[str] = []
    evidence: bool = False
    typed: str = ""
    thrown_out: list[Question] = []


class Brief(BaseModel):
    """All that the writer and the critics are shown. It is retrieved once and kept with the job.

    A feedback round has a brief of its own, with the person's `instruction`. `avoided` are the
    questions of earlier exams.
    """

    request: str
    plan: Plan
    slots: list[Slot]
    passages: dict[str, Passage]
    instruction: str = ""
    bounds: Bounds = Bounds()
    avoided: list[Question] = []
    ideas: list[Idea] = []
    scopes: dict[str, Scope] = {}
    """By what the blueprint's rows are `about`."""
    row_notes: dict[int, str] = {}
    """Why a row could not be planned as it was asked for."""
    in_one_call: bool = False
    """Whether the writer sees every idea and chooses among them, whichever the slots were given."""

    @field_serializer("passages")
    def _without_figures(self, passages: dict[str, Passage]) -> dict[str, Passage]:
        """A brief outlives a forgotten material, and must not offer figures that went with it."""
        return {name: passage.model_copy(update={"figures": ()}) for name, passage in passages.items()}

    def scope_of(self, slot: Slot) -> Scope:
        return self.scopes.get(self.plan.rows[slot.row - 1].about, Scope()) if slot.row else Scope()

    def within(self, slot: Slot, material: Sequence[Passage]) -> list[Passage]:
        """The passages that the slot's row allows."""
        allowed = set(self.scope_of(slot).passage_ids)
        return [passage for passage in material if not allowed or passage.id in allowed]

    def about(self, slot: Slot, idea: Idea) -> Slot:
        """The slot on this idea, with no passage from outside its row."""
        scope = self.scope_of(slot)
        return slot.model_copy(
            update={
                "idea_id": idea.idea_id,
                "passage_ids": list(filter(scope.holds, idea.passage_ids)) or idea.passage_ids,
                "topic": scope.topic or idea.topic,
                "level": slot.level if slot.keeps_level else idea.level_near(slot.level),
                "focus": "",
            }
        )

    def row_of(self, question: Question) -> int | None:
        """The row that it was planned for, as long as it is still what that row asks."""
        slot = next((slot for slot in self.slots if slot.id == question.id), None)
        if not (slot and slot.row):
            return None
        row, scope = self.plan.rows[slot.row - 1], self.scope_of(slot)
        in_place = not question.source.found or scope.holds(question.source.passage_id)
        as_asked = row.type in (None, question.type) and row.level in (None, slot.level)
        return slot.row if in_place and as_asked and scope.topic in ("", slot.topic) else None

    def idea(self, idea_id: str | None) -> Idea | None:
        return next((idea for idea in self.ideas if idea.idea_id == idea_id), None)

    def spares(self, used: Collection[str]) -> list[Idea]:
        """The ideas that no question has or had, the best first."""
        planned = {slot.idea_id for slot in self.slots}
        return [idea for idea in self.ideas if idea.idea_id not in used and idea.idea_id not in planned]

    def following(self, items: Iterable[Item], changes: Mapping[str, str] | None = None) -> "Brief":
        """With each slot on the idea that its question has by now, or that `changes` gives it."""
        questions = [item for item in items if isinstance(item, Question)]
        now = {each.id: each.idea_id for each in questions} | dict(changes or {})
        if self.in_one_call and questions:
            # A slot that the writer left out may have lost its idea to another question.
            free = iter(self.spares([each for each in now.values() if each]))
            for slot in self.slots:
                if slot.id not in now and slot.idea_id in now.values() and (spare := next(free, None)):
                    now[slot.id] = spare.idea_id
        slots = [
            self.about(slot, idea)
            if (idea := self.idea(now.get(slot.id))) and idea.idea_id != slot.idea_id
            else slot
            for slot in self.slots
        ]
        if self.in_one_call:
            levels = {each.id: each.level for each in questions if each.id not in (changes or {})}
            slots = [slot.model_copy(update={"level": levels.get(slot.id) or slot.level}) for slot in slots]
        return self.model_copy(update={"slots": slots})

    def slot(self, item_id: str) -> Slot:
        return next(slot for slot in self.slots if slot.id == item_id)

    def passages_for(self, item_id: str) -> list[Passage]:
        return [self.passages[passage_id] for passage_id in self.slot(item_id).passage_ids]


class Assignment(BaseModel):
    """One item to write. A repair also has the `earlier` text and its `problems`."""

    slot: Slot
    earlier: Item | None = None
    problems: list[str] = []


class FirstDraft(BaseModel):
    """A draft that a job starts from instead of writing one: someone's exam, or an experiment's."""

    brief: Brief
    items: list[Item]
    warnings: list[str] = Field([], exclude_if=operator.not_)
