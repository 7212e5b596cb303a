"""The judge's steps: one comparison at a time, and the record of a judgement that stands alone."""

import asyncio

from activities.base import Activities
from activities.messages import judging as messages
from redraft.errors import BadReply, TooLong
from redraft.jobs.budgets import open_budget
from redraft.jobs.endpoints import agreed_endpoints
from redraft.jobs.ledger import budget_usage
from redraft.jobs.status import Account
from redraft.judging import comparing
from redraft.judging import queries as contests
from redraft.judging.entrants import Entrant, entrants_of
from redraft.judging.judgement import (
    Candidate,
    Contest,
    Judgement,
    Metadata,
    Ruling,
    record_id,
)
from redraft.judging.match import Preference
from redraft.judging.panel import check_models, judges_for
from redraft.judging.queries import StoredComparison, text_hash
from redraft.judging.reporting import last_match, reason_for, warnings_for
from redraft.judging.solving import solve
from redraft.judging.votes import final_answer
from redraft.llm.prices import require_prices
from redraft.settings.sections import JudgeStrategy, Role
from redraft.writing.job_settings import time_limit


class JudgingActivities(Activities):
    @messages.SEAT_ENTRANTS.defn
    async def seat_entrants(self, contest_id: str) -> list[Entrant]:
        contest = await contests.load_contest(self.database, contest_id)
        return await asyncio.to_thread(entrants_of, contest.candidates)

    @messages.COMPARE.defn
    async def compare(self, given: messages.CompareInput) -> Preference:
        contest = await contests.load_contest(self.database, given.contest_id)
        model = self.named_model(given.judge, given.endpoints, given.account)
        stored = _undecided(given, contest, model.provider.model)
        try:
            comparison = await comparing.compare(model, contest, *given.shown)
            stored = stored.model_copy(update=dict(comparison))
        except (BadReply, TooLong) as error:
            comparison, stored.reasoning = None, str(error)
        await contests.save_comparison(self.database, stored)
        return Preference.of(comparison)

    @messages.RANK_CYCLE.defn
    async def rank_cycle(self, given: messages.CompareInput) -> list[int]:
        contest = await contests.load_contest(self.database, given.contest_id)
        model = self.named_model(given.judge, given.endpoints, given.account)
        try:
            return await comparing.rank(model, contest, given.shown)
        except (BadReply, TooLong):
            return []

    @messages.CONCLUDE.defn
    async def conclude(self, given: messages.ConcludeInput) -> Ruling:
        """Stores the outcome with the judge's reasons, which have stayed out of the history."""
        outcome, matches = given.outcome, given.outcome.metadata.matches
        stored = await contests.all_comparisons(self.database, given.contest_id)
        said = {(one.first, one.second, one.repeat): one for one in stored}
        for match in matches:
            cited = said[match.a, match.b, match.repeat]
            match.reason, match.scores = reason_for(match, cited.reasoning, len(matches)), cited.criteria
        await contests.save_outcome(self.database, given.contest_id, outcome)
        ruling = Ruling(winner=outcome.winner, decided=outcome.decided, confidence=outcome.confidence)
        if last := last_match(matches, outcome.winner):
            ruling.reason, ruling.shown = (
                reason_for(last, said[last.a, last.b, last.repeat].reasoning),
                [last.a, last.b],
            )
        return ruling


class JudgementActivities(Activities):
    @messages.OPEN_JUDGEMENT.defn
    async def open_judgement(self, given: messages.OpenJudgementInput) -> messages.JudgementSetup:
        settings, request = self.settings, given.request
        rules = request.rules_over(settings.pairwise_judge)
        # A vote from a command that has no model is counted without the worker's.
        unaided = request.endpoints == {} and rules.strategy is JudgeStrategy.VOTE
        judges = [] if unaided else judges_for(rules, settings)
        writer = settings.role_providers.get(Role.WRITER) if request.solve else None
        endpoints = agreed_endpoints(
            [*judges, writer, *(request.endpoints or {})], request.endpoints, settings
        )
        check_models(request, settings)
        providers = await self.gateway.providers([*judges, writer])
        setup = messages.JudgementSetup(
            judgement_id=given.judgement_id,
            record_id=record_id(given.judgement_id),
            rules=rules,
            judges=judges,
            writer=writer,
            endpoints=endpoints,
            timeout_seconds=time_limit(request.timeout_seconds, settings, providers.values()),
        )
        called = [] if rules.strategy is JudgeStrategy.VOTE else list(judges)
        called += [writer] if writer else []
        if (
            request.max_cost_usd and not request.default_limit
        ) or "max_cost_usd" in settings.model_fields_set:
            await asyncio.to_thread(require_prices, called, providers)
        allowance = await self.allowance()
        most = allowance.first_limit(request.max_cost_usd, settings)
        await self.admit(allowance, called)
        await contests.open_judgement(self.database, given.judgement_id, given.run_id)
        await open_budget(self.database, setup.record_id, most, settings.max_tokens)
        return setup

    @messages.WRITE_SOLUTION.defn
    async def write_solution(self, given: messages.WriteSolutionInput) -> Candidate:
        setup = given.docket
        assert setup.writer is not None
        task_id = f"{setup.record_id}/solution/{given.number}"
        account = Account(job_id=setup.judgement_id, budget_id=setup.record_id, task_id=task_id)
        model = self.named_model(setup.writer, setup.endpoints, account)
        return await solve(model, setup.writer, given.problem, given.number)

    @messages.ENTER_CONTEST.defn
    async def enter_contest(self, given: messages.EnterContestInput) -> None:
        await contests.save_contest(self.database, given.contest_id, given.contest)

    @messages.END_JUDGEMENT.defn
    async def end_judgement(self, given: messages.EndJudgementInput) -> Judgement:
        setup, ruling = given.docket, given.ruling
        outcome = await contests.load_outcome(self.database, setup.record_id)
        unplayed = Metadata(strategy=setup.rules.strategy, comparisons=0, cycles=0, ties=0)
        metadata = outcome.metadata if outcome else unplayed
        answer = None
        if ruling.winner is not None:
            winner = (await contests.load_contest(self.database, setup.record_id)).candidates[ruling.winner]
            answer = final_answer(winner) or winner.text
        judgement = Judgement(
            **ruling.model_dump(include={"winner", "decided", "confidence", "stop_reason"}),
            judgement_id=setup.judgement_id,
            final_answer=answer,
            warnings=given.warnings + warnings_for(ruling, metadata),
            metadata=metadata,
            token_usage=await budget_usage(self.database, setup.record_id),
            candidates=given.solutions,
        )
        await contests.end_judgement(self.database, judgement)
        return judgement


def _undecided(given: messages.CompareInput, contest: Contest, judge_model: str) -> StoredComparison:
    first, second = (contest.candidates[index] for index in given.shown)
    first_text, second_text = comparing.as_shown(first), comparing.as_shown(second)
    return StoredComparison(
        contest_id=given.contest_id,
        first=given.shown[0],
        second=given.shown[1],
        repeat=given.repeat,
        first_length=len(first_text),
        second_length=len(second_text),
        first_provider=first.provider,
        second_provider=second.provider,
        problem_hash=text_hash(contest.problem),
        first_hash=text_hash(first_text),
        second_hash=text_hash(second_text),
        judge_provider=given.judge,
        judge_model=judge_model,
        winner=None,
    )
