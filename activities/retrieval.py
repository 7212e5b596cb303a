"""Plans a job and finds the passages to write it from."""

import asyncio

from pydantic import BaseModel
from temporalio import activity

from activities.workshop import Steps
from redraft.domain.job import Progress
from redraft.domain.loop import Batch, batches
from redraft.domain.request import Role
from redraft.learning.defaults import user_defaults
from redraft.llm.prices import has_price
from redraft.skills.briefing import make_brief
from redraft.skills.planner import make_plan
from redraft.skills.registry import registry
from redraft.store.jobs import JobRecord, load_job, note_progress, save_plan
from redraft.store.materials import material_info
from redraft.store.tasks import Task, recorded


class Planning(BaseModel):
    job_id: str


class Retrieving(BaseModel):
    job_id: str
    iteration: int


class Retrieved(BaseModel):
    brief_id: str
    passages: int
    batches: list[Batch]


class Retrieval(Steps):
    @activity.defn
    async def plan(self, planning: Planning) -> str:
        """Returns the plan in a line, for the history."""
        job = await load_job(self.database, planning.job_id)
        await note_progress(self.database, job.id, Progress(step="planning"))
        async with recorded(self.database, Task(_plan_id(job), job.id, "planner", 0)) as task:
            warnings = await self._warnings(job)
            model = self.workshop.model(job, Role.WRITER, job.id, task.id)
            skills = registry(self.workshop.settings.skills)
            task.output = planned = await make_plan(
                job.request, skills, await self.workshop.material(job), model
            )
            rollout = self.workshop.settings.learning_rollout
            planned.plan.style = await user_defaults(self.database, job.id, job.request.user_id, rollout)
            await save_plan(self.database, job, planned.plan, warnings + planned.warnings)
        counts = [f"{part.count} {part.type.replace('_', ' ')}" for part in planned.plan.parts]
        return ", ".join([planned.plan.skill.name, *counts, f"in {planned.plan.language}"])

    @activity.defn
    async def retrieve(self, retrieving: Retrieving) -> Retrieved:
        job = await load_job(self.database, retrieving.job_id)
        assert job.plan is not None
        iteration = retrieving.iteration
        await note_progress(self.database, job.id, Progress(step="retrieving", iteration=iteration))
        task = Task(f"{job.id}/{iteration}/retrieve", job.id, "retriever", iteration, _plan_id(job))
        async with recorded(self.database, task):
            # Critics read what the writer read, so the smaller window decides.
            models = [self.workshop.model(job, role, job.id, task.id) for role in (Role.WRITER, Role.CRITIC)]
            window = min((model.provider.context_tokens for model in models if model), default=None)
            material = await self.workshop.material(job)
            brief = await asyncio.to_thread(
                make_brief, job.request.prompt, job.plan, material, window, job.id
            )
            task.output = brief
        return Retrieved(
            brief_id=task.id, passages=len(brief.passages), batches=batches(brief.slots, job.terms)
        )

    async def _warnings(self, job: JobRecord) -> list[str]:
        infos = [await material_info(self.database, each.name) for each in job.request.selections]
        warnings = [warning for info in infos if info for warning in info.warnings]
        for role in job.terms.providers:
            model = self.workshop.model(job, role, job.id, _plan_id(job))
            if model and not await asyncio.to_thread(has_price, model.provider):
                warnings.append(
                    f"No price is known for {model.provider.model}, so the job is held to "
                    f"{job.terms.max_tokens:,} tokens (REDRAFT_MAX_TOKENS) instead of a cost."
                )
        return warnings


def _plan_id(job: JobRecord) -> str:
    return f"{job.id}/plan"
