"""The fact critic's model criteria: faithfulness, the blind solve, and context precision where it is on."""

import asyncio
from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from redraft.critics import ragas_scores
from redraft.critics.asking import NO_ANSWER, UNTRUSTED, ShownItem, laid_out, passages_of
from redraft.critics.blind_solve import BLIND, BLIND_SOLVE, solve_blind
from redraft.critics.claims import CLAIMS, Claim, ClaimVerdict, claims_of, verify
from redraft.critics.critic import Criterion, ModelCritic, Opinions, Submission, linear, rating_of
from redraft.critics.verdict import Evaluation, Outcome
from redraft.errors import BadReply
from redraft.jobs.request import Critic
from redraft.llm.gateway import Model
from redraft.llm.prompt import Prompt, quoted
from redraft.llm.splitting import side_by_side
from redraft.questions.draft import Item, Question, Section
from redraft.questions.plan import Brief
from redraft.questions.types import TYPES
from redraft.settings.sections import Mode

FAITHFULNESS = Criterion("Faithfulness", Critic.FACT)
CONTEXT_PRECISION = "Context_Precision"

ADVICE = f"""\
An item written from passages of course material has failed a fact check. {UNTRUSTED}
Give analysis, one or two sentences on what the item asserts and what the passages say instead; then \
suggestions, one to three concrete edits that use the passages alone. Wrong options are not assertions, \
and a statement keyed False must be contradicted by the passages."""

_FOUND = {
    "supported": "is true according to the material",
    "contradicted": "is contradicted by the material",
    "not_stated": "does not follow from the material",
}
_MEND = {
    "supported": "Say only what follows from the material: correct or replace what does not.",
    "contradicted": "Change one fact so that a sentence of the material shows the statement to be false.",
}


class FactAdvice(BaseModel):
    analysis: str
    suggestions: list[str]


async def _judge(model: Model, given: Submission) -> Opinions:
    items, brief, standards = given.items, given.brief, given.standards
    if standards.mode is Mode.QUICK:
        opinions = await _check_batch(model, items, brief, standards.pass_mark)
    else:
        each = await side_by_side(_check_item(model, item, brief, standards.pass_mark) for item in items)
        opinions = {item.id: own for item, own in zip(items, each, strict=True)}
    if standards.context_precision and brief.plan.topics:
        precisions = await side_by_side(_check_retrieval(model, item, brief) for item in items)
        for item, precision in zip(items, precisions, strict=True):
            opinions[item.id].append(precision)
    return opinions


CRITIC = ModelCritic(
    "fact", (FAITHFULNESS,), _judge, (CLAIMS, BLIND, ADVICE), occasional=(BLIND_SOLVE.name, CONTEXT_PRECISION)
)


async def _check_batch(model: Model, items: Sequence[Item], brief: Brief, pass_mark: int) -> Opinions:
    """One call for all the items. An item's score is the share of its claims that hold."""
    claims = {item.id: claims_of(item, brief) for item in items}
    verdicts = await verify(model, [claim for own in claims.values() for claim in own], brief.plan.language)
    return {item_id: [_from_verdicts(own, verdicts, pass_mark)] for item_id, own in claims.items()}


async def _check_item(model: Model, item: Item, brief: Brief, pass_mark: int) -> list[Evaluation]:
    """Faithfulness and the blind solve, side by side."""
    faithful, solved = await side_by_side(
        [_faithfulness(model, item, brief, pass_mark), solve_blind(model, item, brief)]
    )
    return faithful + solved


async def _faithfulness(model: Model, item: Item, brief: Brief, pass_mark: int) -> list[Evaluation]:
    """The verdict on the key, with Ragas's score beside it, and advice where either fails."""
    question, response = _assertions(item, brief)
    contexts = [passage.text for passage in passages_of(item, brief)]
    claims = claims_of(item, brief)
    # Ragas asks what is stated, which a new case is not. A statement keyed False may assert nothing.
    scored = bool(response.strip() and contexts) and not (isinstance(item, Question) and item.working)
    verdicts = asyncio.ensure_future(verify(model, claims, brief.plan.language))
    scores = (
        [asyncio.ensure_future(ragas_scores.faithfulness(model, question, response, contexts))]
        if scored
        else []
    )
    await side_by_side([verdicts, *scores])
    faithful = scores[0].result() if scored else None
    evaluation = _from_verdicts(claims, verdicts.result(), pass_mark)
    if faithful and evaluation.outcome is not Outcome.UNRATED:
        evaluation = _with_score(evaluation, faithful, pass_mark)
    elif scored and evaluation.outcome is Outcome.PASSED:
        evaluation = FAITHFULNESS.unrated("The critic did not give a verdict on each statement for Ragas.")
    if evaluation.outcome is Outcome.FAILED:
        evaluation = await _with_advice(model, item, brief, evaluation)
    return [evaluation]


