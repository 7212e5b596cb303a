"""The items that feedback names by number: "question 3", "Q2 and 4", "the last two"."""

import re

from redraft.languages import LANGUAGES, NUMBER, in_any_language, value_of
from redraft.languages.cues import MentionCues
from redraft.languages.language import any_of

_LONGEST_RANGE = 200
_ORDINALS = {word: value for language in LANGUAGES for word, value in language.ordinals.items()}
_CUES = in_any_language(
    MentionCues(digits=r"(?<![\d.])\d{1,3}(?!\d|[.,]\d{3}|\.\d)", to="[-–~]", few=r"\d{1,2}")
)
_ENDS = f"(?P<first>{_CUES.first})|{_CUES.last}"
_TOKEN = rf"(?P<to>{_CUES.to})|(?P<nth>{any_of(_ORDINALS)}|\d+){_CUES.after_ordinal}?|{NUMBER}"


def read_mentions(text: str) -> tuple[list[int], str]:
    """The numbers named in lower-case text, and the text with `¤` in place of each mention."""
    items: list[int] = []

    def end(match: re.Match[str]) -> str:
        count = value_of([*filter(None, match.groups())][-1])
        items.extend(range(1, count + 1) if match["first"] else range(-count, 0))
        return "¤"

    def named(match: re.Match[str]) -> str:
        items.extend(_numbers(match[0]))
        return "¤"

    for language in LANGUAGES:
        text = language.hide_numbers(text)
    rest = re.sub(_CUES.named, named, re.sub(_ENDS, end, text))
    return list(dict.fromkeys(item for item in items if item)), rest


def _numbers(mention: str) -> list[int]:
    numbers: list[int] = []
    ranging = False
    for token in re.finditer(_TOKEN, re.sub(r"(?<=\d) ?-", "~", mention)):
        if token["to"]:
            ranging = True
            continue
        value = _ORDINALS.get(token["nth"]) or value_of(token["nth"] or token[0])
        if ranging and numbers and 0 < value - numbers[-1] <= _LONGEST_RANGE:
            numbers.extend(range(numbers[-1] + 1, value))
        numbers.append(value)
        ranging = False
    return numbers
