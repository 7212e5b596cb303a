"""Checks a round's draft by rule and by model, and keeps the best of it."""

import asyncio
from datetime import UTC, datetime

from activities.base import Activities
from activities.messages.loop import (
    CHECK_RULES,
    CRITIQUE,
    KEEP_BEST,
    CheckRulesInput,
    CheckRulesResult,
    CritiqueInput,
    CritiqueResult,
    KeepBestInput,
)
from activities.writing import with_critiques, written_items
from redraft.critics.assembly import assemble, critic_batches, suspects
from redraft.critics.checked import CheckedDraft, Iteration, compare, improved, keep_best
from redraft.critics.checking import with_gaps_marked, with_rules
from redraft.critics.critic import Submission
from redraft.critics.loop import Round, Standing, standing
from redraft.critics.parts import item_critic_batches, needs_whole_draft, passed_alone
from redraft.critics.queries import save_best_draft, save_draft, shared_draft
from redraft.critics.registry import CRITICS
from redraft.critics.replacing import replacements
from redraft.critics.verdict import Verdict, Verdicts
from redraft.jobs.progress import note_progress, ready_items
from redraft.jobs.records import JobRecord
from redraft.jobs.status import ItemState, Progress
from redraft.jobs.tasks import Task, recorded, with_output
from redraft.questions.plan import Brief
from redraft.settings.sections import Role
from redraft.store.database import Database


async def judged_draft(database: Database, job: JobRecord, settling: KeepBestInput) -> CheckedDraft:
    """The round's draft with what its critics said."""
    checked = await shared_draft(database, settling.record_id("draft"))
    return with_gaps_marked(await with_critiques(database, checked, settling.critic_tasks), job.terms.engine)


def _task_id(given: CritiqueInput, critic: str, item_ids: list[str]) -> str:
    name = f"{critic}_critic/{item_ids[0]}"
    return f"{given.part_id}/{name}" if given.part_id else given.record_id(name)


class CriticActivities(Activities):
    @CHECK_RULES.defn
    async def check_rules(self, given: CheckRulesInput) -> CheckRulesResult:
        job, brief, base = await self._records(given)
        written = {task_id: await written_items(self.database, task_id) for task_id in given.writing_tasks}
        critics = job.terms.standards.critics if brief.plan.skill.supports_critic else []
        checked = assemble(brief, given.brief_id, critics, base, written)
        if not checked.draft.items:
            return CheckRulesResult(items=0)
        checked = with_gaps_marked(await self._with_rules(job, brief, base, checked), job.terms.engine)
        await save_draft(self.database, job.id, given.record_id("draft"), checked)
        for task_id, items in written.items():
            if critics and items:
                task = Task(f"{task_id}/rules", job.id, "rule_checks", given.iteration, task_id)
                async with recorded(self.database, task):
                    found = {item.id: Verdict(findings=checked.verdicts[item.id].findings) for item in items}
                    task.output = ruled = Verdicts(items=found)
                    task.passed = ruled.passed
        return CheckRulesResult(
            items=len(checked.draft.items),
            failed=[item_id for item_id, verdict in checked.verdicts.items() if verdict.rule_failures],
            for_critics=critic_batches(checked),
        )

    @CRITIQUE.defn
    async def critique(self, given: CritiqueInput) -> CritiqueResult:
        job, brief = await self.round_records(given)
        checked = await shared_draft(self.database, given.part_id or given.record_id("draft"))
        if not given.part_id:
            await note_progress(self.database, job, Progress(step="checking", iteration=given.iteration))
        task_id, writer = _task_id(given, given.critic, given.item_ids), checked.writers[given.item_ids[0]]
        task = Task(task_id, job.id, f"{given.critic}_critic", given.iteration, writer)
        async with recorded(self.database, task):
            model = self.model(job, Role.CRITIC, given.budget_id, task.id)
            assert model is not None
            items = [item for item in checked.draft.items if item.id in given.item_ids]
            others = [item for item in checked.draft.items if item.id not in given.item_ids]
            brief = brief.following(checked.draft.items)
            submission = Submission(items, brief, job.terms.standards, others, checked.used_ideas)
            said = await CRITICS[given.critic].judge(model, submission)
            verdicts = {item_id: Verdict(evaluations=evaluations) for item_id, evaluations in said.items()}
            task.output = judged = Verdicts(items=verdicts)
            task.passed = judged.passed
        failed = {
            item_id: verdict.failed_criteria for item_id, verdict in verdicts.items() if not verdict.passed
        }
        if not CRITICS[given.critic].whole_draft:
            await self._note_checked(job, brief, checked, given)
        at_fault = [item_id for item_id, own in said.items() if any(each.idea_at_fault for each in own)]
        return CritiqueResult(task_id=task.id, failed=failed, idea_at_fault=at_fault)

    @KEEP_BEST.defn
    async def keep_best(self, settling: KeepBestInput) -> Standing:
        job, brief, base = await self._records(settling)
        best = judged = await judged_draft(self.database, job, settling)
        repairs = compare(base, best) if base else []
        if base and not all(repair.kept for repair in repairs):
            # Old and new items now stand together for the first time, and may clash.
            mixed = await self._with_rules(job, brief, base, keep_best(base, best, repairs))
            best = with_gaps_marked(mixed, job.terms.engine)
        now = datetime.now(UTC)
        ended = Iteration(
            number=settling.iteration,
            ended_at=now,
            duration_ms=max(0, round((now - settling.started_at).total_seconds() * 1000)),
            passed=best.passed,
            verdicts=best.verdicts,
            task=best.task,
            repairs=repairs,
            rated=any(verdict.mean_rating for verdict in best.verdicts.values()),
        )
        best = best.model_copy(update={"iterations": [*best.iterations, ended]})
        draft_id = settling.record_id("best")
        await save_best_draft(self.database, job.id, draft_id, best)
        replaced = replacements(best, brief)
        now_standing = standing(
            draft_id,
            best,
            brief,
            job.terms,
            improved=not base or improved(base, best),
            unrated=judged.unrated or best.unrated,
            has_spares=bool(replaced),
        )
        now_standing.needing_whole = [
            item_id
            for item_id, verdict in best.verdicts.items()
            if item_id in replaced or needs_whole_draft(verdict)
        ]
        return now_standing

    async def _note_checked(
        self, job: JobRecord, brief: Brief, checked: CheckedDraft, given: CritiqueInput
    ) -> None:
        """Each critic looks after it has stored its opinion, so the last one to end finds them all."""
        batches = [batch for batch in item_critic_batches(checked) if {*batch.item_ids} & {*given.item_ids}]
        task_ids = [_task_id(given, batch.critic, batch.item_ids) for batch in batches]
        judged = await with_critiques(self.database, checked, await with_output(self.database, task_ids))
        passed = [
            item
            for item in judged.draft.items
            if item.id in given.item_ids and passed_alone(judged.verdicts[item.id])
        ]
        if items := ready_items(passed, brief.slots, ItemState.CHECKED):
            await note_progress(
                self.database, job, Progress(step="checking", iteration=given.iteration, items=items)
            )

    async def _records(self, round: Round) -> tuple[JobRecord, Brief, CheckedDraft | None]:
        return (
            *await self.round_records(round),
            await shared_draft(self.database, round.base_id) if round.base_id else None,
        )

    async def _with_rules(
        self, job: JobRecord, brief: Brief, base: CheckedDraft | None, checked: CheckedDraft
    ) -> CheckedDraft:
        material = await self.material(job)
        return await asyncio.to_thread(
            with_rules, checked, brief, material, job.terms.standards, suspects(base, checked)
        )
