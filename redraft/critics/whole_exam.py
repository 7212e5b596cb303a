"""Reads an exam as a whole, for what no single question shows: overlaps, guessable keys and side issues."""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from functools import partial
from math import ceil

from pydantic import BaseModel

from redraft.critics.asking import NO_ANSWER, UNTRUSTED
from redraft.critics.critic import Criterion, ModelCritic, Opinions, Submission
from redraft.critics.verdict import Evaluation, Outcome
from redraft.errors import BadReply
from redraft.jobs.request import Critic
from redraft.llm.gateway import Model
from redraft.llm.prompt import Prompt, quoted
from redraft.llm.splitting import in_halves, side_by_side
from redraft.questions.draft import Question
from redraft.questions.plan import Brief

EXAM_FIT = Criterion("Exam_Fit", Critic.QUALITY)
MOST_TOGETHER = 40
_UNUSED_SHOWN = 8

SYSTEM = f"""\
As a teacher, read this exam as a whole before it is handed out. {UNTRUSTED}
For each question marked `judge="yes"` give its id; reason, one short sentence; then its one worst fault:
overlap: it tests the same fact as another question. Blame the later one, or the one that you are judging.
gives_away: its stem or options state another question's answer, or another's state its own, outright. \
Sharing terms, or a hint that only a prepared student could use, is normal.
guessable: a bright person who never saw the material would be sure of the key, by plain common sense, by \
tone, by its length, or because the other options are silly. Knowing the subject is not guessing, and nor is \
a hunch from what a term seems to mean. An easy question on a main idea is no fault.
side_issue: it is about a reading list, an anecdote, course business or an incidental detail, or it matters \
far less than one of the unused ideas.
none: a teacher would keep it. Most questions have no fault: name only what you would really change.
Then `fix`, one concrete change (or "" for none), naming the other question's subject where there is one; \
and `instead`, the id of an unused idea that should take its place if no rewording can save it, else ""."""


class Fault(StrEnum):
    NONE = "none"
    OVERLAP = "overlap"
    GIVES_AWAY = "gives_away"
    GUESSABLE = "guessable"
    SIDE_ISSUE = "side_issue"


class QuestionFit(BaseModel):
    id: str
    reason: str
    fault: Fault
    fix: str = ""
    instead: str = ""


class ExamReview(BaseModel):
    questions: list[QuestionFit]


async def _judge(model: Model, given: Submission) -> Opinions:
    """A long exam is read in groups of questions from neighbouring passages."""
    place = {passage_id: at for at, passage_id in enumerate(given.brief.passages)}
    questions = [item for item in [*given.items, *given.others] if isinstance(item, Question)]
    questions.sort(key=lambda question: place.get(question.source.passage_id or "", 0))
    count = ceil(len(questions) / MOST_TOGETHER)
    groups = [
        questions[len(questions) * n // count : len(questions) * (n + 1) // count] for n in range(count)
    ]
    judged = {item.id for item in given.items}
    ask = partial(
        _ask, model, given.brief, judged, {*given.used_ideas, *(each.idea_id for each in questions)}
    )
    said = dict(
        pair for pairs in await side_by_side(in_halves(each, ask) for each in groups) for pair in pairs
    )
    return {item_id: [said.get(item_id) or EXAM_FIT.unrated(NO_ANSWER)] for item_id in judged}


async def _ask(
    model: Model, brief: Brief, judged: set[str], used: set[str | None], questions: Sequence[Question]
) -> list[tuple[str, Evaluation]]:
    if not (ids := [question.id for question in questions if question.id in judged]):
        return []
    spares = [idea for idea in brief.ideas if idea.idea_id not in used][:_UNUSED_SHOWN]
    unused = {f"U{number}": idea for number, idea in enumerate(spares, 1)}
    parts = [quoted("request", brief.request), f"Language of your reply: {brief.plan.language}"]
    parts += [
        quoted("unused", idea.statement, id=name, importance=idea.importance) for name, idea in unused.items()
    ]
    parts += [
        quoted("item", question.as_set, id=question.id, judge="yes" if question.id in judged else None)
        for question in questions
    ]
    said: dict[str, QuestionFit] = {}
    for note in ("", "Your last reply left some out. Answer for each of: " + ", ".join(ids)):
        with suppress(BadReply):
            prompt = Prompt(SYSTEM, "\n".join([*parts, note]).strip())
            reply = await model.ask(prompt, ExamReview, max_tokens=200 + 130 * len(ids))
            # Of two answers for one question, a fault stands.
            fits = sorted([*said.values(), *reply.questions], key=lambda fit: fit.fault is not Fault.NONE)
            said = {fit.id.strip(): fit for fit in fits}
        if said.keys() >= set(ids):
            break
    instead = {name: idea.idea_id for name, idea in unused.items()}
    return [(each, evaluation_of(said[each], instead)) for each in ids if each in said]


def evaluation_of(fit: QuestionFit, instead: dict[str, str]) -> Evaluation:
    if fit.fault is Fault.NONE:
        return EXAM_FIT.unrated(fit.reason, Outcome.PASSED)
    evaluation = EXAM_FIT.unrated(f"{fit.fault.replace('_', ' ').capitalize()}: {fit.reason}", Outcome.FAILED)
    evaluation.suggestions = [fit.fix] if fit.fix.strip() else []
    evaluation.better_idea = instead.get(fit.instead.strip())
    # Better wrong options mend a guessable question, and keep its idea in the exam.
    evaluation.idea_at_fault = fit.fault in (Fault.OVERLAP, Fault.SIDE_ISSUE)
    return evaluation


CRITIC = ModelCritic(
    "exam", (EXAM_FIT,), _judge, (SYSTEM,), concerns=lambda item: isinstance(item, Question), whole_draft=True
)
