"""Opens and ends a job's record."""

from datetime import datetime

from pydantic import BaseModel
from temporalio import activity

from activities.workshop import Steps
from redraft.domain.endings import shortfalls
from redraft.domain.errors import Refused
from redraft.domain.job import Ending, Terms
from redraft.domain.plan import Brief
from redraft.domain.request import JobRequest
from redraft.provenance import experiment_config
from redraft.store.drafts import load_draft
from redraft.store.jobs import JobRecord, create_job, end_job, load_job
from redraft.store.ledger import open_budget
from redraft.store.tasks import load_output
from redraft.terms import terms_for


class Opening(BaseModel):
    job_id: str
    run_id: str
    started_at: datetime
    request: JobRequest


class Closing(BaseModel):
    job_id: str
    ending: Ending


class Records(Steps):
    @activity.defn
    async def open_job(self, opening: Opening) -> Terms:
        settings = self.workshop.settings
        terms = terms_for(opening.request, settings)
        job = await create_job(
            self.database,
            JobRecord(
                id=opening.job_id,
                run_id=opening.run_id,
                request=opening.request,
                terms=terms,
                experiment_config=experiment_config(terms, settings),
                created_at=opening.started_at,
            ),
        )
        # Temporal lets a closed workflow's id be used again; the store does not.
        if job.run_id != opening.run_id:
            raise Refused(f"The job {job.id!r} exists already. Start this one under another id.")
        await open_budget(self.database, job.id, job.terms.max_cost_usd, job.terms.max_tokens)
        return job.terms

    @activity.defn
    async def end_job(self, closing: Closing) -> None:
        job = await load_job(self.database, closing.job_id)
        ending = closing.ending
        if job.draft_id:
            checked = await load_draft(self.database, job.draft_id)
            brief = await load_output(self.database, checked.brief_id, Brief)
            ending.warnings += shortfalls(checked, brief, ending.stop_reason)
        await end_job(self.database, job, ending)
