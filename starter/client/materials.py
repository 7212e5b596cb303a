"""What a person calls a material (a file, a folder, a ZIP or an id, perhaps with pages) as stored ids."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from redraft.errors import BadInput, NotFound
from redraft.jobs.request import MAX_MATERIALS, Selection
from redraft.materials.formats import check_size, is_course
from redraft.materials.ingest import (
    CourseFile,
    FolderListing,
    bytes_of,
    files_in,
    files_in_zip,
    on_disk,
    printable,
    readings_of,
    upload,
)
from redraft.materials.material import MaterialAsRead, MaterialInfo
from redraft.materials.queries import forget_material, load_material, material_info
from redraft.materials.scope import load_scope
from redraft.spaces import id_in
from redraft.store.database import Database
from starter.client.connection import Connection
from starter.client.requests import checked_id
from starter.client.results import OnFile

FILES_AT_ONCE = 2
MOST_NAMED = 100


def _selection_of(name: str) -> Selection:
    """A file may really be called `notes:3`; only otherwise are those its pages."""
    return Selection(name=name) if os.path.lexists(name) else Selection.parse(name)


def files_of(name: str) -> tuple[list[CourseFile], list[str]]:
    """The files to read, and warnings that name what else a folder or a ZIP holds."""
    path = Path(name)
    if os.path.isdir(name):  # noqa: PTH112 - never raises
        return _with_warning(name, files_in(path))
    if is_course(name):
        return _with_warning(name, files_in_zip(path, bytes_of(path, check_size)))
    return [on_disk(path)], []


def _with_warning(name: str, listing: FolderListing) -> tuple[list[CourseFile], list[str]]:
    files, others = listing
    more = f" and {len(others) - MOST_NAMED} more" if others[MOST_NAMED:] else ""
    names = ", ".join(others[:MOST_NAMED]) + more
    warning = f"Left out of {name}, since Redraft cannot read them: {names}. Save any that matter as PDF."
    return files, [printable(warning)] if others else []


async def ingest(connection: Connection, database: Database, name: str, data: bytes) -> MaterialInfo:
    """Has a worker read the file, unless the store knows its bytes or another is reading them."""
    material_id = await upload(database, name, data)
    if info := await material_info(database, material_id):
        return info
    connection.warm_up()
    from starter.client.following import result_of, start_workflow

    workflow_id = id_in(database.space, f"{material_id}/ingest")
    await start_workflow(
        connection, "RedraftIngest", material_id, workflow_id, "Read a file of course material"
    )
    await result_of(connection, workflow_id, "reading of the file")
    if not (info := await material_info(database, material_id)):
        raise NotFound(f"{name} was forgotten while it was being read. Ingest it again.")
    return info


async def ingest_files(
    connection: Connection, database: Database, files: list[CourseFile], on_file: OnFile
) -> dict[Path, MaterialInfo | BadInput]:
    """A bad file stops no other. `on_file` is told how many of how many are done."""
    turn = asyncio.Semaphore(FILES_AT_ONCE)
    files = list(dict.fromkeys(files))
    done: dict[Path, MaterialInfo | BadInput] = {}

    async def one(file: CourseFile) -> None:
        async with turn:
            try:
                done[file.path] = await ingest(
                    connection, database, file.path.name, await asyncio.to_thread(file.read)
                )
            except BadInput as error:
                done[file.path] = error
            on_file(len(done), len(files))

    on_file(0, len(files))
    await asyncio.gather(*map(one, files))
    return {file.path: done[file.path] for file in files}


async def ingest_course(
    connection: Connection, database: Database, name: str, data: bytes
) -> list[MaterialInfo]:
    """A bad file in the ZIP is left out, with a warning that goes with the first material."""
    check_size(name, len(data))
    files, warnings = _with_warning(name, await asyncio.to_thread(files_in_zip, Path(name), data))
    outcomes = (await ingest_files(connection, database, files, lambda *_: None)).values()
    errors = [error for error in outcomes if isinstance(error, BadInput)]
    infos = list({info.material_id: info for info in outcomes if isinstance(info, MaterialInfo)}.values())
    if not infos:
        raise BadInput(f"None of the files in {name} could be read. {errors[0]}")
    warnings += [printable(f"Left out: {error}") for error in errors]
    return [infos[0].model_copy(update={"warnings": infos[0].warnings + warnings}), *infos[1:]]


async def as_read(database: Database, ids: list[str], left_out: list[str]) -> MaterialAsRead:
    if len(ids) > 1:
        raise BadInput(f"That is {len(ids)} materials. Name one file, or an id from `redraft materials`.")
    selection = Selection.parse(ids[0])
    material = await load_material(database, selection.name)
    passages = [passage for passage in material.passages if selection.includes(passage.page_number)]
    chosen = material.model_copy(update={"passages": passages, "warnings": material.warnings + left_out})
    return MaterialAsRead.model_validate(chosen, from_attributes=True)


async def ingest_named(
    connection: Connection, database: Database, names: list[str], on_file: OnFile
) -> dict[Path, MaterialInfo | BadInput]:
    """Scripts take every entry for a material, so a folder's warning goes with its first."""
    outcomes: dict[Path, MaterialInfo | BadInput] = {}
    found = []
    for name in names:
        try:
            found.append(files_of(name))
        except BadInput as error:
            outcomes[Path(name)] = error
    outcomes |= await ingest_files(
        connection, database, [file for files, _ in found for file in files], on_file
    )
    for files, warnings in found:
        for path in (file.path for file in files):
            if not isinstance(info := outcomes[path], BadInput):
                outcomes[path] = info.model_copy(update={"warnings": info.warnings + warnings})
                break
        else:
            for warning in warnings:
                connection.notify(warning)
    return outcomes


