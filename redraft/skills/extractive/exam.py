"""Chooses the statement that each question is made from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from redraft.domain.draft import Item, Question, QuestionType
from redraft.domain.material import Passage
from redraft.domain.plan import Assignment, Slot
from redraft.skills.extractive import questions
from redraft.skills.extractive.glossary import Glossary, build_glossary
from redraft.skills.extractive.questions import Subject
from redraft.skills.extractive.statements import Part
from redraft.text import fold, terms

_PART_MERIT = {Part.DEFINED: 5.0, Part.SUBJECT: 3.0, Part.MENTIONED: 0.0, Part.LISTED: -2.0}
_TRIES = 150
"""Subjects tried for one slot before it is left out."""
_SAME_FACT = 0.7


def write_exam(
    assignments: Sequence[Assignment], others: Sequence[Item], passages: Sequence[Passage]
) -> list[Question]:
    glossary = build_glossary(passages)
    positions = {passage.id: position for position, passage in enumerate(passages)}
    merits = {
        subject: _merit(subject, glossary)
        for statement in glossary.statements
        for mention in statement.mentions
        if mention.identity in glossary.terms and (subject := Subject(statement, mention))
    }
    exam = [item for item in others if isinstance(item, Question)]
    share = max(len(passages) / (len(assignments) + len(exam) or 1), 2)
    written: dict[str, Question] = {}
    for assignment in sorted(assignments, key=lambda assignment: _ease(assignment.slot)):
        slot = assignment.slot
        homes = [positions[passage_id] for passage_id in slot.passage_ids if passage_id in positions]
        spent = {source.evidence for item in [*exam, assignment.earlier] if item for source in item.sources}
        ranked = _ranked(slot, merits, spent, homes or [0], share)
        fitting = (question for question in _attempts(slot, ranked, glossary, exam) if _fits(question, exam))
        if question := next(fitting, None):
            written[slot.id] = question
            exam.append(question)
    return [written[assignment.slot.id] for assignment in assignments if assignment.slot.id in written]


def _ease(slot: Slot) -> int:
    """Slots that few sentences can fill choose first."""
    return 0 if slot.type is QuestionType.SHORT_ANSWER else {"False": 1, "True": 3}.get(slot.key or "", 2)


def _merit(subject: Subject, glossary: Glossary) -> float:
    statement, mention = subject.statement, subject.mention
    term = glossary.terms[mention.identity]
    everywhere = len(term.statements) > max(len(glossary.statements) / 8, 6)
    key_terms = sum(other.identity in glossary.terms for other in statement.mentions)
    return (
        _PART_MERIT[mention.part]
        + term.weight * 0.7
        + min(key_terms, 3) * 0.3
        + 1.0 * (mention.term.lower() in statement.passage.heading.lower())
        - 2.5 * everywhere
        - 1.0 * bool(statement.grammar.hedge.search(statement.text))
        - 1.5 * (len(statement.words) < 6)
        - max(len(statement.text) - 180, 0) / 40
    )


def _ranked(
    slot: Slot, merits: dict[Subject, float], spent: set[str], homes: list[int], share: float
) -> list[Subject]:
    """The best and nearest first. `share` is the number of passages that one question stands for."""
    topic = set(terms(slot.topic))
    scores = {}
    for subject, merit in merits.items():
        statement = subject.statement
        if statement.evidence in spent:
            continue
        distance = min(abs(home - statement.position) for home in homes) / share
        scores[subject] = merit - 3 * min(distance, 2) - distance / 2
        if topic:
            named = len(topic & statement.words) / len(topic)
            if (
                max(named, len(topic.intersection(terms(statement.passage.heading))) / len(topic)) <= 0.5
                and distance
            ):
                del scores[subject]
            else:
                scores[subject] += 4 * named
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _attempts(
    slot: Slot, ranked: list[Subject], glossary: Glossary, exam: list[Question]
) -> Iterator[Question]:
    used = Counter(option.lower() for question in exam for option in (question.options or {}).values())
    made: Iterator[Question | None]
    if slot.type is QuestionType.SHORT_ANSWER:
        made = (questions.short_answer(slot, subject) for subject in ranked)
    elif slot.type is QuestionType.TRUE_FALSE:
        if slot.key == "False":
            yield from filter(
                None, (questions.false_statement(slot, one, glossary) for one in ranked[:_TRIES])
            )
        made = (questions.true_statement(slot, subject) for subject in ranked)
    else:
        keys = {fold(question.answer_text) for question in exam}
        fresh = (subject for subject in ranked if fold(subject.mention.term) not in keys)
        made = (questions.multiple_choice(slot, subject, glossary, used) for subject in fresh)
    yield from islice(filter(None, made), _TRIES)


def _fits(question: Question, exam: list[Question]) -> bool:
    """Whether it tests a fact that no other question tests or shows."""
    words = set(terms(question.source.evidence))
    for other in exam:
        theirs = set(terms(other.source.evidence))
        if question.text == other.text or len(words & theirs) >= _SAME_FACT * min(len(words), len(theirs)):
            return False
        if _asks_meaning(question, other) or _asks_meaning(other, question):
            return False
    return True


def _asks_meaning(short: Question, choice: Question) -> bool:
    """Whether one question asks about the very term that the other describes."""
    is_pair = short.type is QuestionType.SHORT_ANSWER and choice.options is not None
    return is_pair and any(f"{mark}{choice.answer_text.lower()}" in short.text.lower() for mark in "“「")
