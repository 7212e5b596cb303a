"""An experiment, and what each of its trials leaves. A trial is one first draft and the four arms from it."""

from collections.abc import Iterable
from decimal import Decimal

from pydantic import BaseModel

from redraft.critics.verdict import Verdict
from redraft.ids import id_in_case
from redraft.jobs.request import JobRequest
from redraft.jobs.status import Failure, StopReason, Usage
from redraft.questions.draft import Item

MAX_TRIALS = 500
FIRST_DRAFT = "first_draft"
LOWEST_RATING = 1


class Experiment(BaseModel):
    """Each job is held by its case's cost limit, but an arm by `arm_cost_usd` where a stored one has it."""

    id: str
    cases: list[JobRequest]
    repeats: int = 1
    seed: int = 0
    arm_cost_usd: Decimal | None = None
    identity: str | None = None

    @property
    def schedule(self) -> "Schedule":
        return Schedule(experiment_id=self.id, cases=len(self.cases), repeats=self.repeats)


class TrialId(BaseModel):
    experiment_id: str
    case: int
    repeat: int

    def job_id(self, name: str) -> str:
        return id_in_case(self.experiment_id, self.case, f"r{self.repeat}.{name}")


class Schedule(BaseModel):
    """The input of `RedraftExperiment`. The cases stay in the store, since they could outgrow a payload."""

    experiment_id: str
    cases: int
    repeats: int

    @property
    def trials(self) -> list[TrialId]:
        """Repeat by repeat, so that an experiment that is cut short has covered its cases evenly."""
        return [
            TrialId(experiment_id=self.experiment_id, case=case, repeat=repeat)
            for repeat in range(1, self.repeats + 1)
            for case in range(1, self.cases + 1)
        ]


class Scored(BaseModel):
    """`item` is None where only other arms wrote it. One that is not `counted` is left out of every arm."""

    item_id: str
    item: Item | None
    verdict: Verdict
    counted: bool


class ArmResult(BaseModel):
    """An arm's final draft, or the first draft. `own_ratings` are its own critics', one an iteration."""

    arm: str
    job_id: str
    stop_reason: StopReason | None
    iterations: int
    usage: Usage
    seconds: float
    own_ratings: list[float | None]
    items: list[Scored]

    @property
    def counted(self) -> list[Scored]:
        return [scored for scored in self.items if scored.counted]


class Trial(BaseModel):
    """`results` holds the first draft and then the arms; a trial with an `error` has none."""

    id: TrialId
    error: Failure | None = None
    results: list[ArmResult] = []
    evaluation: Usage = Usage()
    models: dict[str, str] = {}
    passages: dict[str, str] = {}
    warnings: list[str] = []


def item_rating(verdict: Verdict) -> float | None:
    """No model rates an item that fails a rule. Left out, it would raise the mean of the arm that kept it."""
    return LOWEST_RATING if verdict.rule_failures else verdict.mean_rating


def total(usages: Iterable[Usage]) -> Usage:
    parts = list(usages)
    costs = [part.cost_usd for part in parts if part.cost_usd is not None]
    return Usage(
        calls=sum(part.calls for part in parts),
        prompt_tokens=sum(part.prompt_tokens for part in parts),
        cached_tokens=sum(part.cached_tokens for part in parts),
        completion_tokens=sum(part.completion_tokens for part in parts),
        cost_usd=round(sum(costs), 9) if len(costs) == len(parts) else None,
    )
