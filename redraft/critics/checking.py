"""Brings a draft's verdicts up to date with everything that needs no model."""

from collections.abc import Iterator, Sequence, Set

from redraft.critics.assembly import passed_rules, with_opinions, written_by_hand
from redraft.critics.checked import CheckedDraft
from redraft.critics.critic import Criterion
from redraft.critics.form import on_own_word
from redraft.critics.overlap import Gist, repeats
from redraft.critics.registry import CRITICS
from redraft.critics.rules import check_rules
from redraft.critics.task import task_satisfaction, unmet_by
from redraft.critics.verdict import Evaluation, Finding, Outcome, Severity, Verdict
from redraft.jobs.request import Critic
from redraft.jobs.settings import Standards
from redraft.jobs.status import Engine
from redraft.questions.draft import Item, Question
from redraft.questions.evidence import Passage
from redraft.questions.plan import Brief
from redraft.questions.types import TYPES
from redraft.questions.types.definition import AnswerShape


def with_rules(
    checked: CheckedDraft, brief: Brief, material: Sequence[Passage], standards: Standards, suspects: Set[str]
) -> CheckedDraft:
    own = standards.model_copy(update={"critics": checked.critics})
    findings = check_rules(checked.draft, material, own, suspects, checked.brief_id)
    for item_id, finding in _repeated(checked, brief.avoided):
        findings[item_id].append(finding)
    for item_id, finding in _miscounted(checked, brief):
        findings[item_id].append(finding)
    for item in checked.draft.items if Critic.FACT in checked.critics else []:
        if all(finding.severity is not Severity.FAILURE for finding in findings[item.id]):
            findings[item.id] += unmet_by(item)
    for item_id in written_by_hand(checked):
        warning = {"severity": Severity.WARNING}
        findings[item_id] = [finding.model_copy(update=warning) for finding in findings[item_id]]
    verdicts = {
        item_id: Verdict(findings=findings.get(item_id, []), evaluations=verdict.evaluations)
        for item_id, verdict in checked.verdicts.items()
    }
    task = task_satisfaction(checked.draft, brief.plan) if Critic.FACT in checked.critics else None
    return checked.model_copy(update={"verdicts": verdicts, "task": task})


def with_gaps_marked(checked: CheckedDraft, engine: Engine) -> CheckedDraft:
    """Says so wherever a critic's opinion is missing, so that silence never reads as a pass."""
    if engine is Engine.MODEL:
        outcome, reason = Outcome.UNRATED, "Not assessed: the critic did not get to answer."
    else:
        outcome, reason = Outcome.NOT_ASSESSED, "Not assessed: this needs a model."

    def gap(item: Item, criterion: Criterion) -> Evaluation:
        if on_own_word(item):
            return criterion.unrated("Not assessed: it rests on no material.", Outcome.NOT_ASSESSED)
        return criterion.unrated(reason, outcome)

    gaps = [
        (item.id, Verdict(evaluations=[gap(item, each) for each in critic.criteria]))
        for item in checked.draft.items
        for critic in CRITICS.values()
        if critic.part_of in checked.critics
        and critic.concerns(item)
        and passed_rules(verdict := checked.verdicts[item.id])
        and all(each.critic is not critic.part_of for each in verdict.evaluations)
    ]
    return with_opinions(checked, gaps)


def _miscounted(checked: CheckedDraft, brief: Brief) -> Iterator[tuple[str, Finding]]:
    """A writer owes the options that were asked for. A person's question may have any number."""
    wanted = brief.plan.options
    for question in checked.draft.questions if checked.critics else []:
        kind, count = TYPES[question.type], len(question.options or {})
        written = question.id not in checked.edited and not brief.slot(question.id).given
        if (
            written
            and kind.shape is AnswerShape.CHOICE
            and count != wanted
            and not kind.options_fault(question)
        ):
            message = f"It has {count} options. Give {wanted}: one right, and the others plausible but wrong."
            yield question.id, _failure("option_count", message)


def _failure(rule: str, message: str) -> Finding:
    return Finding(critic=Critic.QUALITY, rule=rule, severity=Severity.FAILURE, message=message)


def _repeated(checked: CheckedDraft, avoided: list[Question]) -> Iterator[tuple[str, Finding]]:
    """Avoiding an earlier exam is part of the request, so it holds whichever critics are enabled."""
    earlier = [Gist.of(question) for question in avoided]
    for gist in map(Gist.of, checked.draft.questions if earlier else []):
        if twin := next((other for other in earlier if repeats(other, gist)), None):
            message = f"An earlier exam asked this: “{twin.question.text[:200]}”. Ask about a different fact."
            yield gist.question.id, _failure("asked_before", message)
