"""The `redraft` command. Its modules import the product inside each command, so that `--help` is quick."""

# ruff: noqa: E402 - the collector is tuned first, or it would run during these imports
from starter.operations.collector import collect_less_often

collect_less_often()

import errno
import io
import os
import sys
from contextlib import suppress
from typing import Annotated, NoReturn

import typer

from starter.cli import evals, jobs, judge, learning, materials, processes, reports, reviews, run, spaces
from starter.cli.bank import assemble, bank
from starter.cli.check import check, import_
from starter.cli.erase import erase
from starter.cli.experiment import experiment
from starter.cli.export import export
from starter.cli.init import doctor, init, trust
from starter.cli.opening import OWN_PROCESS
from starter.cli.output import BAD_INPUT, FAILED, INTERRUPTED, print_error
from starter.cli.results import results
from starter.cli.space_flag import taking_space
from starter.cli.tokens import token

_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EPIPE)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (
    init,
    run.run,
    import_,
    check,
    jobs.show,
    jobs.list_,
    jobs.cancel,
    reviews.feedback,
    reviews.edit,
    reviews.approve,
    reviews.reject,
    reviews.take,
    reviews.reopen,
    export,
    bank,
    assemble,
    results,
    judge.judge,
    judge.solve,
    experiment,
    materials.ingest,
    materials.materials,
    materials.read,
    materials.forget,
    erase,
    materials.search,
    materials.ideas,
    learning.corpus,
    processes.serve,
    processes.worker,
    processes.stop,
    doctor,
    trust,
):
    app.command(_command.__name__.rstrip("_"))(_command)
app.add_typer(evals.app, name="eval")
app.add_typer(learning.patterns, name="patterns")
app.add_typer(reports.report, name="report")
app.add_typer(spaces.space, name="space")
app.add_typer(token, name="token")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"redraft {version('redraft')}")
        raise typer.Exit


@app.callback()
def _redraft(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the release.")
    ] = False,
) -> None:
    """Exams and summaries from course material, checked against the source."""


def main(argv: list[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with taking_space(typer.main.get_command(app)) as command:
            status = command(
                args=arguments or ["--help"],
                prog_name="redraft",
                standalone_mode=False,
                obj=OWN_PROCESS if argv is None else None,
            )
        if sys.stdout:
            sys.stdout.flush()
    except Exception as error:
        status = FAILED
        with suppress(OSError):
            status = _report(error, as_json="--json" in arguments)
        _drop_unwritable_output()
    sys.exit(status or 0)


def _drop_unwritable_output() -> None:
    """Or Python would try once more as it ends, and print that failure too."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report_unwritten(error: OSError, *, as_json: bool) -> int:
    # A reader that has had enough, such as `head`, is no fault to speak of.
    if error.errno != errno.EPIPE:
        place = error.filename or "the output"
        print_error("unavailable", f"Cannot write {place}: {error.strerror}.", as_json=as_json)
    return FAILED


def _report(error: Exception, *, as_json: bool) -> int:
    from redraft.errors import BadInput, RedraftError
    from starter.cli.flags import naming_flag
    from starter.client.requests import BadField

    if isinstance(error, typer.Abort):
        print_error("interrupted", f"Interrupted. {error}".strip(), as_json=as_json)
        return INTERRUPTED
    if isinstance(error, typer.TyperException):
        print_error(BadInput.kind, f"{error.format_message().rstrip('.')}. See --help.", as_json=as_json)
        return BAD_INPUT
    if isinstance(error, RedraftError):
        print_error(
            error.kind, naming_flag(error) if isinstance(error, BadField) else str(error), as_json=as_json
        )
        return BAD_INPUT if isinstance(error, BadInput) else FAILED
    if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
        return _report_unwritten(error, as_json=as_json)
    if os.environ.get("PYTHONDEVMODE"):
        raise error
    cause = str(error).partition("\n")[0][:300]
    message = f"Unexpected {type(error).__name__}: {cause}\nSet PYTHONDEVMODE=1 to see where it arose."
    print_error("internal", message, as_json=as_json)
    return FAILED
