"""The audit trail of a review, which is only appended to."""

from datetime import datetime
from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from redraft.review.actions import Kind
from redraft.review.parse import Assessment, Parse, Recommendation, RevisionPlan


class ActionOutcome(StrEnum):
    APPROVED = "approved"
    REJECTED = "rejected"
    EXPIRED = "expired"
    CANCELLED = "cancelled"
    APPLIED = "applied"
    ROLLED_BACK = "rolled_back"
    CLARIFY = "clarify"
    IGNORED = "ignored"
    SKIPPED = "skipped"
    REFUSED = "refused"


class Reason(StrEnum):
    """Why something was refused, rolled back or skipped."""

    MALFORMED = "malformed"
    NO_SUCH_QUESTION = "no_such_question"
    INVALID_EDIT = "invalid_edit"
    STALE_VERSION = "stale_version"
    VERSION_REQUIRED = "version_required"
    OWN_WORK = "own_work"
    APPROVER_REQUIRED = "approver_required"
    NO_DRAFT = "no_draft"
    REVISING = "revising"
    CLOSED = "closed"
    BUSY = "busy"
    NO_REVISION = "no_revision"
    ITERATION_CAP = "iteration_cap"
    EDITED = "edited"
    NEEDS_MODEL = "needs_model"
    LOW_IMPACT = "low_impact"
    UNCHANGED = "unchanged"
    QUALITY = "quality"
    COST_LIMIT = "cost_limit"
    TIME_LIMIT = "time_limit"
    MODEL_ERROR = "model_error"
    OTHER_PROVIDER = "other_provider"
    NO_PRICE = "no_price"
    OVER_CEILING = "over_ceiling"
    CANCELLED = "cancelled"


_ACTIONS = {
    Kind.APPROVE: "An approval",
    Kind.REJECT: "A rejection",
    Kind.FEEDBACK: "Feedback",
    Kind.EDIT: "An edit",
    Kind.TAKE: "Taking a revision",
}
_CHANGES = {
    Kind.REJECT: "Undone: the last change",
    Kind.FEEDBACK: "Revised on feedback",
    Kind.TAKE: "Took the revision that was held back",
}
_UNCHANGED = {
    ActionOutcome.APPROVED: "Approved",
    ActionOutcome.REJECTED: "Rejected",
    ActionOutcome.EXPIRED: "Expired with no decision",
    ActionOutcome.CANCELLED: "Cancelled",
    ActionOutcome.APPLIED: "{} changed nothing",
    ActionOutcome.ROLLED_BACK: "{} could not be carried out",
    ActionOutcome.CLARIFY: "{} was unclear, and changed nothing",
    ActionOutcome.IGNORED: "{} asked for no change",
    ActionOutcome.SKIPPED: "{} changed nothing",
    ActionOutcome.REFUSED: "{} was refused",
}
_HELD_BACK = "A revision was found worse, and held back"


class RevisionVerdict(BaseModel):
    """The pairwise judge's view of a revision, against the version before it, on what was asked."""

    verdict: Literal["better", "worse", "tie", "undecided"]
    reason: str


class RequestOutcome(BaseModel):
    """What became of one of several requests in a piece of feedback."""

    text: str
    outcome: ActionOutcome
    reason: str | None = None
    message: str = ""
    items: list[str] = []


class Report(BaseModel):
    """What came of an action. `reason` is a `Reason`, or a person's own words for a decision.

    `items` are the ids of the items changed, and the scores (to 10) are over those alone.
    `draft_id` is the new version's draft, or the revision that was rolled back for quality.
    `max_cost_usd` is the new cost limit that the action named for the job. `description` says what happened
    in a teacher's words. `undoes` is the version whose change an `undo` took back.
    """

    outcome: ActionOutcome
    reason: str | None = None
    message: str = ""
    description: str = ""
    undoes: int | None = None
    items: list[str] = []
    draft_id: str | None = None
    item_count: int | None = None
    parse: Parse | None = None
    assessment: Assessment | None = None
    plan: RevisionPlan | None = None
    score_before: float | None = None
    score_after: float | None = None
    comparison: RevisionVerdict | None = None
    findings: list[str] = []
    requests: list[RequestOutcome] = []
    cost_usd: float | None = 0
    max_cost_usd: float | None = None
    duration_ms: int = 0

    @property
    def can_force(self) -> bool:
        """Whether only the reading of the feedback stopped it. No force supplies material that is missing."""
        if self.outcome is ActionOutcome.CLARIFY:
            return bool(self.assessment and self.assessment.recommendation is Recommendation.CLARIFY)
        return self.outcome is ActionOutcome.IGNORED or self.reason == Reason.LOW_IMPACT


class Entry(Report):
    """`version` is the one that stands after this entry, `base_version` the one before it.

    `identity` is who was proved to send the action, and `user_id` is whom the sender named.
    """

    number: int
    kind: Kind
    at: datetime
    version: int | None
    base_version: int | None
    identity: str | None = None
    user_id: str | None = None
    request_id: str | None = None
    account: str | None = None
    session_id: str | None = None
    text: str | None = None
    question: int | None = None
    set: dict[str, str] | None = None
    satisfaction: float | None = None
    iteration: int | None = None

    @model_validator(mode="after")
    def _described(self) -> Self:
        """Only the maker of a version can say what changed. All else follows from the outcome."""
        if not self.made_version:
            kind = _ACTIONS.get(self.kind, "An action")
            was_clear = self.outcome is ActionOutcome.CLARIFY and not self.can_force
            words = _UNCHANGED[ActionOutcome.SKIPPED if was_clear else self.outcome]
            self.description = _HELD_BACK if self.held_back else words.format(kind)
        elif not self.description:
            edit = f"{'Deleted' if self.set == {} else 'Edited'} item {self.question}"
            self.description = _CHANGES.get(self.kind, edit)
        return self

    @property
    def is_undo(self) -> bool:
        return self.made_version and (self.kind is Kind.REJECT or self.undoes is not None)

    @property
    def person(self) -> str | None:
        return self.user_id or self.account

    @property
    def made_version(self) -> bool:
        return self.version != self.base_version

    @property
    def held_back(self) -> bool:
        return self.kind is Kind.FEEDBACK and self.reason == Reason.QUALITY


def refusal(reason: Reason, message: str) -> Report:
    return Report(outcome=ActionOutcome.REFUSED, reason=reason, message=message)
