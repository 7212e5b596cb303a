"""`redraft eval judge`."""

from decimal import Decimal
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from redraft.errors import BadInput, CostLimit, describe
from redraft.judging.judgement import JudgeRequest
from redraft.research.evals.judge import JudgeReport, measure_judge
from redraft.research.evals.judge_budget import SharedBudget
from redraft.research.evals.judge_rows import LabelledSet, read_labelled
from redraft.settings.loading import Settings, load_settings
from redraft.settings.sections import JudgeStrategy
from redraft.statistics import Proportion
from starter.cli.opening import client
from starter.cli.output import notify, print_json
from starter.cli.progress import spend, waiting
from starter.client.judgements import checked_request, judge

_RAISE = "Raise --max-cost, or REDRAFT_MAX_TOKENS for a model with no known price."


def evaluate(
    file: Path, strategy: str | None, limit: int | None, max_cost: Decimal | None, *, as_json: bool
) -> None:
    rows, pairs = read_labelled(file, limit)
    settings = load_settings()
    strategies = _model_strategies(strategy, settings, pairs=pairs)
    requests = [
        [checked_request(_request(row, each, seed, pairs=pairs), settings) for each in strategies]
        for seed, row in enumerate(rows)
    ]
    # The vote alone asks for no client, so no server starts for it.
    with (
        client(make_space=True) as redraft,
        redraft.asynchronous.connect(own_setup=bool(strategies)) as connection,
        waiting("eval judge"),
    ):
        if strategies:
            redraft.complete(connection.client())
        database, dollars = redraft.asynchronous.database, max_cost or settings.max_cost_usd
        stated = bool(max_cost) or "max_cost_usd" in settings.model_fields_set
        judge_one = partial(judge, connection, database, redraft.asynchronous.actor())
        budget = SharedBudget(database, judge_one, dollars, settings.max_tokens, stated)
        report = redraft.complete(measure_judge(rows, requests, budget, pairs=pairs))
    if not report.n:
        raise CostLimit(f"The cost limit was reached before one row was judged. {_RAISE}")
    if report.stop_reason:
        notify(f"The cost limit was reached: {report.n} of {report.rows} rows are scored. {_RAISE}")
    if as_json:
        print_json(report)
    else:
        _print(report)


def _model_strategies(named: str | None, settings: Settings, *, pairs: bool) -> list[JudgeStrategy]:
    if named is not None:
        if named not in list(JudgeStrategy):
            raise BadInput("--strategy: should be tournament, all_pairs, hybrid or vote.")
        return [] if named == JudgeStrategy.VOTE else [JudgeStrategy(named)]
    if not settings.role_providers:
        notify("No model is set, so only the vote is measured.")
        return []
    # On two candidates, the strategies come to the same single match.
    return (
        [JudgeStrategy.TOURNAMENT]
        if pairs
        else [each for each in JudgeStrategy if each != JudgeStrategy.VOTE]
    )


def _request(row: LabelledSet, strategy: JudgeStrategy, seed: int, *, pairs: bool) -> JudgeRequest:
    try:
        request = JudgeRequest(problem=row.problem, candidates=row.unlabelled(), strategy=strategy, seed=seed)
    except ValidationError as error:
        raise BadInput(f"Row {seed + 1}: {describe(error)}.") from None
    return request.model_copy(update={"order": "both"}) if pairs else request


def _print(report: JudgeReport) -> None:
    for name, score in report.strategies.items():
        print(f"{name}: {Proportion(value=score.accuracy, n=score.n, interval=score.interval)}")
        print(f"  {score.decided:.0%} decided · {spend(score)} · {score.seconds / score.n:.2f} s a row")
        if orders := score.orders:
            print(f"  Right in one order:     {orders.accuracy_one_order}")
            print(f"  The same in both:       {orders.consistency}")
            print(f"  Right where both agree: {orders.accuracy_where_consistent or 'no data'}")
