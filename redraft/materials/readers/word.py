"""Word documents, by heading, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator

from lxml import etree

from redraft.materials.readers.document import Block, Document, fenced, only_pictures
from redraft.materials.readers.graphics import graphic_lines
from redraft.materials.readers.headings import Headings, may_be_heading
from redraft.materials.readers.markup import Element, attribute, number, tag_of
from redraft.materials.readers.office import Archive
from redraft.materials.readers.tables import Cell, Tables
from redraft.materials.readers.typed import cell_text, finished, items_of
from redraft.materials.readers.word_runs import Runs
from redraft.materials.readers.word_styles import BODY_LEVEL, Lists, Styles, is_on, level_of
from redraft.materials.readers.wrapping import Joiner

_CONTENTS = re.compile(r"toc ?(?:\d|heading)|table of figures|index \d")
_CODE = re.compile(r"\bcode\b|preformatted|verbatim")

_Item = tuple[Element, str]


def read_word(name: str, data: bytes) -> Document:
    archive = Archive(name, data)
    path, root = archive.main("document")
    body = _Body(name, archive, path, root)
    _accept_changes(root)
    items = list(body.items(root))
    notes = body.notes()
    styled = any(level_of(body.styles.of(item)) < BODY_LEVEL for item, _ in items)
    joiner = Joiner([text for _, text in items])
    blocks: list[Block] = []
    title, headings = "", Headings()
    code: list[str] = []

    def add(*texts: str) -> None:
        blocks.extend(Block(text, heading=headings.current, within=headings.within) for text in texts)

    for item, text in items:
        style = body.styles.of(item)
        if _CODE.search(style.name):
            code.append(text)
            continue
        if code:
            add(fenced("\n".join(code)))
            code = []
        if not text.strip() or _CONTENTS.fullmatch(style.name) or _is_contents_line(item, text):
            continue
        if (
            style.name == "title"
            or (level_of(style) < BODY_LEVEL and len(text) <= 200)
            or (not styled and _is_bold(item) and len(text) <= 80 and may_be_heading(text.strip()))
        ):
            title = title or (text if style.name == "title" or not (blocks or headings.current) else "")
            headings.enter(level_of(style), text)
        else:
            add(*items_of(text, joiner))
        for mark in item.iter("{*}footnoteReference", "{*}endnoteReference"):
            if body.runs.shown(next(mark.iterancestors()), style) is not None:
                add(notes.pop((tag_of(mark), attribute(mark, "id")), ""))
    if code:
        add(fenced("\n".join(code)))
    if not blocks and next(root.iter("{*}drawing", "{*}pict"), None) is not None:
        raise only_pictures(name)
    return finished(Document(blocks, title), bullets=True)


class _Body:
    def __init__(self, name: str, archive: Archive, path: str, root: Element) -> None:
        self._archive = archive
        self._links = archive.links(path)
        self._parts = {link.kind: link.path for link in self._links.values()}
        self.styles = Styles(self._part("styles"))
        self.runs = Runs(self.styles, root.find("{*}background"))
        self._lists = Lists(self._part("numbering"))
        self._tables = Tables(name)

    def items(self, parent: Element) -> Iterator[_Item]:
        """Paragraphs and table rows with their text. A text box, chart or diagram follows its anchor."""
        carried = ""
        for child in parent:
            tag = tag_of(child)
            if tag == "p" and child.get("runs-on"):
                carried += self.runs.text(child)
            elif tag == "p":
                text, carried = carried + self.runs.text(child), ""
                style = self.styles.of(child)
                is_gone = not text and is_on(child.find("{*}pPr/{*}rPr/{*}vanish"))
                label = "" if is_gone or is_on(style.run.get("vanish")) else self._lists.label(style)
                yield child, label + text.lstrip() if label and text.strip() else text
                yield from self._anchored(child)
            elif tag == "tbl":
                yield from self._rows(child)
            elif "Contents" not in attribute(child.find("{*}sdtPr/{*}docPartObj/{*}docPartGallery"), "val"):
                yield from self.items(child)
        if carried:
            yield parent, carried

    def notes(self) -> dict[tuple[str, str], str]:
        notes = {}
        for kind in ("footnote", "endnote"):
            if (root := self._part(f"{kind}s")) is not None:
                self._links = self._archive.links(self._parts[f"{kind}s"])
                _accept_changes(root)
                for note in root:
                    text = " ".join(text for _, text in self.items(note))
                    notes[f"{kind}Reference", attribute(note, "id")] = text.strip()
        return notes

    def _part(self, kind: str) -> Element | None:
        return self._archive.part(self._parts[kind]) if kind in self._parts else None

    def _anchored(self, paragraph: Element) -> Iterator[_Item]:
        for held in paragraph.iter("{*}txbxContent", "{*}graphic"):
            if next(held.iterancestors("{*}p")) is not paragraph:
                continue
            run = next(held.iterancestors("{*}r"), paragraph)
            if is_on(run.find("{*}rPr/{*}vanish")):
                continue
            if tag_of(held) == "txbxContent":
                yield from self.items(held)
            elif held.find(".//{*}txbxContent") is None:
                yield from ((held, line) for line in graphic_lines(held, self._archive, self._links) or [])

    def _rows(self, table: Element) -> Iterator[_Item]:
        rows = [(row, cells) for row in _within(table, "tr") if (cells := list(_within(row, "tc")))]
        read: list[list[_Item]] = []

        def cells_of(row: Element, cells: list[Element]) -> list[Cell]:
            skipped = number(row.find("{*}trPr/{*}gridBefore"), "val")
            found = [Cell("", skipped)] if skipped > 0 else []
            read.clear()
            for cell in cells:
                read.append(list(self.items(cell)))
                merge = cell.find("{*}tcPr/{*}vMerge")
                goes_on = merge is not None and attribute(merge, "val") != "restart"
                text = None if goes_on else cell_text(text for _, text in read[-1])
                found.append(Cell(text, number(cell.find("{*}tcPr/{*}gridSpan"), "val") or 1))
            return found

        for (row, cells), line in zip(rows, self._tables.rows(cells_of(*one) for one in rows), strict=True):
            # A row of one cell is a frame around ordinary paragraphs.
            is_frame = len(cells) == 1 and row.find("{*}trPr/{*}gridBefore") is None
            yield from read[0] if is_frame else [(row, line)]


def _within(parent: Element, tag: str) -> Iterator[Element]:
    """A content control may stand around a row or a cell."""
    for child in parent:
        if tag_of(child) == tag:
            yield child
        elif tag_of(child) in ("sdt", "sdtContent", "customXml", "ins", "moveTo"):
            yield from _within(child, tag)


def _accept_changes(root: Element) -> None:
    for row in root.findall(".//{*}trPr/{*}del/../.."):
        row.clear()
    for mark in root.findall(".//{*}pPr/{*}rPr/{*}del/../../.."):
        mark.set("runs-on", "true")
    etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}pPrChange", "{*}rPrChange")


def _is_contents_line(item: Element, text: str) -> bool:
    """A link within the document that ends in a page number, whatever its style."""
    linked = any(attribute(link, "anchor") for link in item.iterfind("{*}hyperlink"))
    return linked and item.find(".//{*}r/{*}tab") is not None and text.strip()[-1:].isdigit()


def _is_bold(item: Element) -> bool:
    """A short bold line is a heading in a document that uses no heading styles."""
    runs = [run for run in item.iterfind("{*}r") if run.findtext("{*}t", "").strip()]
    return bool(runs) and all(is_on(run.find("{*}rPr/{*}b")) for run in runs)
