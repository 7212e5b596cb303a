"""What a space holds, and which of it rests on which."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from redraft.jobs.records import open_job_ids
from redraft.jobs.request import Selection
from redraft.jobs.senders import JUDGEMENT
from redraft.store import tables
from redraft.store.database import Database
from redraft.store.tables import drafts, experiments, first_drafts, jobs, judgements, results, senders, trail

# A forgotten material has left traces in these.
_MATERIAL_IDS = (tables.materials.c.id, tables.uploads.c.id, tables.bank_materials.c.id)


@dataclass
class Work:
    """A job, an experiment or a judgement. Requests are read loosely, so that a damaged one can be erased."""

    table: sa.Table
    requests: list[dict[str, Any]]
    last_active: datetime
    is_open: bool = False
    identity: str | None = None

    def named(self, *fields: str) -> set[str]:
        values = [request[field] for request in self.requests for field in fields if request.get(field)]
        return {each for value in values for each in (value if isinstance(value, list) else [value])}

    @property
    def materials(self) -> set[str]:
        return {Selection.parse(each).name for each in self.named("unique_content_id")}

    @property
    def first_drafts(self) -> set[str]:
        return self.named("first_draft", "avoid_draft")

    @property
    def people(self) -> set[str | None]:
        return {self.identity, *self.named("user_id")}


class Start(NamedTuple):
    """An attempt to start a job or a judgement, which may have been refused before there was a record."""

    job_id: str
    request: dict[str, Any]
    at: datetime
    table: sa.Table = jobs


@dataclass
class Holdings:
    """`materials` has each one's arrival, and `followers` the works that cannot stay when one goes."""

    works: dict[str, Work]
    materials: dict[str, datetime]
    followers: dict[str, set[str]]

    def with_followers(self, ids: Iterable[str]) -> set[str]:
        found: set[str] = set()
        waiting = [each for each in ids if each in self.works]
        while waiting:
            if (each := waiting.pop()) not in found:
                found.add(each)
                waiting += self.followers.get(each, ())
        return found

    def among(self, ids: Iterable[str], table: sa.Table) -> list[str]:
        return sorted(each for each in ids if self.works[each].table is table)


async def load_holdings(database: Database, starts: Sequence[Start] = ()) -> Holdings:
    """Work that has no record is known by its senders, and by its `starts` in Temporal."""
    works: dict[str, Work] = {}
    followers: dict[str, set[str]] = defaultdict(set)
    for row in await database.rows(sa.select(*judgements.c["id", "created_at", "running"])):
        works[row["id"]] = Work(judgements, [], row["created_at"], row["running"])
    for row in await database.rows(sa.select(experiments)):
        body = row["body"]
        works[row["id"]] = Work(experiments, body["cases"], row["created_at"], identity=body.get("identity"))
    experiment_ids = {each for each, work in works.items() if work.table is experiments}
    experiment = jobs.c.experiment_config["experiment_id"].as_string().label("experiment")
    rows = await database.rows(sa.select(*jobs.c["id", "request", "created_at", "identity"], experiment))
    still_open = set(await open_job_ids(database))
    for row in rows:
        job_id = row["id"]
        works[job_id] = Work(jobs, [row["request"]], row["created_at"], job_id in still_open, row["identity"])
        # A reopened job stands on the earlier one's drafts, and an experiment's jobs share theirs.
        if earlier := row["request"].get("reopens"):
            followers[earlier].add(job_id)
        if row["experiment"] in experiment_ids:
            followers[row["experiment"]].add(job_id)
            followers[job_id].add(row["experiment"])
    sent = []
    for row in await database.rows(sa.select(senders)):
        if row["id"] == JUDGEMENT:
            refused = Work(judgements, [], row["created_at"])
            works.setdefault(row["job_id"], refused).identity = row["identity"]
        else:
            sent.append(
                Start(row["job_id"], {"user_id": [row["identity"], row["user_id"]]}, row["created_at"])
            )
    for start in [each for each in [*sent, *starts] if each.job_id not in works]:
        unrecorded = works.setdefault(start.job_id, Work(start.table, [], start.at))
        unrecorded.requests.append(start.request)
        unrecorded.last_active = max(unrecorded.last_active, start.at)
    for table in (drafts, trail, results):
        last = sa.select(table.c.job_id, sa.func.max(table.c.created_at).label("at"))
        for row in await database.rows(last.group_by(table.c.job_id)):
            if work := works.get(row["job_id"]):
                work.last_active = max(work.last_active, row["at"])
    materials: dict[str, datetime] = {}
    for column in reversed(_MATERIAL_IDS):
        arrival = column.table.c.get("created_at", tables.bank_materials.c.ingested_at).label("at")
        materials |= {row["id"]: row["at"] for row in await database.rows(sa.select(column, arrival))}
    return Holdings(works, materials, followers)


def mentions(column: sa.Column[Any], field: str, value: str) -> sa.ColumnElement[bool]:
    """Whether the JSON has this field and value at any depth. Both databases write a pair alike."""
    return sa.cast(column, sa.Text).contains(f'"{field}": "{value}"', autoescape=True)


async def works_on(database: Database, holdings: Holdings, material_id: str) -> set[str]:
    """Those that name the material, and those that only quote it, as an assembled exam does."""
    quoting = sa.select(drafts.c.job_id).where(mentions(drafts.c.body, "material_id", material_id))
    given = sa.select(first_drafts.c.id).where(mentions(first_drafts.c.body, "material_id", material_id))
    job_ids = {row["job_id"] for row in await database.rows(quoting.distinct())}
    draft_ids = {row["id"] for row in await database.rows(given)}
    return {
        each
        for each, work in holdings.works.items()
        if each in job_ids or material_id in work.materials or work.first_drafts & draft_ids
    }
