"""A blueprint from a CSV, XLSX or YAML file, or from cells that were typed."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path

import yaml
from pydantic import ValidationError

from redraft.errors import BadInput, wording
from redraft.jobs.request import MAX_QUESTIONS
from redraft.languages import in_any_language
from redraft.languages.cues import RequestCues
from redraft.questions.blueprint import Row
from redraft.questions.draft import Level, QuestionType
from redraft.questions.points import read_points
from redraft.questions.types import TYPES
from redraft.sheets import column_name, file_bytes, file_text, read_sheet

MAX_YAML_BYTES = 256 * 1024
_CUES = in_any_language(RequestCues())
_LEVELS = {Level.REMEMBER: _CUES.remember, Level.UNDERSTAND: _CUES.understand, Level.APPLY: _CUES.apply}
_ALL_POINTS = "total points"
_OTHER_NAMES = {
    "topic": "topics, subject, content, 主題, 主题, 주제",
    "pages": "page, slides, 頁, 页, 頁碼, 页码, 쪽, 페이지",
    "material": "materials, file, 教材, 檔案, 文件, 자료, 파일",
    "objective": "objectives, learning objective, learning outcome, 學習目標, 学习目标, 학습 목표",
    "type": "types, format, question type, item type, 題型, 题型, 유형",
    "level": "cognitive level, bloom, bloom level, bloom s level, 層次, 层次, 수준",
    "count": "questions, items, number of questions, no of questions, 題數, 题数, 문항 수",
    "points": "marks, points each, points per question, marks each, 配分, 分值, 배점",
    _ALL_POINTS: "total marks",
}
_COLUMNS = {name: name for name in _OTHER_NAMES} | {
    other: name for name, others in _OTHER_NAMES.items() for other in others.split(", ")
}
_PARTS = ("chapter", "unit", "week", "lesson", "module", "lecture")
Cells = dict[str, str]
LevelCounts = list[tuple[Level, int]]
Table = list[tuple[int, Cells, LevelCounts]]
"""Each row's number in the file, its cells, and how its count is shared among the columns for levels."""


def read_blueprint(path: Path, notify: Callable[[str], object] = lambda _: None) -> list[Row]:
    """Raises BadInput, which names the row. `notify` is told of columns that are passed over."""
    return blueprint_in(path.name, file_bytes(path), notify)


def blueprint_in(name: str, data: bytes, notify: Callable[[str], object] = lambda _: None) -> list[Row]:
    is_yaml = name.lower().endswith((".yaml", ".yml", ".json"))
    table = _yaml_cells(name, data) if is_yaml else _sheet_cells(name, data, notify)
    rows: list[Row] = []
    for number, cells, by_level in table:
        try:
            if _is_total(cells):
                _check_total(cells, rows, notify)
            elif (number == table[-1][0] and _is_bare_sum(cells, rows)) or _may_be_total(cells, rows):
                raise BadInput("It looks like a total. Write only “Total” or “Subtotal”, or give it a type.")
            elif cells.get("count") != "0":
                rows += _rows_of(cells, by_level)
        except BadInput as error:
            raise BadInput(f"{name}, row {number}: {error}") from None
    if not 1 <= (total := sum(row.count for row in rows)) <= MAX_QUESTIONS:
        raise BadInput(f"{name} asks for {total} questions. Ask for 1 to {MAX_QUESTIONS}.")
    return rows


def named_cells(pairs: list[tuple[str, str]]) -> Cells:
    """The cells that hold something, under the columns' own names. Raises BadInput."""
    cells: Cells = {}
    for given, text in pairs:
        if not (column := _COLUMNS.get(column_name(given))):
            raise BadInput(f"There is no column {given[:40]!r}. Choose from: {', '.join(Row.model_fields)}.")
        if text.strip(" -–—") and cells.setdefault(column, text.strip()) != text.strip():
            raise BadInput(f"{column} is given twice.")
    return cells


