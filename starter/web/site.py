"""What every route works with."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from redraft.settings import Settings
from redraft.store.database import Database
from starter.connection import Connection


@dataclass(frozen=True)
class Site:
    settings: Settings
    database: Database
    connection: Connection
    temporal_ui: str | None


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


SiteDep = Annotated[Site, Depends(_site)]
