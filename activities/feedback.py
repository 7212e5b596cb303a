"""The steps of a feedback round that come before and after the loop's own writing and checking."""

import asyncio
from datetime import datetime
from decimal import Decimal

from activities.base import Activities
from activities.critics import judged_draft
from activities.interruptions import last_held_up
from activities.messages import review as messages
from redraft.critics.checked import CheckedDraft
from redraft.critics.loop import batches
from redraft.critics.queries import load_draft, save_draft
from redraft.errors import BadInput, TopicNotCovered
from redraft.jobs.budgets import open_budget
from redraft.jobs.ledger import budget_usage
from redraft.jobs.records import JobRecord, load_job
from redraft.jobs.status import Engine
from redraft.jobs.tasks import Task, load_output, recorded
from redraft.questions.plan import Bounds, Brief
from redraft.review.learning.defaults import intent_defaults
from redraft.review.parse import Operation, Reading, Understanding
from redraft.review.queries import history, version_drafts
from redraft.review.revision import gate
from redraft.review.trail import ActionOutcome, Report
from redraft.settings.sections import Role
from redraft.writing.aspects import aspects_named


class FeedbackActivities(Activities):
    @messages.READ_FEEDBACK.defn
    async def read_feedback(self, order: messages.FeedbackRoundInput) -> Reading:
        """Feedback that waits is read in the same call, and its own round finds it in the cache."""
        from redraft.review.feedback.understanding import as_stated, read

        job = await load_job(self.database, order.job_id)
        budget = order.reading_budget
        async with recorded(self.database, Task(budget, job.id, "feedback_reader", 0)) as task:
            model = self.model(job, Role.FEEDBACK, budget, task.id)
            await self.renew_limit(job, order.feedback.max_cost_usd)
            await open_budget(self.database, budget, order.guardrails.round_cost_usd, self.token_limit(job))
            text, stated = order.feedback.text, order.feedback.stated
            task.output = reading = (
                as_stated(text, stated) if stated else await read(self.database, model, text, order.others)
            )
        return reading

    @messages.PLAN_REVISION.defn
    async def plan_revision(self, given: messages.PlanRevisionInput) -> messages.PlanRevisionResult:
        from redraft.review.feedback import planning

        order = given.order
        job = await load_job(self.database, order.job_id)
        try:
            planning.check_worth(order.feedback, given.understanding)
            directive = await self._direct(job, order, given.understanding)
        except planning.NotActedOn as ended:
            return messages.PlanRevisionResult(report=ended.report)
        except (TopicNotCovered, BadInput) as error:
            return messages.PlanRevisionResult(
                report=Report(outcome=ActionOutcome.CLARIFY, message=str(error))
            )
        spent = Decimal(str((await budget_usage(self.database, order.reading_budget)).cost_usd or 0))
        limit = order.guardrails.round_cost_usd * directive.allowances - spent
        await open_budget(self.database, order.name, limit, self.token_limit(job))
        return messages.PlanRevisionResult(directive=directive)

    @messages.COMPARE_VERSIONS.defn
    async def compare_versions(self, given: messages.CompareVersionsInput) -> Report:
        order = given.order
        job = await load_job(self.database, order.job_id)
        after = await judged_draft(self.database, job, given.settling)
        draft_id = f"{order.name}/revision"
        await save_draft(self.database, job.id, draft_id, after)
        before = await load_draft(self.database, order.draft_id)
        bounds = (await load_output(self.database, after.brief_id, Brief)).bounds
        max_drop = order.guardrails.max_score_drop
        return gate(before, after, draft_id, max_drop, bounds, given.quality_target, job.terms.engine)

    @messages.ROUND_COST.defn
    async def round_cost(self, order: messages.RoundCostInput) -> float | None:
        budgets = (order.name, order.reading_budget, *map(order.part_name, range(1, order.parts + 1)))
        usages = await asyncio.gather(*(budget_usage(self.database, name) for name in budgets))
        costs = [usage.cost_usd for usage in usages]
        return None if None in costs else sum(cost or 0 for cost in costs)

    @messages.LAST_HELD_UP.defn
    async def last_held_up(self, workflow_id: str) -> datetime | None:
        return await last_held_up(workflow_id)

    async def _direct(
        self, job: JobRecord, order: messages.FeedbackRoundInput, understanding: Understanding
    ) -> messages.RevisionWork:
        from redraft.review.feedback import planning, revising
        from redraft.review.feedback.arranging import reorder
        from redraft.review.feedback.editing import without

        parse, text = understanding.parse, order.feedback.text
        checked = await load_draft(self.database, order.draft_id)
        brief = (await load_output(self.database, checked.brief_id, Brief)).following(checked.draft.items)
        brief.bounds = Bounds()
        seen = (await load_draft(self.database, order.seen_id)).draft
        has_model = job.terms.engine is Engine.MODEL
        if parse.move:
            order_now = planning.order_after(order.feedback, parse.move, seen, checked.draft)
            reorder(brief, checked.draft, order_now)
            return await self._stored(order, checked, brief)
        adds = parse.operation is Operation.ADD
        named = [] if adds else planning.items_named(order.feedback, parse, seen, checked.draft)
        if not adds and (removed := planning.items_to_remove(named, parse, checked, has_model=has_model)):
            return await self._stored(order, *without(checked, brief, removed))
        if not job.request.unique_content_id:
            raise BadInput(
                "This exam has no course material, which feedback needs to write from. "
                "Edit it by hand, or import it again with its material."
            )
        if adds:
            item_ids = revising.add_slots(brief, checked.draft, text, parse)
        else:
            planning.check_not_own(order.feedback, named, checked.draft)
            item_ids = planning.items_to_rewrite(
                named, checked, order.regenerations, order.guardrails.max_regenerations
            )
        if not has_model:
            planning.check_extractable(parse, checked.draft.display_type)
        rollout = self.settings.learning_rollout
        learned = await intent_defaults(self.database, job.id, text, parse, brief.plan, rollout)
        plan = planning.revision_plan(understanding, checked, item_ids, learned, order.version)
        # New writing needs the whole material, so feedback on a forgotten one asks for it.
        material = await self.whole_material(job)
        closeness = await self.closeness(
            job, parse.topics, material, order.reading_budget, f"{order.name}/plan"
        )
        past = [*await self._shown(job), checked] if parse.operation.writes_afresh else []
        revision = revising.Revision(text, parse, plan.execution_strategy, material, past, closeness)
        brief.request = f"{job.request.prompt}\n\nFeedback on an earlier version: {text}"
        await asyncio.to_thread(revising.rebrief, brief, checked.draft, item_ids, revision)
        assert job.plan is not None
        requested = {*brief.plan.requested, *aspects_named(text), *parse.suggested_parameters.aspects}
        brief.plan.requested = sorted(requested)
        brief.plan.style = plan.parameter_overrides.over(job.plan.style.without(requested))
        directive = await self._stored(order, checked, brief)
        directive.batches = batches([slot for slot in brief.slots if slot.id in item_ids], job.terms)
        directive.plan, directive.panel = plan, job.terms.panel
        return directive

    async def _shown(self, job: JobRecord) -> list[CheckedDraft]:
        """Every version, undone or not, and every revision that was held back; also before a reopening."""
        ids: list[str | None] = []
        for job_id in filter(None, [job.request.reopens, job.id]):
            ids += (await version_drafts(self.database, job_id)).values()
            ids += [entry.draft_id for entry in await history(self.database, job_id)]
        return [await load_draft(self.database, each) for each in dict.fromkeys(ids) if each]

    async def _stored(
        self, order: messages.RevisionInput, base: CheckedDraft, brief: Brief
    ) -> messages.RevisionWork:
        task = Task(
            f"{order.name}/plan",
            order.job_id,
            "feedback_planner",
            0,
            base.brief_id,
            brief,
            revises_brief=True,
        )
        async with recorded(self.database, task):
            await save_draft(self.database, order.job_id, f"{order.name}/base", base)
        return messages.RevisionWork(brief_id=task.id, base_id=f"{order.name}/base")