def all_read(outcomes: dict[Path, MaterialInfo | BadInput]) -> list[MaterialInfo]:
    """Raises for the first file that could not be read."""
    infos = []
    for outcome in outcomes.values():
        if isinstance(outcome, BadInput):
            raise outcome
        infos.append(outcome)
    return infos


async def resolve_materials(
    connection: Connection, database: Database, names: list[str], on_file: OnFile
) -> tuple[list[str], list[str]]:
    """Ingests the files among `names`, checks the pages, and gives their ids and warnings.

    A bad file in a folder is left out, with a warning. One that was named is an error.
    """
    wanted: list[tuple[CourseFile | str, Selection]] = []
    left_out: list[str] = []
    for selection in map(_selection_of, names):
        sources, warnings = await _sources(database, selection)
        wanted += [(source, selection) for source in sources]
        left_out += warnings
    if len(wanted) > MAX_MATERIALS:
        raise BadInput(f"That is {len(wanted)} files, and a job takes at most {MAX_MATERIALS}. Name fewer.")
    files = [source for source, _ in wanted if isinstance(source, CourseFile)]
    read = await ingest_files(connection, database, files, on_file)
    selections = []
    for source, selection in wanted:
        outcome = read[source.path] if isinstance(source, CourseFile) else None
        if not isinstance(outcome, BadInput):
            selections.append(
                Selection(name=outcome.material_id if outcome else selection.name, ranges=selection.ranges)
            )
        elif source == on_disk(Path(selection.name)):
            raise outcome
        else:
            left_out.append(printable(f"Left out: {outcome}"))
    for warning in left_out:
        connection.notify(warning)
    if not selections:
        raise BadInput("None of the files could be read. Mend one of them, or name another.")
    await load_scope(database, selections, may_wait=True)
    return list(dict.fromkeys(map(str, selections))), left_out


async def _sources(database: Database, selection: Selection) -> tuple[Sequence[CourseFile | str], list[str]]:
    if os.path.lexists(selection.name):
        files, warnings = files_of(selection.name)
        if selection.ranges and files != [on_disk(Path(selection.name))]:
            raise BadInput(f"{selection.name} is a folder or a ZIP, and has no pages. Name a file in it.")
        return files, warnings
    if selection.name.isprintable() and await material_info(database, selection.name):
        return [selection.name], []
    raise NotFound(f"There is no file, folder or ingested material {selection.name!r}. Check the path.")


async def forget_named(database: Database, name: str) -> MaterialInfo:
    """A file may have been read more than once, under several ids. All of them go."""
    ids = await readings_of(database, Path(name)) if Path(name).suffix else [name]
    forgotten = [await forget(database, each) for each in ids]
    return forgotten[0]


async def forget(database: Database, material_id: str) -> MaterialInfo:
    from redraft.materials.figures.queries import keep_carried

    checked_id(material_id, "material")
    await keep_carried(database)
    return await forget_material(database, material_id)
