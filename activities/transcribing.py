"""Has the vision model transcribe a job's unread pages, with what the job can spare of its limits."""

import asyncio
import time
from datetime import UTC, datetime

from activities.base import Activities
from activities.messages import loop as messages
from redraft.direct_calls import patiently
from redraft.errors import CostLimit, RedraftError, Unavailable, error_of
from redraft.jobs.budgets import open_budget
from redraft.jobs.progress import note_progress
from redraft.jobs.records import JobRecord, add_warnings, load_job
from redraft.jobs.status import Progress
from redraft.jobs.tasks import Task, recorded
from redraft.materials.scope import UnreadPage, file_names, load_scope
from redraft.materials.transcribing import Transcriber, left_out
from redraft.settings.sections import Role
from redraft.writing.job_settings import pages_to_transcribe, selections_of
from redraft.writing.page_allowance import PageAllowance, page_allowance
from redraft.writing.workload import Workload, kept_readings

_KEPT = "Transcripts are kept, so another job goes on from there."


class TranscribingActivities(Activities):
    @messages.TRANSCRIBE.defn
    async def transcribe(self, given: messages.TranscribeInput) -> int:
        """Returns how many pages were read. A page that is left fails only a job with no other text."""
        job = await load_job(self.database, given.job_id)
        if not (pages := await pages_to_transcribe(self.database, job.request)):
            return 0
        await self.check_limit(job)
        await note_progress(self.database, job, Progress(step="transcribing"))
        async with recorded(self.database, Task(f"{job.id}/transcribe", job.id, "transcriber", 0)) as task:
            allowance = await self._allowance(job, pages)
            await open_budget(self.database, task.id, allowance.dollars, allowance.tokens)
            model = self.model(job, Role.VISION, task.id, task.id)
            assert model is not None
            seconds = (given.until - datetime.now(UTC)).total_seconds()
            # A call that is cut short is charged in full, so the last ones get time to end.
            transcriber = Transcriber(model, self.database, patiently, time.monotonic() + 0.75 * seconds)
            await transcriber.transcribe(pages[: allowance.pages], seconds)

            left = await pages_to_transcribe(self.database, job.request)
            too_dear = CostLimit(f"The rest of the limit is for writing. Raise {allowance.setting}. {_KEPT}")
            stop = transcriber.stopped_by or Unavailable(
                f"The rest of the time is for writing. Raise --timeout. {_KEPT}"
            )
            causes: dict[UnreadPage, RedraftError] = dict.fromkeys(pages[allowance.pages :], too_dear)
            causes |= transcriber.failures
            causes = {p: causes.get(p, too_dear if isinstance(stop, CostLimit) else stop) for p in left}
            warnings = left_out({page: str(cause) for page, cause in causes.items()})
            selections = selections_of(job.request, job.terms.parsed)
            if left and not await load_scope(self.database, selections, may_wait=True):
                raise error_of(causes[left[0]].kind, warnings[0])
            await add_warnings(self.database, job, warnings)
        return len(pages) - len(left)

    async def _allowance(self, job: JobRecord, pages: list[UnreadPage]) -> PageAllowance:
        material = await load_scope(
            self.database, selections_of(job.request, job.terms.parsed), may_wait=True
        )
        workload = Workload(
            job.request,
            self.settings,
            job.terms,
            await self.gateway.providers([*job.terms.providers.values(), job.terms.vision]),
            material,
            await kept_readings(self.database, material),
            await file_names(self.database, job.request.selections),
            pages,
        )
        return await asyncio.to_thread(page_allowance, workload)
