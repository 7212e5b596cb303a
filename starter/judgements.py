"""Checking, starting and awaiting a judgement, for every way in. Nothing here prints."""

import asyncio
import secrets
import time
from contextlib import suppress
from datetime import timedelta

from temporalio.client import Client, WorkflowFailureError
from temporalio.exceptions import ApplicationError, CancelledError
from temporalio.service import RPCError

from redraft.domain.errors import BadInput, RedraftError, Refused, Unavailable
from redraft.domain.judgement import Judgement, JudgeRequest
from redraft.domain.request import TASK_QUEUE
from redraft.judging.panel import check_models
from redraft.settings import Settings
from starter.connection import Connection
from starter.jobs import CHECK_SECONDS, OUTAGE_SECONDS, PICK_UP_SECONDS
from starter.liveness import NO_WORKER, has_worker, not_found, outage

_CALL = timedelta(seconds=10)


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
    if settings.all_providers or not settings.temporal_address:
        check_models(request, settings)
    return request


async def judge(connection: Connection, request: JudgeRequest) -> Judgement:
    """Runs `RedraftJudge` to its end. Cancelling this cancels the workflow, which would go on spending."""
    judgement_id = f"judgement-{secrets.token_hex(8)}"
    starting = asyncio.create_task(_start(await connection.client(), judgement_id, request))
    try:
        # A start that is cut short could still land, after the cancellation that was meant for it.
        await asyncio.shield(starting)
        return await _result(connection, judgement_id)
    except asyncio.CancelledError:
        with suppress(RedraftError, RPCError, RuntimeError):
            await starting
            await (await connection.client()).get_workflow_handle(judgement_id).cancel(rpc_timeout=_CALL)
        raise


async def _start(client: Client, judgement_id: str, request: JudgeRequest) -> None:
    try:
        await client.start_workflow(
            "RedraftJudge",
            request.model_dump(mode="json", exclude_unset=True),
            id=judgement_id,
            task_queue=TASK_QUEUE,
            static_summary=f"Pick the best of {request.solve or len(request.candidates or [])} candidate(s)",
            rpc_timeout=_CALL,
        )
    except (RPCError, RuntimeError) as error:
        raise outage(client, error) from error


async def _result(connection: Connection, judgement_id: str) -> Judgement:
    """Waits in short spells, between which a dead host is started again and the workers are counted."""
    heard = staffed = time.monotonic()
    while True:
        client = await connection.client()
        handle = client.get_workflow_handle(judgement_id, result_type=Judgement)
        try:
            with suppress(TimeoutError):
                judgement: Judgement = await asyncio.wait_for(handle.result(), 2 * CHECK_SECONDS)
                return judgement
            if await has_worker(client):
                staffed = time.monotonic()
            elif heard - staffed > PICK_UP_SECONDS - 2 * CHECK_SECONDS:
                # Left in the queue, it would spend money at some later time, with nobody waiting.
                await handle.terminate(reason="No worker took the judgement.", rpc_timeout=_CALL)
                raise Unavailable(f"{NO_WORKER}, so the judgement was withdrawn. Start `redraft worker`.")
            heard = time.monotonic()
        except WorkflowFailureError as error:
            raise _as_error(error.cause) from None
        except (RPCError, RuntimeError) as error:
            if not_found(error) or time.monotonic() - heard > OUTAGE_SECONDS:
                raise outage(client, error) from error
            await asyncio.sleep(CHECK_SECONDS)


def _as_error(cause: BaseException) -> RedraftError:
    if isinstance(cause, CancelledError):
        return Refused("The judgement was cancelled in Temporal.")
    if not isinstance(cause, ApplicationError):
        return RedraftError(f"The judgement was ended in Temporal ({cause}). Run it again.")
    error = (BadInput if cause.type == BadInput.kind else RedraftError)(cause.message)
    error.kind = cause.type or RedraftError.kind
    return error
