"""The pairwise judge."""

from fastapi import APIRouter

from redraft.judging.judgement import Judgement, JudgeRequest
from redraft.judging.queries import load_judgement
from redraft.spaces import id_in
from starter.web.api.parameters import Id
from starter.web.api.preconditions import STARTS_WORK
from starter.web.api.site import SiteDep

router = APIRouter(tags=["judge"])


@router.post("/judgements", dependencies=STARTS_WORK)
async def judge(site: SiteDep, request: JudgeRequest) -> Judgement:
    """Answers when the best candidate has been picked."""
    site.refuse_operators_fields(request, "provider_routing", "endpoints")
    return await site.redraft.judge(request)


@router.get("/judgements/{judgement_id}")
async def judgement(site: SiteDep, judgement_id: Id) -> Judgement:
    return await load_judgement(site.database, id_in(site.database.space, judgement_id))
