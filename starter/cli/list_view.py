"""Jobs, one to a line."""

from datetime import UTC, datetime

from pydantic import BaseModel
from rich.console import Console
from rich.table import Table
from rich.text import Text

from redraft.domain.job import Engine, ReviewState, Status, StopReason
from redraft.store.jobs import JobRecord
from starter.cli.output import visible

_REQUEST_CELLS = 60


class Listing(BaseModel):
    job_id: str
    status: Status
    stop_reason: StopReason | None
    review_state: ReviewState | None
    version: int | None
    engine: Engine
    created_at: datetime
    user_id: str | None
    title: str | None
    prompt: str

    @classmethod
    def of(cls, job: JobRecord) -> "Listing":
        return cls(
            job_id=job.id,
            status=job.status,
            stop_reason=job.stop_reason,
            review_state=job.review_state,
            version=job.version,
            engine=job.terms.engine,
            created_at=job.created_at.replace(tzinfo=job.created_at.tzinfo or UTC),
            user_id=job.request.user_id,
            title=job.plan.title if job.plan else None,
            prompt=job.request.prompt,
        )


def print_listings(listings: list[Listing], *, waiting: bool) -> None:
    if not listings:
        first = 'No jobs yet. Start one with: redraft run FILE -p "10 multiple choice questions"'
        print("No job waits for review." if waiting else first)
        return
    table = Table(box=None, pad_edge=False)
    for heading in ("Job", "Started", "Status", "Review"):
        table.add_column(heading, no_wrap=True, overflow="fold")
    table.add_column("Request")
    for job in listings:
        request = Text(visible(" ".join(job.prompt.split())))
        request.truncate(_REQUEST_CELLS, overflow="ellipsis")
        started = f"{job.created_at.astimezone():%Y-%m-%d %H:%M}"
        table.add_row(Text(visible(job.job_id)), started, job.status.value, job.review_state or "", request)
    Console().print(table)
