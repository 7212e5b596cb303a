"""A class's results."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel, Field
from starlette.formparsers import MultiPartParser

from redraft.results.repair import Repair
from redraft.results.report import MAX_FILE_BYTES, Results
from redraft.review.actions import Number
from starter.web.api.parameters import Id, name_of
from starter.web.api.preconditions import STARTS_WORK
from starter.web.api.site import SiteDep

# An upload past this size goes to a temporary file, and students' names are not to touch the disk.
MultiPartParser.spool_max_size = 2 * MAX_FILE_BYTES

router = APIRouter(prefix="/jobs/{job_id}/results", tags=["results"])


class Flagged(BaseModel, extra="forbid"):
    questions: list[Number] = Field(
        [], max_length=1000, description="Only these, and not all that are flagged."
    )


@router.post("", status_code=201)
async def upload_results(
    site: SiteDep,
    job_id: Id,
    file: UploadFile,
    version: Annotated[
        int | None, Form(ge=1, le=1_000_000, description="The one that students took.")
    ] = None,
    order: Annotated[
        str | None, Form(description="The job's question for each of the file's: 3,1,2.")
    ] = None,
    form: Annotated[str | None, Form(description="The form that everyone had.")] = None,
) -> Results:
    """Reads a sheet of results. The figures are kept, and the file is not."""
    name = name_of(file) or "The file"
    return await site.redraft.results(
        job_id, name, data=await file.read(), version=version, order=order, form=form
    )


@router.get("")
async def get_results(site: SiteDep, job_id: Id) -> Results:
    return await site.redraft.results(job_id)


@router.post("/repair", dependencies=STARTS_WORK)
async def repair_flagged(site: SiteDep, job_id: Id, flagged: Flagged | None = None) -> Repair:
    """Sends each flagged question's figures as feedback, and answers when the last round has ended."""
    return await site.redraft.repair_flagged(job_id, flagged.questions if flagged else [])
