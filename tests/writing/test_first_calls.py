from types import SimpleNamespace

import pytest

from redraft.questions.blueprint import Row, Scope
from redraft.questions.draft import Level
from redraft.settings.provider import Provider
from redraft.writing.first_calls import first_batch_size, for_writer
from redraft.writing.other_ideas import with_other_ideas
from tests.critics.samples import question
from tests.writing.test_exam_plan import passages, planned


def terms(candidates=1):
    return SimpleNamespace(candidates=candidates, batch_size=5)


def others(brief):
    return [each for slot in brief.slots for each in slot.other_ideas]


@pytest.mark.parametrize(
    ("questions", "provider", "job", "size"),
    [
        (10, {}, {}, 2),
        (10, {"batch_size": 5}, {}, 5),
        (10, {"max_concurrency": 1}, {}, 5),
        (10, {"max_concurrency": 4}, {}, 3),
        (10, {"calls_per_minute": 20}, {}, 5),
        (200, {}, {}, 5),
        (30, {}, {"candidates": 4}, 4),
    ],
)
def test_batches_are_as_small_as_the_writer_takes_side_by_side(questions, provider, job, size):
    assert first_batch_size(questions, Provider(**provider), terms(**job)) == size


@pytest.mark.parametrize(
    ("provider", "candidates", "in_one_call", "has_others"),
    [
        ({"context_tokens": 64_000}, 1, True, False),
        ({"context_tokens": 64_000, "batch_size": 2}, 1, False, True),
        ({"context_tokens": 64_000}, 2, False, False),
        ({"context_tokens": 32_768}, 1, False, False),
    ],
)
def test_only_a_large_writer_with_no_rival_chooses_ideas(provider, candidates, in_one_call, has_others):
    brief = for_writer(planned(passages(24)), Provider(**provider), terms(candidates))

    assert (brief.in_one_call, bool(others(brief))) == (in_one_call, has_others)


def test_no_idea_is_open_to_two_questions_and_none_has_more_than_three():
    brief = with_other_ideas(planned(passages(40)))

    open_to = [each for slot in brief.slots for each in slot.open_to]
    assert len(open_to) == len(set(open_to)) == len(brief.ideas)
    assert max(len(slot.open_to) for slot in brief.slots) == 3


def test_a_spare_goes_to_the_question_on_its_subject():
    brief = planned(passages(11))
    [spare], last = brief.spares([]), brief.slots[-1]
    spare.subject = brief.idea(last.idea_id).subject = "tides"

    assert with_other_ideas(brief).slot(last.id).other_ideas == [spare.idea_id]


@pytest.mark.parametrize("difference", ["level", "topic", "file", "row", "asked before", "quoted before"])
def test_a_spare_that_would_change_what_was_asked_for_is_not_offered(difference):
    brief = planned(passages(11), levels=[Level.UNDERSTAND])
    [spare] = brief.spares([])
    assert others(with_other_ideas(brief)) == [spare.idea_id]

    match difference:
        case "level":
            spare.levels = [Level.APPLY]
        case "topic":
            spare.topic = "tides"
        case "file":
            spare.sources = [spare.sources[0].model_copy(update={"material_id": "another"})]
        case "row":
            brief.plan.rows = [row := Row(count=10, pages="1")]
            brief.scopes = {row.about: Scope(passage_ids=[slot.passage_ids[0] for slot in brief.slots])}
            brief.slots = [slot.model_copy(update={"row": 1}) for slot in brief.slots]
        case "asked before":
            brief.avoided = [question("Why?", "A").model_copy(update={"idea_id": spare.idea_id})]
        case "quoted before":
            brief.avoided = [question("Why?", "A").model_copy(update={"source": spare.sources[0]})]

    assert others(with_other_ideas(brief)) == []
