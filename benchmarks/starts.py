"""How long a person waits for a command, against the least that its parts need."""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.rig import row, spread
from redraft.settings.loading import load_settings
from starter.embedded.launch import stop_background
from starter.embedded.program import find_program
from starter.embedded.server import TUNING
from tests.postgres import free_port

REDRAFT = Path(sys.executable).with_name("redraft")
ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "water-cycle.md"
EMPTY_TYPER = (
    "import typer\napp = typer.Typer(rich_markup_mode=None)\napp.command('empty')(lambda: None)\napp()"
)


def until_output(command: Sequence[object], folder: str) -> float:
    """Seconds to the first line, so that nobody's tidying up is counted."""
    began = time.monotonic()
    with subprocess.Popen(
        [*map(str, command)],
        cwd=folder,
        env=os.environ | {"REDRAFT_HOME": folder},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        process.stdout.readline()
        seconds = time.monotonic() - began
        process.stdout.read()
    assert process.returncode == 0, command
    return seconds


async def measure(repeats: int) -> list[bool]:
    # As installing does. Under PYTHONDONTWRITEBYTECODE, a checkout would be compiled again in each run.
    for package in ("redraft", "activities", "workflows", "starter"):
        compileall.compile_dir(ROOT / package, quiet=1)
    compileall.compile_file(ROOT / "worker.py", quiet=1)
    cold, bare, helped, typer = [], [], [], []
    for _ in range(repeats):
        with TemporaryDirectory() as folder:
            port = free_port()
            server = [find_program(load_settings()), "server", "start-dev", "--ip=127.0.0.1", *TUNING]
            server += [f"--port={port}", f"--ui-port={free_port()}", "--db-filename=empty.db"]
            bare.append(
                until_output(
                    [sys.executable, Path(__file__).with_name("empty_start.py"), port, *server], folder
                )
            )
            cold.append(until_output([REDRAFT, "run", EXAMPLE, "-p", "5 multiple choice"], folder))
            stop_background(Path(folder))
            helped.append(until_output([REDRAFT, "--help"], folder))
            typer.append(until_output([sys.executable, "-c", EMPTY_TYPER, "--help"], folder))
    print(f"Seconds for a cold run: {spread(cold)}; for the server and an empty workflow: {spread(bare)}")
    print(f"Seconds for --help: {spread(helped)}; for an empty Typer program's: {spread(typer)}")
    return [
        row(
            "A cold run against the server and an empty workflow", [each / median(bare) for each in cold], 2.5
        ),
        row("--help against an empty Typer program's", [each / median(typer) for each in helped], 2.5),
    ]
