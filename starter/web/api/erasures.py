"""Erasing, for a space's admin."""

from fastapi import APIRouter, Depends
from pydantic import Field

from redraft.erasure.target import Erasure, Target
from starter.web.api.preconditions import can_work
from starter.web.api.site import SiteDep

router = APIRouter(tags=["erasures"])


class ErasureOrder(Target):
    yes: bool = Field(False, strict=True, description="Erase it for good. Otherwise nothing changes.")


@router.post("/erasures", dependencies=[Depends(can_work)])
async def erase(site: SiteDep, order: ErasureOrder) -> Erasure:
    """Says what would go or, with `yes`, answers when it has gone. If that is cut short, send it again."""
    return await site.redraft.erase(**order.model_dump())
