"""Taking files from disk, or from a ZIP, into the store."""

import os
import re
import stat
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, NamedTuple

from redraft.errors import BadInput
from redraft.materials.formats import READERS, check_file, is_pdf, material_id_of, material_ids_of
from redraft.materials.queries import material_info, rename_material, save_pdf, save_upload
from redraft.store.database import Database

if TYPE_CHECKING:
    from zipfile import ZipInfo

MAX_ZIPPED_FILES = 1000

# Found in a folder so that each gets its own message.
_OTHER_FORMATS = (".doc", ".ppt", ".pages", ".key", ".hwp", ".hwpx")
_LITTER = re.compile(
    r"(?is)(?:\.|~\$).*|.*~|(?:eh)?thumbs\.db|desktop\.ini|icon\r|__macosx|__pycache__|redraft\.yaml"
)


async def upload(database: Database, name: str, data: bytes) -> str:
    """Leaves the bytes for a worker to read, unless the store knows them. Returns the material's id.

    A known file takes the name that it has now, by which blueprints and searches will ask for it.
    """
    name = printable(name)
    check_file(name, len(data))
    material_id = material_id_of(data)
    if not (info := await material_info(database, material_id)):
        await save_upload(database, material_id, name, data)
        return material_id
    if is_pdf(info.file_name):
        await save_pdf(database, material_id, data)
    known, given = PurePath(info.file_name), PurePath(name)
    if known.name != given.name and known.suffix.lower() == given.suffix.lower():
        title = given.stem if info.title.split() == known.stem.split() else info.title
        await rename_material(database, material_id, given.name, title)
    return material_id


async def readings_of(database: Database, path: Path) -> list[str]:
    """The ids of the file's stored readings, the newest first, or else the id that it would get."""
    ids = material_ids_of(bytes_of(path))
    stored = [each for each in ids if await material_info(database, each)]
    return stored or [ids[0]]


@dataclass(frozen=True)
class CourseFile:
    """A file on disk, or in a ZIP, where `path` is only its name."""

    path: Path
    read: Callable[[], bytes] = field(compare=False)


class FolderListing(NamedTuple):
    """`others` are the names of what else a folder holds."""

    files: list[CourseFile]
    others: list[str]


def on_disk(path: Path) -> CourseFile:
    return CourseFile(path, partial(bytes_of, path))


def files_in(folder: Path) -> FolderListing:
    """The files of a readable format in and below the folder, with week2 before week10."""
    files: list[CourseFile] = []
    others: list[Path] = []
    closed: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = [name for name in folders if not _LITTER.fullmatch(name)]
        others += [path for name in folders if (path := Path(parent, name)).is_symlink()]
        files += [on_disk(Path(parent, name)) for name in names if not _LITTER.fullmatch(name)]
    return _listing(folder, files, others + [Path(error.filename) for error in closed])


def files_in_zip(path: Path, data: bytes) -> FolderListing:
    """As if it were a folder. Nothing is written to disk, so a name or a link in it leads nowhere."""
    from redraft.materials.readers.zips import Zip

    archive = Zip(path.name, data)
    files: dict[Path, CourseFile] = {}
    others: list[Path] = []

    def read(name: str, member: "ZipInfo") -> bytes:
        check_file(name, member.file_size)
        return archive.unpack(member, name)

    for member in archive.members:
        parts = [part for part in re.split(r"[/\\]", printable(member.filename)) if part.strip(".")]
        if member.is_dir() or not parts or any(map(_LITTER.fullmatch, parts)):
            continue
        inner = path.joinpath(*(part.replace(":", "_") for part in parts))
        if stat.S_ISLNK(member.external_attr >> 16) or inner in files:
            others.append(inner)
        else:
            files[inner] = CourseFile(inner, partial(read, inner.name, member))
    listing = _listing(path, list(files.values()), others)
    if len(listing.files) > MAX_ZIPPED_FILES:
        raise BadInput(f"{path} has more than the limit of {MAX_ZIPPED_FILES:,} materials. Split it.")
    return listing


def _listing(folder: Path, files: list[CourseFile], others: list[Path]) -> FolderListing:
    endings = (*READERS, *_OTHER_FORMATS)
    found = [file for file in files if file.path.suffix.lower() in endings]
    if not found:
        raise BadInput(f"{folder} holds no file that Redraft reads ({', '.join(READERS)}). Name another.")
    found.sort(key=lambda file: [*map(_natural, file.path.with_suffix("").parts), [file.path.suffix]])
    others = others + [file.path for file in files if file.path.suffix.lower() not in endings]
    return FolderListing(found, sorted((str(path.relative_to(folder)) for path in others), key=_natural))


def printable(name: str) -> str:
    return "".join(character if character.isprintable() else "_" for character in name)


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def bytes_of(path: Path, check: Callable[[str, int], None] = check_file) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise BadInput(f"{path} is not a file. Name a file of course material.")
        check(path.name, size)
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
