"""The steps of a round, each for all batches at once: write, check by rule, ask the critics."""

from activities.messages.loop import (
    CHECK_RULES,
    CRITIQUE,
    WRITE,
    CheckRulesInput,
    CheckRulesResult,
    CritiqueInput,
    CritiqueResult,
    WriteInput,
)
from redraft.critics.loop import Batch, CriticBatch, Round
from workflows.limits import Limits, OnFailure
from workflows.steps import bookkeeping


async def write(round: Round, batches: list[Batch], limits: Limits, variant: int = 0) -> list[str]:
    """Returns the writing tasks that finished. Several drafts of one round each have a `variant` from 1."""
    verb = "Repair" if round.base_id else "Write"
    return await limits.side_by_side(
        limits.model_call(
            WRITE,
            WriteInput(**dict(round), item_ids=batch.item_ids, variant=variant),
            f"{verb} {batch.label}" + (f", draft {variant}" if variant else ""),
        )
        for batch in batches
    )


async def criticise(round: Round, written: list[str], limits: Limits) -> list[str] | None:
    """Returns the critics' tasks, or None if the round has no draft."""
    checked = await check_rules(round, written)
    if not checked.items:
        return None
    return [critique.task_id for critique in await ask_critics(round, checked.for_critics, limits)]


async def check_rules(round: Round, written: list[str]) -> CheckRulesResult:
    checking = CheckRulesInput(**dict(round), writing_tasks=written)
    return await bookkeeping(CHECK_RULES, checking, "Check quotes and item writing")


async def ask_critics(
    round: Round,
    batches: list[CriticBatch],
    limits: Limits,
    part_id: str | None = None,
    on_failure: OnFailure | None = None,
) -> list[CritiqueResult]:
    calls = (
        limits.model_call(
            CRITIQUE,
            CritiqueInput(**dict(round), critic=batch.critic, item_ids=batch.item_ids, part_id=part_id),
            f"{batch.critic.capitalize()} critic on {batch.label}",
        )
        for batch in batches
    )
    return await limits.side_by_side(calls, on_failure)
