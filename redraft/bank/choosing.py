"""Which of the bank's questions an exam gets: those that were picked, or those that meet a blueprint."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from redraft.bank.exam_material import ExamMaterial
from redraft.bank.queries import holding
from redraft.bank.question import BankedQuestion
from redraft.bank.search import load_questions
from redraft.critics.overlap import Gist, repeats, reveals
from redraft.languages.language import subtags_of
from redraft.questions.blueprint import Row, Scope
from redraft.questions.draft import Question
from redraft.questions.identity import asked_id
from redraft.questions.types import TYPES
from redraft.questions.types.definition import AnswerShape
from redraft.store.database import Database
from redraft.store.tables import bank_questions, bank_uses

_AT_A_TIME = 200
# A row looks at so many fitting questions for each one that it needs, and a few more.
_CANDIDATES, _MORE_CANDIDATES = 5, 50
_ASKED = bank_questions.c


@dataclass
class Chosen:
    """`questions` go by the blueprint's row, from 1. Those that were picked stand under None."""

    questions: dict[int | None, list[Question]] = field(default_factory=dict)
    language: str | None = None
    row_notes: dict[int, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def in_order(self) -> list[Question]:
        return [question for own in self.questions.values() for question in own]

    def gaps(self, rows: Sequence[Row]) -> dict[int, Row]:
        """Each row that is short, with the count that it lacks."""
        lacking = {number: row.count - len(self.questions[number]) for number, row in enumerate(rows, 1)}
        return {n: rows[n - 1].model_copy(update={"count": count}) for n, count in lacking.items() if count}


@dataclass
class _Candidates:
    usable: list[BankedQuestion] = field(default_factory=list)
    doubtful: int = 0


def from_picks(picked: Sequence[BankedQuestion], material: ExamMaterial) -> Chosen:
    """In the order given. Of two that ask the same, the first stays, unless it alone has a warning."""
    kept: list[Gist] = []
    warnings = []
    sound = {asked_id(each.question): each for each in reversed(picked) if not each.warnings}
    for banked in picked:
        gist = Gist.of(material.place(banked).question)
        shown = f"{banked.question_id} (“{banked.question_text[:80]}”)"
        if banked.warnings and (better := sound.get(asked_id(gist.question))):
            reason = f"{shown} is left out, since {better.question_id} asks the same and has no warning."
            warnings.append(" ".join([reason, *banked.warnings]))
        elif twin := next(
            (number for number, other in enumerate(kept, 1) if _asks_the_same(other, gist)), None
        ):
            doubt = " Their keys differ, so check the key." * _differ_in_key(kept[twin - 1], gist)
            warnings.append(f"{shown} is left out, since it asks what question {twin} asks.{doubt}")
        else:
            kept.append(gist)
            warnings += [f"Question {len(kept)}: {warning}" for warning in banked.warnings]
    return Chosen({None: [gist.question for gist in kept]}, _usual_language(picked), warnings=warnings)


async def from_blueprint(
    database: Database, rows: Sequence[Row], material: ExamMaterial, language: str | None
) -> Chosen:
    """With no `language`, the exam is in that of most of the questions that fit."""
    scopes = material.scopes(rows)
    found = [await _candidates(database, row, scopes[row.about], material, language) for row in rows]
    language = language or _usual_language([each for own in found for each in own.usable])
    usable = {
        number: [Gist.of(each.question) for each in own.usable if _is_in(each, language)]
        for number, own in enumerate(found, 1)
    }
    dealt = deal({number: row.count for number, row in enumerate(rows, 1)}, usable)
    chosen = Chosen(language=language)
    for number, (row, own) in enumerate(zip(rows, found, strict=True), 1):
        chosen.questions[number] = [_worth(gist.question, row.points) for gist in dealt[number]]
        if len(dealt[number]) < row.count:
            passed_over = {
                "asking what the exam already asks": len(usable[number]) - len(dealt[number]),
                "in another language": len(own.usable) - len(usable[number]),
                "with an outdated quote or a doubtful key": own.doubtful,
            }
            reasons = "; ".join(f"{count} {why}" for why, count in passed_over.items() if count)
            note = f"The bank has no {'more' if dealt[number] else 'question'} for it."
            chosen.row_notes[number] = f"{note} Passed over: {reasons}." if reasons else note
    offered = {gist.question.id: gist for own in usable.values() for gist in own}
    for number, gist in enumerate((gist for own in dealt.values() for gist in own), 1):
        if rivals := [name for name, other in offered.items() if _differ_in_key(gist, other)]:
            chosen.warnings.append(
                f"Question {number}: The bank also has it with another key, as {', '.join(rivals)}, "
                "and no results tell which is right. Check the key."
            )
    return chosen


def _differ_in_key(one: Gist, other: Gist) -> bool:
    """And in nothing that a student sees. An essay's sample answer is no key."""
    return _look_alike(one, other) and one.question.id != other.question.id and _has_key(one.question)


def _has_key(question: Question) -> bool:
    return TYPES[question.type].shape is not AnswerShape.TEXT


def _look_alike(one: Gist, other: Gist) -> bool:
    return one.stem == other.stem and asked_id(one.question) == asked_id(other.question)


def _asks_the_same(one: Gist, other: Gist) -> bool:
    return _look_alike(one, other) or repeats(one, other)


def deal(counts: Mapping[int, int], candidates: Mapping[int, Sequence[Gist]]) -> dict[int, list[Gist]]:
    """The row with the least choice goes first, and leaves to the others what they cannot do without.

    No question repeats another. One that gives another's answer away is taken only for lack of a better.
    """
    dealt: dict[int, list[Gist]] = {number: [] for number in counts}
    taken: list[Gist] = []
    waiting = sorted(counts, key=lambda number: len(candidates[number]) / counts[number])
    while waiting:
        number = waiting.pop(0)
        need = Counter[str]()
        for other in waiting:
            if len(candidates[other]) < counts[other] + counts[number]:
                need.update(gist.question.id for gist in candidates[other])
        in_turn = sorted(candidates[number], key=lambda gist: need[gist.question.id])
        for choosy in (True, False):
            for gist in in_turn:
                if len(dealt[number]) < counts[number] and not any(
                    _asks_the_same(gist, other) or (choosy and (reveals(gist, other) or reveals(other, gist)))
                    for other in taken
                ):
                    dealt[number].append(gist)
                    taken.append(gist)
    return dealt


async def _candidates(
    database: Database, row: Row, scope: Scope, material: ExamMaterial, language: str | None
) -> _Candidates:
    """Those that have the row's topic as their own come first, and then the least used."""
    uses = sa.select(sa.func.count()).where(bank_uses.c.question_id == _ASKED.id).scalar_subquery()
    query = sa.select(_ASKED.id).where(~_ASKED.corrected)
    within = material.passages_of(row, scope)
    if within is not None:
        query = query.where(_ASKED.material_id.in_(material.editions.of(list(set(within.values())))))
    if row.type:
        query = query.where(_ASKED.type == row.type.value)
    if row.level:
        query = query.where(_ASKED.level == row.level.value)
    if scope.topic:
        on_topic = holding(_ASKED.topic_words, scope.topic)
        query = query.where(on_topic | holding(_ASKED.own_words, scope.topic))
        query = query.order_by(sa.case((on_topic, 0), else_=1))
    fitting = [each["id"] for each in await database.rows(query.order_by(uses, _ASKED.id))]
    found, wanted = _Candidates(), 0
    for start in range(0, len(fitting), _AT_A_TIME):
        for banked in await load_questions(database, fitting[start : start + _AT_A_TIME]):
            placed = material.place(banked)
            if banked.warnings:
                found.doubtful += 1
            elif within is None or placed.source.passage_id in within:
                found.usable.append(placed)
                wanted += _is_in(placed, language)
            if wanted >= _CANDIDATES * row.count + _MORE_CANDIDATES:
                return found
    return found


def _worth(question: Question, points: float | None) -> Question:
    return TYPES[question.type].worth(question, points) if points else question


def _usual_language(questions: Sequence[BankedQuestion]) -> str | None:
    return next((name for name, _ in Counter(each.language for each in questions).most_common(1)), None)


def _is_in(question: BankedQuestion, language: str | None) -> bool:
    """`en` and `en-GB` are one language, and the two scripts of Chinese are not."""
    if not language:
        return True
    own, wanted = subtags_of(question.language), subtags_of(language)
    return own == wanted or (own[0] == wanted[0] and (own[0] != "zh" or wanted == ["zh"]))
