"""HTML: the main content of a page under its headings. Nothing that it links to is fetched."""

import re
from copy import copy

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from redraft.errors import BadInput
from redraft.materials.readers.cleaning import decode
from redraft.materials.readers.document import MAX_TEXT, Block, Document, check_text, fenced
from redraft.materials.readers.headings import Headings
from redraft.materials.readers.markup import Element, number, tag_of, text_length
from redraft.materials.readers.tables import Cell, Tables
from redraft.materials.readers.typed import cell_text, evened, finished, items_of
from redraft.materials.readers.web_text import BLOCK, is_unread, lines_in, names_of, number_lists, text_of
from redraft.materials.readers.wrapping import Joiner

MAX_TAGS = 1_000_000

_HEADING = re.compile(r"h[1-6]")
_BOX = re.compile(r"section|article|aside|details|callout|admonition|card|note|accordion")
_BOX_TITLE = re.compile(r"(?:callout|admonition)-(?:header|title)")
_HIDDEN = "Text that the page's style sheet hides was left out."
# All that `apply_styles` looks at. Most Markdown has none of it.
_IS_STYLED = etree.XPath(
    "boolean(//style | //del | //s | //strike | //*[@style or @color or @text or @bgcolor or @face])"
)
_EXERCISE = re.compile(r"(?:exercise|challenge|quiz)(?:[-_]\w+)?")


def check_tags(name: str, tags: int) -> None:
    if tags > MAX_TAGS:
        raise BadInput(f"{name} has more than the limit of {MAX_TAGS:,} tags. Split it.")


def read_web_page(name: str, data: bytes) -> Document:
    text = decode(name, data, html_body_declared_encoding(data))
    check_tags(name, text.count("<"))
    root, warnings = _parsed(name, text)
    if (body := root.find("body")) is None:
        return Document([])
    mains = body.findall(".//main") or body.findall(".//*[@role='main']") or body.findall(".//article")
    main = mains[0] if len(mains) == 1 else body
    page = _Page(name, Headings(), whole=main is body)
    page.read(main)
    page.end_paragraph()
    if not page.blocks and main.find(".//img") is not None:
        raise BadInput(f"{name} holds only pictures. Print it to a PDF, which can be read by OCR.")
    return finished(Document(page.blocks, page.title or root.findtext("head/title", ""), warnings=warnings))


def read_fragment(name: str, text: str, headings: Headings) -> Document:
    """HTML that is all content, with no site around it."""
    root, warnings = _parsed(name, f"<body>{text}")
    page = _Page(name, headings, whole=False, on_site=False)
    page.read(root)
    page.end_paragraph()
    return finished(Document(page.blocks, page.title, warnings=warnings))


def read_converted(name: str, text: str) -> Document:
    """A whole document that was turned into HTML from another format."""
    check_tags(name, text.count("<"))
    return read_fragment(name, text, Headings())


def _parsed(name: str, text: str) -> tuple[Element, list[str]]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Parsing twice is quicker than evening out a text that is then refused.
    if len(text) > MAX_TEXT and (raw := etree.fromstring(text.encode(), parser)) is not None:
        check_text(name, text_length(raw) - sum(map(text_length, raw.iter("script", "style"))))
    root = etree.fromstring(evened(text).encode(), parser) if text.strip() else None
    if root is None:
        return etree.Element("html"), []
    warnings = []
    if _IS_STYLED(root):
        from redraft.materials.readers.web_styles import apply_styles

        warnings = [_HIDDEN] if apply_styles(name, root) else []
    number_lists(root)
    return root, warnings


