"""Runs jobs through a real Temporal server and worker, on a task queue of the test's own."""

import asyncio
import time
from contextlib import AsyncExitStack, suppress
from uuid import uuid4

from temporalio.client import WorkflowFailureError

from activities.operations import read_upload
from redraft.materials.ingest import bytes_of, upload
from redraft.materials.queries import material_info
from redraft.review.document_queries import job_document
from redraft.settings.loading import Settings
from worker import running_worker

PRICE = {"input": 1, "output": 4}


async def until(condition):
    """Waits for a condition, which may be async. The test's own time-out ends a wait that never does."""
    while True:
        began = time.thread_time()
        if await outcome if asyncio.iscoroutine(outcome := condition()) else outcome:
            return
        # A costly condition is asked less often, or it would take the processor from the work it waits for.
        await asyncio.sleep(min(0.02 + 20 * (time.thread_time() - began), 0.3))


async def ingest_file(database, path):
    """What `RedraftIngest` does, for tests that are about something else."""
    material_id = await upload(database, path.name, bytes_of(path))
    await read_upload(database, material_id)
    return await material_info(database, material_id)


def questions(job):
    return [question for group in job.final_result.content for question in group.questions]


class Classroom(AsyncExitStack):
    """Change `settings` or `provider` before the first job: the worker starts with it."""

    def __init__(self, client, database, stand_in, lesson, home):
        super().__init__()
        self.client, self.database, self.lesson = client, database, lesson
        self.provider = {
            "base_url": stand_in.url,
            "model": "stand-in",
            "price": PRICE,
            "api_key": "sk-planted-key",
            # A test's job then has fewer steps.
            "batch_size": 5,
        }
        self.settings = {"home": home, "providers": {"default": self.provider}}
        self.queue = uuid4().hex
        self._worker = None

    def with_large_model(self):
        del self.provider["batch_size"]
        self.provider["context_tokens"] = 128_000

    def without_model(self):
        del self.settings["providers"]

    async def start_worker(self):
        if not self._worker:
            self._worker = await self.enter_async_context(AsyncExitStack())
            worker = running_worker(self.client, Settings(**self.settings), self.database, self.queue)
            await self._worker.enter_async_context(worker)

    async def stop_worker(self):
        await self._worker.aclose()
        self._worker = None

    async def start_raw(self, *arguments, workflow="RedraftJob", id=None):
        await self.start_worker()
        return await self.client.start_workflow(
            workflow, args=arguments, id=id or uuid4().hex, task_queue=self.queue
        )

    async def start(self, prompt="5 multiple choice", material=None, id=None, **options):
        options.setdefault("review", False)
        info = await ingest_file(self.database, material or self.lesson)
        return await self.start_raw(
            {"unique_content_id": info.material_id, "prompt": prompt, **options}, id=id
        )

    async def finished(self, handle):
        with suppress(WorkflowFailureError):
            await handle.result()
        return await self.document(handle)

    async def document(self, handle, version=None):
        return await job_document(self.database, handle.id, version)

    async def run(self, prompt="5 multiple choice", **options):
        return await self.finished(await self.start(prompt, **options))

    async def pending(self, prompt="5 multiple choice", **options):
        """The handle of a job whose draft waits for review."""
        handle = await self.start(prompt, review=True, **options)
        await handle.execute_update("wait_for_draft")
        return handle
