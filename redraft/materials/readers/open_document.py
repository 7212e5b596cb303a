"""OpenDocument texts and presentations, written as HTML for the reader of web pages.

Pandoc reads no presentation, and takes a text's hidden words for shown ones.
"""

from dataclasses import replace

from redraft.errors import BadInput
from redraft.materials.readers.document import Block, Document, only_pictures
from redraft.materials.readers.markup import Element, attribute, tag_of
from redraft.materials.readers.open_document_html import Writer
from redraft.materials.readers.slides import check_slides, unread_slides
from redraft.materials.readers.web_page import read_converted
from redraft.materials.readers.zips import Zip

_KINDS = {"text": ".odt", "presentation": ".odp"}


def read_text(name: str, data: bytes) -> Document:
    writer, body = _opened(name, data, "text")
    document = read_converted(name, writer.html(body))
    if not document.blocks and body.find(".//{*}image") is not None:
        raise only_pictures(name)
    return replace(document, warnings=document.warnings + writer.warnings)


def read_presentation(name: str, data: bytes) -> Document:
    writer, body = _opened(name, data, "presentation")
    slides = body.findall("{*}page")
    check_slides(name, len(slides))

    def lines(shapes: list[Element]) -> list[Block]:
        html = "".join(map(writer.html, shapes))
        return read_converted(name, html).blocks if html.strip() else []

    blocks: list[Block] = []
    title = ""
    hidden, blank, pictured = [], [], []
    for page, slide in enumerate(slides, 1):
        if writer.style(slide).get("visibility") == "hidden":
            hidden.append(page)
            continue
        writer.turn_to(slide)
        titles = [shape for shape in slide if attribute(shape, "class") == "title"]
        heading = " ".join(line.text for line in lines(titles))
        text = lines([shape for shape in slide if shape not in titles and tag_of(shape) != "notes"])
        notes = lines(slide.findall("{*}notes"))
        title = heading if page == 1 else title
        cover = page == 1 < len(slides) and any(attribute(shape, "class") == "subtitle" for shape in slide)
        shown = [Block(heading), *text] if heading else text
        for found, location in ((shown, f"slide {page}"), (notes, f"slide {page}, notes")):
            blocks += [
                Block(line.text, page, heading, location, line.teachable and not (cover and found is shown))
                for line in found
            ]
        if not text and slide.find(".//{*}image") is not None:
            pictured.append(page)
        if not (heading or text or notes):
            blank.append(page)
    if pictured and not blocks:
        raise only_pictures(name)
    return Document(blocks, title, len(slides), unread_slides(blank, hidden) + writer.warnings, pictured)


def _opened(name: str, data: bytes, kind: str) -> tuple[Writer, Element]:
    archive = Zip(name, data)
    manifest = "META-INF/manifest.xml"
    if manifest in archive and archive.xml(manifest).find(".//{*}encryption-data") is not None:
        raise BadInput(f"{name} is protected by a password. Save a copy without one.")
    content = archive.xml("content.xml") if "content.xml" in archive else None
    body = None if content is None else content.find("{*}body/*")
    if content is None or body is None or tag_of(body) not in _KINDS:
        raise BadInput(f"{name} is not an OpenDocument {kind}. Open it and save it as {_KINDS[kind]}.")
    if tag_of(body) != kind:
        raise BadInput(
            f"{name} is a {tag_of(body)}, not a {kind}. Rename it to end in {_KINDS[tag_of(body)]}."
        )
    return Writer(archive, content), body
