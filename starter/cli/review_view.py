"""A review as a teacher reads it: what came of an action, what changed, and what can be done next."""

from collections.abc import Iterator

from rich.console import Console

from redraft.jobs.request import Purpose
from redraft.jobs.status import ReviewState
from redraft.review.actions import Kind
from redraft.review.document import ItemChange, JobDocument
from redraft.review.people import Who, who_did
from redraft.review.trail import ActionOutcome, Entry, Reason
from redraft.settings.sections import DisplayType
from starter.cli.changes import print_changes
from starter.cli.lines import Line, print_lines
from starter.cli.space_flag import as_typed

_RECENT = 5
_QUOTED = 60
_COMPARISONS = {
    "better": "The revision does what you asked better than the version before.",
    "worse": "The version before was closer to what you asked.",
    "tie": "Neither version is clearly closer to what you asked.",
    "undecided": "No verdict.",
}
_NOUNS = {DisplayType.SUMMARY: "Section", DisplayType.TEXT: "Text"}
_STATES = {
    ReviewState.PENDING: ("waits for your decision", "bold yellow"),
    ReviewState.REVISING: ("is being revised", "bold"),
    ReviewState.APPROVED: ("was approved", "bold green"),
    ReviewState.REJECTED: ("was rejected", "bold red"),
    ReviewState.EXPIRED: ("expired with no decision, and is not approved", "bold yellow"),
    ReviewState.CANCELLED: ("was cancelled with no decision", "bold yellow"),
}
_OUTCOMES = {
    ActionOutcome.CLARIFY: "Nothing was changed, as the feedback is unclear",
    ActionOutcome.IGNORED: "Nothing was changed, as the feedback was set aside",
    ActionOutcome.SKIPPED: "Nothing was changed",
    ActionOutcome.REFUSED: "Refused",
    ActionOutcome.ROLLED_BACK: "Rolled back",
}
_CAUSES: dict[str | None, str] = {
    Reason.QUALITY: "the revision was checked and found worse",
    Reason.COST_LIMIT: "a cost limit was reached",
    Reason.TIME_LIMIT: "the round reached its time limit",
    Reason.MODEL_ERROR: "the model failed",
}


def print_outcome(job: JobDocument, entry: Entry) -> None:
    console = Console()
    learned = [
        Line(each.parameters.description, "dim", label="Learned defaults: ")
        for each in job.learned_defaults
        if entry.made_version and entry.version == each.version
    ]
    print_lines(console, [*_outcome(entry), *learned, Line("")])
    # Another person's action may have followed this one already.
    if entry.version == job.review.version:
        if entry.made_version:
            _print_version(console, job)
        elif entry.held_back:
            _print_held_back(console, job)
    print_lines(console, [*_state(job), *_next_steps(job)])


def print_revision(console: Console, job: JobDocument) -> None:
    if job.request.purpose is Purpose.REPAIR and job.final_result and job.final_result.version == 1:
        _print_mended(console, job)
    _print_version(console, job)
    _print_held_back(console, job)


def review_lines(job: JobDocument) -> Iterator[Line]:
    if job.request.reopens:
        yield Line(job.request.reopens, label="Reopened from: ")
    if (starter := who_did(job)).identity or starter.unproved:
        yield Line(_name(starter), label="Started by: ")
    yield from _state(job)
    history = job.review.history
    if len(history) > _RECENT:
        yield Line(f"{len(history) - _RECENT} earlier, which --json lists", "dim", indent=2)
    for entry in history[-_RECENT:]:
        yield Line(
            _summary(entry, who_did(job, entry)), "dim", f"{entry.at.astimezone():%Y-%m-%d %H:%M} ", indent=2
        )
    yield from _next_steps(job)


def _outcome(entry: Entry) -> Iterator[Line]:
    if entry.made_version:
        yield Line(f"{entry.description}. This is version {entry.version}.", "bold green")
    elif entry.outcome is ActionOutcome.CLARIFY and not entry.can_force:
        yield Line("Nothing was changed.", "bold yellow")
    elif words := _OUTCOMES.get(entry.outcome):
        cause = _CAUSES.get(entry.reason)
        yield Line(f"{words}: {cause}." if cause else f"{words}.", "bold yellow")
    else:
        yield Line(f"{entry.outcome.capitalize()}.", "bold")
    yield from map(Line, entry.message.splitlines())
    question = entry.assessment.question if entry.assessment else ""
    if entry.outcome is ActionOutcome.CLARIFY and question not in entry.message:
        yield Line(question)
    if entry.can_force:
        yield Line("Say it more exactly, or add --force to have it revised as it is.")
    if entry.max_cost_usd:
        yield Line(f"The job's cost limit is now ${entry.max_cost_usd:g}.", "dim")
    for finding in entry.findings:
        yield Line(finding, "yellow", label="Finding on no. ")


