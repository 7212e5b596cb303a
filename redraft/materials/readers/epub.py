"""EPUB: each chapter, in the book's order, read as the web page that it is."""

import posixpath
import re
from dataclasses import replace
from urllib.parse import unquote

from w3lib.encoding import html_body_declared_encoding

from redraft.errors import BadInput
from redraft.materials.readers.cleaning import decode
from redraft.materials.readers.document import Block, Document, check_text
from redraft.materials.readers.markup import attribute
from redraft.materials.readers.web_page import check_tags, read_web_page
from redraft.materials.readers.zips import Zip, damaged

MAX_CHAPTERS = 5000
MAX_CHARACTERS = 50_000_000
"""A style sheet counts once for each chapter that uses it."""

# In XHTML any element may close itself. An HTML parser would take the rest of the page for its content.
_CLOSED = re.compile(r"<(?!(?:br|hr|img|link|meta|input|col|wbr)\b)([\w:]++)([^<>]*)/>")
_STYLE_SHEET = re.compile(r"""<link\b[^<>]*?href=["']([^"'<>]+\.css)["'][^<>]*>""")
_MARK = re.compile(
    r"""<(a|span)\b(?=[^<>]*(?:epub:type|role)=["'](?:doc-)?(?:noteref|backlink|pagebreak)["'])"""
)
# The reader refuses a page of pictures alone, and a cover is one. Those of formulas carry text.
_PICTURE = re.compile(
    r"""<img\b(?!(?=[^<>]*alt=["'][^"'])[^<>]*class=["'][^"'<>]*(?:math|latex|equation))[^<>]*>"""
)
# On a site these frame the content or pick it out. In a book all of them are content.
_FRAME = re.compile(r"(</?)(?:aside|article|main|header|footer)\b")
_APPARATUS = re.compile(
    r"""<(?:body|section)\b[^<>]*epub:type=["'][^"'<>]*\b(?:cover|titlepage|copyright-page|colophon|imprint|toc)\b"""
)


def read_epub(name: str, data: bytes) -> Document:
    archive = Zip(name, data)
    container = archive.xml("META-INF/container.xml")
    path = attribute(container.find(".//{*}rootfile"), "full-path")
    package = archive.xml(path)
    items = {attribute(item, "id"): item for item in package.iterfind("{*}manifest/{*}item")}
    order = list(dict.fromkeys(attribute(each, "idref") for each in package.iterfind("{*}spine/{*}itemref")))
    if len(order) > MAX_CHAPTERS:
        raise BadInput(f"{name} has {len(order):,} chapters; the limit is {MAX_CHAPTERS:,}. Split it.")
    if not items.keys() >= set(order):
        raise damaged(name)
    paths = [
        _beside(path, attribute(items[each], "href"))
        for each in order
        if "html" in attribute(items[each], "media-type") and attribute(items[each], "properties") != "nav"
    ]
    if _locked(archive) & set(paths):
        raise BadInput(f"{name} is locked by its publisher (DRM). Use a copy that is not.")
    blocks: list[Block] = []
    warnings: list[str] = []
    tags = characters = read = 0
    for chapter in paths:
        page = _page(name, archive, chapter)
        check_tags(name, tags := tags + page.count("<"))
        if (characters := characters + len(page)) > MAX_CHARACTERS:
            raise BadInput(f"{name} has more than the limit of {MAX_CHARACTERS:,} characters. Split it.")
        document = read_web_page(name, f"\ufeff{_PICTURE.sub('', page)}".encode())
        taught = not _APPARATUS.search(page) or page.count("<section") > 1 or len(paths) == 1
        blocks += [replace(block, teachable=block.teachable and taught) for block in document.blocks]
        check_text(name, read := read + sum(len(block.text) for block in document.blocks))
        warnings += document.warnings
    return Document(
        blocks, package.findtext("{*}metadata/{*}title", ""), warnings=list(dict.fromkeys(warnings))
    )


def _page(name: str, archive: Zip, path: str) -> str:
    """With its style sheets written into it, since they can hide text."""

    def style(link: re.Match[str]) -> str:
        sheet = _beside(path, link[1])
        return f"<style>{archive.read(sheet).decode(errors='replace')}</style>" if sheet in archive else ""

    data = archive.read(path)
    page = _CLOSED.sub(r"<\1\2></\1>", decode(name, data, html_body_declared_encoding(data)))
    return _STYLE_SHEET.sub(style, _FRAME.sub(r"\1div", _MARK.sub(r"<\1 hidden", page)))


def _beside(path: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(link)))


def _locked(archive: Zip) -> set[str]:
    listing = "META-INF/encryption.xml"
    locked = archive.xml(listing).iter("{*}CipherReference") if listing in archive else []
    return {unquote(attribute(each, "URI")) for each in locked}
