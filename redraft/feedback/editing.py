"""A person's own changes to a draft."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from redraft.domain.checked import CheckedDraft
from redraft.domain.draft import Item, Point, Prose, Question, QuestionType, Section
from redraft.domain.errors import BadInput
from redraft.domain.material import Source
from redraft.domain.options import key_letter, truth_value
from redraft.domain.plan import Brief


def edited(item: Item, changes: Mapping[str, str], find: Callable[[str], Source]) -> Item:
    """The item with its fields set. Raises BadInput where that would leave no usable item."""
    fields = _fields(item)
    names = {name.lower(): name for name in fields}
    for given, value in changes.items():
        if not (name := names.get(given.lower())):
            raise BadInput(f"There is no field {given!r} here. Choose from: {', '.join(fields)}.")
        if not value.strip() and name != "explanation":
            raise BadInput(f"{name} cannot be empty.")
        fields[name] = value.strip()
    match item:
        case Question():
            return _question(item, fields, find)
        case Section():
            points = [
                Point(text=fields[f"points.{n}"], source=point.source)
                for n, point in enumerate(item.points, 1)
            ]
            return Section(id=item.id, title=fields["section_title"], points=points)
        case Prose():
            return item.model_copy(update={"text": fields["text"]})


def without(checked: CheckedDraft, brief: Brief, item_ids: Collection[str]) -> tuple[CheckedDraft, Brief]:
    """The draft without these items, and a brief that no longer asks for them."""
    checked, brief = checked.model_copy(deep=True), brief.model_copy(deep=True)
    gone = Counter(question.type for question in checked.draft.questions if question.id in item_ids)
    checked.draft.items = [item for item in checked.draft.items if item.id not in item_ids]
    if not checked.draft.items:
        raise BadInput("That would leave nothing. Reject the job instead.")
    checked.verdicts = {item.id: checked.verdicts[item.id] for item in checked.draft.items}
    for part in brief.plan.parts:
        part.count -= gone[part.type]
    brief.plan.parts = [part for part in brief.plan.parts if part.count]
    return checked, brief


def _fields(item: Item) -> dict[str, str]:
    match item:
        case Question():
            return {
                "question_text": item.text,
                **{f"options.{letter}": text for letter, text in (item.options or {}).items()},
                "correct_answer": item.answer,
                "explanation": item.explanation,
                "evidence": item.source.evidence,
            }
        case Section():
            return {"section_title": item.title} | {
                f"points.{n}": point.text for n, point in enumerate(item.points, 1)
            }
        case Prose():
            return {"text": item.text}


def _question(question: Question, fields: dict[str, str], find: Callable[[str], Source]) -> Question:
    options = (
        {letter: fields[f"options.{letter}"] for letter in question.options} if question.options else None
    )
    given = fields["correct_answer"]
    answer: str | None = given
    if options:
        answer = key_letter(given, options)
    elif question.type is QuestionType.TRUE_FALSE:
        answer = truth_value(given)
    if not answer:
        choices = ", ".join(options or ["True", "False"])
        raise BadInput(f"correct_answer {given[:40]!r} would leave no right answer. Choose from: {choices}.")
    quote = fields["evidence"]
    return Question(
        id=question.id,
        type=question.type,
        text=fields["question_text"],
        options=options,
        answer=answer,
        explanation=fields["explanation"],
        source=question.source if quote == question.source.evidence else find(quote),
    )
