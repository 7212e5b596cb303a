"""Importing, checking and repairing someone's own exam, each as a job that is given its first draft.

The questions need distinct ids, and keep their order, points, tags and every source that is `found` or `own`.
With material, any other question is tied to the passage that it quotes or matches. Without, only the rules
run, and no question needs a quote.
"""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from redraft.critics.queries import save_first_draft
from redraft.errors import BadInput
from redraft.exchange.check.exam import OutsideExam
from redraft.exchange.check.grounding import first_draft_of
from redraft.exchange.check.report import CheckReport, report_on
from redraft.jobs.request import JobRequest, Purpose
from redraft.jobs.status import Status
from redraft.materials.scope import load_scope
from redraft.questions.plan import FirstDraft
from redraft.review.document import JobDocument
from redraft.writing.job_settings import with_defaults
from redraft.writing.skills import EXAM, registry
from starter.client.base import BaseClient, File, Files
from starter.client.requests import job_request, new_job_id
from starter.client.results import JobFailed

Exam = File | OutsideExam
Options = Mapping[str, object]

PROMPTS = {Purpose.IMPORT: "Import an exam", Purpose.CHECK: "Check an exam", Purpose.REPAIR: "Repair an exam"}


async def import_exam(
    redraft: BaseClient, given: Exam, materials: Files, options: Options, id: str | None
) -> JobDocument:
    return (await _run(redraft, given, materials, Purpose.IMPORT, options, id))[2]


async def check_exam(
    redraft: BaseClient, given: Exam, materials: Files, options: Options, id: str | None
) -> CheckReport:
    exam, first, job = await _run(redraft, given, materials, Purpose.CHECK, options, id)
    if job.status in (Status.FAILED, Status.CANCELLED):
        raise JobFailed(job)
    return report_on(exam, first, job)


async def repair_exam(
    redraft: BaseClient, given: Exam, materials: Files, options: Options, id: str | None
) -> JobDocument:
    exam, _, job = await _run(redraft, given, materials, Purpose.REPAIR, options, id)
    if unquoted := sum(not question.source.evidence for question in exam.questions):
        redraft.observer.notify(
            f"{unquoted} of the questions quoted nothing, so their evidence was searched for."
        )
    return job


def request_to(purpose: Purpose, options: Options) -> JobRequest:
    """With placeholders for its materials and its first draft."""
    fixed = {"check_only": purpose is not Purpose.REPAIR, "review": purpose is not Purpose.CHECK}
    return job_request(PROMPTS[purpose], {**options, **fixed, "first_draft": "pending"})


async def start_from(
    redraft: BaseClient,
    exam: OutsideExam,
    request: JobRequest,
    purpose: Purpose,
    materials: Files | None = None,
) -> tuple[FirstDraft, JobRequest]:
    """Ties the exam to the materials, stores it, and prepares a request that names it."""
    settings, database = redraft.settings, redraft.database
    if purpose is not Purpose.IMPORT:
        request = with_defaults(request, settings)
        if request.enabled_critics == []:
            raise BadInput("No critic is enabled, so nothing would be checked. Add --critics fact,quality.")
    request = await redraft.prepare(request, materials)
    exam.language = request.language or exam.language
    skill = registry(settings.skills)[EXAM.name].model_copy(update={"supports_critic": True})
    scope = await load_scope(database, request.selections) if request.selections else []
    first = await asyncio.to_thread(first_draft_of, exam, scope, skill, mend_pages=not request.check_only)
    if not (request.check_only or request.providers or settings.temporal_address):
        first.warnings.append("No model is set, so no question was changed. Set one with `redraft init`.")
    request.first_draft = await save_first_draft(database, first)
    return first, request


async def _run(
    redraft: BaseClient, given: Exam, materials: Files, purpose: Purpose, options: Options, id: str | None
) -> tuple[OutsideExam, FirstDraft, JobDocument]:
    from redraft.exchange.check.reading import read_exam

    request = request_to(purpose, options)
    exam = given if isinstance(given, OutsideExam) else await asyncio.to_thread(read_exam, Path(given))
    job_id = new_job_id(redraft.space, id)
    if purpose is Purpose.IMPORT and not materials:
        request.unique_content_id = []
    first, request = await start_from(redraft, exam, request, purpose, materials)
    return exam, first, await redraft.run_prepared(job_id, request)
