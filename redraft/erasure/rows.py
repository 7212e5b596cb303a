"""The rows of an erasure, which go in one transaction."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import sqlalchemy as sa

from redraft.erasure.holdings import mentions
from redraft.erasure.people import clear_user, sent
from redraft.erasure.target import Erasure, Target
from redraft.ids import job_of
from redraft.review.learning.pattern import Scope
from redraft.store import tables as t
from redraft.store.database import Database

OF_WORK = [
    *(t.jobs.c.id, t.drafts.c.job_id, t.versions.c.job_id, t.trail.c.job_id, t.senders.c.job_id),
    *(t.tasks.c.job_id, t.evaluations.c.task_id, t.budgets.c.id, t.model_calls.c.job_id),
    *(t.results.c.job_id, t.bank_exams.c.job_id, t.bank_uses.c.job_id, t.bank_questions.c.job_id),
    *(t.contests.c.id, t.comparisons.c.contest_id, t.judgements.c.id),
    *(t.experiments.c.id, t.trials.c.experiment_id),
]
"""Each holds the id of a job, experiment or judgement, perhaps followed by a slash and more."""
OF_MATERIAL = [
    *(t.materials.c.id, t.uploads.c.id, t.material_files.c.id, t.bank_materials.c.id),
    *(table.c.material_id for table in (t.transcriptions, t.figures, t.embeddings, t.ideas)),
]
BY_OWN_RULE = [t.result_questions, t.first_drafts, t.parses, t.patterns]
KEPT = [t.erasures, t.months, t.spend]
"""These hold no text and no job's id. Erasing gives no budget back."""

_BANK = (t.bank_exams, t.bank_uses, t.bank_questions)
_IDS_A_STATEMENT = 500

Doomed = Iterator[tuple[sa.Table, sa.ColumnElement[bool]]]


async def count_rows(database: Database, erasure: Erasure, target: Target | None) -> dict[str, int]:
    def count(connection: sa.Connection) -> dict[str, int]:
        found = {
            (table.name, tuple(key))
            for table, condition in _doomed(connection, erasure, target)
            for key in connection.execute(sa.select(*table.primary_key).where(condition))
        }
        return dict(sorted(Counter(name for name, _ in found).items()))

    return await database.read(count)


async def delete_rows(database: Database, erasure: Erasure, target: Target | None) -> None:
    """Leaves a note that the erasure is unfinished, since nothing else will tell of the target."""
    digest = target and target.digest

    def delete(connection: sa.Connection) -> None:
        doomed = sorted(_doomed(connection, erasure, target), key=lambda each: -t.SPACE_TABLES.index(each[0]))
        for table, condition in doomed:
            connection.execute(table.delete().where(condition))
        later = t.jobs.alias()
        dangling = t.jobs.c.reopened_as.not_in(sa.select(later.c.id)) & t.jobs.c.reopened_as.is_not(None)
        connection.execute(t.jobs.update().where(dangling).values(reopened_as=None))
        if target and target.user:
            clear_user(connection, target.user, erasure.cleared_jobs)
        if target and (target.user or target.whole_space):
            own = t.spend.c.user_id == target.user if target.user else sa.true()
            connection.execute(t.spend.update().where(own).values(user_id=None))
        if erasure.materials:
            # `ideas` and `eval` call a model outside any job, and nothing tells which material a reply is on.
            calls = t.model_calls.c
            known = sa.select(t.jobs.c.id).union(sa.select(t.judgements.c.id))
            outside = t.model_calls.update().where(calls.job_id.not_in(known), calls.reply.is_not(None))
            connection.execute(outside.values(reply=None))
        if digest:
            connection.execute(_finishing(digest))
        note = {"target": digest, "histories_left": erasure.histories_left}
        connection.execute(t.erasures.insert().values(id=secrets.token_hex(8), **note))

    await database.transaction(delete)


async def finish(database: Database, erasure: Erasure, target: Target | None) -> None:
    await database.compact()
    if target and target.whole_space:
        await database.main.write(t.spaces.delete().where(t.spaces.c.id == database.space))
    if target and (target.user or target.whole_space) and database is not database.main:
        await database.main.compact()
    if target and not erasure.histories_left:
        await database.write(_finishing(target.digest if not target.whole_space else None))
        await database.empty_log()


