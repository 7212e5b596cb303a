"""Characters and marks that belong to a file's layout, not to its text."""

import codecs
import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

import webencodings

from redraft.errors import BadInput

LOST = "\ufffd"
BULLET = re.compile(r"(?:[•◦▪▫■□●○◆◇►▶▸➢➤✓✔❒❑❖‣⁃·※§\ue000-\uf8ff]\s*|[-–*+o](?:\s+|$))")
NUMBERING = re.compile(r"(?:\(?\d{1,2}[.)]|\(?[a-z]\)|[a-z]\.)\s+|[①-⑳]\s*|\d{1,2}、")

_UNDECLARED = "is not UTF-8 text, and does not declare its encoding"
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffe\uffff]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_LIGATURE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")


def decode(name: str, data: bytes, declared: str | None = None) -> str:
    """As a byte-order mark says, or else as the codec `declared` or UTF-8. Nothing is guessed."""
    codec = codecs.lookup(declared or "utf-8")
    try:
        text: str = webencodings.decode(data, webencodings.Encoding(codec.name, codec), "strict")[0]
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        cause = f"is not in the encoding that it declares, {declared}" if declared else _UNDECLARED
        raise BadInput(f"{name} {cause}. Save it as UTF-8 and try again.")
    return text


def legible(text: str) -> str:
    """The text in composed form, with `LOST` for each character that stands for nothing."""
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", _UNREADABLE.sub(LOST, re.sub("[\x0b\x0c]", " ", text)))


def one_line(text: str) -> str:
    return " ".join(legible(text).split())


def starts_item(line: str) -> bool:
    return bool(BULLET.match(line) or NUMBERING.match(line))


def without_bullet(line: str) -> str:
    """An item's number stays, since the text may refer to it."""
    return line[match.end() :] if (match := BULLET.match(line)) else line


def ranges_of(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and the last of each run, in rising order."""
    runs = (list(run) for _, run in groupby(enumerate(sorted(set(numbers))), lambda at: at[1] - at[0]))
    return [(run[0][1], run[-1][1]) for run in runs]


def name_ranges(numbers: Iterable[int]) -> list[str]:
    return [str(first) if first == last else f"{first}-{last}" for first, last in ranges_of(numbers)]


def name_pages(pages: Iterable[int], unit: str = "page") -> str:
    """Such as "page 3" or "pages 1-4, 9"."""
    names = name_ranges(distinct := set(pages))
    return (
        f"{unit}{'s' if len(distinct) > 1 else ''} {', '.join(names[:40])}{' and more' if names[40:] else ''}"
    )


def table_row(cells: Iterable[str]) -> str:
    """An empty cell keeps its place, so that the others stay under their headers."""
    return " | ".join(" ".join(cell.split()) for cell in cells).rstrip(" |")
