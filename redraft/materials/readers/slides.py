"""PowerPoint presentations: each slide, and then its speaker notes."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from redraft.errors import BadInput
from redraft.materials.readers.cleaning import LOST, name_pages
from redraft.materials.readers.document import Block, Document, only_pictures
from redraft.materials.readers.drawing_text import lines_of
from redraft.materials.readers.graphics import graphic_lines
from redraft.materials.readers.markup import attribute, number
from redraft.materials.readers.office import Archive
from redraft.materials.readers.slide_shapes import Box, Layout, Shape, placeholder_of, shapes_in
from redraft.materials.readers.slide_unseen import Scenery, remove_unseen, scenery_of
from redraft.materials.readers.tables import Tables
from redraft.materials.readers.typed import SENTENCE_END, finished, items_of
from redraft.materials.readers.wrapping import Joiner
from redraft.text import estimate_tokens

MAX_SLIDES = 5000

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("ftr", "hdr", "dt", "sldNum", "sldImg")
_MARGIN = 0.12
_PICTURE_SHARE = 0.25
_FEW_TOKENS = 40


@dataclass(frozen=True)
class _Slide:
    shapes: list[Shape]
    notes: list[str]


def read_slides(name: str, data: bytes) -> Document:
    archive = Archive(name, data)
    path, root = archive.main("presentation")
    listed = root.findall("{*}sldIdLst/{*}sldId")
    check_slides(name, len(listed))
    links = archive.links(path)
    if any(attribute(entry, "id") not in links for entry in listed):
        raise archive.damaged()
    size = root.find("{*}sldSz")
    width, height = number(size, "cx"), number(size, "cy")
    deck = _Deck(archive, Box(0, 0, width, height), Tables(name))
    read = {n: deck.read(links[attribute(entry, "id")].path) for n, entry in enumerate(listed, 1)}
    slides = {page: slide for page, slide in read.items() if slide}
    running = _running(list(slides.values()), height)
    blocks: list[Block] = []
    title = ""
    blank, pictured = [], []
    for page, slide in slides.items():
        shapes = [shape for shape in slide.shapes if _margin_text(shape, height) not in running]
        heading, lines = _heading_and_lines(shapes)
        title = heading if page == 1 else title
        taught = page > 1 or len(slides) == 1 or all(shape.role != "ctrTitle" for shape in shapes)
        blocks += [Block(line, page, heading, f"slide {page}", taught) for line in lines]
        blocks += [Block(line, page, heading, f"slide {page}, notes") for line in _unwrapped(slide.notes)]
        area = sum(shape.box.width * shape.box.height for shape in shapes if shape.role == "picture")
        is_large = area >= _PICTURE_SHARE * width * height
        if area and (not lines or (is_large and estimate_tokens(" ".join(lines)) < _FEW_TOKENS)):
            pictured.append(page)
        if not lines and not slide.notes:
            blank.append(page)
    if pictured and not blocks:
        raise only_pictures(name)
    if read and not slides:
        raise BadInput(f"{name} has only hidden slides. Unhide those that should be read.")
    warnings = unread_slides(blank, read.keys() - slides.keys())
    return finished(Document(blocks, title, len(listed), warnings, pictured), bullets=True)


def check_slides(name: str, count: int) -> None:
    if count > MAX_SLIDES:
        raise BadInput(f"{name} has {count:,} slides; the limit is {MAX_SLIDES:,}. Split it.")


def unread_slides(blank: Collection[int], hidden: Collection[int]) -> list[str]:
    return [
        message.format(name_pages(pages, "slide"))
        for message, pages in (
            ("No text was found on {}. Text inside pictures is not read.", blank),
            ("Hidden in the presentation, and left out: {}.", hidden),
        )
        if pages
    ]


class _Deck:
    def __init__(self, archive: Archive, page: Box, tables: Tables) -> None:
        self._archive = archive
        self._page = page
        self._tables = tables
        self._layouts: dict[str | None, tuple[Layout, Scenery]] = {}

    def read(self, path: str) -> _Slide | None:
        """None for a hidden slide."""
        archive = self._archive
        root = archive.part(path)
        if attribute(root, "show") in ("0", "false"):
            return None
        links = archive.links(path)
        parts = {link.kind: link.path for link in links.values()}
        layout, scenery = self._layout(parts.get("slideLayout"))
        remove_unseen(root, layout, scenery, self._page)
        graphic = partial(graphic_lines, archive=archive, links=links)
        trees = root.iterfind("{*}cSld/{*}spTree")
        shapes = [shape for tree in trees for shape in shapes_in(tree, layout, graphic, self._tables)]
        notes = archive.part(parts["notesSlide"]).iter("{*}sp") if "notesSlide" in parts else []
        spoken = (note for note in notes if attribute(placeholder_of(note), "type") not in _FURNITURE)
        return _Slide(
            [shape for shape in shapes if shape.role not in _FURNITURE],
            [line for note in spoken for line in lines_of(note)],
        )

    def _layout(self, path: str | None) -> tuple[Layout, Scenery]:
        if path not in self._layouts:
            archive = self._archive
            master = archive.linked(path, "slideMaster") if path else None
            theme = archive.linked(master, "theme") if master else None
            roots = [archive.part(each) for each in (master, path) if each]
            layout = Layout(roots)
            self._layouts[path] = layout, scenery_of(layout, roots, archive.part(theme) if theme else None)
        return self._layouts[path]


def _margin_text(shape: Shape, height: int) -> str | None:
    """The text, less its digits, of a plain text box at the top or bottom edge."""
    middle = shape.box.top + shape.box.height / 2
    at_edge = not _MARGIN * height < middle < (1 - _MARGIN) * height
    return re.sub(r"\d+", "", " ".join(shape.lines)) if at_edge and not shape.role else None


def _running(slides: list[_Slide], height: int) -> set[str | None]:
    """Footers and slide numbers that were typed, not set as such."""
    counts = Counter(text for slide in slides for text in {_margin_text(one, height) for one in slide.shapes})
    return {text for text, count in counts.items() if text is not None and count >= max(3, len(slides) / 3)}


def _heading_and_lines(shapes: list[Shape]) -> tuple[str, list[str]]:
    written = [shape for shape in shapes if shape.lines]
    title = next((shape for shape in written if shape.role in _TITLES), None)
    if not title and written:
        top = min(written, key=lambda shape: shape.box.top)
        is_label = len(top.lines) == 1 and len(top.lines[0]) <= 80 and not SENTENCE_END.search(top.lines[0])
        title = top if is_label and LOST not in top.lines[0] else None
    heading = " ".join(" ".join(title.lines).split()) if title else ""
    lines = _unwrapped([line for shape in written if shape is not title for line in shape.lines])
    return heading, [heading, *lines] if heading else lines


def _unwrapped(paragraphs: list[str]) -> list[str]:
    joiner = Joiner(paragraphs)
    return [item for paragraph in paragraphs for item in items_of(paragraph, joiner)]
