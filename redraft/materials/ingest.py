"""Taking files from disk into the store."""

import re
from pathlib import Path

from redraft.domain.errors import BadInput
from redraft.materials.formats import READERS, check_file, material_id_of
from redraft.store.database import Database
from redraft.store.materials import material_info, save_upload

# Found in a folder so that they get their message, and are not passed over in silence.
_OTHER_FORMATS = (".doc", ".ppt", ".odt", ".odp", ".rtf", ".pages", ".key", ".hwp", ".hwpx", ".epub")


async def upload(database: Database, name: str, data: bytes) -> str:
    """Leaves the bytes for a worker to read, unless the store knows them. Returns the material's id."""
    name = "".join(character if character.isprintable() else "_" for character in name)
    check_file(name, len(data))
    material_id = material_id_of(data)
    if not await material_info(database, material_id):
        await save_upload(database, material_id, name, data)
    return material_id


def files_in(folder: Path) -> list[Path]:
    """The files of a readable format in and below the folder, with week2 before week10."""
    found = [
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in (*READERS, *_OTHER_FORMATS)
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


def bytes_of(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise BadInput(f"{path} is not a file. Name a file of course material.")
        check_file(path.name, size)
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
