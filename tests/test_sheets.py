import io
from datetime import date

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from redraft.errors import BadInput
from redraft.sheets import read_sheet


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


@pytest.mark.parametrize("far", ["XFD2", "A1048576"])
def test_a_cell_past_the_limits_is_refused(far):
    book = Workbook()
    book.active["A1"], book.active[far] = "Name", "x"

    with pytest.raises(BadInput, match="over the limit"):
        read_sheet("a.xlsx", saved(book), ["name"])