def row_of(cells: Mapping[str, str]) -> Row:
    """Raises BadInput."""
    fields: dict[str, object] = {name: text for name, text in cells.items() if name != _ALL_POINTS}
    fields["count"] = count = _count(cells.get("count", ""))
    if "type" in cells:
        fields["type"] = _type(cells["type"])
    if "level" in cells:
        fields["level"] = _level(cells["level"])
    if "points" in cells:
        fields["points"] = _points(cells["points"])
    if _ALL_POINTS in cells:
        whole = _points(cells[_ALL_POINTS])
        each = _points(cells["points"]) if "points" in cells else round(whole / count, 2)
        if abs(each * count - whole) > 0.001 and "points" not in cells:
            raise BadInput(
                f"{whole:g} points cannot be shared evenly among {count} questions. Split the row."
            )
        if abs(each * count - whole) > 0.001:
            raise BadInput(f"{count} questions of {each:g} points do not make {whole:g} points.")
        fields["points"] = each
    if re.match(r"\d{4}-\d\d-\d\d|\d\d?-[A-Z][a-z]{2}$|[A-Z][a-z]{2}-\d\d$", cells.get("pages", "")):
        raise BadInput(f"The spreadsheet made a date of the pages ({cells['pages'][:10]}). Write “p. 3-10”.")
    try:
        return Row.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        said = re.sub("^(?=at (most|least) )", "should have ", wording(problem).removeprefix("String "))
        message = " ".join([*map(str, problem["loc"]), said])
        raise BadInput(f"{message[0].upper()}{message[1:]}.") from None


def _rows_of(cells: Cells, by_level: LevelCounts) -> list[Row]:
    """A row's total points are shared among the questions of all its levels."""
    whole = row_of(cells)
    each = {column: text for column, text in cells.items() if column != _ALL_POINTS}
    each |= {"points": f"{whole.points:g}"} if whole.points else {}
    return [row_of(each | {"level": level, "count": str(count)}) for level, count in by_level] or [whole]


def _count(text: str) -> int:
    whole = re.fullmatch(r"(\d{1,9})(?:[.,]00?)?", text)
    if not (whole and int(whole[1])):
        raise BadInput(
            f"The count should be a whole number from 1, not {repr(text[:40]) if text else 'empty'}."
        )
    return int(whole[1])


def _points(text: str) -> float:
    return read_points(re.sub(rf"(?i) ?{_CUES.marks}$", "", unicodedata.normalize("NFKC", text)))


def _type(text: str) -> QuestionType:
    name = column_name(text)
    for kind, each in TYPES.items():
        names = map(column_name, [kind, each.flag, each.label, *each.headings.values()])
        words = f"(?:{each.request_words}|{each.counted_words})(?: ?{_CUES.questions})?"
        if name in names or re.fullmatch(words, name) or re.fullmatch(words, text.lower()):
            return kind
    raise BadInput(
        f"There is no type {text[:40]!r}. Choose from: {', '.join(e.flag for e in TYPES.values())}."
    )


def _level(text: str) -> Level:
    for level, words in _LEVELS.items():
        if re.fullmatch(words, column_name(text)):
            return level
    raise BadInput(f"There is no level {text[:40]!r}. Choose from: {', '.join(Level)}.")


def _is_total(cells: Cells) -> bool:
    words = [text for column, text in cells.items() if column not in ("count", "points", _ALL_POINTS)]
    return bool(words) and all(re.fullmatch(_CUES.sum_row, column_name(text)) for text in words)


def _is_bare_sum(cells: Cells, above: list[Row]) -> bool:
    bare = cells.keys() <= {"count", "points", _ALL_POINTS}
    return bare and len(above) > 1 and cells.get("count") == str(sum(row.count for row in above))


def _may_be_total(cells: Cells, above: list[Row]) -> bool:
    """“Cells total” with the sum of the rows before it may be a total, or a topic."""
    named = any(re.fullmatch(_CUES.sum_row, word) for word in column_name(cells.get("topic", "")).split())
    sums = {str(sum(row.count for row in above[start:])) for start in range(len(above) - 1)}
    return named and "type" not in cells and cells.get("count") in sums


def _check_total(cells: Cells, above: list[Row], notify: Callable[[str], object]) -> None:
    """A total is of all the rows above it, and a subtotal of the last few."""
    is_part = any(re.match(_CUES.subtotal, column_name(text)) for text in cells.values())
    runs = [above[start:] for start in range(len(above))] if is_part else [above]
    sums = [sum(row.count for row in run) for run in runs] or [0]
    if "count" in cells and (stated := _count(cells["count"])) not in sums:
        raise BadInput(f"The total is {stated} questions, but the rows above it have {sums[0]}.")
    points = cells.get(_ALL_POINTS) or cells.get("points")
    if points and not is_part and all(row.points for row in above):
        whole = round(sum((row.points or 0) * row.count for row in above), 2)
        if _points(points) == whole:
            return
        if _ALL_POINTS not in cells and _points(points) == round(sum(row.points or 0 for row in above), 2):
            notify(f"`points` is for each question, so the exam has {whole:g} points, not {points}.")
        else:
            raise BadInput(
                f"The total is {points} points, but the rows above it make {whole:g}, since `points` is for "
                "each question. Correct the total, or head the column “total points”."
            )


