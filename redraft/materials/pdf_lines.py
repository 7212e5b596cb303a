"""The lines of a PDF with their places: all that is asked of PDFium."""

import ctypes
import math
import re
import threading
from dataclasses import dataclass, replace
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from redraft.domain.errors import BadInput
from redraft.materials.cleaning import BULLET, LOST, legible

MAX_PAGES = 5000

# PDFium is not thread-safe, even across documents.
_LOCK = threading.Lock()
_MARKED = re.compile("[\x02\ufffe]")
_NUMBER = re.compile(r"[-−]?\d+(?:[-−]\d+)?")
_BEFORE_NOTE = re.compile(r"(?:[^\W\d]{4}|[.,;:!?”。，])$")


@dataclass(frozen=True)
class Line:
    """Places are in points, and `y`, the baseline, grows down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    steps: int = 0
    """How often the text leaves its baseline, as it does in a typeset formula."""


def read_lines(name: str, data: bytes) -> tuple[str, list[list[Line]]]:
    """The title that the file states, and each page's lines."""
    with _LOCK:
        try:
            with pdfium.PdfDocument(data) as pdf:
                if len(pdf) > MAX_PAGES:
                    raise BadInput(f"{name} has {len(pdf):,} pages; the limit is {MAX_PAGES:,}. Split it.")
                return pdf.get_metadata_value("Title"), [_page(pdf, at) for at in range(len(pdf))]
        except (pdfium.PdfiumError, UnicodeError) as error:
            if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise BadInput(f"{name} is encrypted. Save a copy without its password.") from error
            raise BadInput(f"{name} is damaged or is not a PDF. Export or download it again.") from error


def _page(pdf: Any, index: int) -> list[Line]:
    page = pdf[index]
    text_page = page.get_textpage()
    handle = text_page.raw
    codes = (raw.FPDFText_GetUnicode(handle, at) for at in range(text_page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else LOST for code in codes)
    # PDFium marks a line-end hyphen in place of breaking the line.
    text = _MARKED.sub(lambda mark: "\x02" if raw.FPDFText_IsHyphen(handle, mark.start()) else LOST, text)
    lines: list[Line] = []
    for match in re.finditer(r"[^\s\x02][^\r\n\x02]*\x02?", text):
        for start, end in _columns(handle, text, match.start(), match.start() + len(match[0].rstrip())):
            line = _line(handle, text, start, end)
            if lines and _continues(lines[-1], line):
                lines[-1] = _merge(lines[-1], line)
            else:
                lines.append(line)
    page.close()
    return lines


def _columns(handle: Any, text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Cuts a line at a gutter, which PDFium reads across when columns are drawn row by row."""
    if end - start > 50:
        quarter = (end - start) // 4
        for at in range(start + quarter, end - quarter):
            if text[at] == " " and text[at + 1] != " " != text[at - 1]:
                gap = _origin(handle, at + 1)[0] - _origin(handle, at - 1)[0]
                if gap > 18 and gap > 2.4 * _font(handle, at + 1)[0]:
                    return [(start, at), (at + 1, end)]
    return [(start, end)]


def _line(handle: Any, text: str, start: int, end: int) -> Line:
    bullet = BULLET.match(text, start, end)
    first = bullet.end() if bullet and bullet.end() < end else start
    samples = [(*_font(handle, at), at) for at in (first, (first + end) // 2, end - 1) if text[at] != " "]
    size, cos, sin, anchor = sorted(samples)[len(samples) // 2]
    (x0, y0), (x1, y1), (x, y) = (_origin(handle, at) for at in (start, end - 1, anchor))
    content = _with_powers(handle, text, bullet.end() if bullet else start, end).replace("\x02", "-")
    if bullet:
        content = f"• {content}"
    # Characters beyond the basic plane come as two halves.
    content = content.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    last_width = size if text[end - 1] >= "\u2e80" else size / 2
    return Line(
        text=" ".join(legible(content).split()) or LOST,
        left=x0 * cos + y0 * sin,
        right=x1 * cos + y1 * sin + last_width,
        y=x * sin - y * cos,
        size=size,
        bold=all(_is_bold(handle, at) for *_, at in samples),
    )


def _with_powers(handle: Any, text: str, start: int, end: int) -> str:
    """Writes a raised number as a power, or 10^6 would read 106; after a word it is a footnote's mark."""
    parts = []
    done = start
    for number in _NUMBER.finditer(text, start, end):
        for at in range(max(number.start(), start + 1), number.end()):
            if text[at - 1] != " " and _is_raised(handle, at):
                stop = at + 1
                while stop < number.end() and abs(_origin(handle, stop)[1] - _origin(handle, at)[1]) < 0.5:
                    stop += 1
                parts += [text[done:at], _raised(text[max(start, at - 4) : at], text[at:stop])]
                done = stop
                break
    return "".join(parts) + text[done:end]


def _is_raised(handle: Any, at: int) -> bool:
    rise = _origin(handle, at)[1] - _origin(handle, at - 1)[1]
    if rise < 1:
        return False
    size, cos, _ = _font(handle, at)
    return cos > 0.99 and rise > 0.25 * size and size < 0.9 * _font(handle, at - 1)[0]


def _raised(before: str, number: str) -> str:
    if _BEFORE_NOTE.search(before[-4:]):
        return ""
    # TeX's prime, in a font that does not name it, reads as a raised zero.
    return LOST if number == "0" and before[-1:].isalpha() else f"^{number}"


def _origin(handle: Any, at: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(handle, at, x, y)
    return x.value, y.value


def _font(handle: Any, at: int) -> tuple[float, float, float]:
    """The size as printed, and the direction of writing, which differs on a rotated page."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, at, matrix)
    scale = math.hypot(matrix.a, matrix.b) or 1
    size = abs(raw.FPDFText_GetFontSize(handle, at)) * math.hypot(matrix.c, matrix.d)
    return max(1, round(size, 1)), matrix.a / scale, matrix.b / scale


def _is_bold(handle: Any, at: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(handle, at, name, len(name), None)
    return bool(re.search(rb"(?i)bold|black|bx\d", name.value))


def _continues(line: Line, piece: Line) -> bool:
    """PDFium also breaks a line at a raised or lowered character, and sometimes after a bullet."""
    size = max(line.size, piece.size)
    gap = piece.left - line.right
    if line.text == "•":
        return abs(piece.y - line.y) < size and gap > -size
    in_formula = abs(piece.y - line.y) < 1.4 * size and gap > -1.5 * size and piece.left > line.left + size
    return in_formula and gap < 1.2 * size


def _merge(line: Line, piece: Line) -> Line:
    if line.text == "•":
        return replace(piece, text=f"• {piece.text}", left=line.left)
    space = " " if piece.left - line.right > 0.2 * line.size else ""
    text = piece.text
    if not space and line.y - piece.y > 0.25 * piece.size and (number := _NUMBER.match(text)):
        text = _raised(line.text, number[0]) + text[number.end() :]
    main = line if len(line.text) >= len(piece.text) else piece
    return replace(
        main,
        text=line.text + space + text,
        left=line.left,
        right=max(line.right, piece.right),
        steps=line.steps + 1,
    )
