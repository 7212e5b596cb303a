"""Which jobs and materials go with a target, or with the end of a retention period."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from redraft.erasure.holdings import Holdings, Start, load_holdings, works_on
from redraft.erasure.people import jobs_touched_by
from redraft.erasure.target import Erasure, Target
from redraft.errors import NotFound
from redraft.jobs.request import FROM_BANK
from redraft.questions.draft import Question
from redraft.questions.identity import bank_id
from redraft.questions.plan import FirstDraft
from redraft.store.database import Database
from redraft.store.tables import bank_uses, erasures, experiments, first_drafts, jobs, judgements


async def choose(database: Database, target: Target, starts: Sequence[Start] = ()) -> Erasure:
    """Raises NotFound for a job or a material of which nothing is left, unless its erasure was cut short."""
    holdings = await load_holdings(database, starts)
    unfinished = await database.rows(sa.select(erasures).where(erasures.c.target == target.digest))
    works, materials, cleared = set(holdings.works), set[str](), set[str]()
    if target.job:
        works &= {target.job}
        if not (works or unfinished):
            raise NotFound(f"There is no job {target.job!r}. `redraft list` shows the jobs.")
    elif target.material:
        works, materials = await works_on(database, holdings, target.material), {target.material}
        if not (works or unfinished or target.material in holdings.materials):
            raise NotFound(f"No material has the id {target.material!r}. `redraft materials` lists them.")
    elif target.user:
        works = {each for each in works if target.user in holdings.works[each].people}
        cleared = await jobs_touched_by(database, target.user)
        cleared |= {each.job_id for each in starts if target.user in each.request["user_id"]}
        cleared |= {job_id for row in unfinished for job_id in row["histories_left"]}
    else:
        materials = set(holdings.materials)
    works = holdings.with_followers(works)
    erasure = _erasure(database, holdings, works, materials)
    erasure.cleared_jobs = holdings.among(holdings.with_followers(cleared) - works, jobs)
    erasure.histories_left = [each for each in erasure.cleared_jobs if holdings.works[each].is_open]
    erasure.copies_left = await _copies(database, holdings, works)
    return erasure


async def choose_expired(database: Database, before: datetime) -> Erasure:
    """Nothing goes that would take an open or a younger job with it."""
    holdings = await load_holdings(database)
    old = {each for each, work in holdings.works.items() if work.last_active < before and not work.is_open}
    works = {each for each in old if holdings.with_followers([each]) <= old}
    named = {name for each, work in holdings.works.items() if each not in works for name in work.materials}
    materials = {
        each
        for each, arrival in holdings.materials.items()
        if arrival < before and each not in named and await works_on(database, holdings, each) <= works
    }
    return _erasure(database, holdings, works, materials)


def _erasure(database: Database, holdings: Holdings, works: set[str], materials: set[str]) -> Erasure:
    job_ids = holdings.among(works, jobs)
    return Erasure(
        space=database.space,
        jobs=job_ids,
        open_jobs=[each for each in job_ids if holdings.works[each].is_open],
        materials=sorted(materials),
        experiments=holdings.among(works, experiments),
        judgements=holdings.among(works, judgements),
    )


async def _copies(database: Database, holdings: Holdings, going: set[str]) -> list[str]:
    """The jobs that these reopened, those told to avoid their questions, and those assembled from them."""
    earlier, reached = set[str](), going
    while reached:
        reached = {name for each in reached for name in holdings.works[each].named("reopens")}
        reached = (reached & holdings.works.keys()) - earlier
        earlier |= reached
    uses = await database.rows(sa.select(*bank_uses.c["job_id", "question_id"]))
    banked = {use["question_id"] for use in uses if use["job_id"] in going}
    later = {use["job_id"] for use in uses if use["question_id"] in banked}
    for job_id, work in holdings.works.items():
        if work.named("avoid") & going:
            later.add(job_id)
        for name in work.first_drafts if banked and job_id not in going | later else ():
            if name.startswith(FROM_BANK) and (body := await database.value(first_drafts.c.body, name)):
                items = FirstDraft.model_validate(body).items
                if any(isinstance(item, Question) and bank_id(item) in banked for item in items):
                    later.add(job_id)
    return sorted((earlier | holdings.with_followers(later)) - going)
