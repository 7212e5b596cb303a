"""What code holds a revision to: a writer may return more than was asked for, and only that is taken."""

from collections.abc import Sequence

from redraft.critics.checked import CheckedDraft
from redraft.questions.draft import Draft, Item, Question
from redraft.questions.plan import Bounds
from redraft.questions.types import TYPES
from redraft.review.parse import Parse, TargetField


def bounds_of(parse: Parse, draft: Draft, item_ids: list[str], past: Sequence[CheckedDraft]) -> Bounds:
    from redraft.review.feedback.planning import clarify

    meant = [question for question in draft.questions if question.id in item_ids]
    if parse.operation.writes_afresh:
        staying = {question.as_set for question in draft.questions if question.id not in item_ids}
        seen = {each.as_set: each for version in past for each in version.draft.questions}
        thrown_out = [question for words, question in seen.items() if words not in staying]
        return Bounds(typed=parse.typed) if parse.typed else Bounds(thrown_out=thrown_out)
    for question in meant:
        if missing := [letter for letter in parse.options if letter not in (question.options or {})]:
            raise clarify(f"Question {draft.numbers[question.id]} has no option {missing[0]}.")
    evidence = parse.target_field is TargetField.EVIDENCE and not (parse.options or parse.topics)
    return Bounds(options=parse.options, evidence=evidence)


def told(bounds: Bounds, earlier: Item | None) -> list[str]:
    """What the writer is told of the bounds. It sees options without their letters."""
    if not isinstance(earlier, Question):
        return []
    if bounds.evidence:
        return ["Keep the question and its answers. Give other evidence, which bears on the right answer."]
    return [
        f"Option {letter} is “{text}”. Write another in its place, and keep all else word for word."
        for letter, text in (earlier.options or {}).items()
        if letter in bounds.options
    ]


def held_to(bounds: Bounds, earlier: Item | None, written: Item) -> Item:
    if not isinstance(written, Question):
        return written
    if bounds.typed:
        return written.model_copy(update={"text": bounds.typed})
    if not isinstance(earlier, Question):
        return written
    if bounds.evidence:
        return earlier.model_copy(update={"source": written.source})
    return _with_options(earlier, written, bounds.options) if bounds.options else written


def in_place_of(earlier: Item | None, written: Item) -> Item:
    """A question that is written again keeps its points and tags, and on the same idea its topic."""
    if not (isinstance(earlier, Question) and isinstance(written, Question)):
        return written
    same_idea = earlier.idea_id == written.idea_id and (
        earlier.idea_id or earlier.source.passage_id == written.source.passage_id
    )
    kept = {"tags": earlier.tags, "topic": (earlier.topic if same_idea else "") or written.topic}
    return TYPES[written.type].worth(written.model_copy(update=kept), earlier.points)


def _with_options(earlier: Question, written: Question, letters: list[str]) -> Question:
    """A new key brings its own explanation, working and quote."""
    options, feedback = dict(earlier.options or {}), dict(earlier.option_feedback)
    offered = {at: text for at, text in (written.options or {}).items() if at not in written.keys}
    changes = {}
    for letter in letters:
        fresh = [at for at, text in offered.items() if text not in options.values()]
        if letter in earlier.keys:
            right = [(written.options or {})[at] for at in written.keys]
            if new := next((text for text in right if text not in options.values()), None):
                options[letter] = new
                changes = {name: getattr(written, name) for name in ("explanation", "working", "source")}
        elif fresh:
            taken = letter if letter in fresh else fresh[0]
            options[letter], feedback[letter] = offered[taken], written.option_feedback.get(taken, "")
    kept = {letter: text for letter, text in feedback.items() if text}
    return earlier.model_copy(update={**changes, "options": options, "option_feedback": kept})
