"""Jobs as a file to download."""

import json
import re
from itertools import accumulate
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from pydantic import Field

from redraft.exchange.export import MAX_FORMS, MAX_JOBS, Exported, Format
from redraft.exchange.export.printing import Printing
from starter.web.api.parameters import Id, Version
from starter.web.api.site import SiteDep

# Proxies refuse a response whose headers pass 4 kB.
_LONGEST_WARNINGS = 2500

router = APIRouter(tags=["exports"], default_response_class=Response)


class _ExportQuery(Printing, frozen=True, extra="ignore"):
    format: Format = Format.MARKDOWN
    forms: int | None = Field(None, ge=1, le=MAX_FORMS, description="How many shuffled forms to make.")


class JobQuery(_ExportQuery, frozen=True):
    version: Version = None


class BankQuery(_ExportQuery, frozen=True):
    job: list[Id] = Field(min_length=1, max_length=MAX_JOBS)


@router.get("/jobs/{job_id}/export")
async def export_job(site: SiteDep, job_id: Id, query: Annotated[JobQuery, Query()]) -> Response:
    """A rejected job needs `version`."""
    return _download(await site.redraft.render(job_id, **query.model_dump()))


@router.get("/export")
async def export_bank(site: SiteDep, query: Annotated[BankQuery, Query()]) -> Response:
    """Several jobs as one question bank."""
    return _download(await site.redraft.render(query.job, **query.model_dump(exclude={"job"})))


def _download(file: Exported) -> Response:
    plain = re.sub(r"[^A-Za-z0-9.-]", "_", file.file_name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(file.file_name, safe='')}"
    headers = {"Content-Disposition": disposition}
    if file.warnings:
        headers["Redraft-Warnings"] = _listed(file.warnings)
    return Response(file.data, media_type=file.media_type, headers=headers)


def _listed(warnings: list[str]) -> str:
    """A JSON list in ASCII, of as many as a header holds."""
    sizes = accumulate(len(json.dumps(warning)) + 2 for warning in warnings)
    shown = warnings[: sum(size <= _LONGEST_WARNINGS for size in sizes)]
    left = len(warnings) - len(shown)
    return json.dumps([*shown, f"And {left} more, which `redraft export` lists."] if left else shown)
