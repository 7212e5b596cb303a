"""Telling what a file teaches from what it says about itself."""

import re

from redraft.languages import in_any_language
from redraft.languages.cues import MaterialCues
from redraft.text import estimate_tokens

_CUES = in_any_language(MaterialCues(notice=r"(?:©|\(c\)) ?(?:© ?)?(?:19|20)\d\d|\bISBN[ :-]*\d"))
_APPARATUS = re.compile(rf"(?i)[\d. ]*{_CUES.apparatus}\W*")
# These also name subjects: references in C++, the index of a database, licences.
_MAYBE_LIST = re.compile(rf"(?i)[\d. ]*{_CUES.maybe_list}\W*")
_CITATION = re.compile(r"\b(?:1[89]|20)\d\d\b|https?://|, ?\d+$|^\[\d+\]")
_CONTENTS_LINE = re.compile(r"(?:\. ?|…|·){4} ?\d+$")
_NOTICE = re.compile(_CUES.notice, re.IGNORECASE)
_OWN_LICENCE = re.compile(_CUES.own_licence, re.IGNORECASE)
_ABOUT_ITSELF = re.compile(_CUES.about_itself, re.IGNORECASE)
_STATEMENT = re.compile(r"(?m)[.。!?！？](?:\s|$)|。")


def is_teachable(text: str, heading: str, page: int | None, pages: int | None) -> bool:
    """Judges the text under one heading on one page."""
    lines = text.splitlines()
    if text == heading or _APPARATUS.fullmatch(heading) or _APPARATUS.fullmatch(lines[0]):
        return False
    if _MAYBE_LIST.fullmatch(heading) and _share(_CITATION, lines) >= 0.4:
        return False
    if _share(_CONTENTS_LINE, lines) >= 0.4:
        return False
    at_either_end = page is None or pages is None or page <= 4 or page > pages - 2
    if at_either_end and _OWN_LICENCE.search(text) and estimate_tokens(text) < (300 if page else 80):
        return False
    if at_either_end and _share(_NOTICE, lines) >= 0.25 and estimate_tokens(text) < (150 if page else 40):
        return False
    is_cover = page == 1 and (pages or 0) > 1 and estimate_tokens(text) < 40 and not _STATEMENT.search(text)
    return not is_cover


def is_own_notice(line: str) -> bool:
    """A line about the file itself or its rights, in the midst of what it teaches."""
    return len(line) < 300 and bool(
        _NOTICE.match(line) or _OWN_LICENCE.match(line) or _ABOUT_ITSELF.fullmatch(line)
    )


def _share(pattern: re.Pattern[str], lines: list[str]) -> float:
    return sum(bool(pattern.search(line)) for line in lines) / len(lines)
