"""Failures that a person can act on. Each message names the cause and what to do next."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING

from redraft.ids import job_of

if TYPE_CHECKING:
    from pydantic import ValidationError
    from pydantic_core import ErrorDetails

_UNION_MEMBER = re.compile(r"(function-\w+|list|dict|literal)\[.*\]$|constrained-\w+$")

NEEDS_MODEL = "Run `redraft init`, or set OPENAI_API_KEY or OPENAI_BASE_URL."
OTHER_STORE = (
    "Give every worker and command the same REDRAFT_DATABASE_URL or, on one machine, the same REDRAFT_HOME, "
    "and restore the store only together with Temporal."
)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""


class RedraftError(Exception):
    """`kind` is the `error.type` of a job, and the failure type in a Temporal history."""

    kind = "error"


class BadInput(RedraftError):
    """A file, request or setting is wrong."""

    kind = "bad_input"


class NotFound(BadInput):
    kind = "not_found"


class MissingRecord(NotFound):
    """A job, or one of its records, whose id then begins with the job's and a slash."""

    def __init__(self, record_id: str, message: str) -> None:
        super().__init__(message)
        self.job_id = job_of(record_id)


class TopicNotCovered(RedraftError):
    kind = "topic_not_covered"


class Refused(RedraftError):
    """A well-formed action that the job's state does not allow."""

    kind = "refused"


class OtherProvider(Refused):
    """The work would go to another server or model than the one that it was started with."""

    kind = "other_provider"


class JobExists(Refused):
    """The same request was run under this id before."""

    kind = "job_exists"


class Unavailable(RedraftError):
    """Temporal, a worker or the store cannot be reached."""

    kind = "unavailable"


class StoreDown(Unavailable):
    """The store failed in a way that may pass."""


class DiskFull(StoreDown):
    def __init__(self, place: object) -> None:
        super().__init__(
            f"The disk that holds {place} is full. Make room on it. Work that has begun then goes on, "
            "and `redraft list` shows it."
        )


class ReadOnlyHome(BadInput):
    def __init__(self, home: object) -> None:
        super().__init__(
            f"{home} is read-only, so its jobs can be read and exported but not changed. "
            "Copy it to a place that you can write to, and set REDRAFT_HOME to the copy."
        )


class MissingKey(Unavailable):
    """A payload in Temporal was encrypted with a key that this process was not given."""

    kind = "missing_key"


class CostLimit(RedraftError):
    """The next call could pass the budget, so it was not made."""

    kind = "cost_limit"


class OverCeiling(BadInput):
    """A request asks for a higher cost limit than the operator allows a job."""

    kind = "over_ceiling"


class OverBudget(Refused):
    """The space's monthly budget is spent, so the work was not begun."""

    kind = "over_budget"


class ModelError(RedraftError):
    """A model call failed in a way that another try cannot mend."""

    kind = "model_error"


class ModelBusy(ModelError):
    """A model call failed in a way that may pass: a rate limit, a 5xx, a lost connection."""

    kind = "model_unavailable"

    def __init__(self, message: str, retry_after: float | None = None, first_pause: float = 0.3) -> None:
        super().__init__(message)
        self.retry_after, self._first_pause = retry_after, first_pause

    def pause(self, failures: int) -> float:
        """The seconds that the server asked for, or else a pause that doubles with each failure."""
        return self.retry_after or self._first_pause * float(2 ** (failures - 1))


class BadReply(ModelError):
    """The model answered, but refused or never gave the shape that was asked for."""

    kind = "bad_reply"


class TooLong(ModelError):
    """The prompt passed the context window or the reply was cut off: ask for less at a time."""

    kind = "too_long"


_CAUGHT_AS: dict[str, type[RedraftError]] = {
    **{each.kind: BadInput for each in (BadInput, OverCeiling)},
    **{each.kind: Refused for each in (Refused, OtherProvider, JobExists, OverBudget)},
    **{each.kind: Unavailable for each in (Unavailable, MissingKey)},
    **{each.kind: ModelError for each in (ModelError, ModelBusy, BadReply, TooLong)},
    CostLimit.kind: CostLimit,
}


def error_of(kind: str, message: str) -> RedraftError:
    """The error that a workflow reported, on the caller's side, in the class that a program would catch."""
    error = _CAUGHT_AS.get(kind, RedraftError)(message)
    error.kind = kind
    return error


def describe(error: "ValidationError") -> str:
    """Names each wrong field on one line, without echoing its value, which may be a secret."""
    problems = []
    for problem in problems_of(error.errors())[:3]:
        field = ".".join(str(part)[:200] for part in problem["loc"])
        problems.append(f"{field}: {wording(problem)}" if field else wording(problem))
    return "; ".join(problems)


def problems_of(problems: "Iterable[ErrorDetails]") -> "list[ErrorDetails]":
    """One for each field. Pydantic gives one for each member of a union, under a name such as `list[str]`."""
    by_field: dict[tuple[int | str, ...], ErrorDetails] = {}
    for problem in problems:
        field = tuple(part for part in problem["loc"] if not _UNION_MEMBER.match(str(part)))
        if field not in by_field or by_field[field]["type"].endswith("_type"):
            by_field[field] = {**problem, "loc": field}
    return list(by_field.values())


def wording(problem: "ErrorDetails") -> str:
    """What is wrong with one value. Pydantic counts "items" in a text that has passed another check."""
    kind = problem["type"]
    if kind.removeprefix("string_") in ("too_long", "too_short"):
        bound, name = ("at most", "max_length") if kind.endswith("long") else ("at least", "min_length")
        count = problem["ctx"][name]
        unit = "character" if isinstance(problem["input"], str) else "item"
        return f"{bound} {count:,} {unit}{'s' * (count != 1)}"
    return "not a known name" if kind == "extra_forbidden" else problem["msg"].removeprefix("Value error, ")
