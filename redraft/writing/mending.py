"""The smallest change to a person's question that failed. A model proposes it, and code limits it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from pydantic import BaseModel

from redraft.critics.verdict import Outcome, Verdict
from redraft.errors import BadInput
from redraft.jobs.request import Critic
from redraft.llm.gateway import Model
from redraft.llm.prompt import Prompt, quoted
from redraft.llm.splitting import in_halves
from redraft.questions.draft import Item, Question
from redraft.questions.evidence import Source
from redraft.questions.plan import Assignment
from redraft.questions.types import TYPES
from redraft.questions.types.definition import AnswerShape
from redraft.writing.context import GROUND_RULES, WritingContext, passage_ids_of, problems_of

LEAST_ALIKE = 60
"""In percent. A stem that is less like the author's is another question."""

_OF_THE_QUOTE = {"evidence", "wrong_page"}
_OF_THE_KEY = {"invalid_key", "has_correct_answer"}
_BEYOND_MENDING = {"near_duplicate", "answer_in_figure"}

MEND = f"""\
A teacher wrote these exam questions, and checks found the listed problems. Propose the smallest change that \
mends each one. It stays the teacher's question: never ask something else, and never improve what no \
problem names.
{GROUND_RULES}
For each question give its id, then:
evidence: the sentence that decides the question, or "" if the passages do not decide it.
reason: one sentence on which answer that makes right. Work it out yourself: the teacher's key may be wrong.
correct_answer: the right key, written in the form of the teacher's. Where the teacher's key is wrong, \
correct the key and change no wording to fit it.
question_text: "", unless a problem lies in its wording; then the text with the fewest words changed.
options: only those that must change, each with its letter and new text. Usually none.
explanation: "", unless the question has one that is wrong or that the new key outdates."""


class NewOption(BaseModel):
    letter: str
    text: str


class Mending(BaseModel):
    id: str
    evidence: str
    reason: str
    correct_answer: str
    question_text: str
    options: list[NewOption]
    explanation: str


class Mendings(BaseModel):
    questions: list[Mending]


async def mend(
    model: Model | None, desk: WritingContext, questions: Sequence[Question], verdicts: Mapping[str, Verdict]
) -> list[Item]:
    """Every question, changed or not. Without a model, none changes."""
    assignments = [
        Assignment(slot=desk.brief.slot(each.id), earlier=each, problems=problems)
        for each in questions
        if (problems := _mendable(verdicts[each.id]).problems)
    ]
    mended = (
        await in_halves(assignments, partial(_ask, model, desk, verdicts)) if model and assignments else []
    )
    return list({each.id: each for each in [*questions, *mended]}.values())


def smallest_change(question: Question, verdict: Verdict, proposed: Mending, source: Source) -> Question:
    """`source` is the proposal's quote. A corrected key is the whole change, and needs a real quote."""
    verdict = _mendable(verdict)
    rules = {finding.rule for finding in verdict.rule_failures}
    failed = verdict.having(Outcome.FAILED)
    is_doubted = any(each.critic is Critic.FACT for each in failed)
    kind = TYPES[question.type]
    quote = {"source": source} if source.found else {}
    explanation = {"explanation": proposed.explanation} if question.explanation else {}
    # No model has seen the key of a question that fails a rule. Any sample answer could be worded otherwise.
    may_rekey = is_doubted or (rules & _OF_THE_KEY if kind.shape is AnswerShape.TEXT else rules)
    if may_rekey and (keyed := _keyed(question, proposed.correct_answer)).answer != question.answer:
        moved = set(keyed.keys) ^ set(question.keys)
        feedback = {at: text for at, text in question.option_feedback.items() if at not in moved}
        outdated = {"working": "", "option_feedback": feedback, **explanation} if question.answer else {}
        return keyed.model_copy(update=quote | outdated) if source.found else question
    changes: dict[str, object] = {**quote} if is_doubted or rules & _OF_THE_QUOTE else {}
    # Where nothing in the material decides the question, new words would only hide that.
    if (failed or rules - _OF_THE_QUOTE - _OF_THE_KEY) and (source.found or not is_doubted):
        changes |= _reworded(question, proposed, keeps_claim=is_doubted)
        changes |= explanation if proposed.explanation else {}
    return question.model_copy(update=changes)


def _mendable(verdict: Verdict) -> Verdict:
    """Without what only another question could put right."""
    return Verdict(
        findings=[each for each in verdict.findings if each.rule not in _BEYOND_MENDING],
        evaluations=[each for each in verdict.evaluations if not each.idea_at_fault],
    )


def _keyed(question: Question, key: str) -> Question:
    kind = TYPES[question.type]
    with suppress(BadInput):
        if key and key != question.answer:
            return kind.edited(question, kind.own_fields(question) | {"correct_answer": key})
    return question


def _reworded(question: Question, proposed: Mending, *, keeps_claim: bool) -> dict[str, object]:
    """At most half of the options change. With `keeps_claim`, no stem is bent to fit a doubted key."""
    from rapidfuzz import fuzz

    changes: dict[str, object] = {}
    text, old = proposed.question_text, question.options or {}
    if text and not keeps_claim and (fuzz.ratio(text, question.text) >= LEAST_ALIKE or not question.text):
        changes["text"] = text
    new = {
        each.letter: each.text for each in proposed.options if old.get(each.letter, each.text) != each.text
    }
    if new and all(new.values()) and len(new) <= (len(old) + 1) // 2:
        changes["options"] = old | new
        changes["option_feedback"] = {
            at: said for at, said in question.option_feedback.items() if at not in new
        }
    return changes


async def _ask(
    model: Model, desk: WritingContext, verdicts: Mapping[str, Verdict], assignments: Sequence[Assignment]
) -> list[Item]:
    labels = desk.labels(passage_ids_of(assignments))
    asked = {each.slot.id: each.earlier for each in assignments if isinstance(each.earlier, Question)}
    tasks = [
        f'<task id="{each.slot.id}" passages="{" ".join(labels[one] for one in each.slot.passage_ids)}">\n'
        f"{quoted('question', asked[each.slot.id].wording)}\n{problems_of(each)}\n</task>"
        for each in assignments
    ]
    prompt = Prompt(MEND, "\n\n".join([desk.passages(labels), desk.request, *tasks]))
    reply = await model.ask(prompt, Mendings, max_tokens=600 * len(assignments))
    proposals = [desk.taken_in(each) for each in reply.questions]
    return [
        smallest_change(asked[each.id], verdicts[each.id], each, desk.source(each.id, each.evidence))
        for each in proposals
        if each.id in asked
    ]
