"""A job's estimate, for every way in. It is refused where the job would be."""

import asyncio
from contextlib import aclosing

from redraft.jobs.allowance import allowance_of
from redraft.jobs.request import JobRequest
from redraft.llm.gateway import Gateway
from redraft.llm.prices import require_prices
from redraft.materials.scope import file_names, load_scope
from redraft.settings.loading import Settings
from redraft.settings.sections import Role
from redraft.store.database import Database
from redraft.writing.estimate import Estimate, estimate
from redraft.writing.job_settings import may_transcribe, pages_to_transcribe, selections_of
from redraft.writing.workload import kept_readings


async def estimate_job(settings: Settings, database: Database, request: JobRequest) -> Estimate:
    """`request` has its defaults filled in."""
    roles = settings.role_providers | (request.providers or {})
    names = [name for role, name in roles.items() if role is not Role.EVALUATOR]
    async with aclosing(Gateway(settings, database)) as gateway:
        providers = await gateway.providers(names)
    if request.max_cost_usd:
        await asyncio.to_thread(require_prices, names, providers)
    limit = (await allowance_of(database, settings)).first_limit(request.max_cost_usd, settings)
    request = request.model_copy(update={"max_cost_usd": limit})
    material = await load_scope(database, selections_of(request), may_wait=may_transcribe(request))
    kept = await kept_readings(database, material)
    files = await file_names(database, request.selections)
    unread = await pages_to_transcribe(database, request)
    return await asyncio.to_thread(estimate, request, settings, providers, material, kept, files, unread)
