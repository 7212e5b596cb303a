"""`redraft results`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from starter.cli.jobs import Job
from starter.cli.opening import client
from starter.cli.output import FAILED, Json, print_json
from starter.cli.space_flag import as_typed

if TYPE_CHECKING:
    from redraft.results.repair import Repair
    from redraft.results.report import Results
    from starter.cli.lines import Line

_BAR = 30


def results(
    job: Job,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="Moodle's Responses or Grades, Canvas's Student Analysis, or a sheet of students by "
            "questions. Without it, the last results are shown.",
        ),
    ] = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="Have the flagged questions repaired. A closed job is reopened.")
    ] = False,
    question: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Repeatable. Repair only these flagged questions.")
    ] = None,
    order: Annotated[
        str | None,
        typer.Option(
            metavar="3,1,2", help="The job's question for each of the file's, where it cannot tell."
        ),
    ] = None,
    form: Annotated[str | None, typer.Option(metavar="LETTER", help="The form that everyone had.")] = None,
    version: Annotated[
        int | None, typer.Option(metavar="N", help="The version that the students took, if not the latest.")
    ] = None,
    as_json: Json = False,
) -> int:
    """See how a class did on each question, and which questions to mend."""
    from rich.console import Console

    from redraft.errors import BadInput
    from redraft.review.trail import ActionOutcome
    from starter.cli.lines import print_lines
    from starter.cli.progress import waiting

    if question and not repair:
        raise BadInput("--question chooses what to repair, so it needs --repair.")
    mended = None
    with client() as redraft:
        found = redraft.results(job, file, version=version, order=order, form=form)
        if not as_json:
            print_lines(Console(), [*_figures(found), *_advice(found, repair)])
        if repair:
            with waiting("feedback"):
                mended = redraft.repair_flagged(job, question or [])
    if as_json:
        print_json(dict(found) | ({"repair": mended} if mended else {}))
    elif mended:
        print_lines(Console(), list(_repairs(mended)))
    return FAILED if mended and any(each.outcome is ActionOutcome.REFUSED for each in mended.questions) else 0


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else f"{value:{form}}"


def _figures(found: "Results") -> "Iterator[Line]":
    from starter.cli.lines import Line

    reliability = _figure(found.reliability, "z.2f")
    yield Line(f"Students: {found.students}. Mean: {found.mean:.0%}. Reliability: {reliability}.", "bold")
    for tenth, count in enumerate(found.scores):
        bar = "#" * -(-count * _BAR // max(found.scores))
        yield Line(
            f"{bar} {count}".strip(), "dim", f"{10 * tenth:>3}-{10 * tenth + 9 + (tenth == 9)}%".ljust(9)
        )
    for question in found.questions:
        yield Line("")
        yield Line(question.question_text, "bold" if question.flags else "", f"{question.question_number}. ")
        facility, discrimination = _figure(question.facility, ".0%"), _figure(question.discrimination, "z.2f")
        yield Line(f"Facility {facility}, discrimination {discrimination}", indent=3)
        for option in question.options:
            text = option.text if option.text == option.option else f"{option.option}. {option.text}"
            yield Line(text + " (key)" * option.is_key, "dim", f"{option.share:>4.0%}  ", 3)
        for flag, reason in zip(question.flags, question.reasons, strict=True):
            yield Line(reason, "yellow", f"{flag.label}: ", 3)
    if found.missed_ideas:
        yield from (Line(""), Line("What the class missed", "bold"))
    for idea in found.missed_ideas:
        where = "; ".join(
            filter(None, [idea.places, f"question {', '.join(map(str, idea.question_numbers))}"])
        )
        yield Line(f"{idea.idea} ({where})", label=f"{idea.facility:>4.0%}  ")


def _advice(found: "Results", repairing: bool) -> "Iterator[Line]":
    from starter.cli.lines import Line

    yield Line("")
    yield from (Line(warning, "yellow", "Warning: ") for warning in found.warnings)
    numbers = ", ".join(str(question.question_number) for question in found.flagged)
    noun = "question" if len(found.flagged) == 1 else "questions"
    yield Line(f"Flagged: {noun} {numbers}." if numbers else "No question is flagged.", "bold")
    if numbers and not repairing:
        yield Line(f"redraft results {as_typed(found.job_id)} --repair", label="Have them repaired: ")


def _repairs(mended: "Repair") -> "Iterator[Line]":
    from redraft.review.trail import ActionOutcome
    from starter.cli.lines import Line

    for each in mended.questions:
        done = each.outcome is ActionOutcome.APPLIED
        text = f"{'Revised' if done else 'Not changed'}. {each.message}"
        yield Line(text, "green" if done else "yellow", f"Question {each.question_number}: ")
    if any(each.outcome is ActionOutcome.APPLIED for each in mended.questions):
        yield Line(f"redraft show {as_typed(mended.job_id)}", label="Review it: ")
