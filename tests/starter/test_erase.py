import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from redraft.erasure.rows import KEPT
from redraft.store.tables import SPACE_TABLES
from tests.starter.commands import JOB, LESSON

PHRASE = "zanzibarquokka"

pytestmark = pytest.mark.usefixtures("common_home")


def test_a_space_is_exported_and_then_in_no_file_of_the_home(redraft):
    def command(*arguments, **options):
        return redraft.json(*arguments, "--space", "leaving", **options)

    def files():
        paths = [path for path in redraft.home.rglob("*") if path.is_file()]
        return {path.name for path in paths if PHRASE.encode() in path.read_bytes()}

    (redraft.folder / "lesson.md").write_text(LESSON.replace("river", f"{PHRASE} river"))
    command(*JOB, "--id", "exam")
    command("feedback", "exam", f"Replace question 2, it is too {PHRASE}")
    failed = command("run", "lesson.md", "-p", f"2 questions on {PHRASE[::-1]} x{PHRASE}x", status=1)
    assert PHRASE in failed["error"]["message"]
    assert command(*JOB, "--max-cost", "99", status=2)["error"]["type"] == "over_ceiling"
    rows = command("space", "export", "-o", "space.zip")["rows"]
    assert (rows["orchestration_jobs"], rows["senders"]) == (2, 1)
    with ZipFile(redraft.folder / "space.zip") as file:
        assert PHRASE.encode() in file.read("jobs/space.leaving.exam.json")

    assert "Nothing was erased" in redraft.text("erase", "--job", "exam", "--space", "leaving")
    assert redraft.json("erase", "--job", "space.leaving.exam", status=2)["error"]["type"] == "not_found"
    assert "exactly one" in command("erase", "--job", "exam", "--whole-space", status=2)["error"]["message"]
    assert "No job names the user 'bbo'" in redraft.text("erase", "--user", "bbo", "--space", "leaving")
    assert "several spaces" in redraft.json("erase", "--whole-space", status=2)["error"]["message"]
    assert files()

    done = command("erase", "--whole-space", "--yes")

    assert done["erased"] and done["histories"] >= 6
    assert files() == set()
    with closing(sqlite3.connect(redraft.home / "space-leaving.db")) as store:
        emptied = (table.name for table in SPACE_TABLES if table not in KEPT)
        assert not [name for name in emptied if store.execute(f"SELECT 1 FROM {name}").fetchall()]
    assert command("erase", "--whole-space")["histories"] == 0
    assert "leaving" not in redraft.text("space", "list")
