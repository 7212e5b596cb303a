"""Searching the bank, and starting a job from its questions."""

import asyncio
import hashlib
from collections.abc import Mapping
from decimal import Decimal

from redraft.bank.assembly import Assembly, first_draft
from redraft.bank.choosing import Chosen, from_blueprint, from_picks
from redraft.bank.editions import load_editions
from redraft.bank.exam_material import ExamMaterial
from redraft.bank.intake import catch_up
from redraft.bank.question import Found, Search
from redraft.bank.search import cited_materials, load_questions, search_bank
from redraft.critics.queries import load_draft, save_first_draft
from redraft.critics.verdict import Verdict
from redraft.errors import BadInput, Refused
from redraft.jobs.records import find_job, load_job
from redraft.jobs.request import FROM_BANK, MAX_MATERIALS, JobRequest, Selection
from redraft.jobs.status import Status
from redraft.materials.scope import file_names, load_scope
from redraft.questions.plan import FirstDraft
from redraft.review.document import JobDocument
from redraft.store.database import Database
from redraft.writing.blueprint.places import Course
from redraft.writing.skills import EXAM, registry
from starter.client.base import BaseClient, Files
from starter.client.requests import about, checked_id, job_request, new_job_id, validated, with_blueprint_read
from starter.client.results import JobFailed

PROMPT = "Assemble an exam from the bank"
_JOB_OPTIONS = {"user_id", "enabled_critics", "max_cost_usd", "timeout_seconds"}
# A limit must be above nothing, and no call fits in this one.
_NOTHING_LEFT = Decimal("0.000001")


async def find_questions(database: Database, search: Search) -> Found:
    await catch_up(database)
    with about("material"):
        return await search_bank(database, search)


def search_of(filters: Mapping[str, object]) -> Search:
    return validated(Search, filters)


async def assembly_of(redraft: BaseClient, options: Mapping[str, object], materials: Files) -> Assembly:
    order = validated(Assembly, with_blueprint_read(options))
    if materials:
        order.materials, _ = await redraft.resolve(materials, own_setup=True)
    return order


async def assemble(redraft: BaseClient, order: Assembly, id: str | None, *, detach: bool) -> JobDocument:
    """With `fill`, a job of its own writes the gaps first, and is awaited whatever `detach` says."""
    database = redraft.database
    job_id = new_job_id(database.space, id)
    # The bank changes, so a repeated order is known by the name of its draft, and not by what it would get.
    mark = f"{FROM_BANK}-{hashlib.sha256(order.model_dump_json().encode()).hexdigest()[:16]}"
    if earlier := await find_job(database, job_id):
        if not (earlier.request.first_draft or "").startswith(mark):
            raise Refused(f"Job {job_id!r} has another request. Choose another id or Idempotency-Key.")
        return await redraft.run_prepared(job_id, earlier.request, detach=detach)

    await catch_up(database)
    with about("pick"):
        picked = await load_questions(database, list(dict.fromkeys(order.pick)))
    editions = await load_editions(database)
    if picked:
        newest = [editions.newest(each.source.material_id) for each in picked if each.source.material_id]
    else:
        newest = await cited_materials(database)
    ids = order.materials or list(dict.fromkeys(each.id for each in newest if each.stored))
    if len(ids) > MAX_MATERIALS:
        raise BadInput(f"The bank has questions on {len(ids)} materials. Name those that the exam is on.")
    with about("materials"):
        material = ExamMaterial(await _course(database, ids), editions, named=bool(order.materials))
    if picked:
        chosen = await asyncio.to_thread(from_picks, picked, material)
    else:
        with about("blueprint"):
            chosen = await from_blueprint(database, order.blueprint, material, order.language)

    options = order.model_dump(include=_JOB_OPTIONS)
    skill = registry(redraft.settings.skills)[EXAM.name].model_copy(update={"supports_critic": True})
    if order.fill and chosen.gaps(order.blueprint):
        kept = (
            await asyncio.to_thread(first_draft, order, chosen, material, skill) if chosen.in_order else None
        )
        filler = await _write_gaps(redraft, f"{job_id}-fill", order, chosen, ids, kept)
        await _take_written(database, filler, order, chosen)
        left = Decimal(str(filler.max_cost_usd)) - Decimal(str(filler.usage.cost_usd or 0))
        options["max_cost_usd"] = max(left, _NOTHING_LEFT)
    if not chosen.in_order:
        raise Refused(_nothing_fits(order, chosen))

    first = await asyncio.to_thread(first_draft, order, chosen, material, skill)
    cited = {question.source.material_id for question in chosen.in_order}
    options |= {"check_only": True, "review_timeout_seconds": order.review_timeout_seconds}
    request = await redraft.prepare(job_request(PROMPT, options), repeat=True)
    request.unique_content_id = order.materials or [each for each in ids if each in cited]
    request.first_draft = await save_first_draft(database, first, mark)
    return await redraft.run_prepared(job_id, request, detach=detach)


