"""The checks that need no model, each under its name and its critic."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, TypeVar

from redraft.critics import choices, cues, figures, form, language, wording
from redraft.critics.overlap import Gist, repeats, reveals
from redraft.critics.verdict import UNQUOTED_EDIT, Finding, Severity
from redraft.errors import BadInput, did_you_mean
from redraft.jobs.request import Critic
from redraft.jobs.settings import Standards
from redraft.languages import language_for
from redraft.questions.draft import Draft, Item, Question
from redraft.questions.evidence import Passage
from redraft.questions.types import TYPES
from redraft.questions.types.definition import AnswerShape
from redraft.settings.sections import RuleLevel

T = TypeVar("T")


@dataclass
class Subject:
    """What the rules look at."""

    draft: Draft
    passages: Sequence[Passage]
    fresh: Set[str]
    scope: str | None

    @cached_property
    def _known(self) -> dict[str, dict[object, Any]]:
        return {
            each.id: _known_of(self.scope, each.model_dump_json()) if self.scope else {}
            for each in self.draft.questions
        }

    def once(self, work: Callable[[Question], T], question: Question) -> T:
        """For what follows from the question alone, which is checked in its part and again in each round."""
        if work not in (known := self._known[question.id]):
            known[work] = work(question)
        result: T = known[work]
        return result

    @cached_property
    def numbers(self) -> dict[str, int]:
        return self.draft.numbers

    @cached_property
    def material(self) -> language.Wording:
        return language.Wording(self.passages)

    @cached_property
    def pairs(self) -> list[tuple[Gist, Gist]]:
        """Every two questions: the one that stays, then the one to blame if they clash."""
        questions = sorted(self.draft.questions, key=lambda question: question.id in self.fresh)
        return list(combinations((self.once(Gist.of, question) for question in questions), 2))


@lru_cache(maxsize=2048)
def _known_of(scope: str, question: str) -> dict[object, Any]:
    return {}


Complaints = Iterator[tuple[str, str | None]]
"""Item ids, each with a message if the rule has a complaint."""


@dataclass(frozen=True)
class Rule:
    name: str
    critic: Critic
    check: Callable[[Subject], Complaints]
    level: RuleLevel = RuleLevel.FAILURE


def _each_item(check: Callable[[Item, Subject], str | None]) -> Callable[[Subject], Complaints]:
    return lambda subject: ((item.id, check(item, subject)) for item in subject.draft.items)


_ONE_KEY = {AnswerShape.CHOICE}
_PICKED = {AnswerShape.CHOICE, AnswerShape.CHOICES}
_ANY = set(AnswerShape)


def _each_question(
    check: Callable[[Question], str | None], shapes: Set[AnswerShape] = _ANY
) -> Callable[[Subject], Complaints]:
    return lambda subject: (
        (each.id, subject.once(check, each))
        for each in subject.draft.questions
        if TYPES[each.type].shape in shapes
    )


def _warning(name: str, check: Callable[[Question], str | None], shapes: Set[AnswerShape]) -> Rule:
    return Rule(name, Critic.QUALITY, _each_question(check, shapes), RuleLevel.WARNING)


def _duplicates(subject: Subject) -> Complaints:
    for kept, blamed in subject.pairs:
        if repeats(kept, blamed):
            yield blamed.question.id, f"It repeats {_named(kept, subject)}. Ask about a different fact."


def _given_away(subject: Subject) -> Complaints:
    for kept, blamed in subject.pairs:
        if reveals(kept, blamed):
            fault = "Its answer is given away by"
        elif reveals(blamed, kept):
            fault = "It gives away the answer to"
        else:
            continue
        if not repeats(kept, blamed):
            yield blamed.question.id, f"{fault} {_named(kept, subject)}. Ask about a different fact."


def _named(gist: Gist, subject: Subject) -> str:
    # A repair is not shown the other questions, so the number alone would tell it nothing.
    return f"question {subject.numbers[gist.question.id]} (“{gist.question.text[:200]}”)"


RULES = (
    Rule("evidence", Critic.FACT, _each_item(lambda item, _: form.evidence(item))),
    Rule(UNQUOTED_EDIT, Critic.FACT, _each_item(lambda item, _: form.unquoted_edit(item))),
    Rule(
        "wrong_page", Critic.FACT, _each_item(lambda item, subject: form.wrong_page(item, subject.passages))
    ),
    Rule("empty_stem", Critic.QUALITY, _each_question(form.empty_stem)),
    Rule("option_count", Critic.QUALITY, _each_question(form.option_count)),
    Rule("letters_for_options", Critic.QUALITY, _each_question(form.letters_for_options)),
    Rule("invalid_key", Critic.QUALITY, _each_question(form.invalid_key)),
    Rule("equal_options", Critic.QUALITY, _each_question(form.equal_options)),
    Rule("long_key", Critic.QUALITY, _each_question(form.long_key, _ONE_KEY)),
    Rule("answer_in_stem", Critic.QUALITY, _each_question(cues.answer_in_stem)),
    Rule("key_in_every_option", Critic.QUALITY, _each_question(cues.key_in_every_option, _ONE_KEY)),
    Rule("unseen_text", Critic.QUALITY, _each_question(figures.unseen_beside_figure)),
    Rule("missing_figure", Critic.QUALITY, _each_question(figures.missing_figure)),
    Rule(
        "answer_in_figure",
        Critic.QUALITY,
        _each_item(lambda item, subject: figures.answer_in_figure(item, subject.passages)),
    ),
    Rule("near_duplicate", Critic.QUALITY, _duplicates),
    Rule("answer_in_other_question", Critic.QUALITY, _given_away),
    Rule(
        "wrong_language",
        Critic.QUALITY,
        _each_item(
            lambda item, subject: language.wrong_language(item, subject.draft.language, subject.material)
        ),
    ),
    Rule(
        "wrong_script",
        Critic.QUALITY,
        _each_item(
            lambda item, subject: language.wrong_script(item, subject.draft.language, subject.passages)
        ),
    ),
    _warning("all_of_the_above", choices.all_of_the_above, _PICKED),
    _warning("none_of_the_above", choices.none_of_the_above, _PICKED),
    _warning("combined_options", choices.combined_options, _PICKED),
    _warning("numbers_out_of_order", choices.numbers_out_of_order, _ONE_KEY),
    _warning("uneven_options", choices.uneven_options, _ONE_KEY),
    _warning("stem_word_in_key", choices.stem_word_in_key, _ONE_KEY),
    _warning("negative_stem", wording.negative_stem, _PICKED | {AnswerShape.TRUTH}),
    _warning("blank_in_stem", wording.blank_in_stem, _ANY - {AnswerShape.BLANKS}),
    _warning("absolute_terms", wording.absolute_terms, _PICKED | {AnswerShape.TRUTH}),
    _warning("vague_terms", wording.vague_terms, _PICKED | {AnswerShape.TRUTH}),
)

OF_TWO_QUESTIONS = ("near_duplicate", "answer_in_other_question")

BY_WORD_LIST = (
    "unseen_text",
    "all_of_the_above",
    "none_of_the_above",
    "combined_options",
    "stem_word_in_key",
    "negative_stem",
    "absolute_terms",
    "vague_terms",
)
"""The rules that read only a language whose module has cues."""


def skipped_rules(tag: str) -> list[str]:
    """The warning for an exam in this language, if some rules cannot read it."""
    if (spoken := language_for(tag)).cues:
        return []
    return [f"These rules do not know {spoken.name}, and were skipped: {', '.join(BY_WORD_LIST)}."]


def rule_levels(chosen: Mapping[str, RuleLevel]) -> dict[str, RuleLevel]:
    """Every rule's level: the chosen one, else its default. Raises BadInput for an unknown rule."""
    known = [rule.name for rule in RULES]
    for name in chosen:
        if name not in known:
            hint = did_you_mean(name, known) or f". The rules are {', '.join(known)}."
            raise BadInput(f"Wrong setting: rules in redraft.yaml: there is no rule named {name!r}{hint}")
    return {rule.name: chosen.get(rule.name, rule.level) for rule in RULES}


def check_rules(
    draft: Draft,
    passages: Sequence[Passage],
    standards: Standards,
    fresh: Set[str] = frozenset(),
    scope: str | None = None,
) -> dict[str, list[Finding]]:
    """Every item's findings by its id, at most one for each rule of the enabled critics.

    `passages` is the whole material. Of two questions that clash, the one in `fresh` is blamed,
    else the later. Checks in one `scope` work out only once what follows from a question alone.
    """
    subject = Subject(draft, passages, fresh, scope)
    findings: dict[str, list[Finding]] = {item.id: [] for item in draft.items}
    for rule in RULES:
        unlisted = RuleLevel.FAILURE if rule.level is RuleLevel.FAILURE else RuleLevel.OFF
        level = standards.rules.get(rule.name, unlisted)
        if level is RuleLevel.OFF or rule.critic not in standards.critics:
            continue
        if rule.name in BY_WORD_LIST and skipped_rules(draft.language):
            continue
        messages: dict[str, str] = {}
        for item_id, message in rule.check(subject):
            if message:
                messages.setdefault(item_id, message)
        for item_id, message in messages.items():
            findings[item_id].append(
                Finding(critic=rule.critic, rule=rule.name, severity=Severity(level), message=message)
            )
    return findings
