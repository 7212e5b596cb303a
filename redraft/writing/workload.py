"""The tokens that a job is likely to read and write, and their price."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, comb
from typing import NamedTuple

import sqlalchemy as sa

from redraft.critics.parts import part_places
from redraft.critics.whole_exam import MOST_TOGETHER
from redraft.errors import BadInput, TopicNotCovered
from redraft.jobs.request import Critic, JobRequest
from redraft.jobs.settings import JobSettings
from redraft.llm.completion import PICTURE_TOKENS
from redraft.llm.prices import cost_usd
from redraft.materials.scope import UnreadPage
from redraft.questions.evidence import Passage, tokens_in
from redraft.questions.plan import Part, Plan
from redraft.settings.loading import Settings
from redraft.settings.provider import Provider
from redraft.settings.sections import DisplayType, JudgeRules, JudgeStrategy, Mode, Role
from redraft.store.database import Database
from redraft.store.tables import ideas
from redraft.writing.blueprint.places import Course
from redraft.writing.blueprint.settling import rows_asked, types_asked
from redraft.writing.briefing import make_brief
from redraft.writing.first_calls import chooses_ideas, first_batch_size, suits_one_call
from redraft.writing.ideas import IDEAS_A_QUESTION, USUAL_IDEAS, for_rows, on_topics, reading_id
from redraft.writing.other_ideas import MOST_OTHER_IDEAS
from redraft.writing.request_rules import parse_request
from redraft.writing.skills import registry, skill_by_rule

# Round figures, in tokens. Instructions include the reply's schema.
_INSTRUCTIONS = 650
_EXAM_INSTRUCTIONS = 1200
_PASSAGE_TAG = 12
_IDEA = 130
_TOKENS_A_QUESTION = 700
_PASSAGES_A_QUESTION = 3
_ITEM = {DisplayType.EXAM: 220, DisplayType.SUMMARY: 300, DisplayType.TEXT: 400}
_OPINION = {Mode.QUICK: 60, Mode.COMPREHENSIVE: 150}
_COMPARISON = 250
_CALLS_A_THOROUGH_CHECK = 2.5
_SHARE_REPAIRED = 0.25
_SHARE_COMPUTED = 0.15
_WITH_THINKING = 2
_SAMPLE = 200
_PAGE = 500


class Work(NamedTuple):
    role: Role
    read: float
    written: float


class Bill(NamedTuple):
    """A job's dollars and its tokens of no known price each have a limit."""

    tokens: int
    dollars: float
    unpriced: int

    def fits(self, terms: JobSettings) -> bool:
        return self.dollars <= terms.max_cost_usd and self.unpriced <= terms.max_tokens


async def kept_readings(database: Database, material: Sequence[Passage]) -> set[str]:
    own = ideas.c.material_id.in_({passage.material_id for passage in material})
    return {row["id"] for row in await database.rows(sa.select(ideas.c.id).where(own))}


@dataclass(frozen=True)
class Workload:
    """A job's work, by how many of its `unread` pages are transcribed. Slow for a long material."""

    request: JobRequest
    settings: Settings
    terms: JobSettings
    known: Mapping[str, Provider]
    material: Sequence[Passage]
    kept: Collection[str]
    names: Mapping[str, str]
    unread: Sequence[UnreadPage]

    @property
    def providers(self) -> dict[Role, Provider]:
        names = {**self.terms.providers, Role.VISION: self.terms.vision}
        return {role: self.known[name] for role, name in names.items() if name and name in self.known}

    def of(self, pages: int) -> tuple[list[Work], list[Work]]:
        """Reading for ideas, and writing."""
        terms, providers = self.terms, self.providers
        material = _with_transcripts(self.material, self.unread[:pages])
        # With no model here, a cluster's workers may still have one.
        if not (material and (terms.providers or self.settings.temporal_address)):
            return [], []
        course = Course(material, self.names)
        try:
            plan = _plan(self.request, self.settings, course)
        except BadInput:
            # The request may name chapters that only the transcripts hold.
            if not self.unread:
                raise
            plan = _plan(JobRequest(unique_content_id=["any"], prompt="An exam"), self.settings, course)
        writer = providers.get(Role.WRITER, Provider())
        has_ideas = plan.skill.display_type is not DisplayType.TEXT
        window = min(writer.context_tokens, providers.get(Role.CRITIC, writer).context_tokens)
        return (
            list(_reading(plan, writer, course, self.kept)) if has_ideas else [],
            list(_writing(plan, terms, material, window, writer)),
        )


def transcribing(pages: int) -> list[Work]:
    read = _INSTRUCTIONS + PICTURE_TOKENS
    return [Work(Role.VISION, pages * read, pages * _PAGE)] if pages else []


