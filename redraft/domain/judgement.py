"""What the pairwise judge is asked, and what it answers."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from redraft.domain.job import Failure, StopReason, Usage
from redraft.domain.request import Dollars, Name, Seconds, Text

MAX_CANDIDATES = 64


class JudgeStrategy(StrEnum):
    TOURNAMENT = "tournament"
    ALL_PAIRS = "all_pairs"
    VOTE = "vote"


class Routing(BaseModel, extra="forbid"):
    judge: Name | Annotated[list[Name], Field(min_length=1, max_length=9)] | None = None


class JudgeRules(BaseModel, extra="forbid"):
    strategy: JudgeStrategy = JudgeStrategy.TOURNAMENT
    tie_breaking: Literal["confidence", "random", "re_judge", "keep_both"] = "confidence"
    multiple_judges: int = Field(1, ge=1, le=9)
    cycle_resolution: Literal["confidence", "three_way", "fallback"] = "confidence"
    order: Literal["both", "random"] = "both"
    provider_routing: Routing = Routing()


class Candidate(BaseModel):
    text: Text
    reasoning: str | None = None
    answer: str | None = Field(None, coerce_numbers_to_str=True)
    confidence: float | None = Field(None, ge=0, le=1)
    provider: Name | None = None


class Rubric(StrEnum):
    SOLUTION = "solution"
    TEACHING = "teaching"
    REVISION = "revision"


class Contest(BaseModel):
    """What is compared. It is stored, and travels as an id. `source` is the material in the judge's view."""

    problem: str
    candidates: list[Candidate]
    rubric: Rubric = Rubric.SOLUTION
    source: str = ""


class JudgeRequest(JudgeRules):
    """The input of `RedraftJudge`. Rules that are left out are the worker's.

    With `solve` in place of `candidates`, that many solutions are written first.
    """

    problem: Text
    candidates: list[Candidate] | None = Field(None, min_length=1, max_length=MAX_CANDIDATES)
    solve: int | None = Field(None, ge=1, le=MAX_CANDIDATES)
    max_cost_usd: Dollars | None = None
    timeout_seconds: Seconds | None = None
    seed: int | None = None


class Sitting(BaseModel):
    """The input of `Judging`: a stored contest, and the limits within which it is judged."""

    contest_id: str
    job_id: str
    budget_id: str
    rules: JudgeRules
    judges: list[str]
    deadline: datetime
    seed: int | None = None


class Ruling(BaseModel):
    """`winner` is an index into the candidates. When not `decided`, no comparison set it above the rest.

    `reason` is the judge's, in the last match that the winner played.
    """

    winner: int | None
    decided: bool
    confidence: float
    reason: str = ""
    stop_reason: StopReason | None = None
    failure: Failure | None = None


class Match(BaseModel):
    """`a`, `b` and `winner` are indexes into the candidates. `advanced` says whom a tie rule sent on."""

    round: int
    a: int
    b: int
    outcome: Literal["won", "tie", "undecided"]
    winner: int | None
    advanced: list[int] = []
    confidence: float
    reason: str = ""


class Metadata(BaseModel):
    strategy: JudgeStrategy
    comparisons: int
    cycles: int
    ties: int
    undecided: int = 0
    matches: list[Match] = []


class Judgement(BaseModel):
    """The result of `RedraftJudge`."""

    judgement_id: str
    winner: int | None
    final_answer: str | None
    confidence: float
    decided: bool
    stop_reason: StopReason | None = None
    warnings: list[str] = []
    metadata: Metadata
    token_usage: Usage
