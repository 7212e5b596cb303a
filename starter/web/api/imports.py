"""Importing and checking someone's own exam."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Form, UploadFile
from pydantic import BaseModel, Field

from redraft.errors import BadInput, Refused, error_of
from redraft.exchange.check.exam import OutsideExam
from redraft.exchange.check.reading import MAX_BYTES, exam_in
from redraft.exchange.check.report import CheckReport, report_on
from redraft.fields import Dollars, LanguageTag, Name
from redraft.jobs.request import MAX_MATERIALS, JobRequest, Purpose
from redraft.jobs.status import Status
from redraft.questions.plan import FirstDraft
from redraft.review.document import JobDocument
from redraft.settings.sections import Mode
from starter.client.checks import request_to, start_from
from starter.web.api.parameters import KeyedJobId, name_of
from starter.web.api.preconditions import can_work
from starter.web.api.site import Site, SiteDep

router = APIRouter(tags=["imports"], dependencies=[Depends(can_work)])


class CheckForm(BaseModel, extra="forbid"):
    file: UploadFile = Field(description="The exam. Its name tells the format.")
    unique_content_id: list[Name] = Field([], max_length=MAX_MATERIALS, description="Once for each material.")
    language: LanguageTag | None = None
    critic_mode: Mode | None = None
    max_cost_usd: Dollars | None = None
    user_id: Name | None = None


class ImportForm(CheckForm):
    fix: bool = Field(False, description="Make the smallest change to each question that fails.")


@router.post("/imports", status_code=201)
async def import_exam(
    site: SiteDep, keyed_id: KeyedJobId, form: Annotated[ImportForm, Form(media_type="multipart/form-data")]
) -> JobDocument:
    """Answers as soon as the job is recorded. What could not be read will be in its `warnings`."""
    _, _, request = await _prepared(site, form, Purpose.REPAIR if form.fix else Purpose.IMPORT)
    return await site.redraft.start(request, keyed_id)


@router.post("/checks")
async def check_exam(
    site: SiteDep, keyed_id: KeyedJobId, form: Annotated[CheckForm, Form(media_type="multipart/form-data")]
) -> CheckReport:
    """Answers when the critics have finished. It changes nothing, and opens no review."""
    exam, first, request = await _prepared(site, form, Purpose.CHECK)
    job = await site.redraft.show((await site.redraft.start(request, keyed_id)).job_id, wait=True)
    if job.status in (Status.FAILED, Status.CANCELLED):
        raise (
            error_of(job.error.type, job.error.message) if job.error else Refused("The check was cancelled.")
        )
    return report_on(exam, first, job)


async def _prepared(
    site: Site, form: CheckForm, purpose: Purpose
) -> tuple[OutsideExam, FirstDraft, JobRequest]:
    """A material is named by its id alone, never by a path on this machine."""
    request = request_to(purpose, form.model_dump(exclude={"file", "fix", "unique_content_id"}))
    request.unique_content_id = form.unique_content_id
    if purpose is not Purpose.IMPORT and not form.unique_content_id:
        raise BadInput("unique_content_id: name the course material to check the exam against.")
    exam = await asyncio.to_thread(exam_in, name_of(form.file), await form.file.read(MAX_BYTES + 1))
    return exam, *await start_from(site.redraft, exam, request, purpose)