def _sheet_cells(name: str, data: bytes, notify: Callable[[str], object]) -> Table:
    sheet = read_sheet(name, data, [*_COLUMNS, *_PARTS, *Level])
    headings = [column_name(heading) for heading in sheet.header]
    columns = [_COLUMNS.get(heading) for heading in headings]
    parts = [at for at, heading in enumerate(headings) if heading in _PARTS]
    # A table of specifications may have a column of counts for each level, and their sum beside them.
    levels = {
        at: level for at, each in enumerate(headings) for level in Level if re.fullmatch(_LEVELS[level], each)
    }
    if "count" not in columns and not levels:
        raise BadInput(f"{name} has no column `count`, which says how many questions each row gets.")
    for at, heading in enumerate(sheet.header):
        known = columns[at] or at in parts or at in levels or (levels and _is_total({"": heading}))
        if not known and heading and any(row[at] for row in sheet.rows.values()):
            missing = [column for column in Row.model_fields if column not in columns]
            if meant := get_close_matches(headings[at], missing, 1, 0.75):
                raise BadInput(f"{name} has a column {heading[:40]!r}. Call it {meant[0]}, or remove it.")
            notify(f"The column {heading[:40]!r} of {name} is no part of a blueprint, and is passed over.")
    last = max(at for at, heading in enumerate(sheet.header) if heading)
    table = []
    for number, row in sheet.rows.items():
        try:
            if any(row[last + 1 :]):
                raise BadInput("It has more cells than the header. Put a text with a comma in quotes.")
            cells = named_cells([(column, text) for column, text in zip(columns, row, strict=True) if column])
            by_level = [(level, _count(row[at])) for at, level in levels.items() if row[at].strip(" -–—0.,")]
        except BadInput as error:
            raise BadInput(f"{name}, row {number}: {error}") from None
        # "Total" may stand in a column that is passed over.
        if _is_total({"": row[0]}) and not columns[0]:
            cells["topic"] = row[0]
        else:
            cells |= _within(cells, [(headings[at], row[at]) for at in parts if row[at]])
        if by_level:
            stated, cells["count"] = cells.get("count", ""), str(sum(count for _, count in by_level))
            if stated.isdecimal() and stated != cells["count"]:
                raise BadInput(
                    f"{name}, row {number}: The count is {stated[:40]}, but its levels have {cells['count']}."
                )
        if cells and (not levels or "count" in cells):
            table.append((number, cells, by_level))
    return table


def _within(cells: Cells, parts: list[tuple[str, str]]) -> Cells:
    """A column such as `Chapter` narrows the topic by its number, or gives the topic by its title."""
    for kind, text in parts[:1]:
        if not re.fullmatch(rf"(?i)(?:{kind} ?)?\d[\d., –-]*", text):
            return {"topic": cells.get("topic", text)}
        part = text if text[0].isalpha() else f"{kind} {text}"
        return {"topic": f"{cells['topic']} in {part}" if "topic" in cells else part}
    return {}


def _yaml_cells(name: str, data: bytes) -> Table:
    if len(data) > MAX_YAML_BYTES:
        raise BadInput(f"{name} is over the limit of {MAX_YAML_BYTES // 1024} kB.")
    try:
        # This loader leaves every value as text, so a topic may be `No` or `1.10`.
        rows = yaml.load(file_text(name, data), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise BadInput(f"{name} is not valid YAML: {' '.join(str(error).split())[:300]}") from None
    if isinstance(rows, dict) and len(rows) == 1:
        (rows,) = rows.values()
    if not isinstance(rows, list):
        raise BadInput(f"{name} should be a list of rows, such as `- {{topic: tides, count: 5}}`.")
    table: Table = []
    for number, row in enumerate(rows, 1):
        try:
            if not (isinstance(row, dict) and all(isinstance(value, str) for value in row.values())):
                raise BadInput("Write it like `- {topic: tides, pages: 3-10, count: 5}`.")
            cells = named_cells([each for each in row.items() if each[1] not in ("null", "~")])
            table.append((number, cells, []))
        except BadInput as error:
            raise BadInput(f"{name}, row {number}: {error}") from None
    return table
