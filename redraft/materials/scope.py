"""The passages that a request names."""

from collections.abc import Sequence
from typing import NamedTuple

from redraft.errors import BadInput
from redraft.jobs.request import Selection
from redraft.materials.material import SET_VISION, Material, MaterialInfo
from redraft.materials.queries import load_material, material_info
from redraft.materials.readers.cleaning import ranges_of
from redraft.questions.evidence import Passage
from redraft.store.database import Database

_MOST_CACHED = 256
SEVERAL_MATERIALS = "The request names pages, and there are several materials. Write FILE:3-10 for each."

# A stored material gains transcripts, or is forgotten and read again under another name. Its info tells.
_cache: dict[tuple[str, str], tuple[tuple[int, MaterialInfo | None], Material]] = {}


class UnreadPage(NamedTuple):
    material_id: str
    file_name: str
    number: int


async def load_scope(
    database: Database, selections: list[Selection], *, may_wait: bool = False
) -> list[Passage]:
    """Every passage of the chosen pages once: materials in the order named, each in reading order.

    With `may_wait` it is empty, and no error, where all the chosen pages are yet to be transcribed.
    """
    by_material: dict[str, list[Selection]] = {}
    for selection in selections:
        by_material.setdefault(selection.name, []).append(selection)
    passages: list[Passage] = []
    no_text = "No material was named. Give a file or the id of an ingested one."
    waits = False
    for material_id, chosen in by_material.items():
        material = await _material(database, material_id)
        for selection in chosen:
            _check_pages(material, selection)
        within = [p for p in material.passages if any(choice.includes(p.page_number) for choice in chosen)]
        if not within:
            no_text = f"The chosen pages of {material.file_name} hold no text. Choose other pages."
            if _among(material.unread_pages, chosen):
                no_text, waits = f"{no_text} {SET_VISION}", may_wait
            elif not _among(material.transcribed_pages, chosen):
                raise BadInput(no_text)
        passages += within
    if not (passages or waits):
        raise BadInput(no_text)
    return passages


async def unread_pages(database: Database, selections: list[Selection]) -> list[UnreadPage]:
    """The chosen pages that a vision model has yet to transcribe, those with no text of their own first."""
    has_text: dict[UnreadPage, bool] = {}
    for selection in selections:
        material = await _material(database, selection.name)
        with_text = {passage.page_number for passage in material.passages}
        for number in _among(material.unread_pages, [selection]):
            has_text[UnreadPage(selection.name, material.file_name, number)] = number in with_text
    return sorted(has_text, key=has_text.__getitem__)


def _among(pages: list[int], chosen: list[Selection]) -> list[int]:
    return [page for page in pages if any(choice.includes(page) for choice in chosen)]


async def file_names(database: Database, selections: list[Selection]) -> dict[str, str]:
    """By material id."""
    infos = [await material_info(database, selection.name) for selection in selections]
    return {info.material_id: info.file_name for info in infos if info}


def pages_left(
    material: Sequence[Passage], wanted: list[tuple[int, int]], skipped: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """The ranges of pages that a request's words leave of the material. Empty where they name no page."""
    if not (wanted or skipped):
        return []
    if len({passage.material_id for passage in material}) > 1:
        raise BadInput(SEVERAL_MATERIALS)
    pages = sorted({passage.page_number for passage in material if passage.page_number})
    if not pages:
        raise BadInput(f"The request names pages, and {material[0].material_title} has none. Name a topic.")
    only, without = Selection(name="", ranges=wanted), Selection(name="", ranges=skipped)
    left = [page for page in pages if only.includes(page) and not (skipped and without.includes(page))]
    if not left:
        raise BadInput(f"The request leaves no page with text. Choose from {pages[0]}-{pages[-1]}.")
    return ranges_of(left)


async def _material(database: Database, material_id: str) -> Material:
    info = await database.erasures(), await material_info(database, material_id)
    known, material = _cache.pop((database.space, material_id), (None, None))
    if not material or info != known:
        material = await load_material(database, material_id)
    _cache[database.space, material_id] = info, material
    if len(_cache) > _MOST_CACHED:
        del _cache[next(iter(_cache))]
    return material


def _check_pages(material: Material, selection: Selection) -> None:
    for first, last in selection.ranges:
        if material.pages is None:
            raise BadInput(f"{material.file_name} has no pages. Name it without a page range.")
        if first > last:
            raise BadInput(
                f"The pages {first}-{last} of {material.file_name} run backwards. Write {last}-{first}."
            )
        if first < 1 or last > material.pages:
            outside = first if first < 1 else last
            raise BadInput(f"{material.file_name} has no page {outside}. Choose from 1-{material.pages}.")
