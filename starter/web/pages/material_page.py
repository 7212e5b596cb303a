"""A quote on the picture of its PDF page."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path
from fastapi.responses import HTMLResponse

from redraft.review.document_queries import job_document
from starter.client.material_pages import pages_of_quote
from starter.web.api.parameters import JobId
from starter.web.api.site import SiteDep
from starter.web.pages.rendering import page
from starter.web.pages.sheet import sheet_of

_Number = Annotated[int, Path(ge=1, le=10**6)]

router = APIRouter(include_in_schema=False)


@router.get("/jobs/{job_id}/versions/{version}/items/{item}/quotes/{quote}")
async def material_page(
    site: SiteDep, job_id: JobId, version: _Number, item: _Number, quote: _Number
) -> HTMLResponse:
    job = await job_document(site.database, job_id)
    # A job that stopped before its review has a draft, but no version on record.
    if job.final_result and job.final_result.version != version:
        job = await job_document(site.database, job_id, version)
    sheet = await sheet_of(site.database, job, in_order=True)
    try:
        card = sheet.cards[item - 1]
        source = card.item.sources[quote - 1]
    except IndexError:
        raise HTTPException(404) from None
    if not source.found:
        raise HTTPException(404)
    passage = sheet.passages.get(source.passage_id or "")
    return page(
        "material_page.html",
        job=job,
        card=card,
        source=source,
        found=await pages_of_quote(site.database, source, passage),
        spoken=sheet.languages.get(source.material_id or "", ""),
    )
