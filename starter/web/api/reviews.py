"""A person's actions on a draft. Each answers with the job once its entry is stored."""

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from redraft.fields import Name, Seconds
from redraft.jobs.records import load_job
from redraft.review.actions import Approve, Edit, Feedback, Number, Reject, Take
from redraft.review.document import JobDocument
from redraft.settings.access import SpaceRole
from starter.web.api.parameters import Id, JobId, KeyedJobId
from starter.web.api.preconditions import STARTS_WORK
from starter.web.api.site import SiteDep

router = APIRouter(prefix="/jobs/{job_id}", tags=["review"], dependencies=STARTS_WORK)


class Reopen(BaseModel, extra="forbid"):
    version: Number | None = None
    user_id: Name | None = None
    review_timeout_seconds: Seconds | None = None


@router.post("/approve")
async def approve(site: SiteDep, job_id: Id, action: Approve | None = None) -> JobDocument:
    return await site.redraft.send(job_id, action or Approve())


@router.post("/reject")
async def reject(site: SiteDep, job_id: JobId, action: Reject | None = None) -> JobDocument:
    """Undoes the last change. On a first draft, or with the scope `job`, an approver ends the job by it."""
    action = action or Reject()
    if not site.may(SpaceRole.APPROVER):
        job = await load_job(site.database, job_id)
        if action.scope == "job" or (action.scope is None and job.version == 1):
            raise HTTPException(
                403, "Rejecting a job needs the role approver. An author can undo a revision."
            )
        # The version may change before the action arrives.
        action.scope = "revision"
    return await site.redraft.send(job_id, action)


@router.post("/feedback")
async def feedback(site: SiteDep, job_id: Id, action: Feedback) -> JobDocument:
    """Answers when the round has ended. Its outcome is in `review.history`."""
    return await site.redraft.send(job_id, action)


@router.post("/edit")
async def edit(site: SiteDep, job_id: Id, action: Edit) -> JobDocument:
    """Changes, adds, moves, swaps or deletes a question, retitles the whole, or undoes the last change."""
    return await site.redraft.send(job_id, action)


@router.post("/take")
async def take(site: SiteDep, job_id: Id, action: Take | None = None) -> JobDocument:
    """Adopts the revision that was rolled back for quality."""
    return await site.redraft.send(job_id, action or Take())


@router.post("/reopen", status_code=201)
async def reopen(site: SiteDep, job_id: Id, new_id: KeyedJobId, action: Reopen | None = None) -> JobDocument:
    """Answers with the job that reviews this closed job's last version. Asked twice, it is the same job."""
    return await site.redraft.reopen(job_id, id=new_id, **dict(action or Reopen()))
