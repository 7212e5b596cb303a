"""Takes out of Redraft's own printed paper what was printed around its questions and their key."""

import re
from collections.abc import Iterable

from redraft.exchange.check.readers.entries import Entries
from redraft.exchange.check.readers.notes import WORDS, WORTH
from redraft.exchange.check.readers.typed_lines import bare_of


def _any(texts: Iterable[str], filled: str = ".+") -> str:
    return "|".join(re.escape(bare_of(text)).replace(r"\{\}", filled) for text in texts)


_PAPERS = [words.paper for words in WORDS]
_NAME = re.compile(
    rf"(?:{_any(w.name for w in WORDS)}) _+\u2003(?:{_any(p.student_id for p in _PAPERS)}) _.*"
)
_FACTS = re.compile(rf"(?:.*\u2003)?(?:{_any(p.total for p in _PAPERS)}) ?[:：] ?\d\S*(?: \S+)?")
_NOTICE = re.compile(rf"(?:> )?(?:{_any((words.notice for words in WORDS), 'DRAFT, not approved')})")
_FIXED = re.compile(
    _any(
        text
        for paper in _PAPERS
        for text in (*paper.directions, paper.label.format(paper.instructions) + paper.use_answer_sheet)
    )
)
_TITLE = re.compile(
    rf"(?:# )?(?P<title>.*?)(?: — (?P<form>{_any((words.form for words in WORDS), '[A-Z]')}))?"
    rf"(?: — (?:(?P<answer_sheet>{_any(p.answer_sheet for p in _PAPERS)})"
    rf"|(?P<key>{_any(w.key for w in WORDS)})))?"
)
_TYPE_HEADING = re.compile(rf"#+ .* [(（]{WORTH}[)）]")
_SPECIFICATIONS = re.compile(rf"#+ (?:{_any(paper.specifications for paper in _PAPERS)})")
# It still ends the question above it.
_EMPTY_HEADING = "# #"


def questions_and_key(entries: Entries, lines: list[str]) -> list[str]:
    """The lines, with the rest emptied. Of several forms only the first is kept. Other papers stay whole."""
    bare = {at: text for at, line in enumerate(lines) if (text := bare_of(line)) and text != "---"}
    places = list(bare)
    # A sheet opens with any course, its title and its facts. A Word file may give the first title apart.
    titles = [entries.title, *bare.values()]
    sheets = {
        number: title
        for number, at in enumerate(places)
        if _FACTS.fullmatch(bare[at]) and (title := _TITLE.fullmatch(titles[number]))
    }
    opening = min(sheets, default=3)
    if opening > 2 or not any(_NAME.fullmatch(bare[at]) for at in places[:5]):
        return lines
    first, has_course = sheets[opening], opening == 2
    # A later sheet's title names its form or its kind. Without that, the total is a question's own.
    sheets = {at: title for at, title in sheets.items() if at == opening or title.lastgroup != "title"}
    entries.title = first["title"]
    kept = [""] * len(lines)
    if has_course:
        kept[places[0]] = lines[places[0]]
    ends = [*(places[number - 1 - has_course] for number in list(sheets)[1:]), len(lines)]
    for (number, title), end in zip(sheets.items(), ends, strict=True):
        if title["answer_sheet"] or title["form"] != first["form"]:
            continue
        if number != opening:
            kept[places[number - 1]] = title[0]
        for at in range(places[number] + 1, end):
            if _SPECIFICATIONS.fullmatch(text := bare.get(at, "")):
                break
            if _TYPE_HEADING.fullmatch(text):
                kept[at] = _EMPTY_HEADING
            elif not any(each.fullmatch(text) for each in (_NAME, _NOTICE, _FIXED)):
                kept[at] = lines[at]
    if any(title["form"] != first["form"] for title in sheets.values()):
        entries.leave_out(f"Only {first['form']} was read: the other forms shuffle the same questions.")
    return kept
