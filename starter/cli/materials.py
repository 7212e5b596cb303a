"""`redraft ingest`."""

from typing import Annotated

import typer

from starter.cli.output import BAD_INPUT, Json, complete, print_json, say, visible


def ingest(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Files, or folders of them.")],
    as_json: Json = False,
) -> int:
    """Store and index course material, and print its ids."""
    return complete(_ingest(files, as_json=as_json))


async def _ingest(names: list[str], *, as_json: bool) -> int:
    from redraft.domain.errors import BadInput
    from redraft.materials.ingest import ingest_file
    from redraft.settings import load_settings
    from redraft.store.database import open_database
    from starter.materials import files_of

    entries: list[dict[str, object]] = []
    errors: list[dict[str, str]] = []

    def refuse(name: str, error: BadInput) -> None:
        say(f"Error: {error}")
        errors.append({"type": error.kind, "message": str(error)})
        entries.append({"file": name, "error": errors[-1]})

    async with open_database(load_settings().home) as database:
        for name in names:
            try:
                paths = files_of(name)
            except BadInput as error:
                refuse(name, error)
                continue
            for path in paths:
                try:
                    info = await ingest_file(database, path)
                except BadInput as error:
                    refuse(str(path), error)
                    continue
                entries.append({**info.model_dump(), "file": str(path)})
                if not as_json:
                    pages = f", {info.pages} page{'s' * (info.pages != 1)}" if info.pages else ""
                    print(visible(f"{info.material_id}  {info.title} ({info.language}{pages})"), flush=True)
                    for warning in info.warnings:
                        print(visible(f"  Warning: {warning}"))
    if as_json:
        print_json({"error": errors[0]} if len(errors) == len(entries) == 1 else entries)
    return BAD_INPUT if errors else 0
