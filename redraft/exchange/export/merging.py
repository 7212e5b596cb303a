"""Merges jobs into what every format writes: one draft, or its shuffled forms."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, groupby
from pathlib import PurePath
from string import ascii_uppercase
from typing import Any

from redraft.errors import BadInput, Refused
from redraft.exchange.export import MAX_FORMS, MAX_JOBS, MAX_QUESTIONS, Format
from redraft.exchange.export.findings import OpenFinding, open_findings
from redraft.exchange.export.forms import shuffled, without_letters
from redraft.exchange.export.words import Words, words_for
from redraft.jobs.status import ReviewState
from redraft.materials.figures.pictures import Picture
from redraft.questions.content import CheckedBy, QuestionContent, QuestionGroup, TextContent
from redraft.questions.draft import Draft, Item, Prose, Question, QuestionType, Section
from redraft.questions.types import TYPES
from redraft.questions.types.definition import AnswerShape
from redraft.review.document import FinalResult, JobDocument
from redraft.settings.sections import DisplayType

_LINE_END = re.compile("\r\n?|[\x0b\x85\u2028\u2029]")
# XML cannot hold most of these, even as references, and the rest drive a terminal.
_FORBIDDEN = re.compile("[\x00-\x08\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_KINDS = {DisplayType.EXAM: "an exam", DisplayType.SUMMARY: "a summary", DisplayType.TEXT: "a text"}


@dataclass(frozen=True)
class Origin:
    job_id: str
    result: FinalResult
    review_state: ReviewState | None
    approved: bool
    findings: list[OpenFinding]
    file_names: dict[str, str]

    def findings_on(self, question: Question) -> list[OpenFinding]:
        own_id = question.id.removeprefix(f"{self.job_id}/")
        return [finding for finding in self.findings if finding.question_id == own_id]


@dataclass(frozen=True)
class Paper:
    """`label` is a form's letter."""

    label: str | None
    draft: Draft

    @property
    def parts(self) -> list[tuple[QuestionType, list[tuple[int, Question]]]]:
        """Each run of one type, with the questions' numbers."""
        runs = groupby(enumerate(self.draft.questions, 1), key=lambda pair: pair[1].type)
        return [(kind, list(run)) for kind, run in runs]


@dataclass(frozen=True)
class ExportSet:
    """`id` is the same for the same versions of the same jobs. The maps are by question id."""

    id: str
    title: str
    words: Words
    papers: list[Paper]
    origins: list[Origin]
    origin_of: dict[str, Origin]
    category_of: dict[str, str]
    checked_by: dict[str, CheckedBy | None]
    pictures: Mapping[str, Picture]
    """By figure id."""
    warnings: list[str] = field(default_factory=list)
    """For the teacher. A writer adds one where its format cannot hold a question as it is."""

    @property
    def approved(self) -> bool:
        return all(origin.approved for origin in self.origins)

    @property
    def findings(self) -> list[OpenFinding]:
        return [finding for origin in self.origins for finding in origin.findings]

    def findings_on(self, question: Question) -> list[OpenFinding]:
        return self.origin_of[question.id].findings_on(question)

    def picture_of(self, question: Question) -> Picture | None:
        return self.pictures[question.figure.figure_id] if question.figure else None

    def form_name(self, paper: Paper) -> str:
        return self.words.form.format(paper.label) if paper.label else ""

    def title_of(self, paper: Paper, *more: str) -> str:
        return " — ".join(filter(None, [self.title, self.form_name(paper), *more]))


