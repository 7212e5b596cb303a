"""When the critic loop stops, and how the job then ends."""

from redraft.critics.loop import Standing
from redraft.errors import BadReply
from redraft.jobs.settings import JobSettings
from redraft.jobs.status import Ending, Engine, Failure, Status, StopReason


def why_stop(
    now: Standing, iteration: int, max_iterations: int, limit: StopReason | None
) -> StopReason | None:
    """The reason to end the loop after this round, or None to go on."""
    if not (now.repairs or now.flawed or now.unrated):
        if now.short:
            return StopReason.MATERIAL_EXHAUSTED
        return StopReason.PASSED if now.critiqued else StopReason.NOT_CRITIQUED
    if limit:
        return limit
    if now.repairs and iteration < max_iterations and now.improved:
        return None
    if now.unrated:
        return StopReason.CRITIC_UNAVAILABLE
    if now.repairs and iteration < max_iterations:
        return StopReason.NO_PROGRESS
    return StopReason.MAX_ITERATIONS


def status_for(reason: StopReason) -> Status:
    whole = reason in (StopReason.PASSED, StopReason.NOT_CRITIQUED)
    return Status.COMPLETED if whole else Status.PARTIAL_SUCCESS


def ending_without_draft(limit: StopReason | None, failures: list[Failure], terms: JobSettings) -> Ending:
    if limit is StopReason.TIME_LIMIT:
        message = f"No draft was written within {terms.timeout_seconds:g} s. Raise --timeout."
        error = Failure(type=limit, message=message)
    elif failures:
        error = failures[0]
    elif terms.engine is Engine.EXTRACTIVE:
        limit = StopReason.MATERIAL_EXHAUSTED
        message = (
            "Without a model, Redraft knows only a few patterns of sentence, such as definitions, "
            "and none fits this request. Set a model with `redraft init`, or choose more pages."
        )
        error = Failure(type=limit, message=message)
    else:
        error = Failure(
            type=BadReply.kind, message="The model wrote nothing. Try again, or choose another model."
        )
    return Ending(status=Status.FAILED, stop_reason=limit, error=error)
