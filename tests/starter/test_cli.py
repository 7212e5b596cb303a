import json
import socket
import subprocess
import sys
from datetime import datetime

import pytest
from rich.console import Console

from redraft.jobs.status import Status
from starter.cli import main
from starter.cli.jobs import _print_listings
from starter.cli.lines import Line, print_lines
from starter.client.results import Listing
from tests.starter.commands import JOB, LESSON


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, with a Temporal address at which nothing listens."""
    (tmp_path / "lesson.md").write_text(LESSON)
    (tmp_path / "empty.md").touch()
    (tmp_path / "damaged.pdf").write_bytes(b"%PDF-1.7 and no more")

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([*arguments, "--json"])
        output, errors = capsys.readouterr()
        return ended.value.code, json.loads(output), errors

    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TEMPORAL_ADDRESS", f"127.0.0.1:{silent.getsockname()[1]}")
        yield run


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["run", "missing.pdf", "-p", "an exam"], "missing.pdf"),
        (["run", "x" * 5000, "-p", "an exam"], "no file"),
        (["run", "empty.md", "-p", "an exam"], "empty.md"),
        (["run", "lesson.md"], "--prompt"),
        (["run", "lesson.md", "-p", " "], "--prompt"),
        (["run", "lesson.md", "-p", "\udcff"], "--prompt"),
        (["run", "lesson.md", "-p", "500 multiple choice questions"], "200"),
        ([*JOB, "--questions", "mc=0"], "--questions"),
        ([*JOB, "--questions", "mc=150,tf=51"], "200"),
        ([*JOB, "--questions", "crossword=2"], "--questions"),
        ([*JOB, "--critics", "fact,none"], "--critics"),
        ([*JOB, "--difficulty", "tough"], "--difficulty"),
        ([*JOB, "--mode", "slow"], "--mode"),
        ([*JOB, "--language", "not a tag"], "--language"),
        ([*JOB, "--max-iterations", "0"], "--max-iterations"),
        ([*JOB, "--max-cost", "nan"], "--max-cost"),
        ([*JOB, "--timeout", "-1"], "--timeout"),
        ([*JOB, "--id", ""], "--id"),
        ([*JOB, "--colour"], "--colour"),
        ([*JOB, "--review-timeout", "0"], "--review-timeout"),
        ([*JOB, "--review-timeout", "60", "--no-review"], "--no-review"),
        (["feedback", "exam", " "], "TEXT: is empty"),
        (["feedback", "exam", "x" * 1001], "at most 1,000 characters"),
        (["feedback", "exam", "\udcff"], "TEXT"),
        (["feedback", "exam", "shorter", "--question", "0"], "--question"),
        (["edit", "exam", "--question", "1"], "--delete"),
        (["edit", "exam", "--question", "1", "--delete", "--set", "text=a"], "--delete"),
        (["edit", "exam", "--question", "1", "--set", "explanation"], "--set"),
        (["edit", "exam", "--question", "1", "--set", "text=a", "--set", "text=b"], "twice"),
        (["approve", "exam", "--satisfaction", "nan"], "--satisfaction"),
        (["approve", "exam", "--version", "0"], "--version"),
        (["approve", "exam", "--user", ""], "--user"),
        (["reject", "exam", "--scope", "all"], "--scope"),
        (["reopen", "exam", "--review-timeout", "soon"], "--review-timeout"),
        *[([name, "nothing"], "redraft list") for name in ("approve", "reject", "take", "reopen")],
        (["list", "--review", "done"], "approved"),
        (["list", "--waiting", "--review", "approved"], "--waiting"),
        (["show", "nothing"], "redraft list"),
        (["cancel", "nothing"], "redraft list"),
        (["ingest", "missing.pdf"], "missing.pdf"),
        (["serve", "--temporal-port", "0"], "--temporal-port"),
    ],
)
def test_bad_input_is_named_in_one_line(command, arguments, named):
    status, document, errors = command(*arguments)

    assert status == 2
    assert named in document["error"]["message"]
    assert errors == f"Error: {document['error']['message']}\n"


def test_a_misspelt_setting_is_named(command, monkeypatch):
    monkeypatch.setenv("REDRAFT_MODLE", "gpt-4o")

    status, _, errors = command("list")

    assert status == 2
    assert "REDRAFT_MODLE" in errors


def test_a_temporal_address_where_nothing_listens_is_named_and_leaves_no_job(command):
    status, _, errors = command(*JOB)

    assert status == 1
    assert "TEMPORAL_ADDRESS" in errors
    assert errors.count("\n") == 1
    assert command("list")[1] == []


@pytest.mark.usefixtures("common_home")
def test_a_worker_reads_the_files_and_a_bad_one_stops_no_other(command, redraft, monkeypatch):
    monkeypatch.delenv("TEMPORAL_ADDRESS")
    monkeypatch.setenv("REDRAFT_HOME", str(redraft.home))
    monkeypatch.setenv("REDRAFT_SPACE", "reading")

    status, (empty, damaged, good), _ = command("ingest", "empty.md", "damaged.pdf", "lesson.md")
    refusals = [command("run", name, "-p", "an exam") for name in ("damaged.pdf", "lesson.md:3-4")]

    assert (status, empty["error"]["type"], good["title"], good["language"]) == (
        2,
        "bad_input",
        "Rivers",
        "en",
    )
    assert "damaged.pdf" in damaged["error"]["message"]
    assert [status for status, _, _ in refusals] == [2, 2]
    assert "lesson.md has no pages" in refusals[1][2]
    assert [each["file_name"] for each in command("materials")[1]] == ["lesson.md"]
    assert (command("forget", "lesson.md")[0], command("materials")[1]) == (0, [])


@pytest.mark.parametrize("terminal", [True, False])
def test_text_is_neither_markup_nor_an_escape(capsys, terminal):
    console = Console(force_terminal=terminal, width=100)

    print_lines(console, [Line("[red]a[/b] :smile: \x1b]0;title\x07 \x9b2J")])

    assert capsys.readouterr().out == "[red]a[/b] :smile: �]0;title� �2J\n"


@pytest.mark.parametrize("terminal", ["0", "1"])
def test_a_list_in_80_columns_cuts_no_cell(capsys, monkeypatch, terminal):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TTY_COMPATIBLE", terminal)
    job = Listing.model_construct(
        job_id="biology-101-midterm-resit-autumn-2026",
        created_at=datetime(2026, 10, 1, 7, 15).astimezone(),
        status=Status.PARTIAL_SUCCESS,
        review_state="pending",
        prompt="10 questions on tides",
    )

    _print_listings([job], waiting=False)

    shown = " ".join(capsys.readouterr().out.split())
    assert shown.endswith(f"{job.job_id} 2026-10-01 07:15 partial_success pending 10 questions on tides")


def test_help_loads_no_slow_library():
    script = "from starter.cli import main; main(['--help'])"
    ran = subprocess.run([sys.executable, "-X", "importtime", "-c", script], capture_output=True, text=True)

    assert "ingest" in ran.stdout
    assert not [
        name for name in ("pydantic", "temporalio", "sqlalchemy", "fastapi", "docx") if name in ran.stderr
    ]