def merge(
    jobs: Sequence[JobDocument],
    format: Format,
    forms: int | None,
    pictures: Mapping[str, Picture] | None = None,
) -> ExportSet:
    pictures = pictures or {}
    if not 0 < len(jobs) <= MAX_JOBS:
        raise BadInput(f"An export takes 1 to {MAX_JOBS} jobs, not {len(jobs)}.")
    origins = list({job.job_id: _origin(job) for job in jobs}.values())
    _check(origins, format, forms)
    held = [(item, origin) for origin in origins for item in _items(origin, prefixed=len(origins) > 1)]
    held, warnings = _without_repeats(held)
    if lost := [item.id for item, _ in held if _described(item, pictures) is not item]:
        held = [(_described(item, pictures), origin) for item, origin in held]
        warnings.append(f"{listed(lost)}: The figure is not in this store, so its description stands for it.")
    items = [item for item, _ in held]
    origin_of = {item.id: origin for item, origin in held}
    questions = [item for item in items if isinstance(item, Question)]
    if (total := len(questions) * (forms or 1)) > MAX_QUESTIONS:
        raise BadInput(
            f"This export would hold {total} questions, and the limit is {MAX_QUESTIONS}. "
            "Ask for fewer jobs or forms."
        )
    if questions and len(origins) > 1:
        questions.sort(key=lambda question: list(QuestionType).index(question.type))
    if forms or format.for_lms:
        questions = [without_letters(question) for question in questions]

    first = origins[0].result
    titles = list(dict.fromkeys(one_line(origin.result.title) for origin in origins))
    title = " + ".join(titles[:3]) + (" + …" if titles[3:] else "") or "Redraft"
    draft = Draft(
        title=title, display_type=first.display_type, language=first.language, items=questions or items
    )
    # Versions are left out of the seed, so that mending a typo does not reorder the forms.
    seed = "\n".join(origin.job_id for origin in origins)
    papers = [
        Paper(label, draft.model_copy(update={"items": shuffled(questions, seed, form)}))
        for form, label in enumerate(ascii_uppercase[: forms or 0])
    ]
    versions = [origin.result.version for origin in origins]
    return ExportSet(
        id=hashlib.sha256(f"{seed}{versions}".encode()).hexdigest()[:24],
        title=title,
        words=words_for(first.language),
        papers=papers or [Paper(None, draft)],
        origins=origins,
        origin_of=origin_of,
        category_of=_categories(questions, origin_of),
        checked_by={
            _id(origin, each, prefixed=len(origins) > 1): each.checked_by
            for origin in origins
            for group in origin.result.content
            if isinstance(group, QuestionGroup)
            for each in group.questions
        },
        pictures=pictures,
        warnings=warnings,
    )


def refuse_rejected(merged: ExportSet) -> None:
    for origin in merged.origins:
        if origin.review_state is ReviewState.REJECTED:
            version = origin.result.version
            raise Refused(
                f"Job {origin.job_id} was rejected. To export it all the same, export it by itself "
                f"and name its version: --version {version}, or version={version} over HTTP."
            )


def one_line(text: str, most: int = 200) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def listed(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def _described(item: Item, pictures: Mapping[str, Picture]) -> Item:
    """An exam that was imported from another store names figures that this one may lack."""
    if isinstance(item, Question) and item.figure and item.figure.figure_id not in pictures:
        return item.model_copy(update={"text": f"{item.text}\n[{item.figure.alt_text}]", "figure": None})
    return item


def _without_repeats(held: list[tuple[Item, Origin]]) -> tuple[list[tuple[Item, Origin]], list[str]]:
    """Of the jobs that share a question, an approved one keeps it, then one where it failed no check."""
    copies: dict[str, list[tuple[Question, Origin]]] = {}
    for item, origin in held:
        if isinstance(item, Question):
            copies.setdefault(_substance(item), []).append((item, origin))
    repeats: dict[str, str] = {}
    for same in copies.values():
        kept, keeper = min(
            same,
            key=lambda copy: (not copy[1].approved, any(at.failed for at in copy[1].findings_on(copy[0]))),
        )
        repeats |= {each.id: f"{each.id} (as {kept.id})" for each, origin in same if origin is not keeper}
    warnings = [f"Left out, since another job has the same question: {listed([*repeats.values()])}."]
    return [pair for pair in held if pair[0].id not in repeats], warnings if repeats else []


def _substance(question: Question) -> str:
    """What is asked, what is offered and what is right, however the options are lettered."""
    options = question.options or {}
    key = [options[letter] for letter in question.keys] or [question.answer]
    if question.premises:
        key = [repr(pair) for pair in zip(question.premises, key, strict=False)]
    if TYPES[question.type].shape is not AnswerShape.ORDER:
        key.sort()
    figure_id = question.figure and question.figure.figure_id
    return repr(
        (question.type, question.text.strip(), figure_id, sorted(options.values()), key, question.value)
    )


def _origin(job: JobDocument) -> Origin:
    if not job.final_result or not job.final_result.content:
        raise BadInput(
            f"Job {job.job_id} has no draft to export: its status is {job.status}. "
            "Wait for it if it is running, or else run it again."
        )
    result = FinalResult.model_validate(_cleaned(job.final_result.model_dump()))
    approved = job.review.state is ReviewState.APPROVED and job.review.version == result.version
    findings = [each.model_copy(update={"message": _cleaned(each.message)}) for each in open_findings(job)]
    return Origin(job.job_id, result, job.review.state, approved, findings, _cleaned(job.file_names))


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_cleaned(each) for each in value]
    return _FORBIDDEN.sub("\ufffd", _LINE_END.sub("\n", value)) if isinstance(value, str) else value


