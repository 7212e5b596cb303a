"""What a person calls a material (a file, a folder or an id, perhaps with pages) as stored ids."""

import os
from pathlib import Path

from redraft.domain.errors import BadInput, NotFound
from redraft.domain.request import MAX_MATERIALS, Selection
from redraft.materials.ingest import files_in, ingest_file
from redraft.materials.scope import load_scope
from redraft.store.database import Database
from redraft.store.materials import material_info


def selection_of(name: str) -> Selection:
    """A file may really be called `notes:3`; only otherwise are those its pages."""
    return Selection(name=name) if os.path.lexists(name) else Selection.parse(name)


def files_of(name: str) -> list[Path]:
    return files_in(Path(name)) if os.path.isdir(name) else [Path(name)]  # noqa: PTH112 - never raises


async def resolve_materials(database: Database, names: list[str]) -> list[str]:
    """Ingests the files among `names`, checks the pages, and gives a request's `unique_content_id`."""
    wanted: list[tuple[Path | str, Selection]] = []
    for selection in map(selection_of, names):
        if os.path.lexists(selection.name):
            files = files_of(selection.name)
            if selection.ranges and files != [Path(selection.name)]:
                raise BadInput(f"{selection.name} is a folder, and has no pages. Name a file in it.")
            wanted += [(file, selection) for file in files]
        elif selection.name.isprintable() and await material_info(database, selection.name):
            wanted.append((selection.name, selection))
        else:
            raise NotFound(
                f"There is no file, folder or ingested material {selection.name!r}. Check the path."
            )
    if len(wanted) > MAX_MATERIALS:
        raise BadInput(f"That is {len(wanted)} files, and a job takes at most {MAX_MATERIALS}. Name fewer.")
    selections = [
        Selection(
            name=(await ingest_file(database, source)).material_id if isinstance(source, Path) else source,
            ranges=selection.ranges,
        )
        for source, selection in wanted
    ]
    await load_scope(database, selections)
    return list(dict.fromkeys(map(str, selections)))