async def _check_retrieval(model: Model, item: Item, brief: Brief) -> Evaluation:
    """It has no rating and never fails or holds up an item, since a rewrite cannot mend retrieval."""
    topic = brief.slot(item.id).topic or ", ".join(brief.plan.topics)
    contexts = [passage.text for passage in brief.passages_for(item.id)]
    score = await ragas_scores.context_precision(model, topic, item.wording, contexts) if contexts else None
    if score is None:
        return Evaluation(
            critic=Critic.FACT, criteria=CONTEXT_PRECISION, outcome=Outcome.NOT_ASSESSED, analysis=NO_ANSWER
        )
    return Evaluation(
        critic=Critic.FACT,
        criteria=CONTEXT_PRECISION,
        outcome=Outcome.PASSED,
        analysis=f"For information: the passages retrieved for “{topic}” have a precision of {score:.2f}.",
        suggestions=["Name the topic in the material's own words, or choose pages."] if score < 0.5 else [],
        raw_ragas_score=score,
        raw_linear_score=linear(score),
    )


def _from_verdicts(
    claims: Sequence[Claim], verdicts: Mapping[str, ClaimVerdict], pass_mark: int
) -> Evaluation:
    answered = [(claim, verdicts[claim.id]) for claim in claims if claim.id in verdicts]
    wrong = [(claim, given) for claim, given in answered if given.verdict != claim.expected]
    if not wrong and (misquoted := [claim for claim, given in answered if not given.quote_fits]):
        faults = " ".join(f"{claim.label} has a quote on another matter." for claim in misquoted)
        mend = "Quote the sentence that states it, or that states the rule which decides it."
        return FAITHFULNESS.rated(2, pass_mark, faults, [mend]).model_copy(update={"outcome": Outcome.FAILED})
    if not wrong:
        if not claims or len(answered) < len(claims):
            return FAITHFULNESS.unrated(NO_ANSWER)
        return FAITHFULNESS.rated(5, pass_mark, " ".join(given.reason for _, given in answered), [])
    return FAITHFULNESS.rated(
        rating_of(1 - len(wrong) / len(answered)),
        pass_mark,
        " ".join(f"{claim.label} {_FOUND[given.verdict]}: {given.reason}" for claim, given in wrong),
        [_MEND[wrong[0][0].expected]],
    ).model_copy(update={"outcome": Outcome.FAILED})


def _assertions(item: Item, brief: Brief) -> tuple[str, str]:
    """The question and the response that Ragas is given: no wrong option, and no statement keyed False."""
    if isinstance(item, Section):
        points = [point.text for point in item.points if not point.source.on_own_word]
        return item.title.strip() or brief.request, "\n".join(points)
    if not isinstance(item, Question):
        return brief.request, item.text
    if not (kind := TYPES[item.type]).is_statement:
        return item.stem.strip() or brief.request, f"{item.answer_text}\n{item.explanation}".strip()
    statement = "" if kind.denies(item) else item.text
    return "What does the material say?", f"{statement}\n{item.explanation}".strip()


def _with_score(verdict: Evaluation, faithful: ragas_scores.Faithful, pass_mark: int) -> Evaluation:
    rating = rating_of(faithful.score)
    failed = verdict.outcome is Outcome.FAILED or rating < pass_mark
    unsupported = [f"Not supported: {statement}" for statement in faithful.unsupported]
    return Evaluation(
        critic=Critic.FACT,
        criteria=FAITHFULNESS.name,
        outcome=Outcome.FAILED if failed else Outcome.PASSED,
        analysis=" ".join([verdict.analysis, *unsupported]),
        rating=rating,
        suggestions=(verdict.suggestions or [_MEND["supported"]]) if failed else [],
        raw_ragas_score=faithful.score,
        raw_linear_score=linear(faithful.score),
    )


async def _with_advice(model: Model, item: Item, brief: Brief, failed: Evaluation) -> Evaluation:
    shown = laid_out([ShownItem(item.id, item.kind, item.wording, passages_of(item, brief))])
    user = f"Language of your reply: {brief.plan.language}\n{shown}\n{quoted('failure', failed.analysis)}"
    try:
        advice = await model.ask(Prompt(ADVICE, user), FactAdvice, max_tokens=600)
    except BadReply:
        return failed
    analysis = f"{failed.analysis} {advice.analysis}".strip()
    return failed.model_copy(
        update={"analysis": analysis, "suggestions": advice.suggestions or failed.suggestions}
    )
