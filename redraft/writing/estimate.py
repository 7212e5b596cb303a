"""What a job is likely to take, worked out with no call to a model."""

from bisect import bisect
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import chain
from math import ceil
from typing import NamedTuple

import sqlalchemy as sa
from pydantic import BaseModel, Field

from redraft.critics.parts import part_places
from redraft.critics.whole_exam import MOST_TOGETHER
from redraft.errors import BadInput, TopicNotCovered
from redraft.jobs.ledger import NANODOLLARS
from redraft.jobs.request import Critic, JobRequest
from redraft.jobs.settings import JobSettings
from redraft.llm.completion import PICTURE_TOKENS
from redraft.llm.prices import cost_usd
from redraft.materials.scope import UnreadPage
from redraft.materials.transcribing import reserved_for_a_page
from redraft.questions.evidence import Passage, tokens_in
from redraft.questions.plan import Part, Plan
from redraft.settings.loading import Settings
from redraft.settings.provider import Provider
from redraft.settings.sections import DisplayType, Mode, Role
from redraft.store.database import Database
from redraft.store.tables import ideas
from redraft.writing.blueprint.places import Course
from redraft.writing.blueprint.settling import rows_asked, types_asked
from redraft.writing.briefing import make_brief
from redraft.writing.first_calls import chooses_ideas, first_batch_size, suits_one_call
from redraft.writing.ideas import IDEAS_A_QUESTION, USUAL_IDEAS, for_rows, on_topics, reading_id
from redraft.writing.job_settings import job_settings_for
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


class Estimate(BaseModel):
    tokens: int
    cost_usd: float | None = Field(description="Null where a price is not known.")
    models: list[str] = Field(description="The writer's first. Empty where these settings have none.")
    max_cost_usd: float = Field(description="The job's limit.")
    max_tokens: int = Field(description="Its limit where a price is not known.")
    reading_tokens: int = Field(
        0, description="The part of `tokens` for finding ideas that are not yet kept."
    )
    pages_to_transcribe: int = Field(0, description="How many pages the vision model is likely to read.")
    within_limit: bool = Field(True, description="Whether the limits are likely to suffice.")
    message: str = Field("", description="The same in words.")


class _Work(NamedTuple):
    role: Role
    read: float
    written: float


class _Bill(NamedTuple):
    """A job's dollars and its tokens of no known price each have a limit."""

    tokens: int
    dollars: float
    unpriced: int

    def fits(self, terms: JobSettings) -> bool:
        return self.dollars <= terms.max_cost_usd and self.unpriced <= terms.max_tokens


async def kept_readings(database: Database, material: Sequence[Passage]) -> set[str]:
    own = ideas.c.material_id.in_({passage.material_id for passage in material})
    return {row["id"] for row in await database.rows(sa.select(ideas.c.id).where(own))}