def _with_transcripts(material: Sequence[Passage], pages: Sequence[UnreadPage]) -> list[Passage]:
    """The material, with as much text for each page as its transcript is likely to add."""
    read = Counter[tuple[str, int | None]]()
    for passage in material if pages else ():
        read[passage.material_id, passage.page_number] += tokens_in([passage])
    added = [
        Passage(
            id=f"{material_id}:p{page}:{number}",
            material_id=material_id,
            material_title=name,
            text="The page says this. " * (_PAGE // 10),
            page_number=page,
            location=f"p. {page}",
        )
        for material_id, name, page in pages
        for number in range(1 if read[material_id, page] > _PAGE / 2 else 2)
    ]
    return sorted([*material, *added], key=lambda passage: passage.material_id) if added else [*material]


def _plan(request: JobRequest, settings: Settings, course: Course) -> Plan:
    wishes = parse_request(request.prompt)
    skill = skill_by_rule(request, wishes, registry(settings.skills))
    is_exam = skill.display_type is DisplayType.EXAM
    rows = rows_asked(request, wishes, course) if is_exam else []
    counts = types_asked(request, wishes, rows) if is_exam else {}
    parts = [Part(type=kind, count=count) for kind, count in counts.items()]
    points = wishes.points or None
    return Plan(
        skill=skill, title="", language="", parts=parts, points=points, topics=wishes.topics, rows=rows
    )


def _reading(plan: Plan, writer: Provider, course: Course, kept: Collection[str]) -> Iterator[Work]:
    material, window = course.material, writer.context_tokens
    try:
        if plan.rows:
            sections, _ = for_rows(material, plan.rows, course.scopes(plan.rows), window)
        else:
            sections = on_topics(material, plan.topics, plan.question_count, window)
    except TopicNotCovered:
        sections = []
    # Only a model can say whether the material covers a topic in other words.
    for section in sections or on_topics(material, [], plan.question_count, window):
        if reading_id(writer, *section) not in kept:
            yield Work(Role.WRITER, _INSTRUCTIONS + _size(section.passages), section.most * _IDEA)


def _writing(
    plan: Plan, terms: JobSettings, material: Sequence[Passage], window: int, writer: Provider
) -> Iterator[Work]:
    shape, standards = plan.skill.display_type, terms.standards
    in_one_call = suits_one_call(plan, writer, terms)
    if is_exam := shape is DisplayType.EXAM:
        items = plan.question_count
        size = terms.batch_size if in_one_call else first_batch_size(items, writer, terms)
        calls = sum(ceil(part.count / size) for part in plan.parts)
        sample = material[:: 1 + len(material) // _SAMPLE]
        usual = _size(sample) // len(sample)
        each = min(_TOKENS_A_QUESTION, window // 6, _PASSAGES_A_QUESTION * usual)
        # A batch shows each passage once, so it never holds more than the material.
        source = min(items * each, calls * usual * len(material))
    else:
        brief = make_brief("", plan.model_copy(update={"topics": []}), material, window, seed="")
        items = calls = len(brief.slots)
        source = _size(list(brief.passages.values()))
    draft = items * _ITEM[shape]
    critics = standards.critics if plan.skill.supports_critic else []
    rounds = 1 + (_SHARE_REPAIRED if critics and terms.max_iterations > 1 else 0)

    drafts = rounds + terms.candidates - 1
    instructions = _EXAM_INSTRUCTIONS if is_exam else _INSTRUCTIONS
    if is_exam and chooses_ideas(writer, terms):
        # The first draft is also shown spare ideas and their passages.
        ideas = max(USUAL_IDEAS, IDEAS_A_QUESTION * items)
        ideas = ideas if in_one_call else min(ideas, (1 + MOST_OTHER_IDEAS) * items)
        shown = min(ideas * each, (1 if in_one_call else calls) * usual * len(material)) + ideas * _IDEA / 2
        yield Work(Role.WRITER, max(0, shown - source), 0)
    # One call holds each type's instructions once.
    copies = (drafts - 1) * calls + (len(plan.parts) if in_one_call else calls)
    yield Work(Role.WRITER, copies * instructions + drafts * source, drafts * draft)
    if critics:
        mode = standards.mode
        readings = rounds * len(critics) * (1 if mode is Mode.QUICK else _CALLS_A_THOROUGH_CHECK)
        parts = max(calls, len(part_places(items, terms.batch_size))) if in_one_call else calls
        read = (parts if mode is Mode.QUICK else items) * _INSTRUCTIONS + source + draft / 2
        yield Work(Role.CRITIC, readings * read, readings * items * _OPINION[mode])
    opinions = rounds * items * _OPINION[Mode.QUICK]
    if is_exam and Critic.FACT in critics:
        yield Work(Role.CRITIC, _SHARE_COMPUTED * (_INSTRUCTIONS + source), _SHARE_COMPUTED * opinions)
    if is_exam and Critic.QUALITY in critics:
        # After a repair, however small, the whole exam is read again.
        read = ceil(items / MOST_TOGETHER) * _INSTRUCTIONS + draft / 2
        yield Work(Role.CRITIC, ceil(rounds) * read, opinions)
    if terms.panel and (comparisons := _comparisons(terms.candidates, terms.panel.rules)):
        read = items * _INSTRUCTIONS + source + 2 * draft
        yield Work(Role.JUDGE, comparisons * read, comparisons * items * _COMPARISON)


def _comparisons(candidates: int, rules: JudgeRules) -> int:
    pairs = comb(candidates, 2) if rules.strategy is JudgeStrategy.ALL_PAIRS else candidates - 1
    return pairs * rules.multiple_judges * (2 if rules.order == "both" else 1)


def _size(passages: Sequence[Passage]) -> int:
    return tokens_in(passages) + _PASSAGE_TAG * len(passages)


def bill_for(work: Sequence[Work], providers: Mapping[Role, Provider]) -> Bill:
    tokens, dollars, unpriced = 0, 0.0, 0
    for each in work:
        provider = providers.get(each.role)
        read = ceil(each.read)
        written = ceil(each.written * (_WITH_THINKING if provider and provider.reasoning_tokens else 1))
        cost = cost_usd(provider, read, written) if provider else None
        tokens += read + written
        dollars += float(cost or 0)
        unpriced += read + written if cost is None else 0
    return Bill(tokens, round(dollars, 9), unpriced)