def _check(origins: list[Origin], format: Format, forms: int | None) -> None:
    if forms is not None and not 1 <= forms <= MAX_FORMS:
        raise BadInput(f"forms: should be 1 to {MAX_FORMS}, since forms are labelled A to Z.")
    first = origins[0]
    for origin in origins:
        kind = origin.result.display_type
        fact = f"Job {origin.job_id} is {_KINDS[kind]}"
        if kind is not DisplayType.EXAM and format.for_lms:
            raise BadInput(f"{fact}, and {format} holds only questions. Choose pdf, docx, markdown or json.")
        if kind is not DisplayType.EXAM and forms:
            raise BadInput(f"{fact}, and only an exam has forms. Export it without forms.")
        if kind is not first.result.display_type:
            other = _KINDS[first.result.display_type]
            raise BadInput(f"{fact} and job {first.job_id} is {other}. Export each kind by itself.")
        if format.for_lms:
            _check_keys(origin)


def _check_keys(origin: Origin) -> None:
    """An LMS would grade by a wrong key in silence."""
    for number, item in enumerate(_items(origin, prefixed=False), 1):
        if not isinstance(item, Question) or (kind := TYPES[item.type]).shape is AnswerShape.TEXT:
            continue
        options = (item.options or {}).values()
        if (
            kind.key_fault(item)
            or (kind.option_counts and len(options) < 2)
            or not all(map(str.strip, options))
        ):
            raise BadInput(
                f"Question {number} of job {origin.job_id} lacks an option or a key among its options, "
                "so an LMS could not grade it. Edit or delete the question, then export again."
            )


def _id(origin: Origin, question: QuestionContent, *, prefixed: bool) -> str:
    return f"{origin.job_id}/{question.question_id}" if prefixed else question.question_id


def _items(origin: Origin, *, prefixed: bool) -> list[Item]:
    content = origin.result.content
    if isinstance(content, TextContent):
        return [Prose(id="", text=content.text, sources=content.sources)]
    items: list[Item] = []
    for part in content:
        if not isinstance(part, QuestionGroup):
            items.append(Section(id="", title=part.section_title, points=part.points))
            continue
        items += [
            each.as_question(part.type).model_copy(update={"id": _id(origin, each, prefixed=prefixed)})
            for each in part.questions
        ]
    return items


def _categories(questions: list[Question], origin_of: dict[str, Origin]) -> dict[str, str]:
    """The file's name, numbered where two share one. Without it, the material's title or the job's."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    categories = {}
    # A person's own question stands with its neighbour, so that a job's order holds in the LMS.
    cited = {
        origin_of[each.id].job_id: each.source for each in reversed(questions) if each.source.material_id
    }
    for question in questions:
        origin, source = origin_of[question.id], question.source
        if source.material_id:
            cited[origin.job_id] = source
        elif source.own:
            source = cited.get(origin.job_id, source)
        file_name = PurePath(origin.file_names.get(source.material_id or "", "")).stem
        title = one_line(file_name or source.material_title or origin.result.title, 80) or "Redraft"
        material = source.material_id or title
        if material not in names:
            numbered = chain([title], (f"{title} ({number})" for number in count(2)))
            names[material] = next(name for name in numbered if name.lower() not in taken)
            taken.add(names[material].lower())
        categories[question.id] = names[material]
    return categories
