"""The page on which someone's own exam is imported or checked."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from redraft.exchange.check.reading import ENDINGS as EXAM_ENDINGS
from redraft.materials.formats import ENDINGS
from redraft.materials.queries import list_materials
from starter.web.api.site import SiteDep
from starter.web.pages.rendering import page

router = APIRouter(include_in_schema=False)


@router.get("/import")
async def import_page(site: SiteDep) -> HTMLResponse:
    return page(
        "import.html",
        materials=await list_materials(site.database),
        exam_endings=EXAM_ENDINGS,
        endings=ENDINGS,
    )
