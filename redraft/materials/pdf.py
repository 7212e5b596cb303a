"""PDF: books, papers and slides, page by page."""

import re
from statistics import median

from redraft.domain.errors import BadInput
from redraft.materials.cleaning import LOST, name_pages, starts_item, without_bullet
from redraft.materials.document import Block, Document
from redraft.materials.pdf_layout import body_size, in_reading_order, paragraphs, without_running_heads
from redraft.materials.pdf_lines import Line, read_lines
from redraft.materials.wrapping import Joiner
from redraft.text import CJK, estimate_tokens

_DEFAULT_TITLE = re.compile(
    r"(?i)powerpoint|microsoft word|untitled|^(?:slide|presentation|document) ?\d*$|\.\w{3,4}$"
)
_WORD = re.compile(rf"[^\W\d_]{{3}}|[{CJK}]")
_FORMULA = LOST * 3
_OPERATOR = re.compile(r"[=+(\[\u2190-\u22ff]")
_PROSE = re.compile(rf"(?<!\S)[^\W\d_]{{2,}}[.,:]?(?!\S)|[{CJK}]")
# An unreadable mark after a full stop, or before a note's first word, is a footnote's number.
_NOTE_MARK = re.compile(
    rf"(?:(?<=[a-z)][.,;!?])|(?<=[.,!?]”)){LOST}{{1,2}}(?= |$)|^{LOST}{{1,2}} ?(?=[A-Z][a-z ])"
)


def read_pdf(name: str, data: bytes) -> Document:
    stated_title, pages = read_lines(name, data)
    if not any(pages):
        raise BadInput(
            f"{name} has no text, only pictures of pages. Run OCR on it (OCRmyPDF, for one) first."
        )
    empty = [number for number, lines in enumerate(pages, 1) if not lines]
    body = body_size([line for lines in pages for line in lines])
    is_slides = body >= 14 and median(len(lines) for lines in pages) < 30
    pages = without_running_heads(pages, body)
    joiner = Joiner([line.text for lines in pages for line in lines], breaks_words=True)
    blocks: list[Block] = []
    heading = ""
    for number, lines in enumerate(pages, 1):
        if is_slides:
            title = _slide_title(lines)
            heading = joiner.join([line.text for line in title])
            lines = [line for line in lines if line not in title]
            if not lines:
                blocks.append(Block(heading, number, heading))
        for paragraph in paragraphs(in_reading_order(lines)):
            text = joiner.join(_marked(paragraph))
            if not is_slides and _is_heading(paragraph, text, body):
                heading = text
            elif _says_something(text, is_slides):
                blocks.append(Block(_NOTE_MARK.sub("", without_bullet(text)), number, heading))
    warnings = [f"No text was found on {name_pages(empty)}; pictures are not read."] if empty else []
    printed_title = _printed_title(next((lines for lines in pages if lines), []), body, is_slides, joiner)
    stated = "" if _DEFAULT_TITLE.search(stated_title) else stated_title.strip()
    return Document(blocks, stated or printed_title, len(pages), warnings)


def _marked(paragraph: list[Line]) -> list[str]:
    """A formula of several storeys comes out in an order that means something else, so it counts as lost."""
    words = sum(len(_PROSE.findall(line.text)) for line in paragraph)
    is_formula = words < 3 and any(_OPERATOR.search(line.text) for line in paragraph)
    most_steps = 0 if is_formula else 2
    broken = without_bullet(paragraph[0].text).startswith("=")
    return [
        _FORMULA + "." * line.text.endswith(".") if broken or line.steps > most_steps else line.text
        for line in paragraph
    ]


def _says_something(text: str, is_slides: bool) -> bool:
    """False for the stray letters of a figure. A lost formula passes, so that its page is reported."""
    if _WORD.search(text) or _FORMULA in text:
        return True
    return LOST not in text and (is_slides or bool(re.search(r"\d\d|\w ?= ?\w", text)))


def _printed_title(lines: list[Line], body: float, is_slides: bool, joiner: Joiner) -> str:
    largest = _largest(lines, 1.15 * body)
    title = joiner.join([line.text for line in largest])
    if is_slides and title and estimate_tokens(title) < 6 and " " not in title:
        subtitle = _largest([line for line in lines if line.y > largest[-1].y], body)
        return ": ".join([title, *(line.text for line in subtitle[:1])])
    return title


def _largest(lines: list[Line], least: float) -> list[Line]:
    worded = [line for line in lines if _WORD.search(line.text) and not line.text.startswith("•")]
    size = max((line.size for line in worded), default=0)
    largest = sorted((line for line in worded if line.size > 0.95 * size), key=lambda line: line.y)
    return [line for line in largest[:3] if line.y - largest[0].y < 3 * size] if size >= least else []


def _slide_title(lines: list[Line]) -> list[Line]:
    title = _largest(lines, 0)
    rest = [line for line in lines if line not in title]
    return title if title and (not rest or title[0].size > 1.05 * body_size(rest)) else []


def _is_heading(paragraph: list[Line], text: str, body: float) -> bool:
    if len(paragraph) > 2 or len(text) > 120 or text[-1] in ".,;:。" or not _WORD.search(text):
        return False
    if paragraph[0].size > 1.12 * body:
        return not paragraph[0].steps
    plain = not starts_item(text) and not text[0].islower() and len(text) < 70
    # The bold head of a table is stretched over its columns.
    natural_width = sum(1 if character >= "\u2e80" else 0.6 for character in text) * paragraph[0].size
    plain = plain and paragraph[0].right - paragraph[0].left < 1.2 * natural_width
    return plain and paragraph[0].size >= 0.98 * body and all(line.bold for line in paragraph)
