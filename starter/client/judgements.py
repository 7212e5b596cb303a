"""Checking, starting and awaiting a judgement, for every way in. Nothing here prints."""

import secrets

from redraft.identity import Actor
from redraft.jobs.endpoints import endpoints_of
from redraft.jobs.senders import JUDGEMENT, leave_sender
from redraft.judging.judgement import Judgement, JudgeRequest
from redraft.judging.panel import check_models, judges_for
from redraft.settings.loading import Settings
from redraft.settings.sections import Role
from redraft.spaces import id_in
from redraft.store.database import Database
from starter.client.connection import Connection
from starter.client.following import result_of, see_through, start_workflow


def checked_request(request: JudgeRequest, settings: Settings) -> JudgeRequest:
    """The request with what the caller's own settings say. Raises BadInput for what a worker would refuse."""
    rules = settings.pairwise_judge
    own = {name: getattr(rules, name) for name in rules.model_fields_set}
    for name in settings.model_fields_set & {"max_cost_usd", "timeout_seconds"}:
        own[name] = getattr(settings, name)
    request = request.model_copy(
        update={name: value for name, value in own.items() if name not in request.model_fields_set}
    )
    # With a cluster, the models may be known to the worker alone.
    if settings.role_providers or not settings.temporal_address:
        check_models(request, settings)
        if request.endpoints is None:
            writer = settings.role_providers.get(Role.WRITER) if request.solve else None
            judges = judges_for(request.rules_over(rules), settings)
            request.endpoints = endpoints_of([*judges, writer], settings)
    return request


async def judge(connection: Connection, database: Database, actor: Actor, request: JudgeRequest) -> Judgement:
    judgement_id = id_in(database.space, f"judgement-{secrets.token_hex(8)}")
    summary = f"Pick the best of {request.solve or len(request.candidates or [])} candidate(s)"
    given = request.model_dump(mode="json", exclude_unset=True)
    await connection.client()
    await leave_sender(database, judgement_id, JUDGEMENT, actor)
    judgement: Judgement = await see_through(
        connection,
        judgement_id,
        start_workflow(connection, "RedraftJudge", given, judgement_id, summary),
        lambda: result_of(connection, judgement_id, "judgement", Judgement),
    )
    return judgement
