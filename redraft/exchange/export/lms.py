"""What Moodle XML, GIFT and QTI share: how a question is named and filed, and what is said with it."""

import hashlib
import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from urllib.parse import quote

from lxml import etree

from redraft.exchange.export.forms import names_options
from redraft.exchange.export.lms_text import image, paragraphs
from redraft.exchange.export.merging import ExportSet, Paper, listed, one_line
from redraft.exchange.export.words import FAILED_A_CHECK, NOT_APPROVED
from redraft.questions.content import RULES_ONLY, CheckedBy
from redraft.questions.draft import Question
from redraft.questions.types import TYPES
from redraft.questions.types.definition import AnswerShape

# Moodle strips what looks like a tag from names, and with it whatever follows a lone "<".
_NO_TAGS = str.maketrans("<>", "＜＞")
# Moodle also drops backticks from a tag, and GIFT ends one at a bracket.
_TAG = _NO_TAGS | str.maketrans("[]\\", "()＼", "`")
_LONGEST_TAG = 50
# Moodle takes 100 characters, and a form's letter and a gap's number may follow.
_LONGEST_ID = 94


@dataclass
class Entry:
    """A question at its place in a form. A writer adds to `changes` what its format cannot hold."""

    merged: ExportSet
    paper: Paper
    number: int
    question: Question
    folder: str = ""
    """Where the LMS finds a figure's file. With none, the picture is written into the text."""
    changes: list[str] = field(default_factory=list)

    @property
    def shape(self) -> AnswerShape:
        return TYPES[self.question.type].shape

    @property
    def category(self) -> str:
        return self.merged.category_of[self.question.id]

    @property
    def label(self) -> str:
        """The number is padded because banks sort by name."""
        digits = max(2, len(str(len(self.paper.draft.items))))
        return f"{self.paper.label or 'Q'}{self.number:0{digits}}"

    @property
    def name(self) -> str:
        """Students see the feedback, but not the name."""
        merged, question = self.merged, self.question
        mark = "" if merged.origin_of[question.id].approved else f" ({NOT_APPROVED})"
        if any(finding.failed for finding in merged.findings_on(question)):
            mark += f" ({FAILED_A_CHECK})"
        elif merged.checked_by[question.id] is CheckedBy.RULES:
            mark += f" ({RULES_ONLY})"
        return f"{self.label}{mark} {one_line(question.text, 70)}".translate(_NO_TAGS)

    @property
    def idnumber(self) -> str:
        """`JOB/QUESTION`, and `/FORM` in a form, whatever else the export holds."""
        job_id = self.merged.origin_of[self.question.id].job_id
        own_id = self.question.id.removeprefix(f"{job_id}/")
        whole = re.sub(r"[][\\<>% ]", lambda sign: quote(sign[0]), f"{job_id}/{own_id}")
        if len(whole) > _LONGEST_ID:
            end = f"~{hashlib.sha256(whole.encode()).hexdigest()[:10]}/{whole.partition('/')[2][:30]}"
            whole = whole[: _LONGEST_ID - len(end)] + end
        return "/".join(filter(None, [whole, self.paper.label]))

    @property
    def tags(self) -> list[str]:
        given = [self.question.topic, self.question.level or "", *self.question.tags]
        tags = [one_line(tag.translate(_TAG), _LONGEST_TAG) for tag in given]
        return list({tag.lower(): tag for tag in tags if tag}.values())

    def stem(self, gaps: Iterator[str] | None = None) -> str:
        """No LMS shows a unit beside the box for a number, so the text does."""
        unit = self.question.unit and f"{self.merged.words.answer}____ {self.question.unit}"
        return paragraphs([self.question.text], gaps) + self._figure + paragraphs([unit], gaps)

    @property
    def _figure(self) -> str:
        if not (figure := self.question.figure):
            return ""
        picture = self.merged.pictures[figure.figure_id]
        address = f"{self.folder}/{picture.file_name}" if self.folder else picture.data_url
        return image(address, figure.alt_text, picture.size_mm[0])

    @property
    def grounds(self) -> str:
        """An LMS drops or moves the letters, so where the notes still name some, they are listed."""
        question = self.question
        legend = (
            question.model_copy(update={"text": "", "figure": None}).as_asked
            if names_options(question)
            else ""
        )
        return paragraphs([*self.merged.words.grounds(question), legend])

    @property
    def marking(self) -> str:
        """What a person marks by: the sample answer and the rubric."""
        if self.shape is not AnswerShape.TEXT:
            return ""
        rows = [f"{row.criterion} ({self.merged.words.worth(row.points)})" for row in self.question.rubric]
        return paragraphs([self.merged.words.key_of(self.question), *rows])

    @property
    def pairs(self) -> tuple[list[tuple[str, str]], list[str]]:
        """Each row with its right choice, and all the choices. A step is matched with its place."""
        options, keys = self.question.options or {}, self.question.keys
        if self.shape is AnswerShape.ORDER:
            rows = [(step, str(keys.index(letter) + 1)) for letter, step in options.items()]
            return rows, [str(place) for place in range(1, len(keys) + 1)]
        choices = {letter: " ".join(text.split()) for letter, text in options.items()}
        rows = [(premise, choices[key]) for premise, key in zip(self.question.premises, keys, strict=True)]
        return rows, list(dict.fromkeys(choices.values()))

    @property
    def percents(self) -> dict[str, str]:
        """What picking each option earns. Moodle refuses a share that is off by 0.001%."""
        options, keys = self.question.options or {}, self.question.keys
        wrong = -100 / (len(options) - len(keys)) if self.shape is AnswerShape.CHOICES else 0
        return {letter: f"{100 / len(keys) if letter in keys else wrong:.7g}" for letter in options}


