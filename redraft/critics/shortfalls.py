"""What a teacher is told of a draft that is not all that was asked for."""

from redraft.critics.checked import CheckedDraft
from redraft.jobs.request import Critic
from redraft.jobs.status import Engine, StopReason
from redraft.questions.draft import Section
from redraft.questions.plan import Brief
from redraft.questions.specifications import Specification, by_row
from redraft.questions.types import TYPES
from redraft.settings.sections import DisplayType

_PATTERNS_RAN_OUT = (
    "Without a model, Redraft knows only a few patterns of sentence, and they ran out. "
    "Set a model with `redraft init` for more."
)
_NOT_WRITTEN = "The rest were not written."


def rows_met(checked: CheckedDraft, brief: Brief, engine: Engine) -> list[Specification]:
    unwritten = _PATTERNS_RAN_OUT if engine is Engine.EXTRACTIVE else _NOT_WRITTEN
    return by_row(checked.draft, brief, checked.writers, unwritten)


def shortfalls(checked: CheckedDraft, brief: Brief, reason: StopReason | None, engine: Engine) -> list[str]:
    """What a teacher must be told about a draft that no critic's verdict says."""
    warnings = []
    written, asked = len(checked.draft.items), brief.plan.question_count
    if brief.plan.rows:
        warnings += [_row_warning(row) for row in rows_met(checked, brief, engine) if row.note]
    elif written < asked:
        if reason is not StopReason.MATERIAL_EXHAUSTED and len(brief.slots) >= asked:
            cause = _NOT_WRITTEN
        elif engine is Engine.EXTRACTIVE:
            cause = _PATTERNS_RAN_OUT
        else:
            cause = "The material cannot carry more without repeating itself: add material or ask for fewer."
        warnings.append(f"The exam has {written} of the {asked} questions asked for. {cause}")
    elif checked.draft.display_type is DisplayType.SUMMARY and written < len(brief.slots):
        missing = [slot for slot in brief.slots if slot.id not in checked.verdicts]
        places = ", ".join(brief.passages_for(slot.id)[0].location for slot in missing)
        warnings.append(f"The summary leaves out the parts that start at: {places}.")
    points = sum(len(item.points) for item in checked.draft.items if isinstance(item, Section))
    if checked.draft.display_type is DisplayType.SUMMARY and points < (brief.plan.points or 0):
        cause = _PATTERNS_RAN_OUT if engine is Engine.EXTRACTIVE else _NOT_WRITTEN
        warnings.append(f"The summary has {points} of the {brief.plan.points} points asked for. {cause}")
    strained = [
        str(checked.draft.numbers[question.id])
        for question in checked.draft.questions
        if (idea := brief.idea(question.idea_id)) and TYPES[question.type].lacks(idea)
    ]
    if strained:
        warnings.append(
            "The material has too few formulas, sequences or sets of parallel things for the types "
            f"asked for, so these questions rest on other ideas: {', '.join(strained)}."
        )
    unfound = sum(
        not (source.found or source.withdrawn or source.own)
        for item in checked.draft.items
        for source in item.sources
    )
    if unfound and Critic.FACT not in checked.critics:
        verb, has = ("are", "have") if unfound > 1 else ("is", "has")
        warnings.append(f"{unfound} of the quotes {verb} not in the material, and so {has} no page.")
    return warnings


def _row_warning(row: Specification) -> str:
    count = f" has {row.written} of the {row.asked} asked for." if row.written < row.asked else ":"
    return f"Row {row.row} ({row.label}){count} {row.note}"
