import io
from datetime import date
from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from redraft.errors import BadInput
from redraft.sheets import MAX_ROWS, read_sheet
from tests.materials.test_course_zip import zipped


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbooks_cells_are_read_as_they_are_shown():
    book = Workbook()
    book.active.append(["Name", "Hidden"])
    book.active.sheet_state = "hidden"
    tab = book.create_sheet()
    book.active = tab
    tab.append(["Name", "When", "Mark"])
    tab.append([CellRichText("H", TextBlock(InlineFont(b=True), "2O")), date(2026, 3, 4), 2.5])
    tab.append([None, True, 3, "=C2+C3"])
    tab["C5"] = " last "
    tab.merge_cells("A2:A3")

    assert read_sheet("a.xlsx", saved(book), ["name"]).rows == {
        2: ["H2O", "2026-03-04 00:00:00", "2.5"],
        3: ["H2O", "True", "3"],
        5: ["", "", "last"],
    }


def test_shared_strings_and_cells_that_name_no_place_are_read():
    with ZipFile(io.BytesIO(saved(Workbook()))) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    space = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        "<Override", f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/><Override', 1
    )
    parts["xl/sharedStrings.xml"] = f"<sst {space}><si><t>Kim</t></si><si><t>Name</t></si></sst>"
    parts["xl/worksheets/sheet1.xml"] = (
        f'<worksheet {space}><sheetData><row><c t="s"><v>1</v></c></row><row><c t="s"><v>0</v></c><c/>'
        '<c><f>1+2</f><v>3</v></c><c t="str"><f>"B"</f><v>B</v></c></row></sheetData></worksheet>'
    )

    assert read_sheet("a.xlsx", zipped(parts), ["name"]).rows == {2: ["Kim", "", "3", "B"]}


@pytest.mark.parametrize("far", ["XFD2", "A1048576"])
def test_a_cell_past_the_limits_is_refused(far):
    book = Workbook()
    book.active["A1"], book.active[far] = "Name", "x"

    with pytest.raises(BadInput, match="over the limit"):
        read_sheet("a.xlsx", saved(book), ["name"])


def test_empty_rows_at_the_end_count_towards_no_limit():
    book = Workbook()
    for row in (["Name", "Mark"], ["A", 1], [None, 2]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.row_dimensions[2**20].height = 13
    typed = b"Name,Mark\r\nA,1\r\nA,2\r\n" + b",\r\n" * MAX_ROWS

    for data in (saved(book), typed):
        assert read_sheet("a", data, ["name"]).rows == {2: ["A", "1"], 3: ["A", "2"]}
    book.active.cell(MAX_ROWS + 5, 1, "B")
    for data in (saved(book), typed + b"B,3"):
        with pytest.raises(BadInput, match="over the limit"):
            read_sheet("a", data, ["name"])
