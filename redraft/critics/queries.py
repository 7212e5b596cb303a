"""Drafts, which workflows pass around by id. One made in review is stored as what it changes."""

import hashlib
from functools import partial

import sqlalchemy as sa

from redraft.critics.checked import CheckedDraft
from redraft.errors import NotFound
from redraft.jobs.records import while_running
from redraft.questions.plan import FirstDraft
from redraft.store.database import Database
from redraft.store.differences import as_differences, in_place_of, load_whole
from redraft.store.tables import drafts, first_drafts, jobs

_UNDER_REVIEW = sa.select(jobs.c.draft_id).where(
    jobs.c.id == sa.bindparam("id"), jobs.c.review_state.is_not(None), jobs.c.draft_id.is_not(None)
)


async def save_draft(database: Database, job_id: str, draft_id: str, checked: CheckedDraft) -> None:
    body = checked.model_dump(mode="json")
    if shown := await database.rows(_UNDER_REVIEW, id=job_id):
        if row := await database.value(drafts.c.body, draft_id):
            body = await in_place_of(database, drafts.c.body, row, body)
        else:
            body = await as_differences(database, drafts.c.body, shown[0]["draft_id"], body)
    await database.write(database.upsert(drafts, id=draft_id, job_id=job_id, body=body), short=True)


async def save_best_draft(database: Database, job_id: str, draft_id: str, checked: CheckedDraft) -> None:
    """Stores the draft as the one that the running job shows."""
    shown = while_running(job_id, draft_id=draft_id)
    body = checked.model_dump(mode="json")
    await database.write(database.upsert(drafts, id=draft_id, job_id=job_id, body=body), shown, short=True)


async def load_draft(database: Database, draft_id: str) -> CheckedDraft:
    return CheckedDraft.model_validate(await load_whole(database, drafts.c.body, draft_id))


async def shared_draft(database: Database, draft_id: str) -> CheckedDraft:
    """For a caller that only reads it. The steps of a round get the same object, which is parsed once."""
    return await database.remembered((CheckedDraft, draft_id), partial(load_draft, database, draft_id))


async def save_first_draft(database: Database, first: FirstDraft, prefix: str = "d") -> str:
    """Returns its id, which follows from its content."""
    draft_id = f"{prefix}-{hashlib.sha256(first.model_dump_json().encode()).hexdigest()[:16]}"
    await database.write(database.insert_new(first_drafts, id=draft_id, body=first.model_dump(mode="json")))
    return draft_id


async def load_first_draft(database: Database, draft_id: str) -> FirstDraft:
    if not (body := await database.value(first_drafts.c.body, draft_id)):
        raise NotFound(f"first_draft: the store holds no draft {draft_id!r}.")
    return FirstDraft.model_validate(body)
