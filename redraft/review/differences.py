"""The words in which two versions of a text differ."""

import re
from itertools import groupby

Span = tuple[int, int]

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[^\W\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+|\S")


def differences(before: str, after: str) -> tuple[list[Span], list[Span]]:
    """Where words went from the first, and where words came into the second."""
    from rapidfuzz.distance import Indel

    steps = Indel.editops(_WORD.findall(before), _WORD.findall(after))
    gone = {step.src_pos for step in steps if step.tag == "delete"}
    come = {step.dest_pos for step in steps if step.tag == "insert"}
    return _spans(before, gone), _spans(after, come)


def _spans(text: str, changed: set[int]) -> list[Span]:
    runs = groupby(enumerate(_WORD.finditer(text)), lambda word: word[0] in changed)
    words = ([word for _, word in run] for is_changed, run in runs if is_changed)
    return [(run[0].start(), run[-1].end()) for run in words]
