"""Redraft's messages as the page says them: with its labels and buttons, in place of fields and flags."""

import re

from redraft.questions.content import SectionContent
from redraft.review.document import JobDocument
from starter.web.pages.translation import gettext

_ADVICE = {
    r"Write FILE:3-10 for each\.": "Give each file's pages in the box beside it.",
    r"`redraft reopen` (starts a new one|reviews its last version again)": r"“Review it again” \1",
    r"`redraft list` shows the jobs\.": "Look for it under “All jobs”.",
    r" ?`redraft materials` lists them\.": "",
    r"No material has the id '[^']*'\.( Upload or .* first\.)?": "A file was removed. Add it again.",
    r"only with --each, which makes one for each file\. Ask for that, or for": "only one at a time. Ask for",
    r"give a --blueprint": "choose a blueprint under “More choices”",
    r"(?:[Rr]aise) --timeout": "Ask for less at a time",
    r"(?:[Rr]aise|[Aa]dd|[Gg]ive|[Uu]se) `?--max-cost(?: USD)?`?": "Raise the cost limit",
    r", or set OPENAI_API_KEY or OPENAI_BASE_URL\.": " to set one up.",
    r"\(`version`, or --version \d+\)": "",
    r"use the scope `job`(?: \(--scope job\))?": "use “Reject”",
    r"send an edit with `undo`(?: \(--undo\))?": "use “Undo”",
    r"`?--force`?|`force`": "“Revise anyway”",
    r"`?--question(?: N)?`?": "the question's own “Feedback”",
    r"`redraft edit[^`]*`": "“Edit”",
    r"`redraft take[^`]*`": "“Take the revision anyway”",
    r"`redraft reject[^`]*`": "“Undo”",
    r"`redraft show[^`]*`": "this page",
    r"`?(?:--set )?keep_evidence=true`?": "“Keep the old evidence”",
    r"Choose another id or Idempotency-Key\.": "Reload the page, and send it again.",
    r"(?:Value|Input|String|List|Dictionary|Decimal input) should": "should",
    r" after validation": "",
    # These stand before a message that says all by itself.
    r"^(?:unique_content_id|prompt|file|body|question|blueprint|Host|Origin): (?!should)": "",
}
_LABELS = {
    r"option_feedback\.([A-Z])": r"the feedback on option \1",
    r"options\.([A-Z])": r"option \1",
    r"premises\.(\d+)": r"premise \1",
    r"rubric\.(\d+)\.points": r"the worth of row \1",
    r"rubric\.(\d+)": r"rubric row \1",
    r"points\.(\d+)\.evidence": r"the quote of point \1",
    r"points\.(\d+)": r"point \1",
    r"(?:its |the )?correct_answer": "the right answer",
    r"question_text": "the question",
    r"section_title": "the title",
    r"unique_content_id(?:\.\d+)?": "the material",
    r"max_cost_usd": "the cost limit",
    r"move_to|swap_with": "the place",
    r"^prompt(?=:)": "the request",
    r"^avoid(?:\.\d+)?(?=:)": "“Repeat nothing of”",
    r"^questions\.\w+(?=:)": "the number of questions",
}
_LABEL_PATTERNS = {
    rf"`?(?<![\w/-])(?:set\.|add\.)?(?:{name})(?![\w-]|\.\w)`?": as_ for name, as_ in _LABELS.items()
}
_QUOTED = re.compile("(“[^”]*”)")
_SHORT_EXAM = re.compile(r"The exam has \d+ of the (\d+) questions asked for\.")
_SHORT_SUMMARY = re.compile(r"The summary has \d+ of the (\d+) points asked for\.")
_SHORT_ROW = re.compile(r"Row (\d+) \(.*\) has (\d+) of the \d+ asked for\.")


CONTROLS = [label[1:-1] for words in (_ADVICE | _LABELS).values() for label in _QUOTED.findall(words)]
"""Those that a message may name. It names them in the page's language, though it is in English."""


def plain(message: str) -> str:
    """What stands in quotation marks is a person's own, and stays."""
    parts = _QUOTED.split(message)
    for pattern, words in (_ADVICE | _LABEL_PATTERNS).items():
        labelled = _QUOTED.sub(lambda label: f"“{gettext(label[0][1:-1])}”", words)
        parts[::2] = [re.sub(pattern, labelled, part) for part in parts[::2]]
    worded = "".join(parts)
    starts_with_file = re.match(r"[^:]*?\.\w{2,8}\b", worded.partition(". ")[0][:255])
    return worded if starts_with_file else worded[:1].upper() + worded[1:]


def current_warnings(job: JobDocument) -> list[str]:
    """A job's warnings were written for its first version. Their counts are brought up to the one shown."""
    result = job.final_result
    if not result or result.version == 1:
        return job.warnings
    written = sum(row.written for row in result.specifications)
    rows = {row.row: row for row in result.specifications}
    warnings = []
    for warning in job.warnings:
        if short := _SHORT_EXAM.match(warning):
            if written < int(short[1]):
                warnings.append(f"The exam has {written} of the {short[1]} questions asked for.")
        elif short := _SHORT_SUMMARY.match(warning):
            points = sum(len(each.points) for each in result.content if isinstance(each, SectionContent))
            if points < int(short[1]):
                warnings.append(f"The summary has {points} of the {short[1]} points asked for.")
        elif (short := _SHORT_ROW.match(warning)) and (row := rows.get(int(short[1]))):
            if row.written < row.asked:
                warnings.append(
                    f"Row {row.row} ({row.label}) has {row.written} of the {row.asked} asked for."
                )
        else:
            warnings.append(warning.replace("these questions", "these questions of version 1"))
    return warnings
