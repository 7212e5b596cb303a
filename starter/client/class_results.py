"""Reading a class's results, and repairing what they flag. The file is read here, and reaches no workflow."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path

from redraft.critics.queries import load_draft
from redraft.errors import BadInput, NotFound, Refused
from redraft.jobs.records import JobRecord, load_job
from redraft.jobs.status import Engine
from redraft.jobs.tasks import load_output
from redraft.materials.queries import material_info
from redraft.questions.draft import Question
from redraft.questions.plan import Brief
from redraft.results.analysis import Exam, analyse
from redraft.results.queries import last_read, latest_results, save_results
from redraft.results.repair import QuestionRepair, Repair, feedback_on
from redraft.results.report import MAX_FILE_BYTES, Results
from redraft.review.actions import Feedback
from redraft.review.document import JobDocument
from redraft.review.queries import version_drafts
from redraft.review.trail import ActionOutcome, Entry
from redraft.sheets import file_bytes
from redraft.store.database import Database
from starter.client.requests import job_id_in


async def read_results(
    database: Database,
    job_id: str,
    file: str | os.PathLike[str] | None,
    data: bytes | None,
    *,
    version: int | None,
    order: str | None,
    form: str | None,
) -> Results:
    job_id = job_id_in(database.space, job_id)
    if file is None:
        if version or order or form:
            raise BadInput("A version, an order or a form says how to read a file, so name the file too.")
        return await _stored_results(database, job_id)
    name, data = Path(file).name, file_bytes(Path(file), MAX_FILE_BYTES) if data is None else data
    exam = await _exam(database, await load_job(database, job_id), version)
    last = await last_read(database, job_id)
    same = last if last and last.version == exam.version else None
    found = await asyncio.to_thread(analyse, exam, name, data, order=order, form=form, last=same)
    if last and not same and not version:
        found.warnings.append(
            f"These were read against version {exam.version}, and the last results against {last.version}. "
            "If the students took that one, name it."
        )
    if found != last:
        await save_results(database, found, exam.questions)
    return await _stored_results(database, job_id)


async def _stored_results(database: Database, job_id: str) -> Results:
    await load_job(database, job_id)
    if not (found := await latest_results(database, job_id)):
        raise NotFound(f"Job {job_id} has no results yet. Give it a file of them first.")
    return found


async def repair_flagged(
    database: Database,
    job_id: str,
    numbers: Collection[int],
    reopen: Callable[[str], Awaitable[JobDocument]],
    act: Callable[[str, Feedback], Awaitable[Entry]],
) -> Repair:
    """A round of feedback for each. A question that has changed since the exam is left alone."""
    job_id = job_id_in(database.space, job_id)
    found = await _stored_results(database, job_id)
    flagged = [each for each in found.flagged if not numbers or each.question_number in numbers]
    if sound := set(numbers) - {each.question_number for each in flagged}:
        raise BadInput(f"Question {min(sound)} is not flagged. Give feedback on it in your own words.")
    job = await load_job(database, job_id)
    taken = {each.id: each for each in (await _exam(database, job, found.version)).questions}
    while job.reopened_as:
        job = await load_job(database, job.reopened_as)
    obstacle = await _obstacle(database, job)
    repairs = []
    for figures in flagged:
        named = figures.model_dump(include={"question_id", "question_number"})
        job = await load_job(database, job.id)
        if not (number := _number_of(taken[figures.question_id], await _exam(database, job, None))):
            message = "It has been changed or deleted since the exam."
            repairs.append(QuestionRepair(**named, outcome=ActionOutcome.SKIPPED, message=message))
            continue
        if obstacle:
            repairs.append(QuestionRepair(**named, outcome=ActionOutcome.REFUSED, message=obstacle))
            continue
        if not job.is_open or job.overdue:
            job = await load_job(database, (await reopen(job.id)).job_id)
        feedback = feedback_on(figures, number).model_copy(update={"version": job.version})
        try:
            entry = await act(job.id, feedback)
            repairs.append(QuestionRepair(**named, outcome=entry.outcome, message=entry.message))
        except Refused as refusal:
            repairs.append(QuestionRepair(**named, outcome=ActionOutcome.REFUSED, message=str(refusal)))
    return Repair(job_id=job.id, questions=repairs)


async def _obstacle(database: Database, job: JobRecord) -> str:
    """Why none of the job's questions can be repaired, so that it is not reopened in vain."""
    if not (selections := job.request.selections):
        return "A repair needs course material, and this exam has none. Import it again with its material."
    for selection in selections:
        if not await material_info(database, selection.name):
            return (
                f"A repair needs the material {selection.name}, which was forgotten. Ingest its file again."
            )
    if job.terms.engine is not Engine.MODEL:
        return (
            "A repair needs a model, and this job was made without one. You can edit the question yourself."
        )
    return ""


def _number_of(taken: Question, exam: Exam) -> int | None:
    same = (
        at for at, each in enumerate(exam.questions, 1) if (each.id, each.as_set) == (taken.id, taken.as_set)
    )
    return next(same, None)


async def _exam(database: Database, job: JobRecord, version: int | None) -> Exam:
    drafts = await version_drafts(database, job.id)
    if version is not None and version not in drafts:
        raise NotFound(f"Job {job.id} has no version {version}: it has {len(drafts)}.")
    version = version or job.version or 1
    draft_id = drafts.get(version, job.draft_id)
    checked = await load_draft(database, draft_id) if draft_id else None
    if not checked or not checked.draft.questions:
        raise BadInput(f"Job {job.id} has no questions, so it can have no results.")
    ideas = (await load_output(database, checked.brief_id, Brief)).ideas
    return Exam(job.id, version, checked.draft.questions, {each.idea_id: each.statement for each in ideas})
