import os
import pty
import re
import shutil
import signal
import socket
import subprocess
import sys
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest

from redraft.jobs.records import load_job
from redraft.review.actions import Approve, Edit
from redraft.review.queries import append
from redraft.settings.loading import load_settings
from redraft.store.database import open_database
from starter.client.connection import Connection, open_connection
from starter.client.jobs import any_at_work
from starter.client.results import BadAction, RefusedAction
from starter.client.reviews import act
from tests.starter.commands import JOB, until

SERVICES = Path(__file__).parents[2] / "docs" / "services.md"


def serve(redraft):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    process = redraft.start("serve", "--temporal-port", str(port), "--json")
    until(lambda: (host := redraft.host) and host.pid == process.pid and host.address)
    return process, f"127.0.0.1:{port}"


@pytest.mark.usefixtures("common_home")
def test_a_teacher_revises_edits_approves_and_reopens(redraft):
    assert redraft.json(*JOB, "--id", "exam")["review"]["state"] == "pending"

    revised = redraft.text("feedback", "exam", "Replace question 2")
    assert all(words in revised for words in ("Question 2", "Version 1", "Version 2", "[-", "{+"))
    edited = redraft.text("edit", "exam", "--question", "1", "--set", "explanation=Ice=水", "--user", "t1")
    assert "{+Ice=水+}" in edited
    assert redraft.json("approve", "exam", "--version", "2", status=1)["error"]["type"] == "refused"
    approved = redraft.json("approve", "exam", "--version", "3", "--satisfaction", "9")
    assert [entry["outcome"] for entry in approved["review"]["history"]] == ["applied", "applied", "approved"]
    assert redraft.json("show", "exam", "--version", "1")["final_result"]["version"] == 1

    again = redraft.json("reopen", "exam", "--id", "again")
    assert again["final_result"]["content"] == approved["final_result"]["content"]
    assert {job["job_id"] for job in redraft.json("list", "--waiting")} & {"exam", "again"} == {"again"}
    cancelled = redraft.json("cancel", "again")
    assert (cancelled["status"], cancelled["review"]["state"]) == ("cancelled", "cancelled")
    assert cancelled["final_result"] == again["final_result"]


def test_a_job_waits_through_a_kill_and_serves_takeover_and_is_approved_only_in_time(
    redraft, temporal_program
):
    redraft.json(*JOB, "--id", "exam")
    # On a machine that was too slow to kill both in time, this is set up again with more.
    for seconds in (3 * 2**turn for turn in count()):
        brief = redraft.json(*JOB, "--review-timeout", str(seconds))
        redraft.kill_host()
        redraft.server.process().kill()
        if datetime.now(UTC) < (end := datetime.fromisoformat(brief["review"]["expires_at"])):
            break

    until(lambda: datetime.now(UTC) > end)
    assert redraft.json("show", brief["job_id"])["review"]["state"] == "expired"
    assert "expired" in redraft.json("approve", brief["job_id"], status=1)["error"]["message"]

    serving, address = serve(redraft)
    workflow = [temporal_program, "--address", address, "workflow"]
    subprocess.run([*workflow, "signal", "--workflow-id", "exam", "--name", "approve"], check=True)
    subprocess.run([*workflow, "result", "--workflow-id", "exam"], check=True)
    states = {job["job_id"]: job["review_state"] for job in redraft.json("list")}
    assert (states["exam"], states[brief["job_id"]]) == ("approved", "expired")

    assert redraft.json("stop", status=1)["error"]["type"] == "refused"
    serving.send_signal(signal.SIGINT)
    status, addresses, _ = redraft.finish(serving)

    assert status == 0
    assert (url := addresses.pop("url")).startswith("http://127.0.0.1:")
    assert addresses.pop("sign_in_url").startswith(f"{url}/sign-in")
    assert addresses == {"temporal_address": address, "temporal_ui": f"{url}/temporal"}
    assert not redraft.server.process()


