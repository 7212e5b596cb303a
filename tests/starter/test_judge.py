import json
import signal

import pytest

from starter.cli import main
from starter.client.connection import connect_embedded
from tests.stand_in.judge import script_judge
from tests.starter.commands import until

CONTEST = {"id": 7, "problem": "6 times 7?", "candidates": [{"text": "48"}, {"text": "42"}, {"text": "41"}]}


@pytest.fixture
def refusal(capsys, home):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([*arguments, "--json"])
        assert (ended.value.code, home.exists()) == (2, False)
        return json.loads(capsys.readouterr().out)["error"]["message"]

    return run


@pytest.mark.parametrize(
    ("content", "flags", "named"),
    [
        ({"problem": "x"}, [], "candidates: there are 0"),
        (CONTEST | {"candidates": [{"text": "x"}] * 65}, [], "candidates: there are 65"),
        (CONTEST | {"candidates": ["42"]}, [], "candidates.0: should be an object"),
        (CONTEST | {"candidates": [{"text": "x", "confidence": 2}]}, [], "candidates.0.confidence"),
        (CONTEST | {"candidates": [{"text": "x" * 10**6}] * 3}, [], "candidates: with the problem"),
        (CONTEST | {"problem": " "}, [], "problem: is empty"),
        ([CONTEST], [], "should hold an object"),
        ("[" * 5000, [], "not one JSON document"),
        (CONTEST, ["--strategy", "best"], "--strategy"),
        (CONTEST, ["--max-cost", "0"], "--max-cost"),
        (CONTEST, ["--provider", "nobody"], "provider_routing.judge"),
        (CONTEST, [], "strategy"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_named_before_a_server_starts(refusal, tmp_path, content, flags, named):
    text = content if isinstance(content, str) else json.dumps(content)
    (tmp_path / "contest.json").write_text(text, encoding="utf-8-sig")
    assert named in refusal("judge", "contest.json", *flags)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [([" "], "PROBLEM"), (["x", "--candidates", "65"], "--candidates"), (["x"], "redraft init")],
)
def test_solve_names_its_bad_input(refusal, arguments, named):
    assert named in refusal("solve", *arguments)


async def test_the_commands_show_a_winner_or_a_fault_and_cancel(beside_serve, served):
    redraft, stand_in, space = beside_serve, served.stand_in, ("--space", "judged")
    (redraft.folder / "contest.json").write_text(json.dumps(CONTEST))
    in_default = redraft.json("report", "bias")
    script_judge(stand_in, lambda *_: "A")
    assert "Nothing was decided" in redraft.text("judge", "contest.json", "--strategy", "all_pairs", *space)
    assert 'always answers "A"' in redraft.text("report", "bias", *space)
    assert redraft.json("report", "bias") == in_default
    in_space = redraft.json("report", "bias", *space)

    script_judge(
        stand_in, lambda _, first, second: "A" if "42" in first else "B" if "42" in second else "tie"
    )
    shown = redraft.text("judge", "contest.json")
    assert "Round 2" in shown
    assert "Winner: #1" in shown
    assert redraft.json("report", "bias", *space) == in_space != redraft.json("report", "bias")

    candidates = [{"text": text, "correct": text == "42"} for text in ("48", "42")]
    (redraft.folder / "rows.jsonl").write_text(json.dumps(CONTEST | {"candidates": candidates}))
    measured = redraft.json("eval", "judge", "rows.jsonl", "--strategy", "tournament", *space)
    assert measured["strategies"]["tournament"]["accuracy"] == 1

    stand_in.latency, before = lambda *_: 600, len(stand_in.calls)
    solving = redraft.start("solve", "6 times 7?", "--json")
    until(lambda: len(stand_in.calls) > before)
    solving.send_signal(signal.SIGINT)
    assert redraft.finish(solving)[0] == 130
    client = await connect_embedded(redraft.server.address)
    running = client.list_workflows("WorkflowType = 'RedraftJudge'")
    histories = [await client.get_workflow_handle(each.id).fetch_history() async for each in running]
    events = [event for history in histories for event in history.events]
    assert any(event.HasField("workflow_execution_cancel_requested_event_attributes") for event in events)
