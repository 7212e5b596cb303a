"""Following a job by server-sent events, from the store alone."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from fastapi import APIRouter, Depends, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent

from redraft.jobs.records import load_job
from starter.web.api.parameters import JobId
from starter.web.api.site import SiteDep

router = APIRouter(tags=["jobs"])


async def _job_exists(site: SiteDep, job_id: JobId) -> None:
    await load_job(site.database, job_id)


@router.get("/jobs/{job_id}/events", response_class=EventSourceResponse, dependencies=[Depends(_job_exists)])
async def follow_job(request: Request, site: SiteDep, job_id: JobId) -> AsyncIterator[ServerSentEvent]:
    """An event `job` with `{status, review_state, version, progress, usage}`, now and at each change.

    The stream ends when the job has closed, or the caller's token or session has ended.
    """
    async with aclosing(request.app.state.followers.follow(site, job_id)) as events:
        async for event in events:
            yield ServerSentEvent(event="job", data=event)