def entries_of(merged: ExportSet, folder: str = "") -> Iterator[tuple[Paper, list[Entry]]]:
    """Each form's. After the last, the changes that the writer made become the export's warnings."""
    changed: dict[str, list[str]] = {}
    for paper in merged.papers:
        entries = [Entry(merged, paper, at, each, folder) for at, each in enumerate(paper.draft.questions, 1)]
        yield paper, entries
        for entry in entries:
            for change in entry.changes:
                changed.setdefault(change, []).append(entry.label)
    merged.warnings.extend(f"{listed(labels)}: {change}" for change, labels in changed.items())


def by_category(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    categories: dict[str, list[Entry]] = {}
    for entry in entries:
        categories.setdefault(entry.category, []).append(entry)
    return categories


def decimal(number: float | None) -> Decimal:
    """Every digit of a whole number, and none of a float's stray ones."""
    number = number or 0
    return Decimal(repr(number) if number % 1 == 0 else f"{number:.15g}").normalize()


def moodle_matching(entry: Entry) -> tuple[str, list[tuple[str, str]]]:
    """The stem, and each row with its choice as a dropdown shows it. A spare choice has no row."""
    rows, choices = entry.pairs
    stem = entry.stem()
    shown = {choice: html.escape(choice, quote=False) for choice in choices}
    if max(map(len, shown.values())) > 255:
        entry.changes.append("A choice is too long for Moodle's dropdown, so the text lists the choices.")
        shown = dict(zip(choices, entry.question.options or {}, strict=False))
        stem += paragraphs(f"{letter}. {choice}" for choice, letter in shown.items())
    rows += [("", choice) for choice in choices if choice not in {right for _, right in rows}]
    return stem, [(paragraphs([row]), shown[choice]) for row, choice in rows]


def without_wildcards(answer: str) -> str:
    """In a short answer, Moodle takes `*` for any text."""
    return " ".join(answer.split()).replace("*", r"\*")


def moodle_path(merged: ExportSet, paper: Paper, category: str) -> str:
    """A slash within a name is doubled. GIFT does not undo its escapes in a path, so backslashes go."""
    names = [name for name in (merged.form_name(paper), category) if name]
    safe = [name.translate(_NO_TAGS).replace("\\", "＼").strip("/ ").replace("/", "//") for name in names]
    return "/".join(["$course$/top", *(name or "Redraft" for name in safe)])


def add(parent: etree._Element, path: str, text: str | None = None, /, **attributes: str) -> etree._Element:
    """New nested elements in the parent's namespace. The innermost takes the text and attributes."""
    for tag in path.split("/"):
        parent = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag))
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def xml_bytes(root: etree._Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
