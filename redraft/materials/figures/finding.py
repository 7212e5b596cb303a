"""Finds a file's figures as it is ingested, and gives each to the passages near it."""

import asyncio
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import PurePath
from pkgutil import resolve_name

from redraft.errors import BadInput
from redraft.languages.captions import CAPTION
from redraft.materials.figures.embedded import worth_keeping
from redraft.materials.figures.found import MOST_FIGURES, Found
from redraft.materials.figures.queries import save_figures
from redraft.materials.formats import is_pdf
from redraft.materials.material import Material
from redraft.materials.readers.cleaning import LOST, one_line
from redraft.materials.readers.document import Document
from redraft.materials.readers.pdf_process import in_pdf_process
from redraft.materials.reading import read_material
from redraft.questions.evidence import MaterialFigure, Passage
from redraft.store.database import Database
from redraft.text import fold

_EMBEDDED = {
    ".docx": "office:in_word",
    ".pptx": "office:in_slides",
    ".odt": "open_document:in_text",
    ".epub": "web:in_epub",
    ".html": "web:in_page",
    ".htm": "web:in_page",
}
_LONGEST_TEXT = 600
_MOST_PASSAGES = 6
_MOST_NAMED = 10


async def read_and_store(database: Database, name: str, data: bytes, material_id: str) -> Material:
    """Reads a file, and stores the figures that its passages name."""
    material, found = await asyncio.to_thread(read_with_figures, name, data, material_id)
    if found:
        await save_figures(database, material_id, found)
    return material


def read_with_figures(name: str, data: bytes, material_id: str = "") -> tuple[Material, dict[str, Found]]:
    """The material with its figures in their passages, and what to store of each by its id."""
    found: list[Found] = []

    def read_pdf(name: str, data: bytes) -> Document:
        """A second process would take longer to start than finding the figures does."""
        read: tuple[Document, list[Found]] = in_pdf_process(
            f"{__package__}.pdf:read_with_figures", name, data
        )
        document, found[:] = read
        return document

    material = read_material(name, data, material_id, read_pdf if is_pdf(name) else None)
    if finder := _EMBEDDED.get(PurePath(name).suffix.lower()):
        left_out: list[str] = []
        try:
            pictures = worth_keeping(resolve_name(f"{__package__}.{finder}")(name, data), left_out)
            # What was found before a fault stays.
            found.extend(islice(pictures, MOST_FIGURES + 1))
        except BadInput:
            material.warnings.append("Some figures were left out, since they are damaged or too large.")
        if left_out:
            material.warnings.append(
                f"Figures left out: {len(left_out)}. {' '.join(left_out[:_MOST_NAMED])} "
                "To use one, insert it as a JPEG or PNG of up to 25 million pixels."
            )
    return _placed(material, found)


def _placed(material: Material, found: list[Found]) -> tuple[Material, dict[str, Found]]:
    warnings, kept, near = list(material.warnings), dict[str, Found](), dict[str, list[MaterialFigure]]()
    if found[MOST_FIGURES:]:
        warnings.append(f"Only the first {MOST_FIGURES} figures were kept. Split the file to use the rest.")
    texts = [fold(passage.text) for passage in material.passages] if found else []
    for each in found[:MOST_FIGURES]:
        if passages := _near(each, material.passages, texts):
            figure = MaterialFigure(
                figure_id=f"{material.material_id}-f{len(kept) + 1}",
                caption=_clean(each.caption),
                alt_text=_clean(each.alt_text),
                labels=_clean(each.labels),
            )
            kept[figure.figure_id] = each
            for passage in passages:
                near.setdefault(passage.id, []).append(figure)
    passages = [
        each.model_copy(update={"figures": tuple(near[each.id])}) if each.id in near else each
        for each in material.passages
    ]
    return material.model_copy(update={"passages": passages, "warnings": warnings}), kept


def _near(found: Found, passages: Sequence[Passage], texts: list[str]) -> list[Passage]:
    """Those that hold its caption or the text beside it, then those nearby that name it or share its page."""
    marks = [mark for each in (found.caption, *found.beside) if len(mark := fold(each)[:60]) > 8]
    on_page = [at for at, each in enumerate(passages) if found.page and each.page_number == found.page]
    places = on_page if found.page else range(len(passages))
    own = [at for mark in marks for at in islice((at for at in places if mark in texts[at]), 1)] or on_page
    if not own:
        return []
    naming = []
    if numbered := CAPTION.match(found.caption):
        name = re.compile(rf"{re.escape(numbered[1])}(?![.-]?\d)", re.IGNORECASE)
        nearby = range(max(0, own[0] - 12), min(len(passages), own[0] + 12))
        naming = [at for at in nearby if name.search(passages[at].text)]
    chosen = dict.fromkeys([*own, *naming, *sorted(on_page, key=lambda at: abs(at - own[0]))])
    return [passages[at] for at in islice(chosen, _MOST_PASSAGES)]


def _clean(text: str) -> str:
    line = one_line(text[: 4 * _LONGEST_TEXT]).replace(LOST, "…")
    return line if len(line) <= _LONGEST_TEXT else line[:_LONGEST_TEXT].rsplit(" ", 1)[0] + " …"
