"""DOCX. Each sheet is a section, with its own footer and page numbers."""

import io
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.section import Section
from docx.shared import Emu, Mm, Pt
from docx.table import Table as WordTable
from docx.text.paragraph import Paragraph

from redraft.exchange.export.equations import word_equations
from redraft.exchange.export.printout import (
    LOOKS,
    MARGIN_MM,
    PAGE_MM,
    Columns,
    Illustration,
    Line,
    LineStyle,
    Printout,
    Sheet,
    Table,
    paragraphs,
)
from redraft.exchange.export.word_direction import set_direction
from redraft.exchange.export.word_styles import CELL, CODE, CODE_BLOCK, GOES_ON, set_styles
from redraft.languages.direction import is_right_to_left, kept_in_order
from redraft.markup import Kind, Piece


def write(printout: Printout) -> bytes:
    writer = _Writer(printout)
    for place, sheet in enumerate(printout.sheets):
        section = writer.document.add_section() if place else writer.document.sections[0]
        # Word can count a section's pages, but LibreOffice only the file's.
        _set_footer(section, sheet.footer, with_total=len(printout.sheets) == 1)
        writer.add(sheet)
    set_direction(writer.document, printout.language)
    buffer = io.BytesIO()
    writer.document.save(buffer)
    return buffer.getvalue()


class _Writer:
    """Appending, and naming a style, each search the document; so lines go before an anchor, styled by id."""

    def __init__(self, printout: Printout) -> None:
        self.document = docx.Document()
        properties = self.document.core_properties
        properties.title, properties.author, properties.comments = printout.title, "Redraft", ""
        properties.created = properties.modified = datetime.now(UTC)
        page = self.document.sections[0]
        width, height = PAGE_MM[printout.size]
        page.page_width, page.page_height = Mm(width), Mm(height)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN_MM)
        self._width = Mm(width - 2 * MARGIN_MM)
        set_styles(self.document, printout, self._width)
        self._ids = {style.name: style.style_id for style in self.document.styles}
        self._shown = kept_in_order if is_right_to_left(printout.language) else str
        self._equations = word_equations(printout)

    def add(self, sheet: Sheet) -> None:
        anchor = self.document.add_paragraph()
        for block in sheet.blocks:
            made: list[Paragraph] = []
            for part in block:
                if isinstance(part, Line):
                    made += self._line(part, anchor)
                elif isinstance(part, Illustration):
                    made.append(self._illustration(part, anchor))
                elif isinstance(part, Columns):
                    self._columns(part, anchor)
                else:
                    self._table(part, anchor)
            for paragraph in made[:-1] if isinstance(block[-1], Line | Illustration) else made:
                paragraph.paragraph_format.keep_with_next = True
        # Word ends a section with a paragraph.
        if isinstance(sheet.blocks[-1][-1], Line):
            self.document.element.body.remove(anchor._p)

    def _line(self, line: Line, anchor: Paragraph) -> list[Paragraph]:
        made = []
        for place, pieces in enumerate(paragraphs(line)):
            made.append(paragraph := anchor.insert_paragraph_before())
            paragraph._p.style = self._ids[line.style]
            if place:
                is_code = pieces[0].kind is Kind.BLOCK
                paragraph._p.style = self._ids[CODE_BLOCK if is_code else GOES_ON]
                paragraph.paragraph_format.left_indent = Pt(LOOKS[line.style].indent)
            elif line.mark or line.style is LineStyle.RULE:
                paragraph.add_run(f"{line.mark}\t")
            if line.label and not place:
                paragraph.add_run(self._shown(line.label)).bold = True
            for piece in pieces:
                self._piece(paragraph, piece)
        return made

    def _piece(self, paragraph: Paragraph, piece: Piece) -> None:
        if piece.kind in (Kind.CODE, Kind.BLOCK):
            text = piece.text.expandtabs(4)
            paragraph.add_run(text if piece.kind is Kind.BLOCK else self._shown(text))._r.style = self._ids[
                CODE
            ]
        elif piece not in self._equations:
            paragraph.add_run(self._shown(piece.typed.expandtabs(4)))
        elif piece.kind is Kind.DISPLAY and not paragraph.runs:
            _append(_append(paragraph._p, OxmlElement("m:oMathPara")), parse_xml(self._equations[piece]))
        else:
            _append(paragraph._p, parse_xml(self._equations[piece]))

    def _illustration(self, shown: Illustration, anchor: Paragraph) -> Paragraph:
        paragraph = anchor.insert_paragraph_before()
        paragraph._p.style = self._ids[LineStyle.RESPONSE]
        shape = paragraph.add_run().add_picture(
            io.BytesIO(shown.picture.data), *map(Mm, shown.picture.size_mm)
        )
        shape._inline.docPr.set("descr", shown.alt_text)
        return paragraph

    def _columns(self, columns: Columns, anchor: Paragraph) -> None:
        table = self._placed(1, [3, 2], anchor)
        for cell, lines in zip(table.rows[0].cells, (columns.left, columns.right), strict=True):
            empty = cell.paragraphs[0]
            if [self._line(line, empty) for line in lines]:
                cell._tc.remove(empty._p)

    def _table(self, source: Table, anchor: Paragraph) -> None:
        shares = [min(max(map(len, column)), 30) + 6 for column in zip(*source.rows, strict=True)]
        table = self._placed(len(source.rows), shares, anchor)
        table.style = "Table Grid"
        _append(table.rows[0]._tr.get_or_add_trPr(), OxmlElement("w:tblHeader"))
        for place, (row, texts) in enumerate(zip(table.rows, source.rows, strict=True)):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.paragraphs[0]._p.style = self._ids[CELL]
                cell.paragraphs[0].add_run(text).bold = not place

    def _placed(self, rows: int, shares: list[int], anchor: Paragraph) -> WordTable:
        """A table whose columns share the page's width, and whose rows no page break splits."""
        table: WordTable = self.document.add_table(rows, len(shares))
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Emu(self._width * share // sum(shares))
            for cell in column.cells:
                cell.width = column.width
        for row in table.rows:
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        anchor._p.addprevious(table._tbl)  # type: ignore[arg-type]
        return table


def _append(parent: Any, child: Any) -> Any:
    """lxml's types want a child of its parent's own class."""
    parent.append(child)
    return child


def _set_footer(section: Section, title: str, *, with_total: bool) -> None:
    if section._sectPr.find(qn("w:pgNumType")) is None:
        margins: Any = section._sectPr.get_or_add_pgMar()
        margins.addnext(OxmlElement("w:pgNumType", {qn("w:start"): "1"}))
    section.footer.is_linked_to_previous = False
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    fields = [(f"{title}\u2003·\u2003", "PAGE"), (" / ", "NUMPAGES")]
    for before, name in fields if with_total else fields[:1]:
        footer.add_run(before)
        field = OxmlElement("w:fldSimple", {qn("w:instr"): name})
        field.append(footer.add_run("1")._r)
        footer._p.append(field)
