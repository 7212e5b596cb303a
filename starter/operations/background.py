"""The background process: `python -m starter.operations.background HOME SETUP`, as a command starts it."""

import os
import sys
from pathlib import Path

from redraft.errors import BadInput, RedraftError
from starter.embedded.roster import Host, Roster
from starter.operations.collector import collect_less_often


def main(home: Path, setup: str) -> int:
    collect_less_often()
    roster = Roster(home)
    host = Host(pid=os.getpid(), background=True, setup=setup)
    # Commands that overlap may each start a process. All but one end here, before the slow imports.
    if not roster.become_host(host):
        return 0

    import_structlog()

    import asyncio

    from redraft.logs import configure_logging
    from redraft.settings.loading import load_settings
    from starter.embedded.launch import BAD_INPUT_STATUS, background_settings
    from starter.embedded.program import find_program
    from starter.operations.host import run_host

    configure_logging()
    try:
        settings = background_settings(load_settings(), home)
        program = find_program(settings)
        # The command's folder may be removed or unmounted while this process lives.
        os.chdir(home)
        asyncio.run(run_host(settings, roster, host, program))
    except RedraftError as error:
        roster.failure.write_text(str(error), encoding="utf-8")
        return BAD_INPUT_STATUS if isinstance(error, BadInput) else 1
    return 0


def import_structlog() -> None:
    """Without Rich, which it loads wherever it can, for tracebacks in colour that no log here has."""
    hidden = sys.modules.setdefault("rich", None) is None  # type: ignore[arg-type]
    try:
        import structlog  # noqa: F401
    finally:
        if hidden:
            del sys.modules["rich"]


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
