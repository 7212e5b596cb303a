"""Decides whether feedback is acted on, and on which items."""

import re
from collections.abc import Mapping

from redraft.critics.checked import CheckedDraft
from redraft.critics.overlap import Gist, repeats
from redraft.questions.draft import Draft, Item, Question
from redraft.questions.style import Style
from redraft.review.actions import Feedback
from redraft.review.descriptions import named as in_words
from redraft.review.feedback.arranging import moved, swapped
from redraft.review.feedback.cues import CUES
from redraft.review.feedback.moves import reorders
from redraft.review.feedback.requests import numbers_meant
from redraft.review.feedback.rules import as_cues_see
from redraft.review.parse import (
    LEAST_IMPACT,
    Intent,
    Move,
    Operation,
    Parse,
    Recommendation,
    RevisionPlan,
    Strategy,
    TargetField,
    Understanding,
    Where,
)
from redraft.review.revision import quality_score
from redraft.review.trail import ActionOutcome, Reason, Report, refusal
from redraft.settings.sections import DisplayType
from redraft.text import terms

QUALITY_STEP = 0.5
_WHICH = "Which question do you mean? Give its number."


class NotActedOn(Exception):
    """The round ends here, with this report."""

    def __init__(self, report: Report) -> None:
        self.report = report


def check_worth(feedback: Feedback, understanding: Understanding) -> None:
    assessment = understanding.assessment
    if not understanding.parse.move and reorders(*as_cues_see(feedback.text)):
        raise clarify(
            "Send a move by itself, as in “move question 5 to the top” or "
            "“swap questions 1 and 2”. To change the order of options, edit the question."
        )
    if not feedback.force and len(re.findall("[?？]", understanding.parse.typed)) > 1:
        raise clarify("That looks like several questions. Write “Add a question:” before each of them.")
    # The reader is not told which question the feedback was typed at.
    if feedback.force or (feedback.question and understanding.parse.operation is not Operation.REVISE):
        return
    if assessment.recommendation is Recommendation.CLARIFY:
        raise clarify(assessment.question or "What exactly should change, and where?")
    if assessment.recommendation is Recommendation.IGNORE:
        raise NotActedOn(Report(outcome=ActionOutcome.IGNORED, message=assessment.reasoning))
    if assessment.estimated_impact <= LEAST_IMPACT:
        message = "The change would be too small to pay for. Force it if you want it anyway."
        raise NotActedOn(Report(outcome=ActionOutcome.SKIPPED, reason=Reason.LOW_IMPACT, message=message))


def clarify(question: str) -> NotActedOn:
    return NotActedOn(Report(outcome=ActionOutcome.CLARIFY, message=question))


def items_named(feedback: Feedback, parse: Parse, seen: Draft, current: Draft) -> list[str]:
    """The ids that the feedback names, by the numbers that they had when it arrived."""
    numbers = [] if seen.display_type is DisplayType.TEXT else numbers_meant(feedback.text, parse)
    if feedback.question:
        others = [each for each in numbers if feedback.question not in (each, len(seen.items) + 1 + each)]
        if others and not feedback.force:
            other = others[0] if others[0] > 0 else len(seen.items) + 1 + others[0]
            raise clarify(
                f"This was written at question {feedback.question}, but it names question {other}. "
                "Send it as feedback on the whole, or leave the number out."
            )
        numbers = [feedback.question]
    named = _ids(numbers, seen, current)
    if not named and parse.about and len(current.items) > 1:
        return _about(parse.about, current)
    points = parse.operation is Operation.REPLACE and re.search(CUES.this_one, as_cues_see(feedback.text)[1])
    means_one = points or parse.options or parse.typed or (parse.items and seen.questions)
    if len(current.items) > 1 and ((means_one and not named) or (parse.typed and len(named) > 1)):
        raise clarify(_WHICH)
    return named


def order_after(feedback: Feedback, move: Move, seen: Draft, current: Draft) -> list[str]:
    if not (numbers := move.items or [number for number in [feedback.question] if number]):
        raise clarify(_WHICH)
    order, meant = list(current.by_id), _ids(numbers, seen, current)
    now = current.numbers[meant[0]]
    if move.other is None:
        places = {Where.TOP: 1, Where.END: len(order), Where.UP: max(now - 1, 1), Where.DOWN: now + 1}
        return moved(order, meant, places[move.where])
    if move.where is Where.AT:
        return moved(order, meant, current.numbers[_ids([move.other], current, current)[0]])
    (other,) = _ids([move.other], seen, current)
    if other in meant:
        raise clarify(_WHICH)
    if move.where is Where.SWAP:
        return swapped(order, meant[0], other)
    rest = [each for each in order if each not in meant]
    return moved(order, meant, rest.index(other) + 1 + (move.where is Where.AFTER))


def check_not_own(feedback: Feedback, named: list[str], draft: Draft) -> None:
    own = [each for each in named if _is_own(draft.by_id[each])]
    if own and not feedback.force:
        message = (
            f"Your own words are in {in_words(draft, own)}. Edit them, or force the feedback "
            "(`force`, or --force) to have them rewritten."
        )
        raise NotActedOn(refusal(Reason.EDITED, message))


