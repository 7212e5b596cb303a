"""A sheet with a question in each row."""

import re
from contextlib import suppress
from string import ascii_lowercase, ascii_uppercase

from redraft.errors import BadInput
from redraft.exchange.check.readers.answers import without_labels
from redraft.exchange.check.readers.entries import Entries
from redraft.exchange.check.readers.entry import Entry, Unreadable, lettered
from redraft.exchange.check.readers.typed_keys import set_key
from redraft.questions.options import scattered, truth_value
from redraft.questions.types import TYPES
from redraft.sheets import column_name, read_sheet

_NAMES = {
    "question": "question,question text,questions,stem,prompt,題目,题目,題幹,题干,문제",
    "answer": "answer,answers,correct answer,correct answers,correct,correct option,right answer,key,"
    "answer key,答案,正確答案,正确答案,정답",
    "options": "options,choices,選項,选项,보기",
    "type": "type,question type,題型,题型,유형",
    "points": "points,point,marks,mark,score,配分,分值,배점",
    "explanation": "explanation,feedback,rationale,解析,해설",
    "tags": "tags,tag",
    "topic": "topic,category",
    "name": "name,title",
    "id": "id,idnumber,question id",
    "number": "number,no,nr,question number,題號,题号,번호",
}
_LETTERS = {
    f"{word}{space}{label}".strip(): letter.upper()
    for word in ("", "option", "choice", "answer", "選項", "选项", "보기")
    for space in ("", " ")
    for at, letter in enumerate(ascii_lowercase, 1)
    for label in (letter, at)
    if word or label == letter
}
# The names come last, or "Options" would be option S.
_COLUMNS = _LETTERS | {name: column for column, names in _NAMES.items() for name in names.split(",")}
_UNSEEN = str.maketrans("\xa0", " ", "\r\x00")
_WRONG = re.compile(r"(?:distractor|(?:wrong|incorrect)(?: answer| option)?) ?\w?")
_TYPES = {column_name(name): kind for kind, each in TYPES.items() for name in (kind, each.flag, each.label)}


def read(entries: Entries, data: bytes) -> None:
    sheet = read_sheet(entries.file, data, _COLUMNS)
    names = [column_name(heading) for heading in sheet.header]
    columns = ["wrong" if _WRONG.fullmatch(name) else _COLUMNS.get(name, "") for name in names]
    if "question" not in columns:
        raise BadInput(f"{entries.file} has no column named Question. Give the questions' column that name.")
    for at, (heading, column) in enumerate(zip(sheet.header, columns, strict=True)):
        if column not in ("", "wrong") and column in columns[:at]:
            first = sheet.header[columns.index(column)]
            raise BadInput(f"{entries.file}: the columns “{first}” and “{heading}” mean the same. Keep one.")
        if not column and heading != "#" and any(row[at] for row in sheet.rows.values()):
            entries.leave_out(f"Column {at + 1} (“{heading[:50]}”) was left out: Redraft does not know it.")
    rows = {
        number: [(column, cell.translate(_UNSEEN)) for column, cell in zip(columns, row, strict=True)]
        for number, row in sheet.rows.items()
    }
    # Beside a column "Option 0", the numbers are the columns' own.
    is_named = any(re.fullmatch(r"(?:option|choice|answer) ?0", name) for name in names)
    zero, top = (None, None) if is_named else _ends({number: dict(cells) for number, cells in rows.items()})
    doubt = f"row {zero} counts the options from 0, but row {top} from 1" if zero and top else ""
    if zero and not top:
        entries.leave_out(f"Row {zero} has the key 0, so all keys were counted from 0: 0 is A, and 1 is B.")
    for number, cells in rows.items():
        with entries.next(f"Row {number}") as entry:
            row, cause = dict(cells), ""
            if zero and (places := _places(row)):
                if doubt or row["answer"] in _options(row).values() or max(places) >= len(ascii_uppercase):
                    cause = doubt or f"row {zero} counts from 0, and “{row['answer'][:40]}” may be no place"
                row["answer"] = "" if cause else ", ".join(ascii_uppercase[place] for place in places)
            _read_row(entry, row, [cell for column, cell in cells if column == "wrong" and cell])
            if cause:
                entry.unset_key(f"{cause}. Give it as a letter")


def _options(row: dict[str, str]) -> dict[str, str]:
    if listed := row.get("options"):
        separator = next((sign for sign in "\n|" if sign in listed), ";")
        return without_labels(lettered([text.strip() for text in listed.split(separator) if text.strip()]))
    return {letter: row[letter] for letter in ascii_uppercase if row.get(letter)}


def _places(row: dict[str, str]) -> list[int]:
    """The key's numbers, if they may be places among options. Beside True and False, 0 may be False."""
    key = row.get("answer", "")
    with suppress(Unreadable):
        if re.fullmatch(r"\d\d?(?:[\s,;]+\d\d?)*", key) and not all(map(truth_value, _options(row).values())):
            return [int(place) for place in re.findall(r"\d+", key)]
    return []


def _ends(rows: dict[int, dict[str, str]]) -> tuple[int | None, int | None]:
    """The first row whose key only fits counting from 0, and the first that only fits counting from 1."""
    zero = top = None
    for number, row in rows.items():
        if (places := _places(row)) and row["answer"] not in (options := _options(row)).values():
            zero = zero or (number if 0 in places else None)
            top = top or (number if ascii_uppercase.index(max(options)) + 1 in places else None)
    return zero, top


def _read_row(entry: Entry, row: dict[str, str], wrong: list[str]) -> None:
    entry.text, key = row["question"], row.get("answer", "")
    if not entry.text.strip("`"):
        raise Unreadable("it has no question")
    if column_name(entry.text) in ("total", "sum", "合計", "合计", "합계") and not _options(row):
        raise Unreadable("it is a total, not a question")
    entry.name, entry.idnumber, entry.notes = (row.get(name, "") for name in ("name", "id", "explanation"))
    entry.tags = [tag.strip() for tag in re.split("[,;]", row.get("tags", ""))]
    entry.number = int(row["number"]) if re.fullmatch(r"\d{1,9}", row.get("number", "")) else None
    entry.fields["topic"] = row.get("topic", "")
    entry.worth(row.get("points"))
    options = _options(row)
    if wrong and key:
        # The key would otherwise always stand first.
        options, letters = scattered(list(lettered([key, *wrong]).values()), entry.text)
        key = letters[0]
    set_key(entry, options, key, _TYPES.get(column_name(row.get("type", ""))))
