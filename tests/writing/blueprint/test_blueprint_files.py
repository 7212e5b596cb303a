import io
from datetime import date

import pytest
from openpyxl import Workbook

from redraft.errors import BadInput
from redraft.questions.blueprint import Row
from redraft.sheets import MAX_BYTES, MAX_ROWS
from redraft.writing.blueprint.files import blueprint_in
from starter.cli.flags import blueprint_of

ROWS = [
    Row(topic="tides, waves", pages="3-10", type="multiple_choice", level="remember", count=4, points=1.5),
    Row(topic="Total internal reflection", type="essay", count=2, points=5),
]
CLEAN = """topic,pages,type,level,count,points
"tides, waves",3-10,mc,remember,4,1.5
Total internal reflection,,essay,,2,5
"""
SAVED = """\ufeffMidterm blueprint;;;;;\r
;;;;;\r
 Topic ;PAGES;Question type;Level;No. of questions;Marks;\r
tides, waves;pp. 3–10;Multiple Choice;Recall;4,0;1,5;\r
;;;;;\r
Waves;;mc;;0;1\r
Total internal reflection;-;Essays;;2;5 pts\r
TOTAL;;;;6;16\r
"""
YAML = """rows:
  - {topic: "tides, waves", pages: 3-10, type: mc, level: remember, count: 4, points: 1.5}
  - {Topic: Total internal reflection, type: essay, level: null, count: 2, total points: 10}
"""


def workbook(*rows, merged=None):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["Notes for myself"])
    tab = book.create_sheet()
    for row in rows:
        tab.append(row)
    if merged:
        tab.merge_cells(merged)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.csv", CLEAN), ("a.CSV", SAVED), ("a.tsv", SAVED.replace(";", "\t")), ("a.yml", YAML)],
)
def test_a_blueprint_as_people_save_it_reads_like_a_clean_one(name, text):
    assert blueprint_in(name, text.encode()) == ROWS


def test_flags_give_the_same_rows():
    typed = [
        "topic=tides, waves,pages=3-10,type=mc,level=remember,count=4,points=1.5",
        "topic=Total internal reflection, type=essay, count=2, points=5",
    ]

    assert blueprint_of(None, typed) == ROWS


def test_a_merged_cell_of_a_workbook_holds_for_each_of_its_rows():
    data = workbook(
        ["Midterm"], ["主題", "題型", "題數"], ["潮汐", "選擇題", 4], [None, "申論", 2.0], merged="A3:A4"
    )

    assert blueprint_in("a.xlsx", data) == [
        Row(topic="潮汐", type="multiple_choice", count=4),
        Row(topic="潮汐", type="essay", count=2),
    ]


def test_a_total_that_only_adds_up_the_column_of_points_changes_no_row():
    said = []

    assert blueprint_in("a.csv", f"{CLEAN}Total,,,,6,6.5".encode(), said.append) == ROWS
    assert said == ["`points` is for each question, so the exam has 16 points, not 6.5."]


def test_a_row_s_count_and_total_points_are_of_all_its_levels_together():
    sheet = b"topic,remember,apply,count,total points\na,2,1.0,3,6\nb,0,2,,5\nc,,,1,4\nTotal,,,6,15"

    assert [(row.topic, row.level, row.count, row.points) for row in blueprint_in("a.csv", sheet)] == [
        ("a", "remember", 2, 2),
        ("a", "apply", 1, 2),
        ("b", "apply", 2, 2.5),
        ("c", None, 1, 4),
    ]


def test_a_column_of_notes_is_passed_over_aloud():
    said = []

    assert blueprint_in("a.csv", b"No,count,Notes\n1,3,hard\nTotal,3,", said.append) == [Row(count=3)]
    assert ["'No'" in said[0], "'Notes'" in said[1]] == [True, True]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Title\ntype,count\nmc,1\n\nriddle,2", "row 5: There is no type 'riddle'"),
        (b"level,count\nanalyse,2", "row 2: There is no level 'analyse'"),
        (b"type,level,count\nnumeric,remember,2", "row 2: A numeric question is always at the level apply"),
        (b"topic,count\na,2\nb,3\nTotal,6", "row 4: The total is 6 questions, but the rows above it have 5"),
        (b"topic,count,points\na,2,4\nb,3,6\nTotal,5,11", "row 4: The total is 11 points, but .* make 26"),
        (b"topic,count\na,2\nb,3\n,5", "row 4: It looks like a total"),
        (b"topic,remember,apply\na,2,1\nb,1,1\n,3,2", "row 4: It looks like a total"),
        (b"topic,remember,apply\na,2,1\nTotal,2,2", "row 3: The total is 4 questions"),
        (b"remember,apply,count\n2,1,4", "row 2: The count is 4, but its levels have 3"),
        (b"count,points,total points\n2,2,5", "row 2: 2 questions of 2 points do not make 5"),
        (b"topic,count\na,", "row 2: The count should be a whole number from 1, not empty"),
        (b"topic,count\na,2.5", "row 2: The count should be"),
        (b"count,points\n2,1,5", "row 2: It has more cells than the header"),
        (b"pages,count\n9-3,1", "row 2: Pages should run upwards"),
        (b"topic,levl,count\na,apply,1", "'levl'. Call it level"),
        (b"topic,type\na,mc", "no column `count`"),
        (b"count\n150\n51", "201 questions"),
        (b"", "no header row"),
        ("topic,count\né,1".encode("cp1252"), "not UTF-8"),
        (b"PK\x03\x04broken", "damaged"),
        pytest.param(workbook(["pages", "count"], [date(2026, 3, 10), 1]), "made a date", id="date"),
        pytest.param(b"count\n" + b"1\n" * MAX_ROWS, "over the limit", id="rows"),
        pytest.param(b" " * (MAX_BYTES + 1), "over the limit", id="bytes"),
    ],
)
def test_a_bad_blueprint_is_refused_with_its_row(data, message):
    with pytest.raises(BadInput, match=message):
        blueprint_in("a.csv", data)


@pytest.mark.parametrize(
    ("sheet", "rows"),
    [
        ("Topic,Count\nx,3\ny,2\nTotal for the exam,5", [("x", None, 3), ("y", None, 2)]),
        ("Topic,Count\nx,3\ny,2\nChapter 1 total,5\nz,1", [("x", None, 3), ("y", None, 2), ("z", None, 1)]),
        (
            "Chapter,Topic,Count\n1,,1\n3,tides,4\nTotal,,5",
            [("chapter 1", None, 1), ("tides in chapter 3", None, 4)],
        ),
        ("Unit,Count\nCells,2", [("Cells", None, 2)]),
        (
            "Topic,Remember,Understand,Apply,Total\nx,2,,1,3\ny,0,1,-,1\nTotal,2,1,1,4",
            [("x", "remember", 2), ("x", "apply", 1), ("y", "understand", 1)],
        ),
    ],
)
def test_totals_chapters_and_a_column_for_each_level_are_read_as_meant(sheet, rows):
    notices = []
    read = blueprint_in("plan.csv", sheet.encode(), notices.append)
    assert ([(row.topic, row.level, row.count) for row in read], notices) == (rows, [])


def test_a_row_that_may_be_a_total_or_a_topic_is_refused():
    with pytest.raises(BadInput, match="row 4: It looks like a total"):
        blueprint_in("plan.csv", b"Topic,Count\nx,3\ny,2\nCells total,5\nz,1")
