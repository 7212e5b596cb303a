"""The pairwise judge."""

from fastapi import APIRouter

from redraft.domain.judgement import Judgement, JudgeRequest
from starter import judgements
from starter.web.api.checks import STARTS_WORK
from starter.web.site import SiteDep

router = APIRouter(tags=["judge"])


@router.post("/judgements", dependencies=STARTS_WORK)
async def judge(site: SiteDep, request: JudgeRequest) -> Judgement:
    """Answers when the best candidate has been picked."""
    return await judgements.judge(site.connection, judgements.checked_request(request, site.settings))
