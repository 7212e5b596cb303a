"""What a worker's activities share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from activities.interceptor import step_database
from activities.search_attributes import AttributeProbe
from redraft.critics.loop import Round
from redraft.critics.queries import load_draft
from redraft.errors import BadInput, NotFound, error_of
from redraft.jobs.allowance import Allowance, allowance_of
from redraft.jobs.budgets import check_month, cost_limit, set_limits
from redraft.jobs.endpoints import check_endpoints, check_providers
from redraft.jobs.records import JobRecord, load_job
from redraft.jobs.request import Endpoint
from redraft.jobs.settings import JobSettings
from redraft.jobs.status import Account
from redraft.jobs.tasks import load_output, shared_output
from redraft.llm.gateway import Gateway, Model
from redraft.llm.prices import charge, require_prices
from redraft.materials.scope import load_scope
from redraft.questions.evidence import Passage, for_rules_alone
from redraft.questions.plan import Brief
from redraft.retrieval.meaning import closeness_to
from redraft.retrieval.search import Closeness
from redraft.review.trail import Reason
from redraft.settings.loading import Settings
from redraft.settings.sections import Role
from redraft.store.database import Database
from redraft.writing.job_settings import selections_of

# The tokens that a small call reads, and as many that it may write. Work that cannot pay for one is refused.
_SMALL_CALL = 1500


@dataclass(frozen=True)
class Activities:
    """A group of activities: each public method of a subclass is one."""

    settings: Settings
    gateway: Gateway
    attribute_probe: AttributeProbe

    @property
    def database(self) -> Database:
        """The space of the workflow whose step this is."""
        return step_database.get()

    def activities(self) -> list[Callable[..., Any]]:
        return [getattr(self, name) for name in vars(type(self)) if not name.startswith("_")]

    async def round_records(self, round: Round) -> tuple[JobRecord, Brief]:
        """The job as the round's first step found it, and the brief. Its steps share both, only to read."""
        name = JobRecord, round.budget_id, round.brief_id, round.base_id
        job = await self.database.remembered(name, partial(load_job, self.database, round.job_id))
        return job, await shared_output(self.database, round.brief_id, Brief)

    def model(self, job: JobRecord, role: Role, budget_id: str, task_id: str) -> Model | None:
        """The role's model, or None in a job that has none for it. Raises OtherProvider."""
        check_providers(job, self.settings)
        name = {
            **job.terms.providers,
            Role.EMBEDDING: job.terms.embedding,
            Role.VISION: job.terms.vision,
        }.get(role)
        account = Account(job_id=job.id, budget_id=budget_id, task_id=task_id)
        return self.gateway.model(name, account) if name else None

    def named_model(self, name: str, pinned: dict[str, Endpoint], account: Account) -> Model:
        """For the judge, which is told its providers and may have no job. Raises OtherProvider."""
        check_endpoints(pinned, self.settings)
        return self.gateway.model(name, account)

    async def closeness(
        self, job: JobRecord, queries: list[str], material: list[Passage], budget_id: str, task_id: str
    ) -> Closeness:
        model = self.model(job, Role.EMBEDDING, budget_id, task_id) if queries else None
        return await closeness_to(queries, [p for p in material if p.teachable], model, self.database)

    async def whole_material(self, job: JobRecord) -> list[Passage]:
        passages = await load_scope(self.database, selections_of(job.request, job.terms.parsed, job.plan))
        return passages if job.terms.providers else for_rules_alone(passages)

    async def material(self, job: JobRecord) -> list[Passage]:
        """A draft whose material is forgotten is still edited and checked, on the passages that it kept."""
        if not job.request.unique_content_id:
            return []
        try:
            return await self.whole_material(job)
        except NotFound:
            if not job.draft_id:
                raise
        checked = await load_draft(self.database, job.draft_id)
        return list((await load_output(self.database, checked.brief_id, Brief)).passages.values())

    async def allowance(self) -> Allowance:
        return await allowance_of(self.database, self.settings)

    async def admit(self, allowance: Allowance, names: list[str]) -> None:
        """Refuses work with these providers that the operator's amounts cannot hold, or cannot pay for."""
        if not (allowance.stated and (providers := await self.gateway.providers(names))):
            return
        await asyncio.to_thread(require_prices, names, providers)
        if allowance.monthly_usd is not None:
            least = max(charge(each, _SMALL_CALL, _SMALL_CALL).amount for each in providers.values())
            await check_month(self.database, allowance.monthly_usd, least)

    async def check_limit(self, job: JobRecord, *, changed: bool = False) -> None:
        """Raises BadInput if a person stated the limit, and one of the job's models has no known price."""
        if changed or job.terms.cost_limit_stated or job.request.max_cost_usd:
            names = called_by(job.terms)
            await asyncio.to_thread(require_prices, names, await self.gateway.providers(names))

    async def renew_limit(self, job: JobRecord, new_limit: Decimal | None) -> None:
        """Comes before an action's first call. A higher REDRAFT_MAX_TOKENS takes effect here too."""
        if new_limit:
            # An action that will be refused for its providers must leave the limit as it is.
            check_providers(job, self.settings)
        standing = await cost_limit(self.database, job.id) or job.terms.max_cost_usd
        limit = (await self.allowance()).limit_for(new_limit, standing)
        try:
            await self.check_limit(job, changed=bool(new_limit) or standing != job.terms.max_cost_usd)
        except BadInput as error:
            check_providers(job, self.settings)
            raise error_of(Reason.NO_PRICE, str(error)) from None
        await set_limits(self.database, job.id, limit, self.token_limit(job))

    def token_limit(self, job: JobRecord) -> int:
        return max(job.terms.max_tokens, self.settings.max_tokens)


def called_by(job: JobSettings) -> list[str]:
    """The providers that a job may call."""
    names = [name for role, name in job.providers.items() if role is not Role.EVALUATOR]
    return [*names, *(job.panel.judges if job.panel else []), *filter(None, [job.embedding, job.vision])]
