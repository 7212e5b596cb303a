from decimal import Decimal

import pytest

from redraft.errors import BadInput
from redraft.jobs.request import JobRequest
from redraft.questions.evidence import Passage
from redraft.settings.loading import Settings
from redraft.text import estimate_tokens
from redraft.writing.estimate import estimate
from redraft.writing.job_settings import with_defaults
from starter.client.estimates import estimate_job
from tests.classroom import ingest_file, until
from tests.stand_in.server import Reply
from tests.starter.commands import JOB


async def estimated(classroom, prompt, **options):
    settings = Settings(**classroom.settings)
    info = await ingest_file(classroom.database, classroom.lesson)
    request = JobRequest(unique_content_id=info.material_id, prompt=prompt, **options)
    return await estimate_job(settings, classroom.database, with_defaults(request, settings))


@pytest.mark.parametrize(
    ("prompt", "options"),
    [
        ("8 questions", {}),
        ("5 multiple choice", {"enabled_critics": []}),
        ("3 multiple choice", {"critic_mode": "comprehensive"}),
        ("Summarize this in 5 points", {}),
    ],
)
async def test_the_estimate_is_within_a_factor_of_two_of_the_job(classroom, stand_in, prompt, options):
    found = await estimated(classroom, prompt, **options)
    assert not stand_in.calls

    usage = (await classroom.run(prompt, **options)).usage

    assert 0.5 < found.tokens / (usage.prompt_tokens + usage.completion_tokens) < 2
    assert 0.5 < found.cost_usd / usage.cost_usd < 2


async def test_more_questions_and_more_drafts_cost_more(classroom):
    few = await estimated(classroom, "2 multiple choice")

    assert (await estimated(classroom, "20 multiple choice")).cost_usd > 2 * few.cost_usd
    assert (await estimated(classroom, "2 multiple choice", candidates=4)).cost_usd > 2 * few.cost_usd


async def test_the_estimate_counts_every_comparison_of_the_judge(classroom):
    async def tokens(**rules):
        classroom.settings["pairwise_judge"] = rules
        return (await estimated(classroom, "2 multiple choice", candidates=4)).tokens

    usual = await tokens()
    three = usual - await tokens(order="random")

    assert await tokens(strategy="all_pairs") - usual == pytest.approx(2 * three, abs=300)
    assert await tokens(multiple_judges=3) - usual == pytest.approx(4 * three, abs=300)
    assert three > 1000


async def test_the_first_question_of_a_streamed_exam_has_critics_of_its_own(classroom):
    async def checking():
        unchecked = await estimated(classroom, "10 multiple choice", enabled_critics=[])
        return (await estimated(classroom, "10 multiple choice", max_iterations=1)).tokens - unchecked.tokens

    classroom.with_large_model()
    streamed = await checking()
    classroom.provider["batch_size"] = 5

    assert streamed - await checking() > 1000


async def test_ideas_that_this_model_has_found_are_free(classroom):
    before = await estimated(classroom, "3 multiple choice")
    await classroom.run("3 multiple choice")
    after = await estimated(classroom, "3 multiple choice")

    assert (after.reading_tokens, before.reading_tokens > 0) == (0, True)
    assert after.tokens == pytest.approx(before.tokens - before.reading_tokens, abs=100)
    classroom.provider["model"] = "another"
    assert (await estimated(classroom, "3 multiple choice")).tokens == before.tokens


@pytest.mark.parametrize(
    ("price", "limits", "advice"),
    [
        ({"input": 0.15, "output": 0.6}, {}, None),
        ({"input": 3, "output": 15}, {}, "stop before it writes. Raise --max-cost"),
        (None, {}, "stop before it writes. Raise REDRAFT_MAX_TOKENS"),
    ],
)
def test_1500_pages_in_a_small_window_are_read_whole_or_the_limit_is_said_to_fall_short(
    price, limits, advice
):
    text = "河流沿著河床搬運石塊" * 50 + "。"
    book = [
        Passage(id=f"p{n}", material_id="book", material_title="Book", text=text, location="")
        for n in range(1500)
    ]
    provider = {"base_url": "https://models.example/v1", "model": "m", "context_tokens": 8000, "price": price}
    settings = Settings(providers={"default": provider})
    request = JobRequest(unique_content_id="book", prompt="10 questions", **limits)

    found = estimate(request, settings, settings.all_providers, book)

    assert 1.2 < found.reading_tokens / (len(book) * estimate_tokens(text)) < 1.6
    assert found.within_limit is (advice is None)
    assert advice in found.message if advice else "Raise" not in found.message


async def test_the_estimate_names_the_model_and_the_limit_that_holds(classroom):
    tight = await estimated(classroom, "8 questions", max_cost_usd=Decimal("0.001"))
    assert "with stand-in" in tight.message and "$0.001. Reading the material" in tight.message

    classroom.provider |= {"base_url": "https://models.example/v1", "price": None}
    unpriced = await estimated(classroom, "8 questions")
    assert unpriced.cost_usd is None and "1,000,000 tokens" in unpriced.message
    with pytest.raises(BadInput, match="no price is known"):
        await estimated(classroom, "8 questions", max_cost_usd=1)

    classroom.without_model()
    free = await estimated(classroom, "8 questions")
    assert (free.tokens, free.cost_usd, free.models) == (0, 0, [])


async def test_a_running_job_shows_nothing_that_is_only_reserved(classroom, stand_in):
    stand_in.on("MultipleChoiceQuestions", lambda call: Reply(hang=True))
    handle = await classroom.start("2 multiple choice")
    await until(lambda: stand_in.calls_of("MultipleChoiceQuestions"))

    [ideas], usage = stand_in.calls_of("KeyIdeas"), (await classroom.document(handle)).usage
    assert (usage.calls, usage.completion_tokens) == (1, ideas.completion_tokens)
    await handle.cancel()
    await classroom.finished(handle)


def test_run_with_estimate_starts_no_job(redraft, stand_in):
    model = {"OPENAI_BASE_URL": stand_in.url, "REDRAFT_MODEL": "stand-in"}

    assert redraft.json(*JOB, "--estimate", **model)["tokens"] > 0
    assert redraft.json("run", "lesson.md", "--questions", "mc=2", "--estimate", **model)["tokens"] > 0
    assert redraft.json("list", **model) == [] and not stand_in.calls