class _Page:
    def __init__(self, name: str, headings: Headings, whole: bool, on_site: bool = True) -> None:
        self.blocks: list[Block] = []
        self.title = ""
        self._headings = headings
        self._words: list[str] = []
        self._whole = whole
        self._on_site = on_site
        self._in_exercise = False
        self._label = ""
        self._tables = Tables(name)
        self._rows: dict[Element, str | None] = {}

    def read(self, parent: Element) -> None:
        self._words.append(parent.text or "")
        for child in parent:
            if not (is_unread(child) or (self._whole and _frames_page(child))):
                self._read_child(child)
            self._words.append(child.tail or "")

    def end_paragraph(self) -> None:
        if text := lines_in("".join(self._words)).strip():
            for item in items_of(text, Joiner([text])):
                self._add(self._label + item)
                self._label = ""
        self._words = []

    def _read_child(self, child: Element) -> None:
        tag = "h6" if any(map(_BOX_TITLE.fullmatch, names_of(child))) else tag_of(child)
        if not BLOCK.fullmatch(tag):
            if tag in ("math", "script", "sup", "sub", "br", "img", "input") or "data-shift" in child.attrib:
                self._words.append(text_of(child))
            elif tag != "button":
                self.read(child)
            return
        self.end_paragraph()
        if _HEADING.fullmatch(tag):
            self._read_heading(child, tag)
        elif tag == "pre":
            self._add(fenced(evened(text_of(child))))
        elif tag == "tr" and (row := self._row(child)) is not None:
            self._add(row)
        elif tag not in ("ul", "ol") or not (self._on_site and _is_list_of_links(child)):
            before, in_exercise = copy(self._headings), self._in_exercise
            self._in_exercise |= any(map(_EXERCISE.fullmatch, names_of(child)))
            self._label = child.get("data-label", self._label)
            self.read(child)
            self.end_paragraph()
            self._label = "" if tag == "li" else self._label
            self._in_exercise = in_exercise
            # The heading of a box does not reach the text that follows the box.
            if before.current and any(map(_BOX.fullmatch, [tag, *names_of(child)])):
                self._headings.go_back(before)

    def _read_heading(self, element: Element, tag: str) -> None:
        # A link to the heading may be drawn as a #, but that of "C#" is part of a name.
        heading = re.sub(r"^[¶# ]+|¶$|(?<!\b[A-G])#$", "", " ".join(text_of(element).split())).strip()
        if heading and not _labels_code(element):
            self._headings.enter(int(tag[1]), heading)
            is_title = tag == "h1" or not (self._on_site or self.blocks)
            self.title = self.title or (heading if is_title else "")

    def _row(self, row: Element) -> str | None:
        """None for a row that only lays out the page. A row is read with its neighbours, for their spans."""
        if row not in self._rows:
            rows = [one for one in next(row.iterancestors()).iterfind("tr") if not is_unread(one)]
            is_frame = all(len(one) < 2 for one in rows)
            lays_out = [
                is_frame or next(one.iter("table", "h1", "h2", "h3", "pre"), None) is not None for one in rows
            ]
            cells = ([] if skip else _cells(one, len(rows)) for one, skip in zip(rows, lays_out, strict=True))
            for one, skip, line in zip(rows, lays_out, self._tables.rows(cells), strict=True):
                self._rows[one] = None if skip else line
        return self._rows.pop(row)

    def _add(self, text: str) -> None:
        if text:
            self.blocks.append(
                Block(
                    text,
                    heading=self._headings.current,
                    within=self._headings.within,
                    exercise=self._in_exercise,
                )
            )


def _paragraphs_of(cell: Element) -> list[str]:
    """A line break may only wrap a sentence, but a list's items stay apart."""
    text = lines_in(text_of(cell))
    return [text] if cell.find(".//li") is None else text.split("\n")


def _cells(row: Element, rows: int) -> list[Cell]:
    return [
        Cell(
            cell_text(_paragraphs_of(cell)),
            number(cell, "colspan") or 1,
            rows if cell.get("rowspan") == "0" else number(cell, "rowspan"),
        )
        for cell in row
        if "hidden" not in cell.attrib and cell.tag != "script"
    ]


def _frames_page(element: Element) -> bool:
    if tag_of(element) not in ("header", "footer", "aside") or element.find(".//h1") is not None:
        return False
    return next(element.iterancestors("article", "section"), None) is None


def _labels_code(heading: Element) -> bool:
    """Such as "Output", in a wrapper that holds nothing but it and the code."""
    before, after = heading.getprevious(), heading.getnext()
    wrapped = next(heading.iterancestors()).tag == "div"
    return wrapped and before is None and after is not None and after.tag == "pre" and after.getnext() is None


def _is_list_of_links(items: Element) -> bool:
    linked = sum(len("".join(text_of(link).split())) for link in items.iterfind(".//a[@href]"))
    return linked > 0.9 * len("".join(text_of(items).split()))
