"""The parameters that many routes take: ids, versions and an upload's name."""

import hashlib
from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import Depends, Header, Query, UploadFile
from pydantic import StringConstraints

from redraft.spaces import id_in
from starter.web.api.site import SiteDep

_NAME_CHARACTERS = 255

Id = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
Version = Annotated[int | None, Query(ge=1, le=1_000_000, description="An earlier version to give.")]


async def _keyed_id(
    key: Annotated[
        Id | None, Header(alias="Idempotency-Key", description="The same key gives the same job.")
    ] = None,
) -> str | None:
    # A key may hold characters that an id cannot. The client puts the space's prefix before it.
    return f"job-{hashlib.sha256(key.encode()).hexdigest()[:20]}" if key else None


async def _whole_id(site: SiteDep, job_id: Id) -> str:
    return id_in(site.database.space, job_id)


JobId = Annotated[str, Depends(_whole_id)]
"""The path's `job_id` with its space's prefix, for a route that reads the store itself."""
KeyedJobId = Annotated[str | None, Depends(_keyed_id)]


def name_of(file: UploadFile) -> str:
    """The name is a label and tells the format. A Windows path splits at both kinds of slash."""
    return PureWindowsPath(file.filename or "").name[-_NAME_CHARACTERS:]
