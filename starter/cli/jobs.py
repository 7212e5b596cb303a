"""`redraft show`, `list` and `cancel`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from starter.cli.opening import client
from starter.cli.output import FAILED, INTERRUPTED, Json, print_json, say, visible

if TYPE_CHECKING:
    from redraft.review.document import JobDocument
    from starter.client.blocking import Redraft
    from starter.client.results import Listing

_REQUEST_CELLS = 60
_MOST_LISTED = 100_000

Choice = TypeVar("Choice", bound=StrEnum)
Job = Annotated[str, typer.Argument(metavar="JOB", help="The job's id.")]
User = Annotated[str | None, typer.Option(metavar="NAME", help="Who you are, for the record.")]


def show(
    job: Job,
    wait: Annotated[bool, typer.Option("--wait", help="Wait until its draft or revision is ready.")] = False,
    version: Annotated[
        int | None, typer.Option(min=1, max=1_000_000, metavar="N", help="An earlier version to print.")
    ] = None,
    as_json: Json = False,
) -> int:
    """Print a job and its draft."""
    with client() as redraft:
        return print_job(redraft.show(job, version=version, wait=wait), as_json=as_json, awaited=wait)


def list_(
    limit: Annotated[int, typer.Option(min=1, max=_MOST_LISTED, metavar="N", help="How many to list.")] = 50,
    waiting: Annotated[bool, typer.Option("--waiting", help="Only those that wait for review.")] = False,
    search: Annotated[str, typer.Option(metavar="WORDS", help="Words of the title, request or id.")] = "",
    review: Annotated[str | None, typer.Option(metavar="STATE", help="Such as approved or expired.")] = None,
    status: Annotated[
        str | None, typer.Option("--status", metavar="STATUS", help="Such as running or failed.")
    ] = None,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Only this user's.")] = None,
    offset: Annotated[int, typer.Option(min=0, max=10**9, metavar="N", help="How many to skip.")] = 0,
    as_json: Json = False,
) -> None:
    """List the jobs, newest first."""
    from redraft.errors import BadInput
    from redraft.jobs.status import ReviewState, Status

    state = _chosen("--review", review, ReviewState)
    if waiting and state not in (None, ReviewState.PENDING):
        raise BadInput("--waiting means --review pending. Give one of the two.")
    with client() as redraft:
        listings = redraft.list(
            limit,
            offset=offset,
            review_state=ReviewState.PENDING if waiting else state,
            user_id=user,
            status=_chosen("--status", status, Status),
            search=search,
        )
    if as_json:
        print_json(listings)
    elif not listings and (search or review or status or user or offset):
        print("No job matches.")
    else:
        _print_listings(listings, waiting=waiting)


def cancel(job: Job, user: User = None, as_json: Json = False) -> None:
    """Cancel a job that runs or waits for review, and keep what it has written."""
    with client() as redraft:
        print_job(redraft.cancel(job, user_id=user), as_json=as_json)


def print_job(document: "JobDocument", *, as_json: bool, awaited: bool = False) -> int:
    """Prints the job and gives the exit status. A cancelled job fails only those who awaited its draft."""
    from redraft.jobs.status import Status

    if as_json:
        print_json(document)
    else:
        from starter.cli.job_view import print_document

        print_document(document)
    if document.error:
        say(f"Error: {document.error.message}")
    failed = document.status is Status.FAILED or (awaited and document.status is Status.CANCELLED)
    return FAILED if failed else 0


def print_interrupted(redraft: "Redraft", job_id: str, *, as_json: bool) -> int:
    """What is left of a job after Ctrl-C, which may also have come before it began."""
    from redraft.errors import NotFound

    try:
        print_job(redraft.show(job_id), as_json=as_json)
    except NotFound:
        raise typer.Abort from None
    return INTERRUPTED


def _chosen(flag: str, given: str | None, choices: type[Choice]) -> Choice | None:
    from redraft.errors import BadInput

    if given is not None and given not in set(choices):
        raise BadInput(f"{flag} should be one of: {', '.join(choices)}.")
    return None if given is None else choices(given)


def _print_listings(listings: "list[Listing]", *, waiting: bool) -> None:
    from rich.cells import cell_len, set_cell_size
    from rich.console import Console

    from starter.cli.lines import NARROWEST, Line, print_lines

    if not listings:
        first = 'No jobs yet. Start one with: redraft run FILE -p "10 multiple choice questions"'
        print("No job waits for review." if waiting else first)
        return
    rows = [("Job", "Started", "Status", "Review", "Request"), *map(_cells, listings)]
    widths = [max(cell_len(row[at]) for row in rows) for at in range(4)]
    console = Console()
    # Nothing is cut to fit, least of all an id. A narrow terminal gets each request on a line of its own.
    beside = not console.is_terminal or console.width >= sum(widths) + 8 + NARROWEST
    lines = []
    for number, (*cells, request) in enumerate(rows):
        label = "".join(set_cell_size(cell, width + 2) for cell, width in zip(cells, widths, strict=True))
        style = "" if number else "bold"
        lines += (
            [Line(request, style, label)] if beside else [Line("", style, label), Line(request, style, "  ")]
        )
    print_lines(console, lines)


def _cells(job: "Listing") -> tuple[str, str, str, str, str]:
    from rich.text import Text

    request = Text(" ".join(job.prompt.split()))
    request.truncate(_REQUEST_CELLS, overflow="ellipsis")
    started = f"{job.created_at.astimezone():%Y-%m-%d %H:%M}"
    return visible(job.job_id), started, job.status.value, job.review_state or "", request.plain
