"""Long-running `redraft` commands as real processes, each with a home and a log of its own."""

import os
import subprocess
import sys
from pathlib import Path

import psutil

from tests.classroom import until


class Service:
    def __init__(self, folder, arguments, variables):
        Path(folder).mkdir(parents=True)
        self._log, self._output = Path(folder, "log"), Path(folder, "output")
        with self._log.open("w") as log, self._output.open("w") as output:
            self.process = psutil.Popen(
                [sys.executable, "-c", "from starter.cli import main; main()", *arguments],
                cwd=folder,
                env=os.environ | {"REDRAFT_HOME": str(Path(folder, "home"))} | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=log,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def log(self):
        return self._log.read_text()

    @property
    def output(self):
        return self._output.read_text()

    async def ready(self):
        await until(lambda: self.output or self.process.poll() is not None)
        assert self.output, self.log
        return self

    async def ended(self):
        await until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def kill(self):
        if self.process.poll() is None:
            self.process.kill()
            self.process.wait()
