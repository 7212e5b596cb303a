"""What is written beside a key: the explanation, the working, the quote, a sample answer and a rubric."""

import re

from redraft.exchange.check.readers.entry import Entry
from redraft.languages import LANGUAGES
from redraft.languages.papers import EXPORT_WORDS
from redraft.questions.draft import QuestionType, RubricRow
from redraft.questions.evidence import Source

WORDS = [*(language.export_words for language in LANGUAGES), *EXPORT_WORDS.values()]
LABELS = {
    getattr(words, name).strip(): name
    for words in WORDS
    for name in ("sample", "working", "explanation", "source")
}

_LABEL = re.compile(f"^({'|'.join(map(re.escape, LABELS))}) *", re.MULTILINE)
_QUOTE = re.compile(r" — “(.*)”", re.DOTALL)
_POINTS = r"[1-9]\d{0,2}(?:\.\d\d?)?|0\.(?:[1-9]\d?|0[1-9])"
_UNITS = {form.format("").strip() for words in WORDS for form in (words.paper.point, words.paper.points)}
WORTH = rf"(?P<points>{_POINTS}) ?(?:marks?|pts?\.?|{'|'.join(sorted(_UNITS, key=len, reverse=True))})"
_ROWS = [
    re.compile(rf"(?:[-•]\s)?(?P<criterion>.+) [(（]{WORTH}[)）]"),
    re.compile(rf"(?:[-•] )?{WORTH} ?[:–—-] ?(?P<criterion>.+)"),
]


def read_notes(entry: Entry) -> None:
    """Text with no label is the explanation, or for want of one a free answer's sample."""
    first, *labelled = _LABEL.split(entry.notes)
    parts = {LABELS[label]: text.strip() for label, text in zip(labelled[::2], labelled[1::2], strict=True)}
    explanation = [first.strip(), parts.get("explanation", "")]
    if quote := _QUOTE.search(parts.get("source", "")):
        entry.fields["source"] = Source(evidence=quote[1])
    elif "source" in parts:
        explanation.append(f"Source: {parts['source']}")
    entry.fields["working"] = parts.get("working", "")
    entry.fields["explanation"] = "\n".join(filter(None, explanation))
    if entry.type is QuestionType.SHORT_ANSWER:
        _mark_by(entry, entry.fields["answer"] or parts.get("sample", ""))
        if entry.is_free and not entry.fields["answer"]:
            entry.fields["answer"] = entry.fields.pop("explanation")


def without_notes(marking: str) -> str:
    """A grader's notes, up to where they repeat the feedback."""
    first, *labelled = _LABEL.split(marking)
    return (labelled[1] if labelled and LABELS[labelled[0]] == "sample" else first or marking).strip()


def _mark_by(entry: Entry, marking: str) -> None:
    """Last lines that each state their points are a rubric, which makes the question an essay."""
    lines, rows = marking.split("\n"), list[RubricRow]()
    while lines and (row := next(filter(None, (each.fullmatch(lines[-1]) for each in _ROWS)), None)):
        rows.insert(0, RubricRow(criterion=row["criterion"], points=float(row["points"])))
        lines.pop()
    entry.fields["answer"] = "\n".join(lines) or " ".join(row.criterion for row in rows)
    if rows:
        entry.type, entry.fields["rubric"] = QuestionType.ESSAY, rows
        entry.fields.setdefault("points", min(round(sum(row.points for row in rows), 2), 1000))
