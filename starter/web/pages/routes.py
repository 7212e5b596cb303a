"""The first page, the list, a job's page, and their files. They only read: scripts act through the API."""

from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import FileResponse, HTMLResponse

from redraft.errors import NotFound
from redraft.jobs.records import JobRecord, find_job, list_jobs, load_job
from redraft.jobs.request import MAX_PROMPT_CHARACTERS, MAX_QUESTIONS
from redraft.jobs.status import ReviewState, Status
from redraft.languages import LANGUAGES
from redraft.materials.formats import ENDINGS
from redraft.materials.queries import list_materials, times_added
from redraft.questions.plan import Difficulty
from redraft.review.authors import objection_to_approver
from redraft.review.document import JobDocument
from redraft.review.document_queries import job_document
from redraft.settings.access import SpaceRole
from redraft.settings.sections import DisplayType, Role
from redraft.spaces import id_in
from redraft.store.database import Database
from starter.web.api.jobs import MAX_SEARCH_CHARACTERS
from starter.web.api.parameters import Id, JobId
from starter.web.api.site import Site, SiteDep
from starter.web.pages.chart import chart_of
from starter.web.pages.rendering import page
from starter.web.pages.sheet import sheet_of
from starter.web.pages.translation import ENGLISH, N_, gettext, language_name, page_language
from starter.web.pages.wording import current_warnings

_GLANCE = 8
_PAGE = 25
_TO_AVOID = 50
_STATIC = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
_FILTERS: dict[str, tuple[str, dict[str, Any]]] = {
    "": (N_("All jobs"), {}),
    "running": (N_("Being written"), {"status": Status.RUNNING}),
    "revising": (N_("Being revised"), {"review_state": ReviewState.REVISING}),
    "pending": (N_("Waiting for review"), {"review_state": ReviewState.PENDING}),
    "approved": (N_("Approved"), {"review_state": ReviewState.APPROVED}),
    "rejected": (N_("Rejected"), {"review_state": ReviewState.REJECTED}),
    "expired": (N_("Expired"), {"review_state": ReviewState.EXPIRED}),
    "failed": (N_("Failed"), {"status": Status.FAILED}),
}
# A model writes these too, though Redraft has no rules of their own for them.
_OTHER_LANGUAGES = {"fr": "French", "de": "German", "it": "Italian", "pt": "Portuguese", "es": "Spanish"}
_LANGUAGES = {each.code: (each.full_name or each.name).partition(",")[0] for each in LANGUAGES}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home_page(site: SiteDep, avoid: Id | None = None) -> HTMLResponse:
    database = site.database
    avoid = avoid and id_in(database.space, avoid)
    writer = site.settings.all_providers.get(site.settings.role_providers.get(Role.WRITER, ""))
    recent = await list_jobs(database, _TO_AVOID)
    return page(
        "home.html",
        at_work=await list_jobs(database, _PAGE, status=Status.RUNNING)
        + await list_jobs(database, _PAGE, review_state=ReviewState.REVISING),
        waiting=await list_jobs(database, _GLANCE + 1, review_state=ReviewState.PENDING),
        recent=[job for job in recent if not job.is_open][:_GLANCE],
        glance=_GLANCE,
        exams=await _exams(database, avoid, recent),
        avoid=avoid,
        materials=await list_materials(database),
        added=await times_added(database),
        model=writer.model if writer else None,
        on_cluster=bool(site.settings.temporal_address),
        endings=ENDINGS,
        difficulties=list(Difficulty),
        languages=_language_names(),
        max_prompt=MAX_PROMPT_CHARACTERS,
        max_questions=MAX_QUESTIONS,
        max_search=MAX_SEARCH_CHARACTERS,
    )


@router.get("/jobs")
async def list_page(
    site: SiteDep,
    search: Annotated[str, Query(max_length=MAX_SEARCH_CHARACTERS)] = "",
    show: str = "",
    number: Annotated[int, Query(alias="page", ge=1, le=10**6)] = 1,
) -> HTMLResponse:
    if show not in _FILTERS:
        raise HTTPException(404)
    offset = (number - 1) * _PAGE
    found = await list_jobs(site.database, _PAGE + 1, offset=offset, search=search, **_FILTERS[show][1])
    return page(
        "jobs.html",
        jobs=found[:_PAGE],
        more=len(found) > _PAGE,
        number=number,
        search=search,
        show=show,
        filters={name: gettext(label) for name, (label, _) in _FILTERS.items()},
        max_search=MAX_SEARCH_CHARACTERS,
    )


@router.get("/jobs/{job_id}")
async def job_page(site: SiteDep, job_id: JobId, order: Literal["exam"] | None = None) -> HTMLResponse:
    try:
        job = await job_document(site.database, job_id)
    except NotFound:
        return page("missing.html", 404, job_id=job_id)
    return page(
        "job.html",
        job=job,
        warnings=current_warnings(job),
        own_work=await _is_own_work(site, job),
        in_order=bool(order),
        sheet=await sheet_of(site.database, job, in_order=bool(order)),
        chart=None if job.critic_summary.by_rules_only else chart_of(job.visualization_data.score_trends),
        temporal_ui=site.temporal_ui,
        namespace=(await site.connection.client()).namespace if site.temporal_ui else None,
    )


@router.get("/static/{name}")
async def static_file(name: str) -> FileResponse:
    if name not in _STATIC:
        raise HTTPException(404)
    return FileResponse(_STATIC[name], headers={"Cache-Control": "no-cache"})


async def _is_own_work(site: Site, job: JobDocument) -> bool:
    """Whether the space's rule would refuse the approval of this reader, whose role allows one."""
    if not (job.review.state is ReviewState.PENDING and site.may(SpaceRole.APPROVER)):
        return False
    record = await load_job(site.database, job.job_id)
    return bool(await objection_to_approver(site.database, record, site.redraft.actor()))


def _language_names() -> dict[str, str]:
    names = _OTHER_LANGUAGES | _LANGUAGES
    if page_language() == ENGLISH:
        return names
    return {code: language_name(code) or name for code, name in names.items()}


async def _exams(database: Database, chosen: str | None, recent: list[JobRecord]) -> list[JobRecord]:
    """Those that a new exam can be told not to repeat: the chosen one, however old, and the latest."""
    named = await find_job(database, chosen) if chosen else None
    approved = await list_jobs(database, _TO_AVOID, review_state=ReviewState.APPROVED)
    jobs = {job.id: job for job in [*filter(None, [named]), *approved, *recent]}
    return [
        job
        for job in jobs.values()
        if job.draft_id and job.plan and job.plan.skill.display_type is DisplayType.EXAM
    ]
