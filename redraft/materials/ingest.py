"""Taking files from disk into the store."""

import asyncio
import re
from pathlib import Path

from redraft.domain.errors import BadInput
from redraft.domain.material import MaterialInfo
from redraft.materials.reading import READERS, check_file, material_id_of, read_material
from redraft.store.database import Database
from redraft.store.materials import material_info, save_material


async def ingest_file(database: Database, path: Path) -> MaterialInfo:
    """Reads and stores the file, unless the store already holds the same bytes."""
    data = await asyncio.to_thread(_bytes_of, path)
    if known := await material_info(database, material_id_of(data)):
        return known
    material = await asyncio.to_thread(read_material, path.name, data)
    await save_material(database, material)
    return MaterialInfo(**material.model_dump(exclude={"passages"}))


def files_in(folder: Path) -> list[Path]:
    """The files of a readable format in and below the folder, with week2 before week10."""
    found = [
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in READERS
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and path.is_file()
    ]
    if not found:
        raise BadInput(f"{folder} holds no file that Redraft reads ({', '.join(READERS)}). Name another.")
    return sorted(
        found, key=lambda path: [_natural(part) for part in path.with_suffix("").parts] + [[path.suffix]]
    )


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def _bytes_of(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise BadInput(f"{path} is not a file. Name a file of course material.")
        check_file(path.name, size)
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
