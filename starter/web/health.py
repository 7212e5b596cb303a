"""Routes for a load balancer or an orchestrator. They need no token, so they give no causes."""

import asyncio
from collections.abc import Awaitable

from fastapi import APIRouter, FastAPI
from fastapi.responses import JSONResponse

from redraft.errors import Unavailable
from starter.web.api.preconditions import store_answers, temporal_answers
from starter.web.api.site import Site, SiteDep

PATHS = ("/healthz", "/readyz")

router = APIRouter(include_in_schema=False)


@router.api_route("/healthz", methods=["GET", "HEAD"])
async def alive() -> dict[str, str]:
    return {"status": "ok"}


@router.api_route("/readyz", methods=["GET", "HEAD"])
async def ready(site: SiteDep) -> JSONResponse:
    store, temporal = await asyncio.gather(_state(store_answers(site)), _state(temporal_answers(site)))
    return JSONResponse({"store": store, "temporal": temporal}, 200 if store == temporal == "ok" else 503)


def health_app(site: Site) -> FastAPI:
    """All that a worker serves."""
    app = FastAPI(openapi_url=None)
    app.state.site = site
    app.include_router(router)
    return app


async def _state(probe: Awaitable[None]) -> str:
    try:
        await probe
    except Unavailable:
        return "down"
    return "ok"
