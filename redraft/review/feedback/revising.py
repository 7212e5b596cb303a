"""The brief of a revision: the job's own, with the feedback in it and other passages where it needs them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from statistics import mode

from redraft.critics.checked import CheckedDraft
from redraft.jobs.request import MAX_QUESTIONS
from redraft.questions.draft import Draft, Item, Level, QuestionType, Section
from redraft.questions.evidence import Passage
from redraft.questions.plan import Brief, Slot
from redraft.questions.types import TYPES
from redraft.retrieval.choosing import Choice, choose_instead, choose_passages
from redraft.retrieval.search import Closeness, Index
from redraft.review.feedback.arranging import PASSAGES_SEARCHED, free_id
from redraft.review.feedback.bounds import bounds_of
from redraft.review.feedback.planning import claim_of, clarify
from redraft.review.parse import Intent, Parse, Strategy, TargetField
from redraft.writing.briefing import QUESTION_TOKENS
from redraft.writing.request_rules import parse_as_one

MORE_POINTS = 2
_LETTER = r"(?i)(?<![a-z'])(?:[b-d]|(?-i:A))(?![a-z])"
_TASKS = {
    Strategy.PARTIAL_EDIT: "Change what the teacher asks for, and nothing else.",
    Strategy.PARAMETER_TUNE: "Keep what it says, and change its length, detail or tone as the teacher asks.",
    Strategy.FULL_REGENERATE: "This is about the whole: rewrite as much as it takes, on the same matter.",
}


def add_slots(brief: Brief, draft: Draft, feedback: str, parse: Parse) -> list[str]:
    """Makes room for more questions, each after the last of its type. Returns their ids."""
    count = 1 if parse.typed else max(parse.count, 1)
    words = feedback.replace(parse.typed, "")
    parsed = parse_as_one(re.sub(r"(?i)\b(?:more|extra|additional|new)\b", "", words))
    if not draft.questions or len(draft.items) + max(count, sum(parsed.counts.values())) > MAX_QUESTIONS:
        raise clarify(f"Questions can be added to an exam, up to {MAX_QUESTIONS}. What should change?")
    # The first question may be of any type once a person has moved or added one.
    written = [each for each in draft.questions if not each.source.own] or draft.questions
    usual = QuestionType.SHORT_ANSWER if parse.typed else mode(each.type for each in written)
    kind = next(iter([*parsed.counts, *parsed.types]), usual)
    counts = parsed.counts if parsed.counts and not parse.typed else {kind: count}
    return [each for kind, number in counts.items() for each in _add(brief, draft, kind, number)]


def _add(brief: Brief, draft: Draft, kind: QuestionType, count: int) -> list[str]:
    keys = Counter(question.answer for question in draft.questions)
    choices = TYPES[kind].keys(brief.plan.options)
    added: list[str] = []
    for _ in range(count):
        key = min(choices, key=keys.__getitem__) if choices else None
        keys[key or ""] += 1
        slot = Slot(id=free_id(brief), passage_ids=[], type=kind, key=key)
        alike = [*(question.id for question in draft.questions if question.type is kind), *added]
        place = brief.slots.index(brief.slot(alike[-1])) + 1 if alike else len(brief.slots)
        brief.slots.insert(place, slot)
        added.append(slot.id)
    brief.plan.add(kind, count)
    return added


@dataclass(frozen=True)
class Revision:
    """One request, and what it may draw on. `past` is every draft that the person has been shown."""

    feedback: str
    parse: Parse
    strategy: Strategy
    material: Sequence[Passage]
    past: Sequence[CheckedDraft] = ()
    closeness: Closeness | None = None


def rebrief(brief: Brief, draft: Draft, item_ids: list[str], revision: Revision) -> None:
    """Changes the slots that are to be written, and gives the writer its instruction."""
    parse, items = revision.parse, draft.by_id
    slots = [brief.slot(item_id) for item_id in item_ids]
    afresh = parse.operation.writes_afresh
    brief.bounds = bounds = bounds_of(parse, draft, item_ids, revision.past)
    for slot in slots:
        # A question that gets only other options or evidence stays at its level.
        if slot.type and parse.level_step and not (bounds.options or bounds.evidence):
            slot.level = _stepped(slot.level, parse.level_step)
        if slot.type and TYPES[slot.type].is_statement and (parse.typed or not afresh):
            slot.key = None
        if isinstance(item := items.get(slot.id), Section):
            slot.points = _points(len(item.points), parse.intent)
    if parse.typed:
        _find_answer(brief, slots[0], parse.typed, revision.material)
    elif parse.topics:
        _retrieve_again(brief, slots, parse.topics, revision.material, revision.closeness, keep=not afresh)
    elif afresh:
        left = _take_spares(brief, slots, {idea for each in revision.past for idea in each.used_ideas})
        _move_on(brief, [slot for slot in left if slot.passage_ids], revision.material)
        if empty := [slot for slot in left if not slot.passage_ids]:
            _retrieve_again(brief, empty, [], revision.material, None, keep=False)
    elif parse.target_field is TargetField.EVIDENCE:
        _find_evidence(brief, [items[slot.id] for slot in slots], revision.material)
    if not all(brief.slot(item_id).passage_ids for item_id in item_ids):
        raise clarify("The material says nothing on this, so it cannot be rewritten. Edit it, or replace it.")
    task = "Write a new one, on another fact." if afresh else _TASKS[revision.strategy]
    if bounds.typed:
        task = "Use the teacher's question word for word, and answer it from the passages."
        brief.request += f"\n{task}"
    elif not afresh:
        task += f" It seems to be about the {parse.target_field}."
        # A writer is shown no letters, but the teacher may speak of them.
        if len(slots) == 1 and re.search(_LETTER, revision.feedback):
            task += "".join(f"\nThe teacher sees:\n{q.as_set}" for q in draft.questions if q.id in item_ids)
    brief.instruction = f"The teacher's feedback: {revision.feedback}\n{task}"


def _stepped(level: Level | None, step: int) -> Level:
    levels = list(Level)
    return levels[min(max(levels.index(level or Level.UNDERSTAND) + step, 0), len(levels) - 1)]


def _take_spares(brief: Brief, slots: list[Slot], used: set[str]) -> list[Slot]:
    """A replacement keeps its topic, and its file and level where it can. Returns the slots left without."""
    spares, left = brief.spares(used), []
    for slot in slots:
        files = {passage.material_id for passage in brief.passages_for(slot.id)}
        scope = brief.scope_of(slot).model_copy(update={"topic": slot.topic})
        fitting = [idea for idea in spares if idea.lies_in(scope)]
        fitting.sort(
            key=lambda idea: (
                bool(slot.type and TYPES[slot.type].lacks(idea)),
                idea.sources[0].material_id not in files,
                slot.level not in idea.levels,
            )
        )
        if fitting:
            spares.remove(fitting[0])
            brief.slots[brief.slots.index(slot)] = brief.about(slot, fitting[0])
        else:
            left.append(slot)
    return left


def _move_on(brief: Brief, slots: list[Slot], material: Sequence[Passage]) -> None:
    """A new question stays in its file and its part. A section, or one on a topic, keeps its passages."""
    for slot in slots:
        slot.focus, slot.idea_id = "", None
        if slot.type and not slot.topic:
            old = brief.passages_for(slot.id)[0]
            if choice := choose_instead(brief.within(slot, material), old, _used(brief), QUESTION_TOKENS):
                _assign(brief, slot, choice, [])


def _used(brief: Brief) -> set[str]:
    return {*brief.passages, *(question.source.passage_id or "" for question in brief.bounds.thrown_out)}


def _find_answer(brief: Brief, slot: Slot, typed: str, material: Sequence[Passage]) -> None:
    if not slot.type:
        raise clarify("A question can only be put into an exam. What should change?")
    if TYPES[slot.type].is_statement and typed.endswith(("?", "？")):
        raise clarify("A true/false item needs a statement. Type one, or add yours as another question.")
    if not (found := Index([each for each in material if each.teachable]).search(typed, PASSAGES_SEARCHED)):
        raise clarify(f"The material says nothing that answers “{typed}”.")
    _assign(brief, slot, Choice(passages=found), [])
    slot.level = None


def _find_evidence(brief: Brief, items: list[Item], material: Sequence[Passage]) -> None:
    """The best other passages come first. The old ones stay, as another of their sentences may serve."""
    index = Index([passage for passage in material if passage.teachable])
    for item in items:
        cited = {source.passage_id for source in item.sources}
        found = [each for each in index.search(claim_of(item), PASSAGES_SEARCHED) if each.id not in cited]
        brief.passages |= {passage.id: passage for passage in found}
        slot = brief.slot(item.id)
        slot.passage_ids = list(dict.fromkeys([*(passage.id for passage in found), *slot.passage_ids]))


def _retrieve_again(
    brief: Brief,
    slots: list[Slot],
    topics: list[str],
    material: Sequence[Passage],
    closeness: Closeness | None,
    *,
    keep: bool,
) -> None:
    used = _used(brief)
    unused = [passage for passage in material if passage.teachable and passage.id not in used]
    pool = unused if len(unused) >= len(slots) and not topics else material
    choices = choose_passages(pool, topics, len(slots), QUESTION_TOKENS, closeness)
    if not choices:
        raise clarify("The material has nothing more to ask about. What should change instead?")
    for index, slot in enumerate(slots):
        _assign(brief, slot, choices[index % len(choices)], slot.passage_ids if keep else [])


def _assign(brief: Brief, slot: Slot, choice: Choice, kept: list[str]) -> None:
    brief.passages |= {passage.id: passage for passage in choice.passages}
    slot.passage_ids = list(dict.fromkeys([*kept, *(passage.id for passage in choice.passages)]))
    slot.topic, slot.focus, slot.idea_id = choice.topic, "", None


def _points(now: int, intent: Intent) -> int | None:
    if intent is Intent.SHORTEN_ANSWER:
        return ceil(now / 2)
    return now + MORE_POINTS if intent is Intent.ADD_DETAIL else None
