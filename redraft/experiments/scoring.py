"""Scores a trial's drafts alike. Rules see each draft whole; a model rates each distinct item once."""

from collections.abc import Sequence

from redraft.critics.checking import with_gaps_marked, with_rules
from redraft.domain.checked import CheckedDraft
from redraft.domain.draft import Item
from redraft.domain.experiment import Scored, item_rating
from redraft.domain.material import Passage
from redraft.domain.plan import Brief
from redraft.domain.request import Critic
from redraft.domain.statistics import mean_of_known
from redraft.domain.terms import Terms
from redraft.domain.verdict import Evaluation, Finding, Outcome, Severity, Verdict

_MISSING = Verdict(
    findings=[
        Finding(
            critic=Critic.FACT,
            rule="missing",
            severity=Severity.FAILURE,
            message="Another arm wrote this item, and this draft lacks it.",
        )
    ]
)


def rescored(
    checked: CheckedDraft,
    evaluated: Sequence[CheckedDraft],
    brief: Brief,
    material: Sequence[Passage],
    terms: Terms,
) -> CheckedDraft:
    """The draft under every critic's rules, with the evaluator's opinions in place of its own critics'."""
    blank = {item.id: Verdict() for item in checked.draft.items}
    fresh = checked.model_copy(update={"critics": list(Critic), "verdicts": blank})
    ruled = with_rules(fresh, brief, material, terms.standards, set())
    opinions = _opinions(evaluated)
    for item in ruled.draft.items:
        if not (verdict := ruled.verdicts[item.id]).rule_failures:
            verdict.evaluations = opinions.get(item.model_dump_json(), [])
    return with_gaps_marked(ruled, terms.engine)


def unrated_items(checked: CheckedDraft) -> list[Item]:
    return [item for item in checked.draft.items if checked.verdicts[item.id].having(Outcome.UNRATED)]


def paired(drafts: Sequence[CheckedDraft], brief: Brief) -> list[list[Scored]]:
    """Each draft's items, over the same slots. An evaluator's silence must not count against one arm."""
    written = {item.id for checked in drafts for item in checked.draft.items}
    unrated = {item.id for checked in drafts for item in unrated_items(checked)}
    return [
        [
            Scored(
                item_id=slot.id,
                item=items.get(slot.id),
                verdict=verdicts.get(slot.id, _MISSING),
                counted=slot.id not in unrated,
            )
            for slot in brief.slots
            if slot.id in written
        ]
        for items, verdicts in ((checked.draft.by_id, checked.verdicts) for checked in drafts)
    ]


def own_ratings(checked: CheckedDraft) -> list[float | None]:
    return [mean_of_known(map(item_rating, iteration.verdicts.values())) for iteration in checked.iterations]


def _opinions(evaluated: Sequence[CheckedDraft]) -> dict[str, list[Evaluation]]:
    """By the item's whole content. An item is evaluated again only if it went unrated, so the last stands."""
    return {
        item.model_dump_json(): checked.verdicts[item.id].evaluations
        for checked in evaluated
        for item in checked.draft.items
    }
