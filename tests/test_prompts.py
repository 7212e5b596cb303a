"""Each prompt as it is sent. After a change, read the difference, then run with `--snapshot-update`."""

import json

from tests.stand_in.writers import script_model


def as_sent(stand_in):
    """Of each reply shape, the call with the least text and the one with the most: a first and a repair."""
    shown = {}
    for schema in sorted({call.schema for call in stand_in.calls}):
        calls = sorted(stand_in.calls_of(schema), key=lambda call: (len(call.user), call.user))
        shape = json.dumps(calls[0].body["response_format"]["json_schema"]["schema"])
        texts = dict.fromkeys(f"{call.system}\n-----\n{call.user}" for call in (calls[0], calls[-1]))
        shown[schema] = "\n=====\n".join([shape, *texts])
    return shown


async def test_the_prompts_of_an_exam_and_its_review(classroom, stand_in, snapshot):
    script_model(stand_in, ratings=lambda text: 3 if "Which word" in text else 5)
    job = await classroom.pending("1 multiple choice, 1 true/false and 1 short answer", id="prompts-exam")
    await job.execute_update("feedback", {"text": "Question 2 is too long"})

    assert as_sent(stand_in) == snapshot


async def test_the_prompt_of_a_whole_exam(classroom, stand_in, snapshot):
    classroom.with_large_model()
    await classroom.run("1 multiple choice and 1 true/false", id="prompts-whole")

    assert as_sent(stand_in)["WholeExam"] == snapshot


async def test_the_prompt_of_a_batch_with_a_choice_of_ideas(classroom, stand_in, snapshot):
    classroom.provider |= {"context_tokens": 128_000, "batch_size": 2}
    await classroom.run("2 multiple choice", id="prompts-choice")

    assert as_sent(stand_in)["ChosenIdeas"] == snapshot


def as_cached(call):
    """A server's cache serves a common beginning, and the schema comes before the messages."""
    return f"{call.body['response_format']}{call.system}{call.user}"


async def test_the_next_exam_opens_with_the_same_material(classroom, stand_in):
    classroom.with_large_model()
    await classroom.run("2 multiple choice")
    await classroom.run("2 hard multiple choice")

    first, second = map(as_cached, stand_in.calls_of("WholeExam"))
    material = first[: first.rindex("</idea>")]
    assert "</passage>" in material and "<course>" not in material
    assert second.startswith(material)


async def test_batches_open_with_the_same_instructions(classroom, stand_in):
    classroom.provider["batch_size"] = 1
    await classroom.run("2 multiple choice")

    for schema in ("MultipleChoiceQuestions", "QualityRatings"):
        first, *_, last = map(as_cached, stand_in.calls_of(schema))
        assert last.startswith(first[: first.index("<passage ")])


async def test_the_prompts_of_a_summary_an_answer_and_a_solution(classroom, stand_in, snapshot):
    await classroom.run("Summarize this in 2 points", id="prompts-summary")
    await classroom.run("Why are there tides?", id="prompts-answer")
    await (await classroom.start_raw({"problem": "6 times 7?", "solve": 2}, workflow="RedraftJudge")).result()

    assert as_sent(stand_in) == snapshot


async def test_the_prompts_of_a_comprehensive_check(classroom, stand_in, snapshot):
    await classroom.run("1 multiple choice", id="prompts-thorough", critic_mode="comprehensive")

    ours = {"BlindAnswer", "QualityReview"}
    assert {schema: text for schema, text in as_sent(stand_in).items() if schema in ours} == snapshot
