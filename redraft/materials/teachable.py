"""Telling what a file teaches from what it says about itself."""

import re

from redraft.text import estimate_tokens

_APPARATUS = re.compile(
    r"(?i)[\d. ]*(?:(?:table of )?contents|agenda|outline|(?:lesson|course|lecture) (?:topics|outline|plan)"
    r"|learning (?:objectives|outcomes|goals)|[學学][習习]目[標标]|학습 ?목표"
    r"|bibliography|works cited|further reading"
    r"|acknowledge?ments?|about the authors?|list of (?:figures|tables)|thank you|thanks"
    r"|目[錄录次]|大[綱纲]|[參参]考(?:文[獻献]|[資资]料|[書书]目)|[致誌][謝谢]"
    r"|목차|차례|참고 ?(?:문헌|자료)|감사합니다)\W*"
)
# These also name subjects: references in C++, the index of a database, licences.
_MAYBE_LIST = re.compile(r"(?i)[\d. ]*(?:references?|index|sources|索引|색인)\W*")
_CITATION = re.compile(r"\b(?:1[89]|20)\d\d\b|https?://|, ?\d+$|^\[\d+\]")
_CONTENTS_LINE = re.compile(r"(?:\. ?|…|·){4} ?\d+$")
_NOTICE = re.compile(
    r"(?i)(?:©|\(c\)|copyright) ?(?:© ?)?(?:19|20)\d\d|all rights reserved|\bISBN[ :-]*\d|版[權权]所有"
)
_OWN_LICENCE = re.compile(
    r"(?i)\b(?:this|these) (?:\w+ ){0,2}(?:work|slides?|document|book|materials?|lesson|presentation|notes"
    r"|curriculum|course|deck)\b[^.\n]{0,60}\b(?:licen[sc]ed|released|available|distributed|published) under"
    r"|(?:suggested|recommended) citation|no part of this \w+ may"
    r"|these (?:\w+ ){0,2}(?:slides|notes|materials) [^.\n]{0,60}legal advice"
    r"|本(?:著作|作品|教材|文件|簡報|投影片|書|课程|課程)[^。\n]{0,40}"
    r"(?:創用|法律[意建]|著作權利?之限制|Creative Commons|CC[ 0-])"
    r"|(?:이|본) (?:\w+ )?(?:슬라이드|문서|자료|저작물|교재)[^.\n]{0,60}"
    r"(?:Creative Commons|CC[ 0-]|크리에이티브|법[률적] ?(?:자문|조언))"
)
_ABOUT_ITSELF = re.compile(
    r"(?i)(?:(?:CC )?(?:image|photo|infographic) (?:by|credit:|courtesy of) "
    r"|last (?:updated|modified) on \d).{0,80}"
    r"|this slide [^.]*\.?"
)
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
    tokens = estimate_tokens(text)
    at_either_end = page is None or pages is None or page <= 4 or page > pages - 2
    if at_either_end and _OWN_LICENCE.search(text) and tokens < (300 if page else 80):
        return False
    if at_either_end and _share(_NOTICE, lines) >= 0.25 and tokens < (150 if page else 40):
        return False
    is_cover = page == 1 and (pages or 0) > 1 and tokens < 40 and not _STATEMENT.search(text)
    return not is_cover


def is_own_notice(line: str) -> bool:
    """A line about the file itself or its rights, in the midst of what it teaches."""
    return len(line) < 300 and bool(
        _NOTICE.match(line) or _OWN_LICENCE.match(line) or _ABOUT_ITSELF.fullmatch(line)
    )


def _share(pattern: re.Pattern[str], lines: list[str]) -> float:
    return sum(bool(pattern.search(line)) for line in lines) / len(lines)
