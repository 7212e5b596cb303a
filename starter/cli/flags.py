"""The flags of `redraft run` as a request, with errors that name the flag."""

import re

from pydantic import ValidationError

from redraft.domain.draft import QuestionType
from redraft.domain.errors import BadInput
from redraft.domain.request import Critic, JobRequest

_FIELDS = {
    "--prompt": "prompt",
    "--user": "user_id",
    "--skill": "skill",
    "--questions": "questions",
    "--language": "language",
    "--difficulty": "difficulty",
    "--critics": "enabled_critics",
    "--mode": "critic_mode",
    "--max-iterations": "max_iterations",
    "--max-cost": "max_cost_usd",
    "--timeout": "timeout_seconds",
    "--debug": "debug_mode",
}
_TYPES = {
    "mc": QuestionType.MULTIPLE_CHOICE,
    "tf": QuestionType.TRUE_FALSE,
    "short": QuestionType.SHORT_ANSWER,
    **{kind.value: kind for kind in QuestionType},
}
_MOST_ID_BYTES = 200


def request_of(flags: dict[str, str | bool | None]) -> JobRequest:
    """The request, with a placeholder for its materials: flags are checked before any file is read."""
    values: dict[str, object] = {_FIELDS[flag]: value for flag, value in flags.items() if value is not None}
    if isinstance(counts := flags["--questions"], str):
        values["questions"] = _counts(counts)
    if isinstance(critics := flags["--critics"], str):
        values["enabled_critics"] = _critics(critics)
    try:
        return JobRequest.model_validate({"unique_content_id": "pending", **values})
    except ValidationError as error:
        problem = error.errors()[0]
        flag = next(flag for flag, field in _FIELDS.items() if field == problem["loc"][0])
        message = problem["msg"].removeprefix("Value error, ").replace("Value should", "should")
        message = re.sub("^(Input|String|Decimal input) ", "", message)
        if flag == "--language":
            message = "should be a language tag, such as en, ko or zh-TW"
        if flag == "--prompt" and message == "is empty":
            message += '; say what you want, as in -p "10 multiple choice questions"'
        raise BadInput(f"{flag}: {message}.") from None


def checked_id(job_id: str, name: str) -> str:
    if not job_id.isprintable() or not job_id.strip() or len(job_id.encode()) > _MOST_ID_BYTES:
        raise BadInput(f"{name}: should be printable text of 1 to {_MOST_ID_BYTES} bytes.")
    return job_id


def _counts(text: str) -> dict[QuestionType, int]:
    counts: dict[QuestionType, int] = {}
    for part in text.split(","):
        name, _, number = (piece.strip() for piece in part.lower().partition("="))
        if name not in _TYPES or not re.fullmatch(r"-?\d{1,18}", number):
            raise BadInput(f"--questions: cannot read {part[:40]!r}. Write it like mc=5,tf=3,short=2.")
        if _TYPES[name] in counts:
            raise BadInput(f"--questions: {name} is given twice. Give each type once.")
        counts[_TYPES[name]] = int(number)
    return counts


def _critics(text: str) -> list[Critic]:
    names = [name.strip() for name in text.lower().split(",")]
    if names == ["none"]:
        return []
    if not set(names) <= set(Critic):
        raise BadInput(f"--critics: cannot read {text[:40]!r}. Write fact, quality, fact,quality or none.")
    return [critic for critic in Critic if critic in names]
