"""Jobs as one file: a paper to print, or a question bank for a learning management system."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from redraft.exchange.export.findings import OpenFinding
    from redraft.exchange.export.printing import Printing
    from redraft.materials.figures.pictures import Picture
    from redraft.review.document import JobDocument

MAX_FORMS = 26
MAX_JOBS = 100
MAX_QUESTIONS = 10_000
"""Over all the forms of one file."""
MAX_PDF_QUESTIONS = 2000
"""Typst holds every page in memory, which takes about half a megabyte for a question with formulas."""
KEY_MARK = "-key"
"""Ends the name of a file that holds a paper's key."""


class Format(StrEnum):
    MARKDOWN = "markdown"
    JSON = "json"
    DOCX = "docx"
    PDF = "pdf"
    MOODLE = "moodle"
    GIFT = "gift"
    QTI = "qti"

    @property
    def for_lms(self) -> bool:
        """Whether it holds questions only."""
        return self in (Format.MOODLE, Format.GIFT, Format.QTI)

    @property
    def for_print(self) -> bool:
        """Whether it is laid out as a paper and a key."""
        return self in (Format.MARKDOWN, Format.DOCX, Format.PDF)


class Part(StrEnum):
    PAPER = "paper"
    KEY = "key"
    BOTH = "both"


class PaperSize(StrEnum):
    A4 = "a4"
    LETTER = "letter"
    LEGAL = "legal"
    B4 = "b4"


@dataclass(frozen=True)
class Exported:
    """`file_name` has letters of any script, digits, hyphens and its ending, and nothing else."""

    data: bytes
    file_name: str
    media_type: str
    approved: bool
    is_exam: bool
    findings: list["OpenFinding"]
    warnings: list[str]


# The module that writes it, the file's ending and its media type. Moodle takes GIFT only as `.txt`.
_FILES = {
    Format.MARKDOWN: ("markdown", ".md", "text/markdown; charset=utf-8"),
    Format.JSON: ("json_file", ".json", "application/json"),
    Format.DOCX: ("word", ".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    Format.PDF: ("pdf", ".pdf", "application/pdf"),
    Format.MOODLE: ("moodle", ".moodle.xml", "application/xml"),
    Format.GIFT: ("gift", ".gift.txt", "text/plain; charset=utf-8"),
    Format.QTI: ("qti", ".qti.zip", "application/zip"),
}


def export(
    jobs: Sequence["JobDocument"],
    format: Format,
    forms: int | None = None,
    printing: "Printing | None" = None,
    *,
    version_named: bool = False,
    pictures: Mapping[str, "Picture"] | None = None,
) -> Exported:
    """Raises `BadInput` for what the format cannot hold, and `Refused` for a rejected job
    whose version the caller did not name. `pictures` are those of the questions' figures, by id."""
    from redraft.errors import BadInput
    from redraft.exchange.export.layout import printout_of
    from redraft.exchange.export.merging import merge, refuse_rejected
    from redraft.exchange.export.printing import Printing

    merged, printing = merge(jobs, format, forms, pictures), printing or Printing()
    is_exam = bool(merged.papers[0].draft.questions)
    printing.check(format, is_exam=is_exam)
    total = sum(len(paper.draft.questions) for paper in merged.papers)
    if format is Format.PDF and total > MAX_PDF_QUESTIONS:
        raise BadInput(
            f"This PDF would hold {total} questions, and the limit is {MAX_PDF_QUESTIONS}. "
            "Ask for fewer jobs or forms, or for docx."
        )
    if not version_named:
        refuse_rejected(merged)
    merged = replace(merged, title=printing.title or merged.title)
    module, ending, media_type = _FILES[format]
    content = printout_of(merged, printing) if format.for_print else merged
    data = import_module(f"{__name__}.{module}").write(content)
    name = "-".join(re.findall(r"[^\W_]+", merged.title.lower()))[:50].strip("-") or "redraft"
    name += ("" if merged.approved else "-draft") + (
        KEY_MARK if printing.part in (Part.KEY, Part.BOTH) else ""
    )
    return Exported(
        data, name + ending, media_type, merged.approved, is_exam, merged.findings, content.warnings
    )