async def _course(database: Database, ids: list[str]) -> Course:
    selections = [Selection.parse(each) for each in ids]
    return Course(
        await load_scope(database, selections) if ids else [], await file_names(database, selections)
    )


async def _write_gaps(
    redraft: BaseClient,
    job_id: str,
    order: Assembly,
    chosen: Chosen,
    ids: list[str],
    kept: FirstDraft | None,
) -> JobDocument:
    if not ids:
        raise BadInput("The gaps cannot be written, since no material is stored for them. Name the material.")
    request = JobRequest.model_validate(
        {
            "unique_content_id": ids,
            "blueprint": list(chosen.gaps(order.blueprint).values()),
            "language": chosen.language,
            "avoid_draft": kept and await save_first_draft(redraft.database, kept),
            "review": False,
            **order.model_dump(include=_JOB_OPTIONS),
        }
    )
    job = await redraft.run_prepared(checked_id(job_id, "id", new=True), await redraft.prepare(request))
    if job.status is Status.CANCELLED:
        raise JobFailed(job)
    return job


async def _take_written(database: Database, filler: JobDocument, order: Assembly, chosen: Chosen) -> None:
    """Each row gets what was written for it, and the writer's reason where that is still too little."""
    numbers = list(chosen.gaps(order.blueprint))
    draft_id = (await load_job(database, filler.job_id)).draft_id
    if not (draft_id and filler.final_result):
        cause = filler.error.message if filler.error else ""
        chosen.warnings.append(f"Job {filler.job_id} wrote nothing for the gaps. {cause}")
        return
    checked = await load_draft(database, draft_id)
    chosen.language = chosen.language or checked.draft.language
    new: list[tuple[int, int]] = []
    for number, row in zip(numbers, filler.final_result.specifications, strict=False):
        written = [checked.draft.questions[at - 1] for at in row.question_numbers]
        fresh = [each for each in written if not _repeats_the_bank(checked.verdicts[each.id])]
        new += [(number, len(chosen.questions[number]) + at) for at in range(1, len(fresh) + 1)]
        chosen.questions[number] += fresh
        notes = [chosen.row_notes.pop(number)] if len(fresh) < row.asked else []
        notes += [row.note, "What was written for it repeats the bank." * (len(fresh) < len(written))]
        chosen.row_notes[number] = " ".join(filter(None, notes))
    if new:
        places = [at + sum(len(chosen.questions[row]) for row in range(1, number)) for number, at in new]
        chosen.warnings.append(
            f"Job {filler.job_id} wrote these questions, which nobody has approved yet: "
            f"{', '.join(map(str, places))}."
        )


def _repeats_the_bank(verdict: Verdict) -> bool:
    return any(finding.rule == "asked_before" for finding in verdict.findings)


def _nothing_fits(order: Assembly, chosen: Chosen) -> str:
    rows = [f"Row {n} ({order.blueprint[n - 1].label}): {note}" for n, note in chosen.row_notes.items()]
    advice = chosen.warnings if order.fill else ["Approve an exam first, or have the gaps filled."]
    return " ".join(["No row of the blueprint can be met.", *rows[:5], *advice])
