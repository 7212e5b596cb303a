"""The API and the review page as one application."""

from importlib.metadata import version

from fastapi import Depends, FastAPI

from starter.web import health, histories, oidc, sign_in
from starter.web.addresses import WithoutAddresses
from starter.web.api import (
    bank,
    erasures,
    events,
    exports,
    imports,
    jobs,
    judgements,
    materials,
    results,
    reviews,
    spend,
)
from starter.web.api.preconditions import store_answers
from starter.web.api.site import Site
from starter.web.credentials import Credentials
from starter.web.errors import ErrorDocument, answer_errors
from starter.web.followers import Followers
from starter.web.guard import Guard
from starter.web.pages import bank as bank_page
from starter.web.pages import imports as import_page
from starter.web.pages import material_page
from starter.web.pages import results as results_page
from starter.web.pages import routes as pages
from starter.web.pages.translation import InBrowsersLanguage


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="Redraft",
        version=version("redraft"),
        description="Every route needs `Authorization: Bearer TOKEN`.",
        # FastAPI's own documentation pages load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site
    app.state.credentials = Credentials(site.settings, site.database)
    app.state.stopping = False
    app.state.followers = Followers(lambda: app.state.stopping)
    for routes in (
        materials,
        jobs,
        events,
        reviews,
        exports,
        imports,
        results,
        bank,
        judgements,
        spend,
        erasures,
    ):
        app.include_router(
            routes.router,
            prefix="/v1",
            dependencies=[Depends(store_answers)],
            responses={"4XX": {"model": ErrorDocument}, "5XX": {"model": ErrorDocument}},
        )
    app.include_router(health.router)
    app.include_router(sign_in.router)
    app.include_router(histories.router)
    app.include_router(oidc.router)
    app.include_router(bank_page.router)
    app.include_router(pages.router)
    app.include_router(material_page.router)
    app.include_router(results_page.router)
    app.include_router(import_page.router)
    answer_errors(app)
    app.add_middleware(WithoutAddresses)
    app.add_middleware(Guard, settings=site.settings, credentials=app.state.credentials)
    app.add_middleware(histories.CodecAccess, origins=site.settings.codec_origins)
    app.add_middleware(InBrowsersLanguage)
    return app
