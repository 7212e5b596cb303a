"""A review as a state machine: what may be done to it, and where each action leads."""

import hashlib
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from redraft.jobs.status import ReviewState
from redraft.review.actions import Action, Approve, Edit, Feedback, Kind, Reject, Sender, Take
from redraft.review.parse import Operation
from redraft.review.trail import ActionOutcome, Entry, Reason, Report, refusal

# Temporal holds at most ten unanswered updates for a workflow, and feedback is answered when its round ends.
MOST_WAITING = 8
REMEMBERED_REQUESTS = 20_000
LATEST_ENTRIES = 20

_CLOSING = {
    ActionOutcome.APPROVED: ReviewState.APPROVED,
    ActionOutcome.REJECTED: ReviewState.REJECTED,
    ActionOutcome.EXPIRED: ReviewState.EXPIRED,
    ActionOutcome.CANCELLED: ReviewState.CANCELLED,
}


class Version(BaseModel):
    draft_id: str
    item_count: int


class ReceivedAction(BaseModel):
    """A signal or update, with the state, version number and version that stood when it arrived.

    One that could not be read has a `fault` and no `action`. One is `late` if a worker took it after the
    review's time had run out. `author` stands for its sender.
    """

    kind: Kind
    sender: Sender
    arrived_in: ReviewState | None
    arrived_at: int | None
    seen: Version | None
    action: Action | None = None
    fault: str = ""
    update_id: str | None = None
    late: bool = False
    author: str | None = None


class QueuedFeedback(BaseModel):
    """Feedback in the queue. Its question numbers are those of the draft `seen_id`."""

    letter: ReceivedAction
    feedback: Feedback
    seen_id: str


