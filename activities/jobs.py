"""Keeps a job's record: its opening, and the end of its loop."""

from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

from temporalio import activity

from activities.base import Activities, called_by
from activities.messages import jobs as messages
from redraft.critics.queries import load_draft, save_best_draft, shared_draft
from redraft.critics.shortfalls import shortfalls
from redraft.critics.stopping import status_for
from redraft.errors import JobExists, Refused, StoreDown
from redraft.jobs.budgets import open_budget
from redraft.jobs.records import JobRecord, create_job, end_job, find_job, load_job, save_plan
from redraft.jobs.request import JobRequest
from redraft.jobs.senders import find_sender, start_id
from redraft.jobs.settings import JobSettings
from redraft.jobs.status import Ending, ReviewState, Status
from redraft.jobs.tasks import shared_output
from redraft.questions.plan import Brief
from redraft.research.experiments.queries import experiment_identity
from redraft.review.events import Event, EventType
from redraft.review.queries import first_version
from redraft.review.state import Version
from redraft.writing.job_settings import job_settings_for, same_request, suited_to
from redraft.writing.provenance import experiment_config


class JobActivities(Activities):
    @messages.OPEN_JOB.defn
    async def open_job(self, given: messages.OpenJobInput) -> JobSettings:
        request, settings = given.request, self.settings
        earlier = await self._reopenable(request.reopens) if request.reopens else None
        own = job_settings_for(request, settings, earlier)
        chatting = [*own.providers.values(), own.vision, *(own.panel.judges if own.panel else [])]
        own = suited_to((await self.gateway.providers(chatting)).values(), own, request, settings)
        if not await find_job(self.database, given.job_id):
            own.max_cost_usd = await self._admitted(request, own, earlier)
        own.listed = await self.attribute_probe.is_possible()
        identity = (await find_sender(self.database, given.job_id, start_id(request))).identity
        if request.experiment and not identity:
            identity = await experiment_identity(self.database, given.job_id)
        record = JobRecord(
            id=given.job_id,
            run_id=given.run_id,
            request=request,
            terms=own,
            experiment_config=experiment_config(request, own, settings),
            identity=identity,
            created_at=given.started_at,
        )
        job = await create_job(self.database, record)
        # Temporal lets a closed workflow's id be used again; the store does not.
        if job.run_id != given.run_id:
            kind = JobExists if same_request(job.request, request) else Refused
            raise kind(f"The job {job.id!r} exists already. Start this one under another id.")
        await open_budget(self.database, job.id, job.terms.max_cost_usd, job.terms.max_tokens)
        return job.terms

    @messages.END_JOB.defn
    async def end_job(self, given: messages.EndJobInput) -> messages.EndJobResult:
        job = await load_job(self.database, given.job_id)
        ending = given.ending
        if not job.draft_id:
            await end_job(self.database, job, ending)
            return messages.EndJobResult(events=self._wanted(_ending_event(job.id, ending, None)))
        checked = await shared_draft(self.database, job.draft_id)
        brief = await shared_output(self.database, checked.brief_id, Brief)
        if not job.request.reopens:
            ending.warnings += shortfalls(checked, brief, ending.stop_reason, job.terms.engine)
        opened = messages.EndJobResult(
            skill=brief.plan.skill.name,
            version=1,
            current=Version(draft_id=job.draft_id, item_count=len(checked.draft.items)),
        )
        if ending.status in (Status.CANCELLED, Status.FAILED):
            opened.state = (
                ReviewState.CANCELLED if ending.status is Status.CANCELLED else ReviewState.NOT_REQUIRED
            )
        elif job.terms.review_seconds and (brief.plan.skill.supports_critic or job.request.reopens):
            opened.state = ReviewState.PENDING
            opened.expires_at = given.at + timedelta(seconds=job.terms.review_seconds)
        else:
            opened.state = ReviewState.NOT_REQUIRED
        first = first_version(self.database, job.id, job.draft_id, opened.state, opened.expires_at)
        await end_job(self.database, job, ending, *first)
        opened.events = self._wanted(_ending_event(job.id, ending, opened.version))
        return opened

    @messages.ADOPT_DRAFT.defn
    async def adopt_draft(self, job_id: str) -> Ending:
        job = await load_job(self.database, job_id)
        earlier = await self._reopenable(job.request.reopens or "")
        assert earlier.plan is not None and earlier.draft_id is not None
        checked = await load_draft(self.database, earlier.draft_id)
        await save_plan(self.database, job, earlier.plan, earlier.warnings)
        await save_best_draft(self.database, job.id, f"{job.id}/reopened", checked)
        status = status_for(earlier.stop_reason) if earlier.stop_reason else Status.PARTIAL_SUCCESS
        return Ending(status=status, stop_reason=earlier.stop_reason)

    @messages.REPORT_FAILED_START.defn
    async def report_failed_start(self, job_id: str) -> list[Event]:
        """Says nothing where the id belongs to an earlier job, which has not failed."""
        with suppress(StoreDown):
            if await find_job(self.database, job_id):
                return []
        return self._wanted(Event.of(EventType.FAILED, job_id, None, activity.info().workflow_run_id))

    async def _admitted(self, request: JobRequest, own: JobSettings, earlier: JobRecord | None) -> Decimal:
        """The job's limit. Reopening calls no model, and carries on a request that was once allowed."""
        allowance = await self.allowance()
        if earlier and request.max_cost_usd == earlier.request.max_cost_usd:
            return allowance.limit_for(None, own.max_cost_usd)
        limit = allowance.first_limit(request.max_cost_usd, self.settings)
        if not earlier and (own.standards.critics or not request.first_draft):
            await self.admit(allowance, called_by(own))
        return limit

    def _wanted(self, event: Event) -> list[Event]:
        """Decided here, and not when the job starts, so that a new webhook also hears of jobs that wait."""
        return [event] if self.settings.webhook_url else []

    async def _reopenable(self, job_id: str) -> JobRecord:
        earlier = await load_job(self.database, job_id)
        if earlier.is_open or not earlier.draft_id:
            cause = "is still open" if earlier.is_open else "has no draft"
            raise Refused(f"Job {job_id} cannot be reopened: it {cause}.")
        return earlier


def _ending_event(job_id: str, ending: Ending, version: int | None) -> Event:
    stopped = ending.status in (Status.FAILED, Status.CANCELLED)
    return Event.of(EventType.FAILED if stopped else EventType.DRAFT_READY, job_id, version)
