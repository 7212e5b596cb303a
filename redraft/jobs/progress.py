"""How far a running job has come. Its steps run side by side, and each tells of its own questions."""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from redraft.jobs.records import JobRecord, while_running
from redraft.jobs.status import ItemState, Progress, ReadyItem, Status
from redraft.questions.draft import Item, Question
from redraft.questions.plan import Slot
from redraft.store.database import Database
from redraft.store.tables import jobs

# Every step reads the job's row, so the progress of a long exam must stay small.
_LONGEST_TEXT = 200
_LOCKED = sa.select(jobs.c.progress).where(jobs.c.id == sa.bindparam("job_id")).with_for_update()


def ready_items(items: Iterable[Item], slots: Sequence[Slot], state: ItemState) -> list[ReadyItem]:
    numbers = {slot.id: number for number, slot in enumerate(slots, 1)}
    return [
        ReadyItem(number=numbers[item.id], text=_shortened(item.text), state=state)
        for item in items
        if isinstance(item, Question) and item.id in numbers
    ]


def merged(earlier: Progress | None, news: Progress) -> Progress:
    """News may come late: it takes back neither a step, nor the check of the same question."""
    if not earlier:
        return news
    items = {item.number: item for item in earlier.items}
    for item in news.items:
        known = items.get(item.number)
        is_checked = known and (known.state, known.text) == (ItemState.CHECKED, item.text)
        if item.state is not ItemState.WRITTEN or not is_checked:
            items[item.number] = item
    goes_back = news.iteration < earlier.iteration or (earlier.step, news.step) == ("checking", "writing")
    latest = earlier if goes_back else news
    return latest.model_copy(update={"items": [items[number] for number in sorted(items)]})


async def note_progress(database: Database, job: JobRecord, news: Progress) -> None:
    def note(connection: sa.Connection) -> None:
        stored = connection.scalar(_LOCKED, {"job_id": job.id})
        earlier = Progress.model_validate(stored) if stored else None
        if (progress := merged(earlier, news)) != earlier:
            connection.execute(*while_running(job.id, progress=progress.model_dump(mode="json")))

    if job.status is Status.RUNNING:
        await database.transaction(note, short=True)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…"
