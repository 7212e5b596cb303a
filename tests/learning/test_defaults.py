from redraft.domain.style import Style
from redraft.learning.defaults import intent_defaults, user_defaults
from redraft.learning.learner import learn
from redraft.store.patterns import clear_patterns, load_patterns, replace_patterns
from tests.learning.trails import APPROVE, BRIEF, NOON, feedback, several

LEARNED = learn(several(3, feedback(), APPROVE, user="7"), [], {}, NOON)


def test_each_stage_reaches_its_share_and_keeps_the_jobs_of_the_last():
    none, tenth, half, every = (
        {number for number in range(2000) if LEARNED[0].reaches(f"job-{number}", rollout)}
        for rollout in (0, None, 50, 100)
    )
    assert [round(len(jobs) / 200) for jobs in (tenth, half)] == [1, 5]
    assert (len(none), len(every)) == (0, 2000)
    assert tenth < half


async def test_a_pattern_reaches_only_its_own_intent_or_user(database):
    await replace_patterns(database, LEARNED)
    assert await intent_defaults(database, "job", "shorten_answer", 100) == Style(**BRIEF)
    assert await user_defaults(database, "job", "7", 100) == Style(**BRIEF)
    assert await intent_defaults(database, "job", "add_detail", 100) == Style()
    for user, rollout in (("7", 0), ("8", 100), ("shorten_answer", 100), (None, 100)):
        assert await user_defaults(database, "job", user, rollout) == Style()


async def test_a_learner_that_began_before_a_clearing_cannot_undo_it(database):
    await clear_patterns(database, [("user", "7")], NOON)
    await replace_patterns(database, LEARNED)
    assert [pattern.name for pattern in await load_patterns(database)] == ["shorten_answer"]
