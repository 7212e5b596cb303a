"""Redraft's exams against those of one plain call to the same model, graded blind."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

from pydantic import BaseModel

from redraft.direct_calls import DirectCalls, open_direct_calls, patiently
from redraft.errors import BadInput, BadReply, CostLimit, ModelError, Refused
from redraft.ids import id_in_case
from redraft.jobs.request import JobRequest
from redraft.jobs.status import Status, Usage
from redraft.llm.gateway import Model
from redraft.materials.scope import load_scope
from redraft.questions.draft import Level
from redraft.research.evals.exams import bare_questions, whole_text, write_in_one_call
from redraft.research.evals.grading import Choice, Grade, choose, grade
from redraft.research.experiments.experiment import total
from redraft.review.document import JobDocument
from redraft.settings.loading import Settings
from redraft.settings.sections import Role
from redraft.statistics import proportion
from redraft.writing.job_settings import selections_of

WRITERS = ("redraft", "one_call")
SHARES: dict[str, Callable[[Grade], bool]] = {
    "usable": lambda each: each.verdict == "use" and each.key_right,
    "dropped": lambda each: each.verdict == "drop",
    "wrong_key": lambda each: not each.key_right,
    "applied": lambda each: each.level is Level.APPLY,
    "central": lambda each: each.central,
    "guessable": lambda each: each.guessable,
    "overlapping": lambda each: each.overlapping,
}


@dataclass
class GradedExam:
    questions: list[str] = field(default_factory=list)
    grades: list[Grade] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)


@dataclass
class WritingTrial:
    """One case. It has a `choice` or an `error`, and what was spent is known either way."""

    number: int
    request: JobRequest
    titles: list[str] = field(default_factory=list)
    redraft: GradedExam = field(default_factory=GradedExam)
    one_call: GradedExam = field(default_factory=GradedExam)
    evaluation: Usage = field(default_factory=Usage)
    job_id: str | None = None
    status: Status | None = None
    choice: Choice | None = None
    error: str | None = None

    @property
    def exams(self) -> tuple[GradedExam, GradedExam]:
        """In the order of WRITERS."""
        return self.redraft, self.one_call

    @property
    def preferred(self) -> str | None:
        if not self.choice:
            return None
        return "tie" if self.choice.winner is None else WRITERS[self.choice.winner]


class CaseResult(BaseModel):
    """The first of the `reasons` calls Redraft's exam A, and the second calls it B."""

    case: int
    job_id: str | None
    status: Status | None
    preferred: str | None
    reasons: list[str]
    error: str | None


class WriterScore(BaseModel):
    """Shares of the `n` graded questions. `scores` are the judge's, from 0 to 100, by criterion."""

    usable: float
    dropped: float
    wrong_key: float
    applied: float
    central: float
    guessable: float
    overlapping: float
    intervals: dict[str, tuple[float, float]]
    n: int
    ungraded: int
    scores: dict[str, float]
    tokens: int
    cost_usd: float | None


class WritingReport(BaseModel):
    """`preferred` is the share of the `n` graded cases that Redraft won in both orders.

    `usage` is all that was spent, with the grading and the cases that failed.
    """

    preferred: float
    n: int
    interval: tuple[float, float]
    ties: int
    redraft: WriterScore
    one_call: WriterScore
    writer: str
    evaluator: str
    warnings: list[str]
    cases: list[CaseResult]
    usage: Usage


def models_of(direct: DirectCalls) -> tuple[Model, Model]:
    """The writer and the evaluator."""
    writer, evaluator = direct.model(Role.WRITER), direct.model(Role.EVALUATOR)
    if not (writer and evaluator):
        raise BadInput("This compares two ways to use a model, and none is set. Run `redraft init`.")
    return writer, evaluator