class Review(BaseModel):
    """`undo` is where a `reject` leads. `held` is the round that was rolled back for quality.

    Every change since version `author_since` is `author`'s.
    """

    author: str | None = None
    author_since: int = 1
    state: ReviewState | None = None
    version: int | None = None
    current: Version | None = None
    expires_at: datetime | None = None
    undo: Version | None = None
    held: Entry | None = None
    waiting: list[QueuedFeedback] = []
    regenerations: dict[str, int] = {}
    requests: dict[str, None] = {}
    latest: list[Entry] = []
    entries: int = 0
    rounds: int = 0

    @property
    def is_open(self) -> bool:
        return bool(self.state and self.state.is_open)

    def is_overdue(self, now: datetime) -> bool:
        return bool(self.expires_at and self.expires_at <= now)

    def has_seen(self, request_id: str | None) -> bool:
        return request_id is not None and _digest(request_id) in self.requests

    def remember(self, request_id: str | None) -> None:
        if request_id is not None:
            self.requests[_digest(request_id)] = None
        if len(self.requests) > REMEMBERED_REQUESTS:
            del self.requests[next(iter(self.requests))]

    def objection(self, received: ReceivedAction) -> Report | None:
        """Why the action must be refused, if it must."""
        action = received.action
        if not action:
            return refusal(Reason.MALFORMED, received.fault)
        if not (self.current and received.seen):
            return refusal(Reason.NO_DRAFT, "The job had no draft yet. Wait for it, then send this again.")
        if not self.is_open:
            state = str(self.state).replace("_", " ")
            return refusal(Reason.CLOSED, f"The review is {state}. `redraft reopen` starts a new one.")
        if action.version not in (None, self.version):
            message = (
                f"Version {action.version} is not the one that waits. Read version {self.version} first."
            )
            return refusal(Reason.STALE_VERSION, message)
        if not isinstance(action, Feedback) and ReviewState.REVISING in (self.state, received.arrived_in):
            return refusal(Reason.REVISING, "A revision was being written. Read it, then send this again.")
        if not isinstance(action, Feedback) and action.version is None and self._changed_by_another(received):
            message = (
                f"Someone changed version {received.arrived_at} just then. Read version {self.version} first."
            )
            return refusal(Reason.STALE_VERSION, message)
        last = (received.seen if isinstance(action, Feedback) else self.current).item_count
        number = action.question if isinstance(action, Feedback) else None
        number = action.last_number if isinstance(action, Edit) else number
        if number and number > last:
            return refusal(Reason.NO_SUCH_QUESTION, f"There is no item {number}: the last is {last}.")
        if isinstance(action, Feedback) and len(self.waiting) >= MOST_WAITING:
            return refusal(Reason.BUSY, f"{MOST_WAITING} pieces of feedback wait already. Send this later.")
        if isinstance(action, Take) and not self.held:
            return refusal(Reason.NO_REVISION, "No revision of this version was rolled back for quality.")
        if isinstance(action, Reject) and not (self.undo or self._rejects_job(action)):
            message = (
                "There is no revision to roll back. To reject the whole job, use the scope `job` "
                "(--scope job). To go further back, send an edit with `undo` (--undo)."
            )
            return refusal(Reason.NO_REVISION, message)
        return None

    def insists_on_held(self, feedback: Feedback) -> bool:
        """The same feedback again, with `force`, means: I want that revision anyway."""
        held = self.held if feedback.force and not self.waiting else None
        return bool(held and (held.text, held.question) == (feedback.text, feedback.question))

    def decide(self, action: Approve | Reject | Take | Feedback) -> Report:
        """What comes of an action that needs no work, and that has met no objection."""
        if isinstance(action, Approve):
            return Report(outcome=ActionOutcome.APPROVED, reason=action.reason or None)
        if isinstance(action, Reject):
            if self._rejects_job(action) or not self.undo:
                return Report(outcome=ActionOutcome.REJECTED, reason=action.reason or None)
            message = "The content before the last change is back, as a new version."
            return Report(
                outcome=ActionOutcome.ROLLED_BACK,
                reason=action.reason or None,
                message=message,
                **dict(self.undo),
            )
        assert self.held is not None
        taken = self.held.model_dump(
            include={"items", "draft_id", "item_count", "score_before", "score_after", "findings"}
        )
        return Report(
            outcome=ActionOutcome.APPLIED, message="The revision that was held back is taken.", **taken
        )

    def enter(
        self, kind: Kind, report: Report, at: datetime, received: ReceivedAction | None = None
    ) -> Entry:
        """Applies the report, and returns its entry for the trail."""
        base = self.version
        undone = kind is Kind.REJECT and report.outcome is ActionOutcome.ROLLED_BACK
        changed = (
            (report.outcome is ActionOutcome.APPLIED or undone) and report.draft_id and report.item_count
        )
        entry = Entry(
            **dict(report),
            **_said(received),
            number=self.entries + 1,
            kind=kind,
            at=at,
            version=base + 1 if base and changed else base,
            base_version=base,
        )
        if kind is Kind.FEEDBACK and report.parse:
            entry.iteration = self.rounds
        self._apply(entry, (received.author or received.sender.person) if received else None)
        return entry

    def follow(self, trail: list[Entry]) -> None:
        """Goes from the first version to where the stored entries lead."""
        for entry in trail:
            self._apply(entry, entry.person or self.stranger)
            if entry.outcome is not ActionOutcome.REFUSED:
                self.remember(entry.request_id)

    @property
    def stranger(self) -> str:
        """An author for a sender with no name, who is no earlier sender. No name begins with a space."""
        return f" {self.entries}"

    def _apply(self, entry: Entry, author: str | None) -> None:
        if entry.made_version and entry.base_version and entry.draft_id and entry.item_count:
            if author != self.author:
                self.author, self.author_since = author, entry.base_version
            self.undo, self.held = None if entry.is_undo else self.current, None
            self.version = entry.version
            self.current = Version(draft_id=entry.draft_id, item_count=entry.item_count)
        self.state = _CLOSING.get(entry.outcome, self.state)
        self.entries = entry.number
        # The texts of a few edits would overfill the payload that carries a review into its next run.
        self.latest = [*self.latest, entry.model_copy(update={"set": None})][-LATEST_ENTRIES:]
        if entry.kind is Kind.FEEDBACK and entry.draft_id:
            self.held = entry if entry.held_back else None
            added = entry.parse and entry.parse.operation is Operation.ADD
            for item_id in [] if added else entry.items:
                self.regenerations[item_id] = self.regenerations.get(item_id, 0) + 1

    def _changed_by_another(self, received: ReceivedAction) -> bool:
        """An edit and then an approval from one sender mean the edited version, however fast they follow."""
        same = (received.author or received.sender.person) == self.author
        return received.arrived_at != self.version and not (
            same and (received.arrived_at or 0) >= self.author_since
        )

    def _rejects_job(self, action: Reject) -> bool:
        return action.scope == "job" or (action.scope is None and self.version == 1)


def _said(received: ReceivedAction | None) -> dict[str, Any]:
    if not received:
        return {}
    fields = {"session_id", "text", "question", "set", "satisfaction"}
    return dict(received.sender) | (received.action.model_dump(include=fields) if received.action else {})


def _digest(request_id: str) -> str:
    return hashlib.sha256(request_id.encode()).hexdigest()[:16]