def _print_mended(console: Console, job: JobDocument) -> None:
    mended = job.visualization_data.modifications
    for number, each in sorted(mended.items()):
        change = ItemChange(question_number=number, before=each.before, after=each.after)
        print_changes(console, [change], "Question", ("Yours", "Fixed"))
        print_lines(console, [Line(each.reason, label="Why: "), Line("")])
    if not mended:
        print_lines(console, [Line("No question was changed."), Line("")])


def _print_version(console: Console, job: JobDocument) -> None:
    if job.final_result and job.review.changes:
        shown = job.final_result.version
        entry = next((each for each in job.review.history if each.version == shown), None)
        _print_beside(console, job, job.review.changes, entry, f"Version {shown - 1}", f"Version {shown}")


def _print_held_back(console: Console, job: JobDocument) -> None:
    if job.review.held_back:
        entry = next((each for each in reversed(job.review.history) if each.held_back), None)
        _print_beside(
            console, job, job.review.held_back, entry, f"Version {job.review.version}", "Rolled back"
        )


def _print_beside(
    console: Console,
    job: JobDocument,
    changes: list[ItemChange],
    entry: Entry | None,
    before: str,
    after: str,
) -> None:
    if entry and entry.score_before is not None and entry.score_after is not None:
        before += f", score {entry.score_before:.1f} of 10"
        after += f", score {entry.score_after:.1f} of 10"
    noun = _NOUNS.get(job.final_result.display_type) if job.final_result else None
    print_changes(console, changes, noun or "Question", (before, after))
    if entry and entry.comparison:
        verdict = f"{_COMPARISONS[entry.comparison.verdict]} {entry.comparison.reason}"
        print_lines(console, [Line(verdict, label="Judge: "), Line("")])


def _state(job: JobDocument) -> Iterator[Line]:
    review = job.review
    if review.state not in _STATES:
        return
    words, style = _STATES[review.state]
    if review.state is ReviewState.PENDING and review.expires_at:
        words += f" until {review.expires_at.astimezone():%Y-%m-%d %H:%M}"
    yield Line(f"version {review.version} {words}.", style, label="Review: ")
    if job.final_result and job.final_result.version != review.version:
        yield Line(f"Above is version {job.final_result.version}, an earlier one.", "yellow")


def _name(who: Who) -> str:
    return " for ".join(filter(None, (who.identity, who.user_id))) + " (not proved)" * who.unproved


def _summary(entry: Entry, who: Who) -> str:
    words = entry.description + (f", by {name}" if (name := _name(who)) else "")
    if entry.text:
        words += f": “{_short(entry.text)}”"
    if entry.reason and not entry.held_back:
        known = entry.reason in set(Reason)
        words += f" ({_short(entry.reason.replace('_', ' ') if known else entry.reason)})"
    if entry.kind is Kind.CANCEL and entry.message:
        words += f". {entry.message}"
    return words + (f", version {entry.version}" if entry.made_version else "")


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _QUOTED else f"{text[: _QUOTED - 1]}…"


def _next_steps(job: JobDocument) -> Iterator[Line]:
    name, review = as_typed(job.job_id), job.review
    steps: dict[str, str] = {}
    if review.state is ReviewState.PENDING:
        if review.held_back:
            steps["Take the revision anyway"] = f"take {name}"
        steps["Accept it"] = f"approve {name} --version {review.version}"
        steps["Ask for a change"] = f'feedback {name} "WHAT TO CHANGE"'
        steps["Change it yourself"] = f"edit {name} --question N --set FIELD=VALUE"
        if review.can_undo:
            steps["Undo the last change"] = f"edit {name} --undo --version {review.version}"
        steps["Reject the job"] = f"reject {name} --scope job"
    elif review.state is ReviewState.REVISING:
        steps["Follow it with"] = f"show {name} --wait"
    elif review.reopened_as:
        steps["It was reopened; go on with"] = f"show {as_typed(review.reopened_as)}"
    elif review.state in _STATES:
        steps["Review it again"] = f"reopen {name}"
    width = max(map(len, steps), default=0) + 2
    for purpose, command in steps.items():
        yield Line(f"redraft {command}", label=f"{purpose}:".ljust(width))
