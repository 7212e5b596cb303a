"""What a revision changed, and the gate that a revision has to pass."""

from redraft.critics.checked import CheckedDraft
from redraft.critics.overlap import Gist, repeats
from redraft.critics.verdict import Outcome, Verdict
from redraft.jobs.request import Critic
from redraft.jobs.status import Engine
from redraft.questions.draft import Draft, Item, Question
from redraft.questions.plan import Bounds
from redraft.review.descriptions import described
from redraft.review.document import ItemChange
from redraft.review.trail import ActionOutcome, Reason, Report
from redraft.statistics import mean_of_known


def changed_ids(before: Draft, after: Draft) -> list[str]:
    old, new = before.by_id, after.by_id
    return [item_id for item_id in old | new if old.get(item_id) != new.get(item_id)]


def changes(before: Draft, after: Draft) -> list[ItemChange]:
    old, new = before.by_id, after.by_id
    numbers = before.numbers | after.numbers
    result = []
    for item_id in sorted(changed_ids(before, after), key=numbers.__getitem__):
        pair = [old.get(item_id), new.get(item_id)]
        texts = [item.wording if item else None for item in pair]
        same = texts[0] == texts[1]
        for facts in (_points, _labels, _feedback, _sources):
            lines = [facts(item) if item else [] for item in pair]
            # New labels or a new quote are shown only where nothing else explains the change.
            wanted = {_labels: same, _sources: texts[0] == texts[1]}.get(facts, True)
            if wanted and lines[0] != lines[1]:
                texts = [text and "\n".join([text, *more]) for text, more in zip(texts, lines, strict=True)]
        result.append(ItemChange(question_number=numbers[item_id], before=texts[0], after=texts[1]))
    return result


def _points(item: Item) -> list[str]:
    return [f"Points: {item.points:g}"] if isinstance(item, Question) else []


def _labels(item: Item) -> list[str]:
    if not isinstance(item, Question):
        return []
    labels = {"Tags": ", ".join(item.tags), "Topic": item.topic, "Level": item.level}
    return [f"{name}: {text}" for name, text in labels.items() if text]


def _feedback(item: Item) -> list[str]:
    said = item.option_feedback if isinstance(item, Question) else {}
    return [f"If {letter}: {text}" for letter, text in said.items()]


def _sources(item: Item) -> list[str]:
    return [f"Source: {each.evidence}" for each in item.sources]


def quality_score(checked: CheckedDraft, item_ids: list[str]) -> float | None:
    """Twice the mean rating of these items, or None where none is rated."""
    rating = mean_of_known(
        checked.verdicts[each].mean_rating for each in item_ids if each in checked.verdicts
    )
    return None if rating is None else round(2 * rating, 2)


def applied(before: CheckedDraft, after: CheckedDraft, draft_id: str) -> Report:
    """The report of a change that stands, with its scores and with what the critics found in it."""
    changed = changed_ids(before.draft, after.draft)
    numbers = after.draft.numbers
    findings = [
        f"{numbers[item_id]}: {text}"
        for item_id in changed
        if (verdict := after.verdicts.get(item_id))
        for text in dict.fromkeys([*(finding.message for finding in verdict.findings), *verdict.problems])
    ]
    return Report(
        outcome=ActionOutcome.APPLIED,
        description=described(before.draft, after.draft, "revised"),
        items=changed,
        draft_id=draft_id,
        item_count=len(numbers),
        score_before=quality_score(before, changed),
        score_after=quality_score(after, changed),
        findings=[text[:400] for text in findings[:20]],
    )


def gate(
    before: CheckedDraft,
    after: CheckedDraft,
    draft_id: str,
    max_drop: float,
    bounds: Bounds | None = None,
    target: float | None = None,
    engine: Engine = Engine.MODEL,
) -> Report:
    """Judges a revision on the changed items alone, so that a long exam cannot hide a bad change."""
    report = applied(before, after, draft_id)
    bounds = bounds or Bounds()
    if not report.items and before.draft.numbers != after.draft.numbers:
        return report
    if not report.items:
        message = "The revision changed nothing."
        if engine is Engine.EXTRACTIVE:
            message = (
                "Without a model, Redraft knows only a few patterns of sentence, and they ran out. "
                "Set a model with `redraft init`, and run the job again."
            )
        elif bounds.thrown_out or bounds.evidence:
            message = f"No other {'evidence' if bounds.evidence else 'question'} was found in the material."
        return Report(outcome=ActionOutcome.SKIPPED, reason=Reason.UNCHANGED, message=message)
    verdicts = [
        (before.verdicts.get(each, Verdict()), after.verdicts[each])
        for each in report.items
        if each in after.verdicts
    ]
    if any(new.having(Outcome.UNRATED) for _, new in verdicts):
        message = "A critic gave no verdict on the revision. Send the feedback again."
        return Report(outcome=ActionOutcome.ROLLED_BACK, reason=Reason.MODEL_ERROR, message=message)
    fault = ""
    gone = [Gist.of(question) for question in bounds.thrown_out]
    written = [Gist.of(question) for question in after.draft.questions if question.id in report.items]
    if twin := next((old for old in gone for new in written if repeats(old, new)), None):
        fault = f"The revision repeats a question that was thrown out: “{twin.question.text[:200]}”."
    elif newly := dict.fromkeys(
        name for old, new in verdicts for name in _hard_failures(new) if name not in _hard_failures(old)
    ):
        fault = f"The revision newly fails: {', '.join(newly)}."
    elif report.score_before is None or report.score_after is None:
        # An item that was added or deleted has no other version.
        if set(report.items) & before.draft.by_id.keys() & after.draft.by_id.keys():
            report.message = "Scores were not compared, since there are no ratings to compare."
    elif round(report.score_before - report.score_after, 2) > max_drop:
        fault = f"The score fell from {report.score_before:g} to {report.score_after:g}."
    elif target is not None and report.score_after < round(target, 2):
        report.message = f"The score, {report.score_after:g}, is short of the target of {target:g}."
    if fault:
        report.outcome, report.reason, report.message = ActionOutcome.ROLLED_BACK, Reason.QUALITY, fault
    return report


def _hard_failures(verdict: Verdict) -> list[str]:
    """A broken rule counts like a fact failure, since such an item gets no score that could fall."""
    facts = [each.criteria for each in verdict.having(Outcome.FAILED) if each.critic is Critic.FACT]
    return [finding.rule for finding in verdict.rule_failures] + facts
