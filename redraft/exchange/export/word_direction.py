"""Right-to-left text in a DOCX. Word takes direction from marks on paragraphs and runs, not from letters."""

import re
from copy import deepcopy
from typing import Any

from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from redraft.languages.direction import has_right_to_left, is_right_to_left

# Latin words with what stands between them, which keep their order inside right-to-left text.
_LATIN = re.compile(r"([A-Za-z\u00c0-\u024f](?:[ -~\u00a0-\u024f]*[A-Za-z0-9\u00c0-\u024f])?)")
_MARK = re.compile(r"\(?\w{1,3}[.)]\t|\W+")


def set_direction(document: Document, language: str) -> None:
    turned = is_right_to_left(language)
    body: Any = document.element.body
    styles: Any = document.styles.element
    # A question's number, and the punctuation after code, follow the paper's direction.
    runs = [
        run
        for run in body.iter(qn("w:r"))
        if has_right_to_left(run.text) or (turned and _MARK.fullmatch(run.text))
    ]
    for run in runs:
        if not run.style:
            _part(run, turned)
    if runs:
        # Such text has a size and a weight of its own.
        for root in (body, styles):
            for name in ("w:b", "w:sz"):
                for own in root.xpath(f".//w:rPr[not({name}Cs)]/{name}"):
                    own.addnext(OxmlElement(f"{name}Cs", dict(own.attrib)))
        for fonts in styles.xpath(".//w:docDefaults//w:rFonts"):
            fonts.set(qn("w:cs"), "Arial")
    if not turned:
        return
    # Every style is based on Normal, and Word mirrors the indents by itself.
    document.styles["Normal"].element.get_or_add_pPr().append(OxmlElement("w:bidi"))
    for spacing in styles.xpath("w:style[w:name/@w:val='Code Block']/w:pPr/w:spacing"):
        spacing.addprevious(OxmlElement("w:bidi", {qn("w:val"): "0"}))
    for table in document.tables:
        table._tbl.tblPr.get_or_add_bidiVisual()
    for spoken in styles.iter(qn("w:lang")):
        spoken.set(qn("w:bidi"), language)
        spoken.set(qn("w:val"), "en-US")


def _part(run: Any, turned: bool) -> None:
    """Into runs of one direction each."""
    for place, text in enumerate(_LATIN.split(run.text)):
        if text:
            run.addprevious(own := deepcopy(run))
            own.text = text
            if place % 2 == 0 and (has_right_to_left(text) or turned):
                own.get_or_add_rPr().get_or_add_rtl()
    run.getparent().remove(run)
