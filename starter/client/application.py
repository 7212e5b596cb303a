"""A method for each command. Each imports its slow modules itself, so that reading a job stays quick."""

import asyncio
import builtins
import os
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from redraft.errors import BadInput
from redraft.exchange.export import Exported
from redraft.jobs.records import find_job, list_jobs, load_job, overdue_job_ids
from redraft.jobs.request import JobRequest
from redraft.jobs.status import ReviewState, Status
from redraft.materials.material import MaterialAsRead, MaterialInfo
from redraft.materials.queries import list_materials
from redraft.questions.evidence import Passage
from redraft.review.actions import Action, Kind
from redraft.review.document import JobDocument
from redraft.review.document_queries import job_document
from redraft.review.trail import ActionOutcome, Entry, Reason
from starter.client.base import BaseClient, File, Files, names_of
from starter.client.exports import read_order
from starter.client.requests import (
    ActionOptions,
    AssemblyOptions,
    BankFilters,
    ChangeOptions,
    CheckOptions,
    Decision,
    ImportOptions,
    JobOptions,
    PaperOptions,
    about,
    action_of,
    job_id_in,
    job_request,
    lone_options,
    new_job_id,
)
from starter.client.results import ExportedFile, Listing, RefusedAction

if TYPE_CHECKING:
    from redraft.bank.question import BankedQuestion
    from redraft.erasure.archive import Archive
    from redraft.erasure.target import Erasure
    from redraft.exchange.check.report import CheckReport
    from redraft.judging.judgement import Judgement, JudgeRequest
    from redraft.questions.plan import Idea
    from redraft.results.repair import Repair
    from redraft.results.report import Results
    from redraft.writing.estimate import Estimate
    from starter.client.checks import Exam