def items_to_rewrite(
    named: list[str], checked: CheckedDraft, regenerations: Mapping[str, int], cap: int
) -> list[str]:
    """Feedback on the whole passes over a person's edits, and over items that have had their turns."""
    items = checked.draft.items
    meant = named or [item.id for item in items if item.id not in checked.edited and not _is_own(item)]
    if not meant:
        message = "You have written or edited all of it yourself. Name an item to have it rewritten."
        raise NotActedOn(refusal(Reason.EDITED, message))
    free = [item_id for item_id in meant if regenerations.get(item_id, 0) < cap]
    if not free or (named and free != meant):
        spent = ", ".join(str(checked.draft.numbers[item_id]) for item_id in meant if item_id not in free)
        message = f"Rewritten {cap} times already: {spent}. Edit it yourself, or reopen the job later."
        raise NotActedOn(refusal(Reason.ITERATION_CAP, message))
    return free


def items_to_remove(
    named: list[str], parse: Parse, checked: CheckedDraft, *, has_model: bool
) -> list[str] | None:
    """None where the feedback calls for writing, not for removal."""
    drops_repeats = (
        parse.intent is Intent.REMOVE_REDUNDANCY and checked.draft.display_type is DisplayType.EXAM
    )
    if parse.operation is Operation.REMOVE and named:
        return named
    if parse.operation is Operation.REPLACE or (
        parse.operation is Operation.REVISE and (has_model or not drops_repeats)
    ):
        return None
    if not drops_repeats:
        raise clarify(_WHICH)
    gists = [Gist.of(question) for question in checked.draft.questions]
    repeated = [
        gist.question.id
        for index, gist in enumerate(gists)
        if gist.question.id not in checked.edited and any(repeats(gist, other) for other in gists[:index])
    ]
    if not repeated:
        raise clarify(f"No two questions have the same words. {_WHICH}")
    return repeated


def check_extractable(parse: Parse, display_type: DisplayType) -> None:
    """The extractive engine can only choose other sentences, more of them, or fewer."""
    if display_type is DisplayType.EXAM:
        possible = parse.operation.writes_afresh and not parse.typed
    else:
        possible = parse.intent in (Intent.SHORTEN_ANSWER, Intent.ADD_DETAIL, Intent.REMOVE_REDUNDANCY)
    if not possible:
        message = (
            "This needs a model, which `redraft init` sets up. Without one, Redraft can replace, "
            "add or remove questions, and shorten or lengthen a summary. You can also edit it yourself."
        )
        raise NotActedOn(Report(outcome=ActionOutcome.SKIPPED, reason=Reason.NEEDS_MODEL, message=message))


def revision_plan(
    understanding: Understanding, checked: CheckedDraft, item_ids: list[str], learned: Style, version: int
) -> RevisionPlan:
    """What the feedback states outweighs what was learned."""
    parse = understanding.parse
    stated = parse.suggested_parameters
    style = stated.over(learned)
    if parse.operation is not Operation.REVISE or len(item_ids) < len(checked.draft.items):
        strategy = Strategy.PARTIAL_EDIT
    else:
        strategy = Strategy.PARAMETER_TUNE if style.wording else Strategy.FULL_REGENERATE
    retrieves = parse.topics or parse.operation.writes_afresh or parse.target_field is TargetField.EVIDENCE
    score = quality_score(checked, item_ids)
    target = None if score is None else min(10, score + QUALITY_STEP)
    return RevisionPlan(
        execution_strategy=strategy,
        agents_to_invoke=[
            *["retriever"] * bool(retrieves),
            "writer",
            *(f"{critic}_critic" for critic in checked.critics),
        ],
        parameter_overrides=style,
        learned=learned.model_copy(update=dict.fromkeys(stated.model_dump(exclude_none=True))),
        quality_target=target,
        expected_improvement=understanding.assessment.estimated_impact,
        rollback_version=version,
    )


def _is_own(item: Item) -> bool:
    return any(source.own for source in item.sources)


def _ids(numbers: list[int], seen: Draft, current: Draft) -> list[str]:
    for number in numbers:
        if not 1 <= abs(number) <= len(seen.items):
            message = f"There is no item {number}: the last is {len(seen.items)}."
            raise NotActedOn(refusal(Reason.NO_SUCH_QUESTION, message))
    named = list(dict.fromkeys(seen.items[number - (number > 0)].id for number in numbers))
    if not set(named) <= current.by_id.keys():
        raise NotActedOn(refusal(Reason.NO_SUCH_QUESTION, "That question was removed in the meantime."))
    return named


def _about(words: str, draft: Draft) -> list[str]:
    wanted = set(terms(words))
    shared = {item.id: len(wanted.intersection(terms(claim_of(item)))) for item in draft.items}
    most = max(shared.values())
    best = [item_id for item_id, count in shared.items() if count == most]
    if 2 * most < max(len(wanted), 1) or len(best) > 1:
        raise clarify(_WHICH)
    return best


def claim_of(item: Item) -> str:
    """What an item says, without a question's wrong options."""
    return f"{item.text} {item.answer_text}" if isinstance(item, Question) else item.wording
