"""The critic loop's messages and decisions. Drafts and material appear here as ids only."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from math import ceil

from pydantic import BaseModel

from redraft.critics.checked import CheckedDraft
from redraft.critics.verdict import Outcome
from redraft.jobs.settings import JobSettings
from redraft.jobs.status import Engine
from redraft.questions.plan import Brief, Slot
from redraft.settings.sections import Refinement


class Round(BaseModel):
    """One pass of writing and checking. `budget_id` also prefixes the ids of the round's records."""

    job_id: str
    budget_id: str
    iteration: int
    started_at: datetime
    brief_id: str
    base_id: str | None = None

    def record_id(self, name: str) -> str:
        return f"{self.budget_id}/{self.iteration}/{name}"


class Batch(BaseModel):
    """Items that one call writes or judges."""

    item_ids: list[str]
    label: str


class CriticBatch(Batch):
    critic: str


class Standing(BaseModel):
    """What a round left: the best draft so far, and the work that remains on it."""

    draft_id: str
    summary: str
    critiqued: bool
    improved: bool
    flawed: bool
    unrated: bool
    short: bool
    repairs: list[Batch]
    needing_whole: list[str] = []
    """The items whose repair depends on the other items."""


def batches(slots: Sequence[Slot], terms: JobSettings, size: int | None = None) -> list[Batch]:
    """Questions of one type share a call, in batches of even size; other items have a call each."""
    if not slots:
        return []
    if terms.engine is Engine.EXTRACTIVE:
        return [batch_of([slot.id for slot in slots])]
    result = []
    for kind, group in groupby(slots, key=lambda slot: slot.type):
        ids = [slot.id for slot in group]
        calls = ceil(len(ids) / (size or terms.batch_size)) if kind else len(ids)
        result += [batch_of(ids[len(ids) * n // calls : len(ids) * (n + 1) // calls]) for n in range(calls)]
    return result


def batch_of(item_ids: list[str]) -> Batch:
    label = ", ".join(item_ids) if len(item_ids) <= 6 else f"{len(item_ids)} items"
    return Batch(item_ids=item_ids, label=label)


def repairs_singly(brief: Brief, terms: JobSettings) -> bool:
    """Whether an item that fails is rewritten, and only that item."""
    skill = brief.plan.skill
    partial = skill.refinement_strategy not in (Refinement.NONE, Refinement.FULL)
    return skill.supports_refinement and partial and terms.partial_refinement


def slots_to_repair(checked: CheckedDraft, brief: Brief, terms: JobSettings) -> list[Slot]:
    skill = brief.plan.skill
    failed = {item_id for item_id, verdict in checked.verdicts.items() if verdict.needs_repair}
    if not skill.supports_refinement or skill.refinement_strategy is Refinement.NONE:
        failed = set()
    elif failed and not repairs_singly(brief, terms):
        return brief.slots
    # The extractive engine leaves a slot empty only when the material has nothing more to give.
    refill = terms.engine is Engine.MODEL
    return [slot for slot in brief.slots if slot.id in failed or (refill and slot.id not in checked.verdicts)]


def standing(
    draft_id: str,
    checked: CheckedDraft,
    brief: Brief,
    terms: JobSettings,
    *,
    improved: bool,
    unrated: bool,
    has_spares: bool = False,
) -> Standing:
    verdicts = checked.verdicts.values()
    passing = sum(verdict.passed for verdict in verdicts)
    short = len(verdicts) < brief.plan.question_count
    unsatisfied = bool(checked.task and checked.task.outcome is Outcome.FAILED)
    return Standing(
        draft_id=draft_id,
        summary=f"{passing} of {len(verdicts)} pass" if checked.critics else f"{len(verdicts)} written",
        critiqued=bool(checked.critics),
        improved=improved or has_spares,
        flawed=any(verdict.needs_repair for verdict in verdicts) or (unsatisfied and not short),
        unrated=unrated,
        short=short,
        repairs=batches(slots_to_repair(checked, brief, terms), terms),
    )
