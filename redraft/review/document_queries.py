"""Puts a job's document together from its records."""

from redraft.critics.checked import CheckedDraft
from redraft.critics.queries import load_draft
from redraft.critics.shortfalls import rows_met
from redraft.critics.summary import CriticSummary, Visualization, checkers, summarise, visualise
from redraft.errors import NotFound
from redraft.jobs.budgets import cost_limit
from redraft.jobs.ledger import job_usage, spent_so_far
from redraft.jobs.records import JobRecord, load_job
from redraft.jobs.status import Engine, Usage
from redraft.jobs.tasks import load_output, steps_of
from redraft.materials.queries import material_info
from redraft.questions.content import content_of
from redraft.questions.plan import Brief, Plan
from redraft.questions.specifications import Specification, by_type_and_level, total_points
from redraft.review.document import DebugInfo, FinalResult, JobDocument, LearnedDefaults, PlanView, ReviewView
from redraft.review.queries import history, version_drafts
from redraft.review.revision import changes
from redraft.review.trail import Entry
from redraft.review.undoing import standing_changes
from redraft.settings.sections import Refinement
from redraft.store.database import Database
from redraft.writing.coverage import Coverage, Outline, coverage


async def job_document(database: Database, job_id: str, version: int | None = None) -> JobDocument:
    """The job with its latest content, or with an earlier version's."""
    job = await load_job(database, job_id)
    drafts = await version_drafts(database, job_id)
    if version is not None and version not in drafts:
        raise NotFound(f"Job {job_id} has no version {version}: it has {len(drafts)}.")
    shown = version or job.version or 1
    draft_id = drafts.get(shown, job.draft_id)
    checked = await load_draft(database, draft_id) if draft_id else None
    usage = await (spent_so_far if job.at_work else job_usage)(database, job_id)
    review = await _review(database, job, checked, drafts.get(shown - 1))
    return JobDocument(
        job_id=job.id,
        status=job.status,
        stop_reason=job.stop_reason,
        engine=job.terms.engine,
        error=job.error,
        warnings=job.warnings,
        created_at=job.created_at,
        identity=job.identity,
        request=job.request,
        progress=job.progress,
        plan=_plan(job.plan) if job.plan else None,
        learned_defaults=_learned_defaults(job, review.history, shown),
        final_result=await _result(database, job, checked, shown) if checked else None,
        coverage=await _coverage(database, job, checked) if checked else [],
        critic_summary=summarise(checked)
        if checked
        else CriticSummary(enabled_critics=job.terms.standards.critics),
        visualization_data=visualise(checked) if checked else Visualization(),
        review=review,
        usage=usage,
        max_cost_usd=float(await cost_limit(database, job_id) or job.terms.max_cost_usd),
        debug_info=await _debug_info(database, job, usage) if job.request.debug_mode else None,
        file_names=await _file_names(database, checked) if checked else {},
    )


async def _file_names(database: Database, checked: CheckedDraft) -> dict[str, str]:
    cited = {question.source.material_id for question in checked.draft.questions}
    infos = [await material_info(database, material_id) for material_id in cited if material_id]
    return {info.material_id: info.file_name for info in infos if info}


async def _review(
    database: Database, job: JobRecord, shown: CheckedDraft | None, before_id: str | None
) -> ReviewView:
    entries = await history(database, job.id)
    review = ReviewView(
        state=job.review_state,
        version=job.version,
        expires_at=job.review_expires_at,
        history=entries,
        can_undo=job.is_open and bool(standing_changes(entries)),
        reopens=job.request.reopens,
        reopened_as=job.reopened_as,
    )
    if shown and before_id:
        review.changes = changes((await load_draft(database, before_id)).draft, shown.draft)
    held = [each.draft_id for each in entries if each.held_back and each.version == job.version]
    if held and held[-1] and job.draft_id and job.is_open:
        review.held_back = changes(
            (await load_draft(database, job.draft_id)).draft, (await load_draft(database, held[-1])).draft
        )
    return review


async def _coverage(database: Database, job: JobRecord, checked: CheckedDraft) -> list[Coverage]:
    while job.request.reopens:
        job = await load_job(database, job.request.reopens)
    return coverage(await load_output(database, f"{job.id}/outline", Outline), checked.draft)


def _plan(plan: Plan) -> PlanView:
    return PlanView(
        skill=plan.skill.name,
        title=plan.title,
        difficulty=plan.difficulty,
        topics=plan.topics,
        parts=plan.parts,
        understood=plan.understood,
    )


def _learned_defaults(job: JobRecord, entries: list[Entry], shown: int) -> list[LearnedDefaults]:
    """Those of each version up to the one shown. Only a model follows them."""
    if not job.plan or job.terms.engine is not Engine.MODEL:
        return []
    by_draft = {entry.draft_id: entry.plan.learned for entry in entries if entry.plan and entry.draft_id}
    by_version = {1: job.plan.style}
    for entry in entries:
        if entry.version and entry.made_version and entry.draft_id in by_draft:
            by_version[entry.version] = by_draft.pop(entry.draft_id)
    return [
        LearnedDefaults(version=version, parameters=style)
        for version, style in by_version.items()
        if version <= shown and style.aspects
    ]


async def _result(database: Database, job: JobRecord, checked: CheckedDraft, version: int) -> FinalResult:
    changed = [each.number for each in checked.iterations if any(repair.kept for repair in each.repairs)]
    return FinalResult(
        title=checked.draft.title,
        display_type=checked.draft.display_type,
        language=checked.draft.language,
        iteration=max(changed, default=1),
        version=version,
        content=content_of(checked.draft, checkers(checked)),
        total_points=total_points(questions) if (questions := checked.draft.questions) else None,
        specifications=await _specifications(database, job, checked) if questions else [],
    )


async def _specifications(database: Database, job: JobRecord, checked: CheckedDraft) -> list[Specification]:
    if not (job.plan and job.plan.rows):
        return by_type_and_level(checked.draft, job.plan.parts if job.plan else [])
    return rows_met(checked, await load_output(database, checked.brief_id, Brief), job.terms.engine)


async def _debug_info(database: Database, job: JobRecord, usage: Usage) -> DebugInfo:
    strategy = job.plan.skill.refinement_strategy if job.plan else None
    if strategy is Refinement.PARTIAL and not job.terms.partial_refinement:
        strategy = Refinement.FULL
    return DebugInfo(
        generation_history=await steps_of(database, job.id),
        rag_cache_used=job.terms.rag_cache,
        total_tokens=usage.prompt_tokens + usage.completion_tokens,
        total_cost_usd=usage.cost_usd,
        skill_used=job.plan.skill.name if job.plan else None,
        refinement_strategy=strategy,
    )
