"""Which languages and texts run from right to left."""

import unicodedata
from functools import cache

from redraft.languages.language import subtags_of
from redraft.markup import Kind, without

_RIGHT_TO_LEFT = {"Adlm", "Arab", "Aran", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}


@cache
def is_right_to_left(tag: str) -> bool:
    primary, *rest = subtags_of(tag)
    if primary in ("", "en", "zh", "ko", "ja"):
        return False
    from babel.core import get_global

    usual = str(get_global("likely_subtags").get(primary, "")).split("_")
    script = next((each.title() for each in [*rest, *usual] if len(each) == 4), None)
    return script in _RIGHT_TO_LEFT


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and any(
        unicodedata.bidirectional(each) in ("R", "AL") for each in text if each.isalpha()
    )


def runs_right_to_left(text: str) -> bool:
    """By most of its words, since an Arabic sentence may well begin with "DNA"."""
    if not has_right_to_left(text):
        return False
    words = [word for word in without(text, *set(Kind) - {Kind.TEXT}).split() if any(map(str.isalpha, word))]
    return sum(map(has_right_to_left, words)) * 2 >= len(words)


def kept_in_order(text: str) -> str:
    """For a right-to-left paragraph, where "(1 point)" would else read "(point 1)", and "-5" read "5-"."""
    if has_right_to_left(text) or not any(map(str.isalnum, text)):
        return text
    bare = text.strip()
    return text.replace(bare, f"\u200f\u200e{bare}\u200e\u200f", 1)