class Allowance(NamedTuple):
    """How many pages a job may have transcribed, for how much, and the setting that bounds them."""

    pages: int
    dollars: Decimal
    tokens: int
    setting: str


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

    def of(self, pages: int) -> tuple[list[_Work], list[_Work]]:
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

    def allowance(self) -> Allowance:
        """Transcribing takes at most half of each limit, and leaves twice what the rest is likely to take."""

        @cache
        def spare(pages: int) -> tuple[float, int]:
            rest = _bill([*chain(*self.of(pages))], self.providers)
            dollars, tokens = float(self.terms.max_cost_usd), self.terms.max_tokens
            return min(dollars / 2, dollars - 2 * rest.dollars), min(tokens // 2, tokens - 2 * rest.unpriced)

        def lacking(pages: int) -> str:
            bill, (dollars, tokens) = _bill(_transcribing(pages - 1), self.providers), spare(pages)
            if bill.dollars + (last.nanodollars or 0) / NANODOLLARS > dollars:
                return "--max-cost"
            return "REDRAFT_MAX_TOKENS" if bill.unpriced + last.amount * unpriced > tokens else ""

        last = reserved_for_a_page(self.providers.get(Role.VISION, Provider()))
        pages, unpriced = len(self.unread), last.nanodollars is None
        if lacking(pages):
            pages = bisect(range(1, pages), False, key=lambda count: bool(lacking(count)))
        dollars, tokens = spare(pages)
        setting = lacking(min(pages + 1, len(self.unread))) or (
            "REDRAFT_MAX_TOKENS" if unpriced else "--max-cost"
        )
        return Allowance(pages, Decimal(max(0, dollars)), max(0, tokens), setting)


def _transcribing(pages: int) -> list[_Work]:
    read = _INSTRUCTIONS + PICTURE_TOKENS
    return [_Work(Role.VISION, pages * read, pages * _PAGE)] if pages else []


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


def estimate(
    request: JobRequest,
    settings: Settings,
    known: Mapping[str, Provider],
    material: Sequence[Passage],
    kept: Collection[str] = (),
    names: Mapping[str, str] | None = None,
    unread: Sequence[UnreadPage] = (),
) -> Estimate:
    """`known` are the providers as their servers describe them. Slow for a long material."""
    terms = job_settings_for(request, settings)
    unread = unread if terms.vision or not material else ()
    workload = Workload(request, settings, terms, known, material, kept, names or {}, unread)
    allowance = workload.allowance() if unread and terms.vision else None
    # A job that has no text cannot do without transcripts.
    pages = (allowance.pages if allowance else 0) or (0 if material else len(unread))
    providers, (reading, rest) = workload.providers, workload.of(pages)
    rest += _transcribing(pages)
    first, whole = _bill(reading, providers), _bill(reading + rest, providers)
    found = Estimate(
        tokens=round(whole.tokens, -2),
        cost_usd=None if whole.unpriced else whole.dollars,
        models=list(dict.fromkeys(providers[each.role].model for each in rest if each.role in providers)),
        max_cost_usd=float(terms.max_cost_usd),
        max_tokens=terms.max_tokens,
        reading_tokens=round(first.tokens, -2),
        pages_to_transcribe=pages,
        within_limit=whole.fits(terms) and bool(material or not allowance or allowance.pages),
    )
    found.message = in_words(found)
    if pages:
        found.message += f" That includes transcribing {pages} page{'s' * (pages > 1)}."
    if allowance and (left := len(unread) - allowance.pages):
        found.message += (
            f" To transcribe {'the other ' * (left < len(unread))}{left}, raise {allowance.setting}."
        )
    if not whole.fits(terms):
        found.message += f" {_shortfall(first, whole, terms)}"
    return found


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


def _reading(plan: Plan, writer: Provider, course: Course, kept: Collection[str]) -> Iterator[_Work]:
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
            yield _Work(Role.WRITER, _INSTRUCTIONS + _size(section.passages), section.most * _IDEA)


def _writing(
    plan: Plan, terms: JobSettings, material: Sequence[Passage], window: int, writer: Provider
) -> Iterator[_Work]:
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
        yield _Work(Role.WRITER, max(0, shown - source), 0)
    yield _Work(Role.WRITER, drafts * (calls * instructions + source), drafts * draft)
    if critics:
        mode = standards.mode
        readings = rounds * len(critics) * (1 if mode is Mode.QUICK else _CALLS_A_THOROUGH_CHECK)
        parts = max(calls, len(part_places(items, terms.batch_size))) if in_one_call else calls
        read = (parts if mode is Mode.QUICK else items) * _INSTRUCTIONS + source + draft / 2
        yield _Work(Role.CRITIC, readings * read, readings * items * _OPINION[mode])
    opinions = rounds * items * _OPINION[Mode.QUICK]
    if is_exam and Critic.FACT in critics:
        yield _Work(Role.CRITIC, _SHARE_COMPUTED * (_INSTRUCTIONS + source), _SHARE_COMPUTED * opinions)
    if is_exam and Critic.QUALITY in critics:
        # After a repair, however small, the whole exam is read again.
        read = ceil(items / MOST_TOGETHER) * _INSTRUCTIONS + draft / 2
        yield _Work(Role.CRITIC, ceil(rounds) * read, opinions)
    # Each pair is shown in both orders.
    if comparisons := 2 * (terms.candidates - 1):
        read = items * _INSTRUCTIONS + source + 2 * draft
        yield _Work(Role.JUDGE, comparisons * read, comparisons * items * _COMPARISON)


def _size(passages: Sequence[Passage]) -> int:
    return tokens_in(passages) + _PASSAGE_TAG * len(passages)


def _bill(work: Sequence[_Work], providers: Mapping[Role, Provider]) -> _Bill:
    tokens, dollars, unpriced = 0, 0.0, 0
    for each in work:
        provider = providers.get(each.role)
        read = ceil(each.read)
        written = ceil(each.written * (_WITH_THINKING if provider and provider.reasoning_tokens else 1))
        cost = cost_usd(provider, read, written) if provider else None
        tokens += read + written
        dollars += float(cost or 0)
        unpriced += read + written if cost is None else 0
    return _Bill(tokens, round(dollars, 9), unpriced)


def in_words(found: Estimate) -> str:
    if not found.tokens:
        return "No model is set, so this costs nothing."
    size = f"About {found.tokens:,} tokens with {' and '.join(found.models) or 'the model of the workers'}"
    if found.cost_usd is None:
        limit = f"The limit is {found.max_tokens:,} tokens." if found.models else ""
        return f"{size}, at a price that is not known. {limit}".strip()
    if not found.cost_usd:
        return f"{size}, at no cost."
    cost = f"{found.cost_usd:.{2 if found.cost_usd >= 0.1 else 4}f}"
    return f"{size}: ${cost}. The limit is ${found.max_cost_usd:g}."


def _shortfall(reading: _Bill, whole: _Bill, terms: JobSettings) -> str:
    setting = "--max-cost" if whole.dollars > terms.max_cost_usd else "REDRAFT_MAX_TOKENS"
    if reading.fits(terms):
        return f"That is too little, so the job may stop short. Raise {setting}."
    return (
        "Reading the material for its ideas takes more than that, so the job would stop before it writes. "
        f"Raise {setting}, or name pages or a topic."
    )
