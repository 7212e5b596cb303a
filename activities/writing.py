"""Writes one batch of items, new or repaired."""

import asyncio
import hashlib
from contextlib import suppress
from decimal import Decimal

from pydantic import BaseModel
from temporalio import activity
from temporalio.service import RPCError

from activities.base import Activities
from activities.messages.loop import PART_WRITTEN, WRITE, WRITE_AND_CHECK, Part, WriteInput, WrittenBatch
from redraft.critics.assembly import assemble, passed_rules, with_opinions
from redraft.critics.checked import CheckedDraft
from redraft.critics.checking import with_gaps_marked, with_rules
from redraft.critics.loop import repairs_singly
from redraft.critics.parts import item_critic_batches, needs_whole_draft, part_places
from redraft.critics.queries import save_draft, shared_draft
from redraft.critics.replacing import replacements
from redraft.critics.verdict import Verdicts
from redraft.jobs.budgets import cost_limit
from redraft.jobs.ledger import spent_so_far, task_usage
from redraft.jobs.progress import note_progress, ready_items
from redraft.jobs.records import JobRecord
from redraft.jobs.request import Purpose
from redraft.jobs.status import ItemState, Progress, Usage
from redraft.jobs.tasks import Task, recorded, shared_output
from redraft.questions.draft import Item
from redraft.questions.plan import Assignment, Brief
from redraft.review.feedback.bounds import held_to, in_place_of, told
from redraft.settings.sections import Role
from redraft.store.database import Database
from redraft.writing.context import WritingContext
from redraft.writing.mending import mend
from redraft.writing.unfinished import OnItems
from redraft.writing.writer import write

# Writing a draft and checking it cost less than this many times the writing alone.
_ROUND_TO_WRITING = 3


class Written(BaseModel):
    items: list[Item]


async def written_items(database: Database, task_id: str) -> list[Item]:
    return (await shared_output(database, task_id, Written)).items


async def with_critiques(database: Database, checked: CheckedDraft, task_ids: list[str]) -> CheckedDraft:
    """An item that has broken a rule since its critics were asked is left to that rule."""
    for task_id in task_ids:
        said = (await shared_output(database, task_id, Verdicts)).items.items()
        checked = with_opinions(checked, [each for each in said if passed_rules(checked.verdicts[each[0]])])
    return checked


def _task_id(writing: WriteInput) -> str:
    which = "/early" if writing.early else f"/{writing.variant}" if writing.variant else ""
    return writing.record_id(f"write/{writing.item_ids[0]}{which}")


