"""`redraft run`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from starter.cli.jobs import print_interrupted, print_job
from starter.cli.opening import OWN_PROCESS, client
from starter.cli.output import FAILED, Json, Materials, Mode, flag, notify, print_json, say, visible
from starter.cli.space_flag import as_typed

if TYPE_CHECKING:
    from redraft.review.document import JobDocument

ReviewTimeout = Annotated[str | None, flag("SECONDS", "How long the draft waits for a decision.")]


def run(
    context: typer.Context,
    materials: Materials,
    prompt: Annotated[
        str | None,
        flag("TEXT", "What to write, in your own words. A blueprint needs none.", "--prompt", "-p"),
    ] = None,
    skill: Annotated[str | None, flag("NAME", "The kind of content. By default the prompt decides.")] = None,
    questions: Annotated[str | None, flag("COUNTS", "How many of each type: mc=5,tf=3,short=2.")] = None,
    blueprint: Annotated[str | None, flag("FILE", "The exam's rows, as CSV, XLSX or YAML.")] = None,
    row: Annotated[
        list[str] | None, flag("CELLS", "A row of a blueprint: topic=tides,type=mc,count=5.")
    ] = None,
    choices: Annotated[
        str | None, flag("N", "Options of a multiple-choice question, 2 to 6.", "--options")
    ] = None,
    each: Annotated[bool, typer.Option("--each", help="Write one exam for each file.")] = False,
    language: Annotated[str | None, flag("TAG", "The language to write in, such as zh-TW.")] = None,
    difficulty: Annotated[str | None, flag("LEVEL", "easy, medium or hard.")] = None,
    critics: Annotated[str | None, flag("NAMES", "fact, quality, fact,quality or none.")] = None,
    mode: Mode = None,
    max_iterations: Annotated[str | None, flag("N", "The most drafts, counting the first.")] = None,
    candidates: Annotated[str | None, flag("N", "Write N drafts, and let the judge choose.")] = None,
    avoid: Annotated[list[str] | None, flag("JOB", "Repeat none of this job's questions.")] = None,
    max_cost: Annotated[str | None, flag("USD", "The most that the job may spend.")] = None,
    timeout: Annotated[str | None, flag("SECONDS", "The longest that the job may work.")] = None,
    no_review: Annotated[
        bool, typer.Option("--no-review", help="End the job with its draft, and wait for nobody.")
    ] = False,
    review_timeout: ReviewTimeout = None,
    detach: Annotated[bool, typer.Option("--detach", help="Return once the job has started.")] = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Print the likely tokens and cost, and start no job.")
    ] = False,
    job_id: Annotated[
        str | None, flag("KEY", "The job's id. The same id gives the same job.", "--id")
    ] = None,
    user: Annotated[str | None, flag("NAME", "Whose job it is.")] = None,
    debug: Annotated[bool, typer.Option("--debug", help="Add each step's tokens, cost and time.")] = False,
    as_json: Json = False,
) -> int:
    """Write an exam, a summary or an answer from course material."""
    from redraft.errors import BadInput
    from redraft.jobs.request import BLUEPRINT_PROMPT, Selection
    from redraft.settings.loading import load_settings
    from starter.cli.flags import blueprint_of, options_of
    from starter.client.connection import open_connection
    from starter.client.requests import checked_id, job_request, new_job_id
    from starter.operations.forking import fork_background

    if prompt is None and blueprint is None and not row:
        if questions is None:
            raise BadInput(
                'Missing option --prompt. Say what you want, as in -p "10 questions", or give --blueprint.'
            )
        prompt = BLUEPRINT_PROMPT
    options = options_of(
        questions,
        critics,
        skill=skill,
        blueprint=blueprint_of(blueprint, row),
        options=choices,
        language=language,
        difficulty=difficulty,
        critic_mode=mode,
        max_iterations=max_iterations,
        candidates=candidates,
        avoid=avoid,
        max_cost_usd=max_cost,
        timeout_seconds=timeout,
        review=not no_review,
        review_timeout_seconds=review_timeout,
        user_id=user,
        debug_mode=debug,
    )
    # The host starts while this process imports and reads, unless a flag is wrong or a path seems so.
    request = job_request(prompt, options)
    job_id = new_job_id() if job_id is None else checked_id(job_id, "id", new=True)
    settings = load_settings()
    needs_host = not estimate and all(os.path.lexists(Selection.parse(name).name) for name in materials)
    if needs_host and context.obj is OWN_PROCESS:
        fork_background(settings, notify, request.prompt)
    with open_connection(settings, notify, own_setup=True) as connection:
        if needs_host:
            connection.warm_up()
        with client(connection, make_space=True) as redraft:
            if each and not estimate:
                jobs = redraft.run_each(materials, prompt, id=job_id, detach=detach, **options)
                return _print_jobs(jobs, as_json=as_json, awaited=not detach)
            if not estimate:
                try:
                    job = redraft.run(materials, prompt, id=job_id, detach=detach, **options)
                except KeyboardInterrupt:
                    return print_interrupted(redraft, job_id, as_json=as_json)
                return print_job(job, as_json=as_json, awaited=not detach)
            found = redraft.estimate(materials, prompt, each=each, **options)
    if as_json:
        print_json(found.model_dump())
    else:
        print(visible(found.message))
    return 0


def _print_jobs(jobs: "list[JobDocument]", *, as_json: bool, awaited: bool) -> int:
    from redraft.jobs.status import ReviewState, Status

    if as_json:
        print_json(jobs)
    for job in jobs:
        if not as_json:
            print_job(job, as_json=False)
            print()
        elif job.error:
            say(f"Error in {job.job_id}: {job.error.message}")
    if not as_json and (waiting := [job.job_id for job in jobs if job.review.state is ReviewState.PENDING]):
        print(visible(f"To accept them all: redraft approve {as_typed(*waiting)}"))
    lost = (Status.FAILED, Status.CANCELLED) if awaited else (Status.FAILED,)
    return FAILED if any(job.status in lost for job in jobs) else 0
