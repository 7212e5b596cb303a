import json
from pathlib import Path

import pytest

from starter.cli import main


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["lesson.md"], "Give one of"),
        (["lesson.md", "-p", "an exam", "--cases", "cases.jsonl"], "Give one of"),
        (["lesson.md", "-p", "an exam", "--repeats", "501"], "at most 500"),
        (["lesson.md", "-p", "an exam", "--max-cost", "0"], "--max-cost"),
        (["--cases", "cases.jsonl"], "cases.jsonl, line 2: materials"),
        (["--report", "unknown"], "no experiment 'unknown'"),
    ],
)
def test_bad_input_is_refused_with_its_place(arguments, said, capsys):
    Path("cases.jsonl").write_text('{"materials": "a.md", "prompt": "an exam"}\n{"prompt": "an exam"}\n')
    with pytest.raises(SystemExit, match="2"):
        main(["experiment", *arguments, "--json"])
    assert said in json.loads(capsys.readouterr().out)["error"]["message"]
