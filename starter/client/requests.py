"""A caller's values as a request or an action, with errors that name the field."""

import os
import re
import secrets
import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TypedDict, TypeVar

import psutil
from pydantic import BaseModel, ValidationError

from redraft.errors import BadInput, problems_of, wording
from redraft.exchange.export import MAX_FORMS, MAX_JOBS, Format
from redraft.fields import Dollars, Name, Seconds
from redraft.jobs.request import JobRequest
from redraft.questions.blueprint import Row
from redraft.review.actions import ACTIONS, Action
from redraft.settings.sections import Mode
from redraft.spaces import DEFAULT_SPACE, id_in

_LONGEST_ID = 200
_LONGEST_QUERY = 2000

Shape = TypeVar("Shape", bound=BaseModel)


class CheckOptions(TypedDict, total=False):
    language: str
    enabled_critics: list[str]
    critic_mode: str
    max_cost_usd: Decimal | float | None
    timeout_seconds: float


class ImportOptions(CheckOptions, total=False):
    user_id: str
    review_timeout_seconds: float


class JobOptions(CheckOptions, total=False):
    skill: str
    questions: dict[str, int]
    blueprint: str | os.PathLike[str] | Sequence[Row | Mapping[str, object]]
    options: int
    difficulty: str
    max_iterations: int
    candidates: int
    avoid: list[str]
    review: bool
    review_timeout_seconds: float
    user_id: str
    debug_mode: bool


class BankFilters(TypedDict, total=False):
    material: str
    topic: str
    type: str
    level: str
    tag: list[str]
    outdated: bool
    limit: int
    offset: int


class AssemblyOptions(TypedDict, total=False):
    pick: Sequence[str]
    blueprint: str | os.PathLike[str] | Sequence[Row | Mapping[str, object]]
    fill: bool
    title: str
    language: str
    user_id: str
    enabled_critics: list[str]
    max_cost_usd: Decimal | float | None
    timeout_seconds: float
    review_timeout_seconds: float


class ActionOptions(TypedDict, total=False):
    version: int | None
    user_id: str
    request_id: str


class Decision(ActionOptions, total=False):
    reason: str
    satisfaction: float


class ChangeOptions(ActionOptions, total=False):
    max_cost_usd: Decimal | float


class PaperOptions(TypedDict, total=False):
    part: str | None
    title: str | None
    course: str | None
    date: str | None
    time: str | None
    instructions: str | None
    answer_sheet: bool
    paper_size: str | None


class LoneOptions(BaseModel):
    """Options of a job that calls with no prompt take too."""

    user_id: Name | None = None
    critic_mode: Mode | None = None
    max_cost_usd: Dollars | None = None
    review_timeout_seconds: Seconds | None = None


class BadField(BadInput):
    """The command line says the same `problem` of the field's flag."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}.")
        self.field, self.problem = field, problem


@contextmanager
def about(field: str) -> Iterator[None]:
    """Notes on an error which field of the request led to it."""
    try:
        yield
    except BadInput as error:
        error.add_note(field)
        raise


def new_job_id(space: str = DEFAULT_SPACE, given: str | None = None) -> str:
    """The id of a job to start: the caller's own, or a fresh one."""
    own = f"job-{secrets.token_hex(5)}" if given is None else checked_id(given, "id", new=True)
    return checked_id(id_in(space, own), "id", new=True)


def job_id_in(space: str, given: str) -> str:
    return id_in(space, checked_id(given))


def checked_id(given: str, field: str = "job_id", *, new: bool = False) -> str:
    if not given.isprintable() or not given.strip() or len(given.encode() if new else given) > _LONGEST_ID:
        raise BadField(field, f"should be printable text of 1 to {_LONGEST_ID} bytes")
    return given


def check_query(query: str) -> None:
    if not query.strip() or len(query) > _LONGEST_QUERY:
        raise BadField("query", f"give a topic or a question of 1 to {_LONGEST_QUERY:,} characters")


def check_export(job_ids: list[str], format: str, forms: int | None, version: int | None) -> None:
    if not 1 <= len(job_ids) <= MAX_JOBS:
        raise BadField("job_id", f"an export takes at most {MAX_JOBS} jobs, and at least one")
    if version and len(job_ids) > 1:
        raise BadField("version", "names a version of one job. Export that job by itself")
    if format not in set(Format):
        raise BadField("format", f"should be one of {', '.join(Format)}")
    if forms is not None and not 1 <= forms <= MAX_FORMS:
        raise BadField("forms", f"should be from 1 to {MAX_FORMS}")


def lone_options(**options: object) -> LoneOptions:
    return validated(LoneOptions, options)


def with_blueprint_read(options: Mapping[str, object]) -> Mapping[str, object]:
    """The options with the rows of a blueprint in the place of its file."""
    if not isinstance(file := options.get("blueprint"), str | os.PathLike):
        return options
    from redraft.writing.blueprint.files import read_blueprint

    return {**options, "blueprint": read_blueprint(Path(file))}


def job_request(prompt: str | None, options: Mapping[str, object]) -> JobRequest:
    """With a placeholder for its materials: the options are checked before any file is read."""
    fields = {**with_blueprint_read(options), "unique_content_id": "pending", "prompt": prompt}
    return validated(JobRequest, fields)


def action_of(kind: str, fields: Mapping[str, object]) -> Action:
    """The account tells a person's own actions from another's, where they give no `user_id`."""
    account = f"{psutil.Process().username()}@{socket.gethostname()}"[:200]
    return validated(ACTIONS[kind], {**fields, "account": account})


def validated(shape: type[Shape], values: Mapping[str, object]) -> Shape:
    try:
        return shape.model_validate({name: each for name, each in values.items() if each is not None})
    except ValidationError as error:
        problem = problems_of(error.errors())[0]
    field = str(problem["loc"][0]) if problem["loc"] else shape.__name__.lower()
    message = re.sub("^(Value|Input|String|Decimal input|Dictionary) ", "", wording(problem))
    if field == "blueprint" and len(problem["loc"]) > 1:
        message = " ".join([f"row {int(problem['loc'][1]) + 1}:", *map(str, problem["loc"][2:]), message])
    if field == "language":
        message = "should be a language tag, such as en, ko or zh-TW"
    raise BadField(field, message)
