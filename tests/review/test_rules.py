from datetime import UTC, datetime

import pytest

from redraft.critics.verdict import Verdict
from redraft.jobs.status import Engine
from redraft.questions.plan import Bounds
from redraft.review.actions import Approve, Edit, Feedback, Reject, Sender, Take
from redraft.review.feedback.rules import parse_by_rule
from redraft.review.revision import gate
from redraft.review.state import MOST_WAITING, QueuedFeedback, ReceivedAction, Review, Version
from redraft.review.trail import Report
from tests.critics.samples import draft, question
from tests.critics.test_stopping import RULE, checked, rated

THREE = Version(draft_id="d", item_count=3)
NOTE = Feedback(text="Too long")


def received(action, **fields):
    arrival = {"arrived_in": "pending", "arrived_at": 2, "seen": THREE} | fields
    sender = Sender(user_id=action.user_id if action else None)
    return ReceivedAction(kind=action.kind if action else "unknown", sender=sender, action=action, **arrival)


FULL = [QueuedFeedback(letter=received(NOTE), feedback=NOTE, seen_id="d")] * MOST_WAITING


@pytest.mark.parametrize(
    ("review", "action", "arrival", "reason"),
    [
        ({}, Approve(version=2), {}, None),
        ({}, None, {}, "malformed"),
        ({}, Approve(), {"seen": None}, "no_draft"),
        ({"state": "expired"}, Approve(version=2), {}, "closed"),
        ({}, Approve(version=1), {}, "stale_version"),
        ({"state": "revising"}, Approve(version=2), {}, "revising"),
        ({}, Approve(version=2), {"arrived_in": "revising"}, "revising"),
        ({"state": "revising"}, NOTE, {}, None),
        ({"author": "ann"}, Approve(user_id="ben"), {"arrived_at": 1}, "stale_version"),
        ({"author": "ann"}, Approve(user_id="ann"), {"arrived_at": 1}, None),
        ({}, Edit(question=4, delete=True), {}, "no_such_question"),
        ({}, Feedback(text="Shorter", question=3), {}, None),
        ({"waiting": FULL}, NOTE, {}, "busy"),
        ({}, Take(), {}, "no_revision"),
        ({}, Reject(), {}, "no_revision"),
        ({}, Reject(scope="job"), {}, None),
        ({"undo": THREE}, Reject(), {}, None),
    ],
)
def test_a_review_objects_to_what_its_state_does_not_allow(review, action, arrival, reason):
    pending = {
        "state": "pending",
        "version": 2,
        "current": THREE,
        "expires_at": datetime.max.replace(tzinfo=UTC),
    }

    objection = Review(**pending | review).objection(received(action, **arrival))

    assert (objection and objection.reason) == reason


@pytest.mark.parametrize(
    ("before", "after", "most", "outcome", "reason"),
    [
        (rated(4), rated(5), 0.5, "applied", None),
        (rated(5), rated(4), 0.5, "rolled_back", "quality"),
        (rated(5), rated(4), 2, "applied", None),
        (rated(2), rated(3, "fact"), 0.5, "rolled_back", "quality"),
        (rated(2, "fact"), rated(3, "fact"), 0.5, "applied", None),
        (rated(2), Verdict(findings=[RULE]), 0.5, "rolled_back", "quality"),
        (rated(5), rated(None), 0.5, "rolled_back", "model_error"),
        (Verdict(), Verdict(), 0.5, "applied", None),
    ],
)
def test_a_revision_stands_unless_its_score_falls_or_it_newly_fails(before, after, most, outcome, reason):
    report = gate(
        checked(question("Old?", "Yes"), before), checked(question("New?", "Yes"), after), "d", most
    )

    assert (report.outcome, report.reason) == (outcome, reason)


def test_patterns_that_run_out_are_not_blamed_on_the_material():
    same = checked(question("Old?", "Yes"), Verdict())

    report = gate(same, same, "d", 0.5, Bounds(thrown_out=same.draft.questions), engine=Engine.EXTRACTIVE)

    assert report.outcome == "skipped"
    assert "ran out. Set a model" in report.message
    assert "material" not in report.message


@pytest.mark.parametrize(("text", "can_force"), [("hmm", True), ("Add a question on osmosis", False)])
def test_force_is_offered_for_vague_feedback_and_not_for_a_topic_that_is_missing(text, can_force):
    assert Report(outcome="clarify", assessment=parse_by_rule(text).assessment).can_force is can_force


def test_a_deletion_says_nothing_of_scores():
    before = checked(question("What flows?", "Lava"), rated(5))
    after = before.model_copy(update={"draft": draft(), "verdicts": {}})

    report = gate(before, after, "d", 0.5)

    assert (report.items, report.message) == (["q1"], "")
