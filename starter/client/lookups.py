"""What a material holds: the passages that match a query, and its key ideas."""

from decimal import Decimal

from redraft.direct_calls import open_direct_calls, patiently
from redraft.errors import BadInput, CostLimit
from redraft.jobs.request import Selection
from redraft.materials.scope import load_scope
from redraft.questions.evidence import Passage
from redraft.questions.plan import Idea
from redraft.retrieval.search import Index
from redraft.settings.sections import Role
from redraft.writing.ideas import find_ideas
from starter.client.base import BaseClient, Files
from starter.client.requests import check_query


async def best_passages(
    redraft: BaseClient, materials: Files, query: str, limit: int
) -> list[tuple[Passage, float]]:
    check_query(query)
    material_ids, _ = await redraft.resolve(materials, own_setup=False)
    async with open_direct_calls(redraft.settings) as direct:
        material = await load_scope(direct.database, [Selection.parse(each) for each in material_ids])
        passages = [passage for passage in material if passage.teachable]
        closeness = await direct.closeness([query], passages, keep=True)
    return Index(passages, closeness).fused(query)[:limit]


async def key_ideas(redraft: BaseClient, materials: Files, max_cost_usd: Decimal | None) -> list[Idea]:
    """Read as a job would read them, so that neither pays twice."""
    settings, notify = redraft.settings, redraft.observer.notify
    if not settings.role_providers:
        raise BadInput("Only a model can find a material's key ideas, and none is set. Run `redraft init`.")
    material_ids, _ = await redraft.resolve(materials, own_setup=False)
    async with open_direct_calls(settings, max_cost_usd) as direct:
        model = direct.named(settings.role_providers[Role.WRITER])
        material = await load_scope(direct.database, [Selection.parse(each) for each in material_ids])
        try:
            reading = await patiently(lambda: find_ideas(model, direct.database, material))
        except CostLimit as error:
            raise CostLimit(
                f"{error} What has been read is kept, so another try goes on from there."
            ) from None
    for warning in reading.warnings:
        notify(f"Warning: {warning}")
    if reading.unfounded:
        notify(f"Ideas left out, since their quotes are not in the material: {reading.unfounded}.")
    if not reading.ideas:
        notify(f"{model.provider.model} named no idea with a real quote. Try other pages, or another model.")
    return reading.ideas
