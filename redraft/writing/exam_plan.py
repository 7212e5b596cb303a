"""Gives each question of an exam an idea, a type and a level, and holds the other ideas as spares."""

from collections import Counter
from collections.abc import Mapping, Sequence

from redraft.questions.blueprint import Scope
from redraft.questions.draft import Level, Question
from redraft.questions.evidence import Passage, tokens_in
from redraft.questions.plan import Brief, Difficulty, Form, Idea, Plan, Slot
from redraft.questions.types import TYPES
from redraft.writing.dealing import Dealer
from redraft.writing.slots import give_type, numbered, open_slots, types_left

IDEA_TOKENS = 520
FEWEST_SPARES = 16
# It outweighs a second question on a subject, but not a model that picks only from the first pages.
_FIRST_CHOICE = 3
# In tenths: remember and apply. The rest is understand.
_SHARES = {None: (3, 3), Difficulty.EASY: (5, 1), Difficulty.MEDIUM: (3, 3), Difficulty.HARD: (1, 5)}


def plan_exam(
    request: str,
    plan: Plan,
    material: Sequence[Passage],
    ideas: Sequence[Idea],
    avoided: list[Question],
    room: int,
    seed: str,
    scopes: Mapping[str, Scope] | None = None,
) -> Brief:
    """`ideas` are ranked. Each question's passages take `room` tokens at most, where they can."""
    place = {passage.id: at for at, passage in enumerate(material)}
    brief = Brief(
        request=request, plan=plan, slots=[], passages={}, avoided=avoided, scopes=dict(scopes or {})
    )
    slots = open_slots(plan)
    queues = {}
    for about, own in slots.items():
        fitting = [idea for idea in ideas if idea.lies_in(brief.scope_of(own[0]))]
        queue = _queue(plan, fitting, own, place, avoided)
        queues[about] = [_with_context(idea, material, place, min(room, IDEA_TOKENS)) for idea in queue]
    dealer = Dealer(slots, queues)
    dealer.deal(plan)
    _give_levels(dealer.dealt, plan.difficulty)
    asked = sorted([*dealer.dealt, *_once_more(dealer)], key=lambda pair: place[pair[1].passage_ids[0]])
    _give_types(types_left(plan, [slot for own in slots.values() for slot in own]), asked)

    brief.slots = numbered(plan, [brief.about(slot, idea) for slot, idea in asked], seed)
    brief.ideas = list({idea.idea_id: idea for queue in queues.values() for idea in queue}.values())
    used = {passage_id for idea in brief.ideas for passage_id in idea.passage_ids}
    brief.passages = {passage.id: passage for passage in material if passage.id in used}
    for about, own in slots.items():
        found = len(queues[about])
        reason = (
            f"The material has {found} key idea{'s' * (found > 1)} there, too few for more without repeating."
            if found
            else "The material has no key idea there."
        )
        brief.row_notes |= {slot.row: reason for slot in own if slot.row and not slot.idea_id}
    return brief


def _queue(
    plan: Plan, ideas: Sequence[Idea], slots: Sequence[Slot], place: dict[str, int], avoided: list[Question]
) -> list[Idea]:
    """The ideas for these slots and their spares, and then those that only a type or a level calls for."""
    count = len(slots)
    most = count + max(FEWEST_SPARES, count)
    queue = _in_turn(ideas, place, avoided, count, most)
    for kind in (TYPES[part.type] for part in plan.parts if TYPES[part.type].needs_suited_form):
        queue += [idea for idea in ideas if not kind.lacks(idea)][:most]
    for level in dict.fromkeys(slot.level for slot in slots if slot.keeps_level):
        queue += [idea for idea in ideas if level in idea.levels][:most]
    return list({idea.idea_id: idea for idea in queue}.values())


def _give_levels(dealt: Sequence[tuple[Slot, Idea]], difficulty: Difficulty | None) -> None:
    free = [(slot, idea) for slot, idea in dealt if not slot.keeps_level]
    for (slot, idea), level in zip(free, _levels([idea for _, idea in free], difficulty), strict=True):
        unsuited = TYPES[slot.type].unsuited_levels if slot.type else ()
        slot.level = next((each for each in (level, *idea.levels) if each not in unsuited), level)


def _once_more(dealer: Dealer) -> list[tuple[Slot, Idea]]:
    """Where the ideas have run out, each is asked again at another level."""
    first = {idea.idea_id: slot.level for slot, idea in dealer.dealt}
    again = []
    for about, own in dealer.slots.items():
        for slot in (slot for slot in own if not slot.idea_id):
            wanted = [slot.level] if slot.keeps_level else list(reversed(Level))
            possible = (
                (idea, level)
                for idea in dealer.queues[about]
                for level in wanted
                if level in idea.levels and first.get(idea.idea_id, level) is not level
            )
            if found := next(possible, None):
                idea, slot.level = found
                slot.idea_id = idea.idea_id
                del first[idea.idea_id]
                again.append((slot, idea))
    return again


