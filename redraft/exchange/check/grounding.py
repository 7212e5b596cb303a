"""Ties each question of an outside exam to its passages, so that a job can start from it."""

from collections.abc import Sequence

from redraft.critics.rules import skipped_rules
from redraft.exchange.check.exam import OutsideExam
from redraft.languages import language_of, language_of_request, told_language
from redraft.languages.language import subtags_of
from redraft.questions.draft import Item, Question
from redraft.questions.evidence import Passage, Source, tokens_in
from redraft.questions.plan import Brief, FirstDraft, Plan, Slot
from redraft.questions.types import TYPES
from redraft.retrieval.quotes import find_quote
from redraft.retrieval.search import Index, searchable
from redraft.settings.sections import Skill
from redraft.text import sentences, terms

REQUEST = "An exam on the course material"
PASSAGES_A_QUESTION = 3
TOKENS_A_QUESTION = 700

# Nearly every question shares some word with some passage, so a match takes more than that.
_FEWEST_TERMS = 2
_LEAST_SHARE = 0.34


def first_draft_of(
    exam: OutsideExam, material: Sequence[Passage], skill: Skill, *, mend_pages: bool = False
) -> FirstDraft:
    """With `mend_pages`, a wrong page is simply put right, since the question itself needs no rewrite."""
    plan = Plan(skill=skill, title=exam.title, language=exam.language or _language(exam, material))
    index = Index(material)
    by_id = {passage.id: passage for passage in material}
    spare = [passage for passage in material if passage.teachable] or material
    items: list[Item] = []
    slots, warnings = [], [*exam.left_out, *skipped_rules(plan.language)]
    for place, question in enumerate(exam.questions):
        ranked = index.search(f"{_subject(question)}\n{question.source.evidence}", 2 * PASSAGES_A_QUESTION)
        source = _source(question, material, ranked)
        if mend_pages:
            if source.stated_page and source.page_number not in (None, source.stated_page):
                warnings.append(
                    f"Question {place + 1} now cites page {source.page_number}, not {source.stated_page}."
                )
            source = source.model_copy(update={"stated_page": None})
        own = [by_id[source.passage_id]] if source.passage_id in by_id else []
        # A question that matches nothing still needs a passage, for a repair to be written from.
        passages = [*own, *ranked] or spare[place * len(spare) // len(exam.questions) :][:1]
        items.append(question.model_copy(update={"source": source}))
        slots.append(
            Slot(
                id=question.id,
                passage_ids=_fitting(passages),
                type=question.type,
                key=_key(question, place),
                given=True,
            )
        )
        plan.add(question.type, 1)
    used = {passage_id: by_id[passage_id] for slot in slots for passage_id in slot.passage_ids}
    return FirstDraft(
        brief=Brief(request=REQUEST, plan=plan, slots=slots, passages=used), items=items, warnings=warnings
    )


def _language(exam: OutsideExam, material: Sequence[Passage]) -> str:
    """Chinese is held to the material's script: by its own, an exam in the wrong script would pass."""
    taught = language_of("\n".join(passage.text for passage in material))
    asked = "\n".join(question.text for question in exam.questions)
    own = told_language(asked) or language_of_request(asked, taught, read_by_rule=False)
    return taught if subtags_of(own)[0] == subtags_of(taught)[0] else own


def _subject(question: Question) -> str:
    return question.text if TYPES[question.type].is_statement else f"{question.text}\n{question.answer_text}"


def _source(question: Question, material: Sequence[Passage], ranked: list[Passage]) -> Source:
    cited = question.source
    if cited.found or cited.own:
        return cited
    if not material:
        return Source(evidence=cited.evidence, own=True)
    return _quoted(cited, material) if cited.evidence else _retrieved(question, ranked)


def _quoted(cited: Source, material: Sequence[Passage]) -> Source:
    """The cited page is tried first, since a sentence may stand on several."""
    on_page = [
        passage for passage in material if cited.stated_page and passage.page_number == cited.stated_page
    ]
    source = find_quote(cited.evidence, on_page)
    if not source.found:
        source = find_quote(cited.evidence, material)
    return source.model_copy(update={"stated_page": cited.stated_page})


def _retrieved(question: Question, ranked: list[Passage]) -> Source:
    """The closest sentence of the best match. It states no page: a search cannot prove a citation wrong."""
    wanted = set(terms(_subject(question)))
    enough = max(min(_FEWEST_TERMS, len(wanted)), _LEAST_SHARE * len(wanted))

    def shared(text: str) -> int:
        return len(wanted.intersection(terms(text)))

    matches = [passage for passage in ranked if shared(searchable(passage)) >= enough]
    if not matches:
        return Source(evidence="")
    page = question.source.stated_page
    best = next((passage for passage in matches if page and passage.page_number == page), matches[0])
    return Source.within(best, max(sentences(best.text), key=shared, default=best.heading))


def _fitting(passages: Sequence[Passage]) -> list[str]:
    kept = list(dict.fromkeys(passages))[:PASSAGES_A_QUESTION]
    while len(kept) > 1 and tokens_in(kept) > TOKENS_A_QUESTION:
        kept.pop()
    return [passage.id for passage in kept]


def _key(question: Question, place: int) -> str | None:
    """A repair keeps the key where its author put it."""
    if not (keys := TYPES[question.type].keys()):
        return None
    return question.answer if question.answer in keys else keys[place % len(keys)]