async def shut_out(database: Database, target: Target) -> None:
    """Comes first, so that they add nothing meanwhile."""
    sessions = t.sessions.delete().where(t.sessions.c.space == database.space)
    if target.whole_space:
        await database.main.write(sessions, t.tokens.delete().where(t.tokens.c.space == database.space))
    elif target.user:
        await database.main.write(sessions.where(t.sessions.c.identity == target.user))


def _finishing(digest: str | None) -> sa.Update:
    own = t.erasures.c.target == digest if digest else sa.true()
    return t.erasures.update().where(own).values(target=None, histories_left=[])


def _doomed(connection: sa.Connection, erasure: Erasure, target: Target | None) -> Doomed:
    if target and target.whole_space:
        yield from ((table, sa.true()) for table in t.SPACE_TABLES if table not in KEPT)
        return
    owners, user = erasure.owners, target and target.user
    for column in OF_WORK:
        yield from _where(connection, column, lambda name: job_of(name) in owners)
    for column in OF_MATERIAL:
        yield from _where(connection, column, set(erasure.materials).__contains__)
    read = {
        row.id for row in connection.execute(sa.select(*t.results.c["id", "job_id"])) if row.job_id in owners
    }
    yield from _where(connection, t.result_questions.c.results_id, read.__contains__)
    yield from _first_drafts(connection, erasure)
    yield from _carried_figures(connection, erasure)
    if _bank_rests_on(connection, owners):
        yield from ((table, sa.true()) for table in _BANK)
    if owners or user:
        # A cache of an hour, whose keys tell neither the job nor the user.
        yield t.parses, sa.true()
    if user:
        yield t.senders, sent(user)
        for scope, name in connection.execute(sa.select(*t.patterns.c["scope", "name"])).all():
            learned = scope == Scope.USER and name.partition("/")[2] == user
            if learned or (scope.endswith(Scope.USER) and name == user):
                yield t.patterns, (t.patterns.c.scope == scope) & (t.patterns.c.name == name)


def _where(connection: sa.Connection, column: sa.Column[Any], goes: Callable[[str], bool]) -> Doomed:
    names = list(filter(goes, connection.scalars(sa.select(column).distinct())))
    for start in range(0, len(names), _IDS_A_STATEMENT):
        yield column.table, column.in_(names[start : start + _IDS_A_STATEMENT])


def _first_drafts(connection: sa.Connection, erasure: Erasure) -> Doomed:
    """Their ids follow from their content, so jobs may share one. One whose job never began has no owner."""
    owners, going, needed = erasure.owners, set[str](), set[str]()
    names = (t.jobs.c.request[field].as_string() for field in ("first_draft", "avoid_draft"))
    for job_id, *drafts in connection.execute(sa.select(t.jobs.c.id, *names)):
        (going if job_id in owners else needed).update(drafts)
    for material_id in erasure.materials:
        quoting = mentions(t.first_drafts.c.body, "material_id", material_id)
        going.update(connection.scalars(sa.select(t.first_drafts.c.id).where(quoting)))
    yield from _where(connection, t.first_drafts.c.id, (going - needed).__contains__)


def _carried_figures(connection: sa.Connection, erasure: Erasure) -> Doomed:
    """`forget` parts figures from their materials. Such a one goes with the last thing that shows it."""
    shown = [
        (t.drafts.c.job_id, t.drafts.c.body, erasure.owners),
        (t.materials.c.id, t.materials.c.passages, set(erasure.materials)),
    ]
    for figure_id in connection.scalars(sa.select(t.figures.c.id).where(t.figures.c.material_id == "")).all():
        if all(
            going.issuperset(
                connection.scalars(sa.select(owner).where(mentions(body, "figure_id", figure_id)))
            )
            for owner, body, going in shown
        ):
            yield t.figures, t.figures.c.id == figure_id


def _bank_rests_on(connection: sa.Connection, owners: set[str]) -> bool:
    """Whether other exams' rows were shaped by these. The bank is then made afresh when it is next read."""
    uses = connection.execute(sa.select(*t.bank_uses.c["job_id", "question_id"])).all()
    own = {question_id for job_id, question_id in uses if job_id in owners}
    if any(question_id in own and job_id not in owners for job_id, question_id in uses):
        return True
    links = connection.execute(sa.select(*t.jobs.c["id", "reopened_as"]))
    return bool(own) and any(later in owners and job_id not in owners for job_id, later in links)