def _in_turn(
    ideas: Sequence[Idea], place: dict[str, int], avoided: list[Question], count: int, most: int
) -> list[Idea]:
    """Important ideas first, shared among the topics, files and subjects, and spread over the material."""
    asked = {idea.idea_id for idea in ideas if idea.is_asked_in(avoided)}
    stretches = max(1, count // 2)
    taken: Counter[object] = Counter()

    def homes(idea: Idea) -> tuple[object, object, object, object]:
        stretch = place[idea.passage_ids[0]] * stretches // len(place)
        return (
            ("topic", idea.topic),
            idea.sources[0].material_id,
            stretch,
            ("subject", idea.subject or idea.idea_id),
        )

    def turn(idea: Idea) -> tuple[bool, int, bool, float]:
        topic, file, stretch, subject = homes(idea)
        return (
            idea.idea_id in asked,
            taken[topic],
            taken[file] > 0,
            0.6 * taken[stretch] + 1.5 * taken[subject] - idea.importance - _FIRST_CHOICE * idea.first_choice,
        )

    waiting = list(ideas)
    chosen: list[Idea] = []
    while waiting and len(chosen) < most:
        chosen.append(idea := min(waiting, key=turn))
        waiting.remove(idea)
        taken.update(homes(idea))
    return chosen


def _with_context(idea: Idea, material: Sequence[Passage], place: dict[str, int], tokens: int) -> Idea:
    """Its own passages, then their neighbours, as far as there is room. The quoted one stays first."""
    own = [place[passage_id] for passage_id in idea.passage_ids]
    chosen = own[:1]
    left = tokens - tokens_in([material[own[0]]])
    for at in dict.fromkeys([*own[1:], *(at + step for at in own for step in (-1, 1))]):
        if at in chosen or not 0 <= at < len(material):
            continue
        passage = material[at]
        size = tokens_in([passage])
        # An idea's own passages may take half as much again.
        fits = size <= left + (tokens // 2 if at in own else 0)
        if fits and passage.teachable and passage.material_id == material[own[0]].material_id:
            chosen.append(at)
            left -= size
    return idea.model_copy(update={"passage_ids": [material[at].id for at in chosen]})


def _levels(ideas: Sequence[Idea], difficulty: Difficulty | None) -> list[Level]:
    """A level that an idea cannot carry is not forced. Methods and formulas are the first to be applied."""
    recalled, applied = (round(share * len(ideas) / 10 + 0.01) for share in _SHARES[difficulty])
    can_apply = [at for at, idea in enumerate(ideas) if Level.APPLY in idea.levels]
    can_apply.sort(key=lambda at: (not ideas[at].form.is_worked, ideas[at].form is not Form.MECHANISM))
    if difficulty is None:
        # To recite a method shows little, so a material of methods gets 4 applied questions in 10.
        worked = min(sum(ideas[at].form.is_worked for at in can_apply), round(0.4 * len(ideas)))
        recalled, applied = max(0, recalled - max(0, worked - applied)), max(applied, worked)
    levels: dict[int, Level] = dict.fromkeys(can_apply[:applied], Level.APPLY)
    can_recall = [at for at, idea in enumerate(ideas) if Level.REMEMBER in idea.levels and at not in levels]
    can_recall.sort(key=lambda at: (ideas[at].form is not Form.FACT, len(ideas[at].levels)))
    levels |= dict.fromkeys(can_recall[:recalled], Level.REMEMBER)
    return [levels.get(at) or idea.level_near(Level.UNDERSTAND) for at, idea in enumerate(ideas)]


def _give_types(left: Plan, dealt: Sequence[tuple[Slot, Idea]]) -> None:
    """Types take turns along the material, and then trade places wherever that suits the two better."""
    free = [(slot, idea) for slot, idea in dealt if not slot.type]
    asked = [(idea, idea.level_near(None) if slot.level is None else slot.level) for slot, idea in free]
    types = left.types_in_turn(len(asked))

    def gain(one: int, other: int) -> int:
        first, second = TYPES[types[one]], TYPES[types[other]]
        now = first.fit(*asked[one]) + second.fit(*asked[other])
        return first.fit(*asked[other]) + second.fit(*asked[one]) - now

    for at in range(len(asked)):
        best = max(range(len(asked)), key=lambda other: (gain(at, other), -abs(other - at)))
        types[at], types[best] = types[best], types[at]
    for (slot, _), kind in zip(free, types, strict=True):
        give_type(slot, kind)
