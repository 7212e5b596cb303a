"""One exam for each file of a course."""

from collections.abc import Sequence

from redraft.errors import BadInput
from redraft.jobs.request import JobRequest, Selection
from redraft.review.document import JobDocument
from redraft.writing.estimate import Estimate, in_words
from redraft.writing.job_settings import with_defaults
from redraft.writing.request_rules import for_one_file
from starter.client.base import BaseClient, Files
from starter.client.estimates import estimate_job
from starter.client.preparing import with_materials
from starter.client.requests import checked_id, new_job_id


async def run_each(
    redraft: BaseClient, request: JobRequest, materials: Files, id: str | None, *, detach: bool
) -> list[JobDocument]:
    stem = new_job_id(redraft.space, id)
    requests = await _prepare_each(redraft, request, materials)
    ids = [checked_id(f"{stem}-{number}", "id", new=True) for number in range(1, len(requests) + 1)]
    return [await redraft.run_prepared(*each, detach=detach) for each in zip(ids, requests, strict=True)]


async def estimate_each(redraft: BaseClient, request: JobRequest, materials: Files) -> Estimate:
    requests = await _prepare_each(redraft, request, materials)
    return together([await estimate_job(redraft.settings, redraft.database, each) for each in requests])


async def _prepare_each(redraft: BaseClient, request: JobRequest, materials: Files) -> list[JobRequest]:
    """All are checked before any is started."""
    request = request.model_copy(update={"prompt": for_one_file(request.prompt)})
    request = with_defaults(request, redraft.settings)
    requests = for_each_file(request, *await redraft.resolve(materials, own_setup=True))
    return [await with_materials(redraft.database, each) for each in requests]


def for_each_file(request: JobRequest, selections: list[str], left_out: list[str]) -> list[JobRequest]:
    """The first job carries the warnings about files that were left out."""
    if any(row.material for row in request.blueprint or []):
        raise BadInput(
            "The blueprint names files, and each exam has only one. Leave out `material`, or --each."
        )
    files: dict[str, list[str]] = {}
    for selection in selections:
        files.setdefault(Selection.parse(selection).name, []).append(selection)
    return [
        request.model_copy(update={"unique_content_id": own, "left_out": [] if at else left_out})
        for at, own in enumerate(files.values())
    ]


def together(estimates: Sequence[Estimate]) -> Estimate:
    """The limits are for each job."""
    if len(estimates) == 1:
        return estimates[0]
    costs = [each.cost_usd for each in estimates if each.cost_usd is not None]
    whole = estimates[0].model_copy(
        update={
            "tokens": sum(each.tokens for each in estimates),
            "cost_usd": round(sum(costs), 9) if len(costs) == len(estimates) else None,
            "reading_tokens": sum(each.reading_tokens for each in estimates),
            "within_limit": all(each.within_limit for each in estimates),
        }
    )
    over = [f"Exam {at}: {each.message}" for at, each in enumerate(estimates, 1) if not each.within_limit]
    whole.message = " ".join([f"{len(estimates)} exams, each with its own limit. {in_words(whole)}", *over])
    return whole
