"""Drafts, which workflows pass around by id."""

import sqlalchemy as sa

from redraft.domain.checked import CheckedDraft
from redraft.store.database import Database
from redraft.store.jobs import while_running
from redraft.store.tables import drafts


async def save_draft(database: Database, job_id: str, draft_id: str, checked: CheckedDraft) -> None:
    await database.write(_upsert(database, job_id, draft_id, checked))


async def save_best_draft(database: Database, job_id: str, draft_id: str, checked: CheckedDraft) -> None:
    """Stores the draft as the one that the running job shows."""
    shown = while_running(job_id).values(draft_id=draft_id)
    await database.write(_upsert(database, job_id, draft_id, checked), shown)


async def load_draft(database: Database, draft_id: str) -> CheckedDraft:
    [row] = await database.rows(sa.select(drafts.c.body).where(drafts.c.id == draft_id))
    return CheckedDraft.model_validate(row["body"])


def _upsert(database: Database, job_id: str, draft_id: str, checked: CheckedDraft) -> sa.Insert:
    return database.upsert(drafts, id=draft_id, job_id=job_id, body=checked.model_dump(mode="json"))