async def run_trial(
    settings: Settings,
    name: str,
    number: int,
    request: JobRequest,
    run_job: Callable[[str], Awaitable[JobDocument]],
) -> WritingTrial:
    """The plain call goes first: where the material does not fit its window, no job is paid for."""
    trial, step = WritingTrial(number, request), "The plain call"
    calling, case = (
        partial(open_direct_calls, settings, request.max_cost_usd),
        partial(id_in_case, name, number),
    )
    async with calling(case("plain")) as writing, calling(case("grading")) as grading:
        writer, evaluator = models_of(writing)[0], models_of(grading)[1]
        passages = await load_scope(writing.database, selections_of(request))
        trial.titles = list(dict.fromkeys(passage.material_title for passage in passages))
        text, prompt = whole_text(passages), request.prompt
        try:
            trial.one_call.questions = await patiently(lambda: write_in_one_call(writer, text, prompt))
            step = "Redraft's job"
            _take(trial, await run_job(case("job")))
            step = "The grading"
            for exam in trial.exams:
                exam.grades = await grade(evaluator, text, prompt, exam.questions)
            trial.choice = await choose(evaluator, text, prompt, [exam.questions for exam in trial.exams])
        except (ModelError, CostLimit, Refused, BadInput) as error:
            trial.error = f"{step} failed: {error}"
        trial.one_call.usage, trial.evaluation = await writing.usage(), await grading.usage()
    return trial


def _take(trial: WritingTrial, job: JobDocument) -> None:
    trial.job_id, trial.status, trial.redraft.usage = job.job_id, job.status, job.usage
    trial.redraft.questions = bare_questions(job.final_result.content) if job.final_result else []
    if not trial.redraft.questions:
        raise BadReply(job.error.message if job.error else f"Job {job.job_id} wrote no exam.")


def report_on(trials: Sequence[WritingTrial], writer: str, evaluator: str) -> WritingReport:
    """Raises Refused if no case was graded."""
    failures = [f"Case {each.number} is left out. {each.error}" for each in trials if each.error]
    if not (graded := [each for each in trials if each.choice]):
        raise Refused(" ".join(["No case was graded.", *failures[:3]]))
    own_judge = (
        f"The evaluator is the writer's model, {writer}, and may favour its own habits or miss its own "
        "mistakes. Name another under `roles: evaluator`, or have people fill in the rating sheet."
    )
    preferred = proportion(each.preferred == WRITERS[0] for each in graded)
    return WritingReport(
        preferred=preferred.value,
        n=preferred.n,
        interval=preferred.interval,
        ties=sum(each.preferred == "tie" for each in graded),
        redraft=_score(graded, 0),
        one_call=_score(graded, 1),
        writer=writer,
        evaluator=evaluator,
        warnings=[own_judge] * (writer == evaluator) + failures,
        cases=[
            CaseResult(
                case=each.number,
                job_id=each.job_id,
                status=each.status,
                preferred=each.preferred,
                reasons=each.choice.reasons if each.choice else [],
                error=each.error,
            )
            for each in trials
        ],
        usage=total(
            usage for each in trials for usage in (each.redraft.usage, each.one_call.usage, each.evaluation)
        ),
    )


def _score(trials: Sequence[WritingTrial], side: int) -> WriterScore:
    exams = [trial.exams[side] for trial in trials]
    grades = [each for exam in exams for each in exam.grades]
    shares = {name: proportion(map(holds, grades)) for name, holds in SHARES.items()}
    scores = [trial.choice.scores[side] for trial in trials if trial.choice]
    usage = total(exam.usage for exam in exams)
    return WriterScore(
        **{name: share.value for name, share in shares.items()},
        intervals={name: share.interval for name, share in shares.items()},
        n=len(grades),
        ungraded=sum(len(exam.questions) for exam in exams) - len(grades),
        scores={name: round(fmean(each[name] for each in scores), 1) for name in scores[0]},
        tokens=usage.prompt_tokens + usage.completion_tokens,
        cost_usd=usage.cost_usd,
    )
