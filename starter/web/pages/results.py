"""The page of a job's results. It only reads: its script acts through the HTTP API."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from redraft.critics.queries import load_draft
from redraft.errors import NotFound
from redraft.results.queries import latest_results
from redraft.review.document_queries import job_document
from redraft.review.queries import version_drafts
from starter.web.api.parameters import JobId
from starter.web.api.site import SiteDep
from starter.web.pages.rendering import page

router = APIRouter(include_in_schema=False)


@router.get("/jobs/{job_id}/results")
async def results_page(site: SiteDep, job_id: JobId) -> HTMLResponse:
    try:
        job = await job_document(site.database, job_id)
    except NotFound:
        return page("missing.html", 404, job_id=job_id)
    found = await latest_results(site.database, job_id)
    taken = (await version_drafts(site.database, job_id)).get(found.version) if found else None
    items = (await load_draft(site.database, taken)).draft.by_id if taken else {}
    return page("results.html", job=job, found=found, questions=items)
