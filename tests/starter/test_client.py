import inspect
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from redraft.errors import error_of
from starter.client import AsyncRedraft, BadInput, ModelError, NotFound, Redraft, Refused
from starter.client.results import Observer

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


@pytest.mark.usefixtures("common_home")
def test_the_examples_of_the_manual_run(redraft):
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    (redraft.folder / "examples").symlink_to(MANUAL.parents[1] / "examples")
    ran = subprocess.run(
        [sys.executable, "-c", "\n".join(examples)],
        cwd=redraft.folder,
        env=os.environ | {"REDRAFT_HOME": str(redraft.home)},
        capture_output=True,
        text=True,
    )

    assert ran.stdout.split() == ["closed", "pending"], ran.stderr
    assert (redraft.folder / "week-3.xml").read_text().count('type="multichoice"') == 2


def test_the_blocking_client_has_every_method():
    methods = [name for name, each in vars(AsyncRedraft).items() if inspect.iscoroutinefunction(each)]
    assert methods and [name for name in methods if not hasattr(Redraft, name)] == []


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda client: client.run("a.md", "An exam", difficulty="odd"), BadInput, "^difficulty: "),
        (lambda client: client.run("a.md", "An exam", dificulty="hard"), BadInput, "^dificulty: "),
        (lambda client: client.run(Path("a.md"), "An exam"), NotFound, "'a.md'"),
        (lambda client: client.edit("job", 1), BadInput, "exactly one of `set`, `delete`"),
        (lambda client: client.export("job", "rtf", "out"), BadInput, "^format: "),
        (lambda client: client.approve("job"), NotFound, "job"),
    ],
)
def test_a_wrong_call_raises_an_error_that_names_the_cause(call, error, words):
    with Redraft() as client, pytest.raises(error, match=words):
        call(client)


@pytest.mark.parametrize(
    ("kind", "family"),
    [
        ("over_budget", Refused),
        ("other_provider", Refused),
        ("bad_reply", ModelError),
        ("over_ceiling", BadInput),
    ],
)
def test_what_a_worker_refuses_is_raised_in_the_class_that_the_manual_names(kind, family):
    error = error_of(kind, "Why.")
    assert isinstance(error, family) and error.kind == kind


def test_ctrl_c_while_the_store_opens_closes_it_without_a_traceback(caplog):
    class Interrupting(Observer):
        def notify(self, _made_the_space):
            signal.raise_signal(signal.SIGINT)

    # A shell's background job starts with the signal ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    client = Redraft(Interrupting(), space="north")
    try:
        with pytest.raises(KeyboardInterrupt), client:
            pass
    finally:
        signal.signal(signal.SIGINT, earlier)

    assert not caplog.text
    with pytest.raises(BadInput, match="not open"):
        client.asynchronous.database  # noqa: B018
