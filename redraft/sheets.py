"""A table as people save it from a spreadsheet: CSV with any usual separator, or XLSX."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from string import digits
from typing import IO, Any
from zipfile import ZipFile

from redraft.errors import BadInput

MAX_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_ROWS = 20_000
MAX_COLUMNS = 1000
_ROWS_ABOVE_HEADER = 30
_LAST_ROW_OF_A_TAB = 2**20
_SEPARATORS = ",;\t|"

Grid = list[list[str]]


@dataclass(frozen=True)
class Sheet:
    """`rows` go by the number that a spreadsheet shows. None is empty, and each is as long as `header`."""

    header: list[str]
    rows: dict[int, list[str]]


def column_name(text: str) -> str:
    """A heading without its letter case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def file_bytes(path: Path, most_bytes: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most_bytes + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def file_text(name: str, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{name} is not UTF-8 text. Save it as UTF-8, or as XLSX.") from None


def read_sheet(
    name: str,
    data: bytes,
    known: Collection[str],
    *,
    also: Callable[[list[str]], int] = lambda row: 0,
    most_bytes: int = MAX_BYTES,
) -> Sheet:
    """The header is the first row with most `known` column names. That also picks the separator or tab.

    `also` counts a row's headings that no list could name.
    """
    if len(data) > most_bytes:
        raise BadInput(f"{name} is over the limit of {most_bytes // 2**20} MB.")
    if name.lower().endswith((".xls", ".ods", ".numbers")):
        raise BadInput(f"Redraft cannot read {name}. Save it as XLSX or CSV.")
    best: tuple[int, int, Grid] = (0, 0, [])
    for grid in _tabs(name, data) if data.startswith(b"PK\x03\x04") else _splittings(name, data):
        for at, row in enumerate(grid[:_ROWS_ABOVE_HEADER]):
            if (found := len({column_name(cell) for cell in row}.intersection(known)) + also(row)) > best[0]:
                best = found, at, grid
    found, at, grid = best
    if not found:
        raise BadInput(f"{name} has no header row with a column such as {', '.join(islice(known, 8))}.")
    rows = {number: row for number, row in enumerate(grid[at + 1 :], at + 2) if row and row != grid[at]}
    width = max(map(len, [grid[at], *rows.values()]))
    if len(grid) > MAX_ROWS or width > MAX_COLUMNS:
        raise BadInput(f"{name} is over the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns.")
    return Sheet(_padded(grid[at], width), {number: _padded(row, width) for number, row in rows.items()})


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))


def _trimmed(cells: list[str]) -> list[str]:
    row = [cell.strip() for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row


def _splittings(name: str, data: bytes) -> Iterator[Grid]:
    text = file_text(name, data)
    # A spreadsheet also saves the empty rows that were only formatted.
    if (end := text.find("\n", len(text.rstrip(f"{_SEPARATORS} \r\n")))) >= 0:
        text = text[: end + 1]
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        try:
            yield [_trimmed(row) for row in islice(reader, MAX_ROWS + 1)]
        except csv.Error as error:
            raise BadInput(f"{name}, line {reader.line_num}, cannot be read: {error}.") from None


def _tabs(name: str, data: bytes) -> list[Grid]:
    """The library lists the tabs and their styles. It would take ten times as long to read their cells."""
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.styles.stylesheet import apply_stylesheet

    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise BadInput(f"{name} unpacks to over the limit of {MAX_UNPACKED_BYTES // 2**20} MB.")
        # The library warns of each feature of a workbook that it passes over.
        with warnings.catch_warnings(action="ignore"):
            book = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
            book.read_manifest()
            book.read_strings()
            book.read_workbook()
            apply_stylesheet(book.archive, book.wb)
            shown = [part.target for tab, part in book.parser.find_sheets() if tab.state == "visible"]
        return [_cells(book.archive.open(path), book) for path in shown if path in book.valid_files]
    except BadInput:
        raise
    except Exception as error:  # The library has no one error for a damaged file.
        raise BadInput(f"{name} is no workbook, or is damaged. Save it again as XLSX or CSV.") from error


def _cells(tab: IO[bytes], book: Any) -> Grid:
    """Up to one row and column past the limits. A cell merged over several rows stands in each of them."""
    from lxml import etree
    from openpyxl.utils import column_index_from_string, range_boundaries

    grid: Grid = []
    merged, number = [], 0
    for _, element in etree.iterparse(tab, tag=("{*}row", "{*}mergeCell"), resolve_entities=False):
        if span := element.get("ref"):
            merged.append(span)
        else:
            row, column = list[str](), 0
            for cell in element:
                letters = cell.get("r", "").rstrip(digits)
                column = column_index_from_string(letters) if letters else column + 1
                if len(cell) and (text := _cell_text(cell, book).strip()):
                    row += [""] * (min(column, MAX_COLUMNS + 1) - 1 - len(row)) + [text]
            number = max(int(float(element.get("r", 0))), number + 1)
            # Empty rows that were only formatted may reach to the end of the tab.
            if row or number > _LAST_ROW_OF_A_TAB:
                grid += [[] for _ in range(min(number - 1, MAX_ROWS) - len(grid))] + [row]
        if max(len(grid), len(merged)) > MAX_ROWS:
            break
        element.clear()
        if (parent := element.getparent()) is not None and (previous := element.getprevious()) is not None:
            parent.remove(previous)
    for left, top, _, bottom in map(range_boundaries, merged):
        rows = grid[top - 1 : bottom] if top else []
        if left and rows and len(rows[0]) >= left:
            for row in filter(None, rows):
                row[:] = _padded(row, left)
                row[left - 1] = rows[0][left - 1]
    return grid


def _cell_text(cell: Any, book: Any) -> str:
    """A formula gives the value that was saved with it, and a number that is shown as a date that date."""
    kind, value = cell.get("t", "n"), cell[-1]
    if kind == "inlineStr":
        # The text stands alone or in styled runs. A guide to its sound may follow.
        is_alone = len(value) == 1 and not len(value[0])
        parts = value if is_alone else [*value.iterfind("{*}t"), *value.iterfind("{*}r/{*}t")]
        return "".join(part.text or "" for part in parts)
    if not (text := value.text if value.tag.endswith("}v") else cell.findtext("{*}v")):
        return ""
    if kind == "s":
        return str(book.shared_strings[int(text)])
    if kind != "n":
        return str(text == "1" if kind == "b" else text)
    number = int(text) if text.lstrip("-").isdecimal() else float(text)
    if (style := int(cell.get("s", 0))) in book.wb._date_formats:
        from openpyxl.utils.datetime import from_excel

        with suppress(OverflowError, ValueError):
            return str(from_excel(number, book.wb.epoch, timedelta=style in book.wb._timedelta_formats))
    return str(number)
