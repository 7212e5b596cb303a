"""How a proved identity reaches a worker: through the store, where no message to Temporal can put one.

The client leaves it under an id that the worker can tell from the message, and removes it afterwards.
"""

import hashlib
import json
import secrets
from dataclasses import asdict

import sqlalchemy as sa

from redraft.identity import NOBODY, Actor
from redraft.jobs.request import JobRequest
from redraft.store.database import Database
from redraft.store.tables import senders

CANCEL = "cancel"
JUDGEMENT = "judgement"
"""This sender stays: nothing else tells an erasure whose judgement it is, or whose was refused."""


def start_id(request: JobRequest) -> str:
    asked = json.dumps([request.prompt.split(), request.user_id, request.reopens])
    return f"start-{hashlib.sha256(asked.encode()).hexdigest()}"


def action_id(update_id: str) -> str:
    """A signal has no update id, and a request that is repeated has another."""
    return f"update-{update_id}"


async def leave_sender(database: Database, job_id: str, sender_id: str, actor: Actor) -> None:
    await database.write(database.upsert(senders, job_id=job_id, id=sender_id, **asdict(actor)))


async def find_sender(database: Database, job_id: str, sender_id: str | None) -> Actor:
    if not sender_id or "\x00" in sender_id:
        return NOBODY
    query = sa.select(senders.c.identity, senders.c.user_id, senders.c.in_person)
    rows = await database.rows(query.where(senders.c.job_id == job_id, senders.c.id == sender_id))
    return Actor(**rows[0]) if rows else NOBODY


async def keep_refused_sender(database: Database, job_id: str, sender_id: str) -> None:
    """Under an id that no message leads to. It tells an erasure whose request Temporal still holds."""
    own = (senders.c.job_id == job_id) & (senders.c.id == sender_id)
    await database.write(sa.update(senders).where(own).values(id=f"refused-{secrets.token_hex(8)}"))


async def remove_sender(database: Database, job_id: str, sender_id: str) -> None:
    await database.write(sa.delete(senders).where(senders.c.job_id == job_id, senders.c.id == sender_id))