@pytest.mark.usefixtures("common_home")
async def test_actions_outlast_the_host(redraft, monkeypatch):
    monkeypatch.setenv("REDRAFT_HOME", str(redraft.home))
    redraft.json(*JOB, "--id", "outlasting")
    settings = load_settings()
    async with open_database(settings) as database:
        with open_connection(settings, print) as connection:
            with pytest.raises(BadAction) as missing:
                await act(connection, database, "outlasting", Edit(question=9, delete=True))
            assert missing.value.reason == "no_such_question"

            redraft.kill_host()
            redraft.server.process().kill()
            first = await act(connection, database, "outlasting", Approve(request_id="once"))
            assert await act(connection, database, "outlasting", Approve(request_id="once")) == first


async def test_a_terminated_review_is_closed(classroom, client, database):
    classroom.without_model()
    waiting, revising = [await classroom.pending("1 true/false") for _ in range(2)]

    await waiting.terminate()
    with pytest.raises(RefusedAction) as closed:
        await act(Connection(load_settings(), print, None, client), database, waiting.id, Approve())
    assert closed.value.reason == "closed"

    job = await load_job(database, revising.id)
    await append(database, job.id, [], None, "revising", job.version, job.draft_id)
    assert await any_at_work(client, database)
    await revising.terminate()
    assert not await any_at_work(client, database)
    assert (await load_job(database, job.id)).review_state == "cancelled"


def test_the_examples_for_other_services_run(redraft, temporal_program):
    examples = dict(re.findall(r"^```(\w+)\n(.*?)^```", SERVICES.read_text(), re.DOTALL | re.MULTILINE))
    (redraft.folder / "temporal").symlink_to(temporal_program)
    variables = os.environ | {
        "TEMPORAL_ADDRESS": serve(redraft)[1],
        "MATERIAL": redraft.json("ingest", "lesson.md")[0]["material_id"],
        "PATH": f"{redraft.folder}{os.pathsep}{os.environ['PATH']}",
    }

    subprocess.run(["sh", "-ec", examples["sh"]], env=variables, check=True, timeout=60)
    printed = subprocess.check_output([sys.executable, "-c", examples["python"]], env=variables, timeout=60)

    assert printed.decode().splitlines() == ["refused: stale_version", "approved"]
    for name in ("quiz-1", "quiz-2"):
        review = redraft.json("show", name)["review"]
        assert (review["state"], review["version"]) == ("approved", 4)
        assert [entry["kind"] for entry in review["history"]] == ["feedback", "edit", "reject", "approve"]


@pytest.mark.usefixtures("common_home")
def test_in_a_terminal_a_bare_approval_shows_anothers_change_and_asks(redraft):
    redraft.json(*JOB, "--id", "changed")
    redraft.json("edit", "changed", "--question", "1", "--set", "explanation=Trust me.", "--user", "ben")
    assert "--version 2" in redraft.json("approve", "changed", status=1)["error"]["message"]

    for answer, state in [(b"n\n", "pending"), (b"y\n", "approved")]:
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        _, shown = redraft.start("approve", "changed", stdin=terminal).communicate()
        os.close(keyboard), os.close(terminal)

        assert "changed by ben" in shown and "Trust me." in shown
        assert redraft.json("show", "changed")["review"]["state"] == state


def test_doctor_finds_a_lost_temporal_file_or_store_and_the_waiting_job_is_reopened_once(redraft):
    def jobs_check(status):
        report = redraft.json("doctor", status=status)
        return next(each["message"] for each in report["checks"] if each["name"] == "jobs")

    first = redraft.json(*JOB, "--id", "exam")
    redraft.text("stop")
    shutil.rmtree(redraft.home / "temporal")

    assert "exam" in jobs_check(1)
    assert "redraft reopen" in redraft.json("approve", "exam", status=1)["error"]["message"]
    again = redraft.json("reopen", "exam")
    assert again["final_result"] == first["final_result"]
    assert redraft.json("reopen", "exam")["job_id"] == again["job_id"]
    assert redraft.json("show", "exam")["review"]["reopened_as"] == again["job_id"]

    redraft.text("stop")
    for path in redraft.home.glob("redraft.db*"):
        path.unlink()
    assert f"The store lacks {again['job_id']}" in jobs_check(1)
    refused = redraft.json(*JOB, "--id", again["job_id"], status=1)
    assert "this store lacks it" in refused["error"]["message"]
