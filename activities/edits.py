"""Applies a person's edit, and keeps it whatever the critics then say."""

import asyncio

from activities.base import Activities
from activities.critics import judged_draft
from activities.messages.review import APPLY_EDIT, KEEP_EDIT, ApplyEditResult, EditCheckInput, KeepEditInput
from activities.writing import Written
from redraft.critics.queries import load_draft, save_draft
from redraft.jobs.budgets import open_budget
from redraft.jobs.records import load_job
from redraft.jobs.tasks import Task, load_output, recorded
from redraft.questions.plan import Bounds, Brief
from redraft.review.revision import applied
from redraft.review.trail import Report


class EditActivities(Activities):
    @APPLY_EDIT.defn
    async def apply_edit(self, order: EditCheckInput) -> ApplyEditResult:
        from redraft.review.feedback.arranging import with_edit

        job = await load_job(self.database, order.job_id)
        base = await load_draft(self.database, order.draft_id)
        brief = (await load_output(self.database, base.brief_id, Brief)).following(base.draft.items)
        edit = order.edit
        material = await self.material(job) if edit.set or edit.add else []
        edited = await asyncio.to_thread(with_edit, base, brief, edit, material)
        base, brief, written = edited.base, edited.brief, []
        if edited.written:
            parent = base.writers.get(edited.written[0].id, base.brief_id)
            task = Task(f"{order.name}/edit", job.id, "person", 0, parent, Written(items=edited.written))
            async with recorded(self.database, task):
                written.append(task.id)
        if edited.needs_critics or edit.max_cost_usd:
            await self.renew_limit(job, edit.max_cost_usd)
        brief.request, brief.instruction, brief.bounds = job.request.prompt, "", Bounds()
        planned = Task(
            f"{order.name}/plan", job.id, "edit_planner", 0, base.brief_id, brief, revises_brief=True
        )
        async with recorded(self.database, planned):
            await save_draft(self.database, job.id, f"{order.name}/base", base)
        await open_budget(self.database, order.name, order.guardrails.round_cost_usd, self.token_limit(job))
        return ApplyEditResult(
            brief_id=planned.id,
            base_id=f"{order.name}/base",
            writing_tasks=written,
            needs_critics=edited.needs_critics,
        )

    @KEEP_EDIT.defn
    async def keep_edit(self, given: KeepEditInput) -> Report:
        from redraft.review.feedback.arranging import description_of

        order = given.order
        job = await load_job(self.database, order.job_id)
        after = await judged_draft(self.database, job, given.settling)
        draft_id = f"{order.name}/edited"
        await save_draft(self.database, job.id, draft_id, after)
        before = await load_draft(self.database, order.draft_id)
        report = applied(before, after, draft_id)
        report.description = description_of(order.edit, before.draft, after.draft)
        return report
