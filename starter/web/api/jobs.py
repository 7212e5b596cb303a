"""Starting, reading, listing and cancelling jobs."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Query, UploadFile
from pydantic import BaseModel, Field

from redraft.fields import Name
from redraft.jobs.request import JobRequest
from redraft.jobs.status import ReviewState, Status
from redraft.questions.blueprint import Row
from redraft.review.document import JobDocument
from redraft.writing.blueprint.files import blueprint_in
from redraft.writing.estimate import Estimate
from starter.client.estimates import estimate_job
from starter.client.results import Listing
from starter.web.api.parameters import Id, KeyedJobId, Version, name_of
from starter.web.api.preconditions import STARTS_WORK, sound_json
from starter.web.api.site import SiteDep

MAX_SEARCH_CHARACTERS = 200

_OPERATORS_FIELDS = ("providers", "endpoints", "experiment")

router = APIRouter(tags=["jobs"])


class JobFilter(BaseModel, extra="forbid"):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=10**9)
    review_state: ReviewState | None = None
    status: Status | None = None
    user_id: Id | None = None
    search: str = Field(
        "", max_length=MAX_SEARCH_CHARACTERS, description="Words of the title, request or id."
    )


class Blueprint(BaseModel):
    rows: list[Row]
    warnings: list[str]


class Cancel(BaseModel, extra="forbid"):
    user_id: Name | None = None


class JobPage(BaseModel):
    jobs: list[Listing]
    next_offset: int | None = Field(description="The `offset` of the next page; null on the last.")


@router.post("/jobs", status_code=201, dependencies=STARTS_WORK)
async def start_job(site: SiteDep, keyed_id: KeyedJobId, request: JobRequest) -> JobDocument:
    """Answers as soon as the job is recorded, and does not wait for its draft."""
    site.refuse_operators_fields(request, *_OPERATORS_FIELDS)
    return await site.redraft.start(request, keyed_id)


@router.post("/estimates", dependencies=[Depends(sound_json)])
async def estimate(site: SiteDep, request: JobRequest) -> Estimate:
    """What this job is likely to take. It starts nothing, and calls no model."""
    site.refuse_operators_fields(request, *_OPERATORS_FIELDS)
    return await estimate_job(site.settings, site.database, await site.redraft.prepare(request))


@router.post("/blueprints")
async def read_blueprint(file: UploadFile) -> Blueprint:
    """The rows of a spreadsheet or YAML file, for a job's `blueprint`. Nothing is stored."""
    warnings: list[str] = []
    rows = await asyncio.to_thread(blueprint_in, name_of(file), await file.read(), warnings.append)
    return Blueprint(rows=rows, warnings=warnings)


@router.get("/jobs")
async def list_jobs(site: SiteDep, query: Annotated[JobFilter, Query()]) -> JobPage:
    """The newest first."""
    found = await site.redraft.list(query.limit + 1, **query.model_dump(exclude={"limit"}))
    more = len(found) > query.limit
    return JobPage(jobs=found[: query.limit], next_offset=query.offset + query.limit if more else None)


@router.get("/jobs/{job_id}")
async def read_job(site: SiteDep, job_id: Id, version: Version = None) -> JobDocument:
    return await site.redraft.show(job_id, version=version)


@router.post("/jobs/{job_id}/cancel", dependencies=STARTS_WORK)
async def cancel_job(site: SiteDep, job_id: Id, action: Cancel | None = None) -> JobDocument:
    """Answers when the job has stopped. What it has written is kept."""
    return await site.redraft.cancel(job_id, user_id=action.user_id if action else None)
