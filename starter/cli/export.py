"""`redraft export`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from redraft.export import MAX_FORMS, MAX_JOBS, Format
from starter.cli.output import Json, complete, print_json, say

if TYPE_CHECKING:
    from redraft.domain.document import JobDocument


def export(
    jobs: Annotated[list[str], typer.Argument(metavar="JOB...", help="The jobs' ids. Several are merged.")],
    format: Annotated[
        Format,
        typer.Option("--format", case_sensitive=False, help="docx, markdown, json, moodle, gift or qti."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PATH", help="The file, or a folder to put it in.")
    ],
    forms: Annotated[
        int | None, typer.Option(min=1, max=MAX_FORMS, metavar="N", help="Shuffled forms, each with its key.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write drafts to one file, for print or for Moodle or Canvas."""
    import redraft.export

    exported = redraft.export.export(complete(_load(jobs)), format, forms)
    path = _save(exported.data, output, exported.file_name)
    if not exported.approved:
        say("This export holds a draft that nobody has approved, and is marked so.")
    if as_json:
        print_json(
            {
                "path": str(path),
                "format": format,
                "jobs": list(dict.fromkeys(jobs)),
                "forms": forms,
                "approved": exported.approved,
                "bytes": len(exported.data),
            }
        )
    else:
        say(f"Wrote {path}")


async def _load(job_ids: list[str]) -> list["JobDocument"]:
    from redraft.domain.errors import BadInput
    from redraft.settings import load_settings
    from redraft.store.database import open_database
    from redraft.store.documents import job_document
    from starter.cli.flags import checked_id

    if len(job_ids) > MAX_JOBS:
        raise BadInput(f"JOB: an export takes at most {MAX_JOBS} jobs. Split it in several.")
    async with open_database(load_settings()) as database:
        return [await job_document(database, checked_id(job_id, "JOB")) for job_id in job_ids]


def _save(data: bytes, path: Path, file_name: str) -> Path:
    """The file appears whole or not at all, and an earlier one stays until then."""
    from redraft.domain.errors import BadInput

    try:
        if path.is_dir():
            path /= file_name
        if path.exists() and not path.is_file():
            # A pipe or device, such as /dev/stdout, must not be replaced.
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise BadInput(f"-o: cannot write {path}: {error.strerror}. Choose another path.") from None
    return path


def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(f".redraft-{os.urandom(6).hex()}.part")
    try:
        partial.write_bytes(data)
        # An answer key that was private stays private.
        with suppress(FileNotFoundError):
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
