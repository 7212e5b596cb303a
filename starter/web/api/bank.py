"""Searching approved questions, and assembling an exam from them."""

from typing import Annotated

from fastapi import APIRouter, Query

from redraft.bank.assembly import Assembly
from redraft.bank.question import Found, Search
from redraft.review.document import JobDocument
from starter.client import bank
from starter.web.api.parameters import KeyedJobId
from starter.web.api.preconditions import STARTS_WORK
from starter.web.api.site import SiteDep

router = APIRouter(tags=["bank"])


@router.get("/bank")
async def search_bank(site: SiteDep, search: Annotated[Search, Query()]) -> Found:
    """Approved questions, the latest first."""
    return await bank.find_questions(site.database, search)


@router.post("/assemblies", status_code=201, dependencies=STARTS_WORK)
async def assemble(site: SiteDep, keyed_id: KeyedJobId, order: Assembly) -> JobDocument:
    """Answers as soon as the job is recorded. With `fill`, that is after the gaps have been written."""
    return await bank.assemble(site.redraft, order, keyed_id, detach=True)
