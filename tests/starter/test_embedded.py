import os
import re
import sys

import psutil
import pytest

from redraft.settings.loading import load_settings
from starter.embedded.program import find_program
from starter.embedded.server import Server
from tests.starter.commands import JOB, until

NOT_FOR_A_JOB_WITH_NO_MODEL = {
    *("alembic", "asyncpg", "babel", "bm25s", "docx", "fastapi", "genai_prices", "httpx", "httpx2", "jinja2"),
    *("numpy", "openai", "openpyxl", "PIL", "pypdfium2", "ragas", "rapidfuzz", "scipy", "typst", "yaml"),
    *("redraft.bank", "redraft.exchange.check", "redraft.results", "rich.traceback", "starter.web"),
    *("activities.erasing", "redraft.review.feedback.planning"),
}


def imported(output):
    return set(re.findall(r"^import time:.*\| +(\S+)$", output, re.MULTILINE))


def test_commands_that_overlap_share_one_host_which_stops_when_idle(redraft):
    brief = {"REDRAFT_IDLE_SECONDS": "0.5"}
    runs = [redraft.start(*JOB, "--json", *flags, **brief) for flags in ([], ["--id", "a"], ["--id", "a"])]

    results = [redraft.finish(run) for run in runs]

    assert [(status, job["status"]) for status, job, _ in results] == [(0, "completed")] * 3
    until(lambda: not redraft.host)
    assert not redraft.server.process()
    assert len(redraft.json("list")) == 2
    assert redraft.json("show", "a", "--wait")["final_result"] == results[1][1]["final_result"]
    shown = " ".join(redraft.text("show", "a").split())
    for question in results[1][1]["final_result"]["content"][0]["questions"]:
        assert question["question_text"] in shown and question["source"]["evidence"] in shown
    assert "redraft approve a" in shown
    assert not redraft.host, "commands that only read start nothing"


def check_a_cold_run(redraft):
    """It loads only what its job needs, and on Linux only once. The host keeps nothing of the command's."""
    (redraft.folder / "worker.py").write_text("raise SystemExit('The teacher has a worker.py of her own.')")
    status, _, errors = redraft.finish(redraft.start(*JOB, "--json", PYTHONPROFILEIMPORTTIME="1"))
    log = (redraft.home / "background.log").read_text()
    in_command, in_host = imported(errors), imported(log)

    assert status == 0 and "Traceback" not in log
    assert "sqlalchemy" in in_command and "workflows" in in_host
    assert not (in_command | in_host) & NOT_FOR_A_JOB_WITH_NO_MODEL
    if sys.platform == "linux":
        assert not in_host & {"pydantic", "sqlalchemy", "temporalio"}
    host = psutil.Process(redraft.host.pid)
    assert os.getsid(host.pid) == host.pid and JOB[-1] not in " ".join(host.cmdline())
    (redraft.folder / "worker.py").unlink()


def test_a_killed_hosts_server_is_adopted_and_other_settings_restart_the_host(redraft):
    check_a_cold_run(redraft)
    orphan = redraft.server
    redraft.kill_host()

    first = redraft.json(*JOB, ENABLE_FACT_CRITIC="false")
    adopter = redraft.host
    assert redraft.server.pid == orphan.pid

    second = redraft.json(*JOB, MAX_CRITIC_ITERATIONS="2")
    assert redraft.host.pid == adopter.pid, "a setting that travels with the job needs no restart"
    assert first["critic_summary"]["enabled_critics"] == ["quality"]
    assert second["critic_summary"]["enabled_critics"] == ["fact", "quality"], (
        "it inherits none of the host's"
    )

    redraft.json(*JOB, ENABLE_RAG_CACHE="false")
    assert redraft.host.pid != adopter.pid
    assert redraft.server.address == orphan.address

    redraft.kill_host()
    assert redraft.json("stop") == {"stopped": True}
    assert not redraft.server.process()
    assert redraft.json("stop") == {"stopped": False}


@pytest.mark.parametrize(("script", "status"), [("#!/bin/sh\necho broken; exit 3\n", 1), ("no program", 2)])
def test_a_server_that_cannot_start_is_named(redraft, script, status):
    program = redraft.folder / "not-temporal"
    program.write_text(script)
    program.chmod(0o755)

    error = redraft.json(*JOB, status=status, REDRAFT_TEMPORAL_PROGRAM=str(program))["error"]

    assert str(program) in error["message"]


def test_a_command_that_is_killed_as_it_starts_leaves_no_server(redraft):
    command = redraft.start(*JOB, REDRAFT_IDLE_SECONDS="0.1")
    until(lambda: redraft.server)

    command.kill()

    until(lambda: not redraft.server.process())


def test_a_server_that_dies_as_it_starts_is_started_again(redraft):
    """First with its tables not yet made, and then when it has answered once."""
    program = redraft.folder / "temporal"
    first_time = "[ -e died ] || { touch died temporal.db; exit 2; }"
    program.write_text(f'#!/bin/sh\n{first_time}\nexec "{find_program(load_settings())}" "$@"\n')
    program.chmod(0o755)
    host = redraft.start("worker", REDRAFT_TEMPORAL_PROGRAM=str(program))
    until(lambda: host.poll() or ((now := redraft.server) and not now.database_is_new and now.process()))
    answered = redraft.server

    answered.process().kill()

    assert answered.address in host.stdout.readline()
    until(lambda: redraft.server.pid != answered.pid)
    assert redraft.server.address == answered.address and host.poll() is None


def test_a_stranger_with_the_servers_old_process_id_is_not_taken_for_it(redraft):
    stranger = redraft.start("list")

    assert not Server(pid=stranger.pid, started=1, database=redraft.home / "temporal.db", ports={}).process()