class WritingActivities(Activities):
    @WRITE.defn
    async def write(self, writing: WriteInput) -> str:
        """Returns the id of the task, whose output is the items."""
        await self._write(writing, *await self._records(writing))
        return _task_id(writing)

    @WRITE_AND_CHECK.defn
    async def write_and_check(self, writing: WriteInput) -> WrittenBatch:
        """Also checks the items by rule, so that they can go straight to their critics."""
        job, brief, base = await self._records(writing)
        has_critics = job.terms.standards.critics and brief.plan.skill.supports_critic
        count, earlier = len(writing.item_ids), base.draft.by_id if base else {}
        in_parts = brief.in_one_call and not base
        places = part_places(count, job.terms.batch_size) if in_parts else [slice(count)]
        made: list[tuple[list[Item], Part]] = []

        async def note(step: str, items: list[Item]) -> None:
            ready = ready_items(items, brief.slots, ItemState.WRITTEN)
            await note_progress(
                self.database, job, Progress(step=step, iteration=writing.iteration, items=ready)
            )

        def made_of(items: list[Item]) -> Part | None:
            return next((part for own, part in made if own == items), None)

        async def hand_on(items: list[Item]) -> None:
            await note("writing", items)
            for own in (items[place] for place in places if has_critics and place.stop <= len(items)):
                if not made_of(own):
                    made.append((own, part := await self._part(writing, job, brief, own)))
                    await _signal(part)

        items = await self._write(writing, job, brief, base, hand_on)
        await note("checking", items)
        changed = [item for item in items if has_critics and earlier.get(item.id) != item]
        return WrittenBatch(
            task_id=_task_id(writing),
            parts=[
                made_of(own) or await self._part(writing, job, brief, own)
                for place in places
                if (own := changed[place])
            ],
            may_repair_early=not base and await self._may_repair_early(writing, job, brief),
        )

    async def _records(self, writing: WriteInput) -> tuple[JobRecord, Brief, CheckedDraft | None]:
        job, brief = await self.round_records(writing)
        if not (early := writing.early):
            return job, brief, await shared_draft(self.database, writing.base_id) if writing.base_id else None
        part = await shared_draft(self.database, early.part_id)
        written = {task_id: await written_items(self.database, task_id) for task_id in early.writing_tasks}
        so_far = assemble(brief, writing.brief_id, part.critics, None, written)
        judged = await with_critiques(self.database, part, early.critic_tasks)
        so_far.verdicts |= {item_id: judged.verdicts[item_id] for item_id in writing.item_ids}
        return job, brief, so_far

    async def _part(self, writing: WriteInput, job: JobRecord, brief: Brief, items: list[Item]) -> Part:
        """Stores the items as a draft of their own, under an id that follows from them."""
        standards, task_id = job.terms.standards, _task_id(writing)
        part = assemble(brief, writing.brief_id, standards.critics, None, {task_id: items})
        part = await asyncio.to_thread(with_rules, part, brief, await self.material(job), standards, set())
        part = with_gaps_marked(part, job.terms.engine)
        draft_id = f"{task_id}/{hashlib.sha256(part.draft.model_dump_json().encode()).hexdigest()[:8]}"
        await save_draft(self.database, job.id, draft_id, part)
        verdicts = part.verdicts.items()
        failed = [item_id for item_id, each in verdicts if each.rule_failures and not needs_whole_draft(each)]
        return Part(draft_id=draft_id, failed=failed, for_critics=item_critic_batches(part))

    async def _may_repair_early(self, writing: WriteInput, job: JobRecord, brief: Brief) -> bool:
        """Near the cost limit, the first draft is written and checked before a repair spends anything."""
        terms = job.terms
        if not (terms.max_iterations > 1 and terms.rag_cache and repairs_singly(brief, terms)):
            return False
        own, _ = await task_usage(self.database, _task_id(writing))
        spent = await spent_so_far(self.database, job.id)
        times = _ROUND_TO_WRITING * len(brief.slots) / len(writing.item_ids)
        if own.cost_usd is None or spent.cost_usd is None:
            return _tokens(spent) + times * _tokens(own) <= terms.max_tokens
        limit = await cost_limit(self.database, job.id) or terms.max_cost_usd
        return Decimal(spent.cost_usd + times * own.cost_usd) <= limit

    async def _write(
        self,
        writing: WriteInput,
        job: JobRecord,
        brief: Brief,
        base: CheckedDraft | None,
        on_items: OnItems | None = None,
    ) -> list[Item]:
        shown = earlier = base.draft.by_id if base else {}
        own = [item for item in shown.values() if item.id in writing.item_ids]
        ready = ready_items(own, brief.slots, ItemState.BEING_REPAIRED)
        step = Progress(step="repairing" if base else "writing", iteration=writing.iteration, items=ready)
        await note_progress(self.database, job, step)

        at_fault = set(earlier)
        if base and not brief.instruction:
            # A question that takes a spare idea is written afresh.
            changes = replacements(base, brief)
            brief = brief.following(base.draft.items, changes)
            earlier = {item_id: item for item_id, item in earlier.items() if item_id not in changes}
        bounds = brief.bounds
        others = [item for item in earlier.values() if item.id not in writing.item_ids]
        if bounds.thrown_out or bounds.typed:
            # Shown the question that it is to replace, a writer only rewords it.
            brief = brief.model_copy(update={"avoided": [*brief.avoided, *bounds.thrown_out]})
            earlier, at_fault = {}, set()
        instruction = [brief.instruction] if brief.instruction else []
        assignments = [
            Assignment(
                slot=brief.slot(item_id),
                earlier=earlier.get(item_id),
                problems=instruction
                + (
                    told(bounds, earlier.get(item_id))
                    or (base.verdicts[item_id].problems if base and item_id in at_fault else [])
                ),
            )
            for item_id in writing.item_ids
        ]
        first = writing.item_ids[0]
        parent = base.writers.get(first, writing.brief_id) if base else writing.brief_id
        task = Task(_task_id(writing), job.id, "writer", writing.iteration, parent)
        async with recorded(self.database, task):
            model = self.model(job, Role.WRITER, writing.budget_id, task.id)
            context = WritingContext(brief, others, await self.material(job), writing.variant)
            if base and job.request.purpose is Purpose.REPAIR and writing.budget_id == job.id:
                # A feedback round has a budget of its own, and may rewrite what it is asked to.
                failed = [each for each in base.draft.questions if each.id in writing.item_ids]
                items = await mend(model, context, failed, base.verdicts)
            else:
                items = await write(model, context, assignments, on_items)
            items = [held_to(bounds, earlier.get(item.id), item) for item in items]
            task.output = written = Written(items=[in_place_of(shown.get(item.id), item) for item in items])
        return written.items


async def _signal(part: Part) -> None:
    """The step's result names every part again, so a signal that is lost costs only time."""
    info = activity.info()
    with suppress(RPCError):
        loop = activity.client().get_workflow_handle(info.workflow_id or "", run_id=info.workflow_run_id)
        await loop.signal(PART_WRITTEN, part)


def _tokens(usage: Usage) -> int:
    return usage.prompt_tokens + usage.completion_tokens