class AsyncRedraft(BaseClient):
    async def run(
        self,
        materials: Files,
        prompt: str | None = None,
        *,
        id: str | None = None,
        detach: bool = False,
        **options: Unpack[JobOptions],
    ) -> JobDocument:
        """Returns when the draft is ready or the job has failed. Cancelling this cancels the job."""
        job_id = new_job_id(self.space, id)
        request = await self.prepare(job_request(prompt, options), materials)
        return await self.run_prepared(job_id, request, detach=detach)

    async def run_each(
        self,
        materials: Files,
        prompt: str | None = None,
        *,
        id: str | None = None,
        detach: bool = False,
        **options: Unpack[JobOptions],
    ) -> builtins.list[JobDocument]:
        """A job for each file, one after another, with the ids `ID-1`, `ID-2` and so on."""
        from starter.client.series import run_each

        return await run_each(self, job_request(prompt, options), materials, id, detach=detach)

    async def start(self, request: JobRequest, id: str | None = None) -> JobDocument:
        """Starts a job on stored materials, and returns once it is recorded."""
        from starter.client.jobs import start_job

        job_id = new_job_id(self.space, id)
        request = await self.prepare(request, repeat=bool(await find_job(self.database, job_id)))
        with self.connect(own_setup=True) as connection:
            await start_job(connection, self.database, job_id, request, self.actor())
        return await job_document(self.database, job_id)

    async def estimate(
        self,
        materials: Files,
        prompt: str | None = None,
        *,
        each: bool = False,
        **options: Unpack[JobOptions],
    ) -> "Estimate":
        """With `each`, of all the jobs of `run_each` together."""
        from starter.client.estimates import estimate_job
        from starter.client.series import estimate_each

        if each:
            return await estimate_each(self, job_request(prompt, options), materials)
        request = await self.prepare(job_request(prompt, options), materials)
        return await estimate_job(self.settings, self.database, request)

    async def show(self, job_id: str, *, version: int | None = None, wait: bool = False) -> JobDocument:
        job = await load_job(self.database, job_id := job_id_in(self.space, job_id))
        await self._settle([job_id] if job.overdue else [])
        if wait and job.at_work:
            with self.connect() as connection, self.observer.following(self.database) as on_progress:
                connection.warm_up()
                from starter.client.jobs import wait_for_job

                await wait_for_job(connection, self.database, job_id, on_progress)
        return await job_document(self.database, job_id, version)

    async def list(
        self,
        limit: int = 50,
        *,
        offset: int = 0,
        review_state: ReviewState | None = None,
        user_id: str | None = None,
        status: Status | None = None,
        search: str = "",
    ) -> builtins.list[Listing]:
        """The newest first. Each word of `search` must be in the title, the request or the id."""
        await self._settle(await overdue_job_ids(self.database))
        jobs = await list_jobs(
            self.database,
            limit,
            offset=offset,
            review_state=review_state,
            user_id=user_id,
            status=status,
            search=search,
        )
        return [Listing.of(job) for job in jobs]

    async def cancel(self, job_id: str, *, user_id: str | None = None) -> JobDocument:
        from starter.client.jobs import cancel_job

        job_id, actor = job_id_in(self.space, job_id), self.actor(lone_options(user_id=user_id).user_id)
        with self.connect() as connection:
            await cancel_job(connection, self.database, job_id, actor)
        return await job_document(self.database, job_id)

    async def feedback(
        self,
        job_id: str,
        text: str,
        *,
        question: int | None = None,
        force: bool = False,
        **options: Unpack[ChangeOptions],
    ) -> JobDocument:
        """Returns when the round has ended. Its outcome is in `review.history`."""
        fields = {"text": text, "question": question, "force": force, **options}
        return await self.send(job_id, action_of(Kind.FEEDBACK, fields))

    async def edit(
        self,
        job_id: str,
        question: int | None = None,
        *,
        set: dict[str, str] | None = None,
        delete: bool = False,
        add: dict[str, Any] | None = None,
        move_to: int | None = None,
        swap_with: int | None = None,
        title: str | None = None,
        undo: bool = False,
        **options: Unpack[ChangeOptions],
    ) -> JobDocument:
        """One change of your own. What you `add` follows `question`, or stands at `move_to`, or last."""
        fields = {
            "question": question,
            "set": set,
            "delete": delete,
            "add": add,
            "move_to": move_to,
            "swap_with": swap_with,
            "title": title,
            "undo": undo,
            **options,
        }
        return await self.send(job_id, action_of(Kind.EDIT, fields))

    async def approve(self, job_id: str, **options: Unpack[Decision]) -> JobDocument:
        return await self.send(job_id, action_of(Kind.APPROVE, options))

    async def reject(
        self, job_id: str, *, scope: Literal["revision", "job"] | None = None, **options: Unpack[Decision]
    ) -> JobDocument:
        return await self.send(job_id, action_of(Kind.REJECT, {"scope": scope, **options}))

    async def take(self, job_id: str, **options: Unpack[ActionOptions]) -> JobDocument:
        return await self.send(job_id, action_of(Kind.TAKE, options))

    async def send(self, job_id: str, action: Action) -> JobDocument:
        """The job after the action. A refusal is raised."""
        entry = await self.act(job_id, action)
        if entry.outcome is ActionOutcome.REFUSED:
            raise RefusedAction(Reason(str(entry.reason)), entry.message)
        return await job_document(self.database, job_id_in(self.space, job_id))

    async def act(self, job_id: str, action: Action) -> Entry:
        """The action's entry in the history, which may record a refusal."""
        job = await load_job(self.database, job_id := job_id_in(self.space, job_id))
        # These two may call a model, so they need a worker with this side's providers and keys.
        with self.connect(own_setup=action.kind in (Kind.FEEDBACK, Kind.EDIT)) as connection:
            if job.is_open:
                connection.warm_up()
            from starter.client.reviews import act

            return await act(connection, self.database, job_id, action, self.actor())

    async def reopen(
        self,
        job_id: str,
        *,
        id: str | None = None,
        version: int | None = None,
        user_id: str | None = None,
        review_timeout_seconds: float | str | None = None,
    ) -> JobDocument:
        """The new job that reviews this closed job's last version. Asked twice, it is the same job."""
        from starter.client.reviews import reopen_job

        changes = lone_options(user_id=user_id, review_timeout_seconds=review_timeout_seconds)
        new_id = None if id is None else new_job_id(self.space, id)
        job_id = job_id_in(self.space, job_id)
        with self.connect(own_setup=True) as connection:
            job = await reopen_job(connection, self.database, job_id, new_id, version, changes, self.actor())
        return await job_document(self.database, job.id)

    async def import_(
        self, exam: "Exam", materials: Files = (), *, id: str | None = None, **options: Unpack[ImportOptions]
    ) -> JobDocument:
        """Opens a review of someone's exam as it is. What could not be read is in the job's warnings."""
        from starter.client.checks import import_exam

        return await import_exam(self, exam, materials, options, id)

    async def check(
        self, exam: "Exam", materials: Files, *, id: str | None = None, **options: Unpack[CheckOptions]
    ) -> "CheckReport":
        """What the critics find in anyone's exam."""
        from starter.client.checks import check_exam

        return await check_exam(self, exam, materials, options, id)

    async def repair(
        self, exam: "Exam", materials: Files, *, id: str | None = None, **options: Unpack[CheckOptions]
    ) -> JobDocument:
        """As `check --fix`: makes the smallest change to each question that fails, and opens a review."""
        from starter.client.checks import repair_exam

        return await repair_exam(self, exam, materials, options, id)

    async def bank(self, text: str = "", **filters: Unpack[BankFilters]) -> "builtins.list[BankedQuestion]":
        """The approved questions that have these words, the latest first."""
        from starter.client.bank import find_questions, search_of

        return (await find_questions(self.database, search_of({"text": text, **filters}))).questions

    async def assemble(
        self, materials: Files = (), *, id: str | None = None, **options: Unpack[AssemblyOptions]
    ) -> JobDocument:
        """A job under review, of the bank's questions in `pick` or of those that meet a `blueprint`."""
        from starter.client.bank import assemble, assembly_of

        return await assemble(self, await assembly_of(self, options, materials), id, detach=False)

    async def render(
        self,
        jobs: str | Sequence[str],
        format: str,
        forms: int | None = None,
        version: int | None = None,
        **paper: Unpack[PaperOptions],
    ) -> Exported:
        """One file's bytes: of a printed exam, the paper or the `part`. A rejected job needs `version`."""
        order = await read_order(self.database, names_of(jobs), format, forms, version, paper)
        return await asyncio.to_thread(order.render)

    async def export(
        self,
        jobs: str | Sequence[str],
        format: str,
        path: File,
        *,
        forms: int | None = None,
        version: int | None = None,
        force: bool = False,
        **paper: Unpack[PaperOptions],
    ) -> ExportedFile:
        """`path` is the file, or a folder to put it in. With no `part`, a paper's key goes beside it."""
        order = await read_order(self.database, names_of(jobs), format, forms, version, paper)
        return await asyncio.to_thread(order.save, self.settings.home, os.fspath(path), force=force)

    async def results(
        self,
        job_id: str,
        file: File | None = None,
        *,
        data: bytes | None = None,
        version: int | None = None,
        order: str | None = None,
        form: str | None = None,
    ) -> "Results":
        """Reads a class's results, or with no file gives the last. With `data`, `file` is only its name."""
        from starter.client.class_results import read_results

        return await read_results(self.database, job_id, file, data, version=version, order=order, form=form)

    async def repair_flagged(self, job_id: str, questions: Sequence[int] = ()) -> "Repair":
        """Sends the figures of the questions that the last results flag as feedback. Reopens a closed job."""
        from starter.client.class_results import repair_flagged

        return await repair_flagged(self.database, job_id, questions, self.reopen, self.act)

    async def judge(self, request: "JudgeRequest") -> "Judgement":
        """Cancelling this cancels the judgement."""
        from starter.client.judgements import checked_request, judge

        request = checked_request(request, self.settings)
        with self.connect(own_setup=True) as connection:
            return await judge(connection, self.database, self.actor(), request)

    async def ingest(self, files: Files) -> builtins.list[MaterialInfo]:
        """Stores every file that can be read, and then raises for the first that cannot."""
        from starter.client.materials import all_read

        return all_read(await self.ingest_each(files))

    async def ingest_each(self, files: Files) -> dict[Path, MaterialInfo | BadInput]:
        from starter.client.materials import ingest_named

        with self.connect() as connection, self.observer.reading() as on_file:
            return await ingest_named(connection, self.database, names_of(files), on_file)

    async def upload(self, name: str, data: bytes) -> MaterialInfo:
        """Ingests a file's bytes. Its name tells the format."""
        from starter.client.materials import ingest

        with self.connect() as connection, about("file"):
            return await ingest(connection, self.database, name, data)

    async def upload_course(self, name: str, data: bytes) -> builtins.list[MaterialInfo]:
        """Ingests each file of a ZIP. The first material's warnings name what was left out."""
        from starter.client.materials import ingest_course

        with self.connect() as connection, about("file"):
            return await ingest_course(connection, self.database, name, data)

    async def read(self, material: File) -> MaterialAsRead:
        """The text of one file or stored material, as questions are written from it."""
        from starter.client.materials import as_read

        return await as_read(self.database, *await self.resolve([material], own_setup=False))

    async def materials(self) -> builtins.list[MaterialInfo]:
        return await list_materials(self.database)

    async def forget(self, material: File) -> MaterialInfo:
        """Takes a material's id, or its file."""
        from starter.client.materials import forget_named

        return await forget_named(self.database, os.fspath(material))

    async def forget_by_id(self, material_id: str) -> MaterialInfo:
        """Opens no file, whatever the id looks like. Jobs keep the passages and figures that they used."""
        from starter.client.materials import forget

        return await forget(self.database, material_id)

    async def erase(
        self,
        *,
        job: str | None = None,
        material: str | None = None,
        user: str | None = None,
        whole_space: bool = False,
        yes: bool = False,
    ) -> "Erasure":
        """Says what would go. With `yes`, erases it from the store and from Temporal for good."""
        from starter.client.erasures import erase, target_of

        target = target_of(job=job, material=material, user=user, whole_space=whole_space)
        with self.connect() as connection:
            return await erase(connection, self.database, target, yes=yes)

    async def export_space(self, path: File, *, force: bool = False) -> "Archive":
        """All that the space holds, as one ZIP file."""
        from redraft.erasure.archive import export_space

        return await export_space(self.database, Path(path), force=force)

    async def search(
        self, query: str, materials: Files, limit: int = 5
    ) -> builtins.list[tuple[Passage, float]]:
        """The passages that match best, each with its score."""
        from starter.client.lookups import best_passages

        return await best_passages(self, materials, query, limit)

    async def ideas(
        self, materials: Files, *, max_cost_usd: Decimal | float | str | None = None
    ) -> "builtins.list[Idea]":
        """The key ideas, the most important first. They are kept, for later jobs too."""
        from starter.client.lookups import key_ideas

        return await key_ideas(self, materials, lone_options(max_cost_usd=max_cost_usd).max_cost_usd)
