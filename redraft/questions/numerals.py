"""Numbers as people write them: 1,250.5 with a decimal point, and 1.250,5 with a decimal comma."""

import re
from collections.abc import Sequence

from redraft.languages import told_language
from redraft.languages.identifying import has_decimal_comma

POINT, COMMA = ".", ","

_NUMERAL = re.compile(r"(?<!\d)\d++(?:(?:[.,]|\{,\})\d++|[ \xa0\u2009\u202f]\d{3}(?!\d))*+")
_FORMS = {
    mark: re.compile(rf"([1-9]\d{{0,2}}(?:[{between_thousands}\s]\d{{3}})+|\d+)(?:[{mark}](\d+))?")
    for mark, between_thousands in ((POINT, COMMA), (COMMA, POINT))
}


def readings(numeral: str) -> dict[str, str]:
    """As plain digits with a point, by each decimal mark that it can be read with."""
    return {
        mark: re.sub(r"\D", "", match[1]) + (f".{match[2]}" if match[2] else "")
        for mark, form in _FORMS.items()
        if (match := form.fullmatch(numeral.replace("{,}", ",")))
    }


def with_points(text: str, mark: str) -> str:
    """With each number that fits the decimal mark as plain digits with a point."""
    return _NUMERAL.sub(lambda numeral: readings(numeral[0]).get(mark, numeral[0]), text)


def ambiguous(text: str) -> str:
    """The first number, such as 1,250, whose value depends on the decimal mark."""
    return next((each for each in _NUMERAL.findall(text) if len(set(readings(each).values())) > 1), "")


def shown_mark(text: str) -> str | None:
    """The decimal mark, if the text's own numbers show it, as 2,5 does."""
    marks = _shown_marks(text)
    return marks.pop() if len(marks) == 1 else None


def stem_mark(stem: str) -> str | None:
    """The decimal mark of a question's language and numbers. None if they do not tell, or disagree."""
    marks, language = _shown_marks(stem), told_language(stem)
    if language and (mark := language_mark(language)):
        marks.add(mark)
    return marks.pop() if len(marks) == 1 else None


def language_mark(language: str) -> str | None:
    # Spain writes 1.250,5 and Mexico 1,250.5.
    return None if language.partition("-")[0] == "es" else COMMA if has_decimal_comma(language) else POINT


def possible_marks(answer: str, usual: str | None) -> list[str]:
    """People and spreadsheets use both marks anywhere, but the `usual` one never parts thousands."""
    return [usual] if usual and usual in ambiguous(answer) else [POINT, COMMA]


def options_with_points(options: Sequence[str], stem: str) -> list[str]:
    """All are read with one decimal mark: their own, or else the question's."""
    together = "\n".join(options)
    mark = shown_mark(together) or (stem_mark(stem) if ambiguous(together) else None)
    return [with_points(option, mark or POINT) for option in options]


def _shown_marks(text: str) -> set[str]:
    return {mark for each in map(readings, _NUMERAL.findall(text)) if len(each) == 1 for mark in each}
