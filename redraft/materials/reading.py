"""From the bytes of a file to a material."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from pkgutil import resolve_name

from redraft.domain.errors import BadInput
from redraft.domain.material import Material
from redraft.materials.cleaning import LOST, one_line
from redraft.materials.document import MAX_BYTES, Document
from redraft.materials.passages import make_passages, without_damage
from redraft.materials.signatures import OLD_OFFICE, check_signature
from redraft.text import language_of

# Readers are named, not imported, so that only a file of its format loads each library.
READERS = {
    ".pdf": "redraft.materials.pdf:read_pdf",
    ".pptx": "redraft.materials.slides:read_slides",
    ".docx": "redraft.materials.word:read_word",
    ".html": "redraft.materials.web_page:read_web_page",
    ".htm": "redraft.materials.web_page:read_web_page",
    ".ipynb": "redraft.materials.notebook:read_notebook",
    ".srt": "redraft.materials.subtitles:read_subtitles",
    ".vtt": "redraft.materials.subtitles:read_subtitles",
    ".md": "redraft.materials.markdown:read_markdown",
    ".markdown": "redraft.materials.markdown:read_markdown",
    ".txt": "redraft.materials.plain_text:read_plain_text",
}


def material_id_of(data: bytes) -> str:
    return f"m-{hashlib.sha256(data).hexdigest()[:16]}"


def check_file(name: str, size: int) -> None:
    """Refuses what can be refused without reading it."""
    ending = PurePath(name).suffix.lower()
    if ending in OLD_OFFICE:
        raise BadInput(f"{name} is in an old Office format. Open it and save it as {OLD_OFFICE[ending]}.")
    if ending not in READERS:
        raise BadInput(
            f"{name} is not in a format that Redraft reads. Save it as one of: {', '.join(READERS)}."
        )
    if not size:
        raise BadInput(f"{name} is empty. Check that it was saved or copied whole.")
    if size > MAX_BYTES:
        raise BadInput(f"{name} is larger than the limit of {MAX_BYTES // 2**20} MB. Split it.")


def read_material(name: str, data: bytes) -> Material:
    check_file(name, len(data))
    check_signature(name, data)
    path = PurePath(name)
    read: Callable[[str, bytes], Document] = resolve_name(READERS[path.suffix.lower()])
    try:
        document = read(name, data)
    except RecursionError as error:
        raise BadInput(f"{name} is nested too deeply to be read. Save it as a PDF.") from error
    blocks, damage = without_damage(document.blocks)
    if not blocks:
        raise BadInput(f"{name} holds no readable text. Check that it is the right file, or export it again.")
    title = one_line(document.title)
    if not title or LOST in title or len(title) > 150:
        title = one_line(path.stem)
    material_id = material_id_of(data)
    prose = [block for block in blocks if not block.is_code]
    return Material(
        material_id=material_id,
        title=title,
        file_name=path.name,
        language=language_of("\n".join(block.text for block in prose[:: 1 + len(prose) // 1000])),
        pages=document.pages,
        warnings=document.warnings + damage,
        picture_pages=document.picture_pages,
        passages=make_passages(replace(document, blocks=blocks, title=title), material_id),
    )
