"""All that the rest of Redraft may know of a question type."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import count, takewhile
from typing import Any, ClassVar

from pydantic import BaseModel

from redraft.errors import BadInput
from redraft.questions.draft import Level, Question, RubricRow
from redraft.questions.options import FEWEST_OPTIONS, LETTERS, USUAL_OPTIONS, key_letter, key_letters
from redraft.questions.plan import Form, Idea
from redraft.questions.points import shared


class AnswerShape(StrEnum):
    """What a student does. Exports and views go by this, never by the type."""

    CHOICE = "choice"
    TRUTH = "truth"
    TEXT = "text"
    """Writes freely, and a person marks it by the sample answer, and by the `rubric` if there is one."""
    CHOICES = "choices"
    """Picks every one of the `keys`."""
    NUMBER = "number"
    """Gives a number within `tolerance` of `value`, in `unit`."""
    PAIRS = "pairs"
    """Gives each of the `premises` an option: the `keys`, in turn."""
    ORDER = "order"
    """Puts the options in the order of the `keys`."""
    BLANKS = "blanks"
    """Fills each gap of the text with one of its `blanks`."""


Fields = dict[str, Any]
"""Some of a question's fields, by name."""


class Written(BaseModel):
    """One question of a writer's reply. A subclass's name is sent to the model."""

    id: str
    evidence: str

    @abstractmethod
    def worded(self, key: str | None) -> Fields:
        """What it gives a question. `key` is the one that code chose."""


class TypeDefinition(ABC):
    label: str
    headings: ClassVar[Mapping[str, str]] = {}
    """The label in other languages, by language tag."""
    flag: str
    """Its short name in `--questions`."""
    request_words: str
    """A pattern, with no capturing group, for what a request in lower case calls it."""
    counted_words = "(?!)"
    """The same for words that name it only beside a count, since they may be a topic too."""
    usual_share = 0
    """Its weight in an exam whose request names no type."""

    usual_points: float = 1

    written: type[Written]
    instructions: str
    reply_tokens = 700
    """The most that a writer needs for one question."""
    example: str
    """The type's own fields of a reply, as JSON without the braces."""
    unsuited_levels: tuple[Level, ...] = ()
    """Those that the plan gives to another type where it can."""
    suited_forms: ClassVar[Mapping[Form, int]] = {}
    """How much better, or worse, than other types it tests each form of idea."""
    needs_suited_form = False
    extractable = False
    """Whether the engine that needs no model may write it, which it does by its shape."""

    shape: AnswerShape
    option_counts = range(0)
    shuffles_options = False
    is_statement = False
    """Whether the text is itself the claim, and the key only a verdict on it.

    The writer is then told the key, and the fact critic checks the text without it.
    """
    blind_solve = ""
    """How a solver who sees no key is to answer. Empty where code cannot mark the answer."""
    rows = ""
    """The list of a question whose rows a person may add and remove, as `premises.4`."""
    row_parts: tuple[str, ...] = ("",)
    """What follows a row's number in the names of its fields."""

    def fit(self, idea: Idea, level: Level) -> int:
        return self.suited_forms.get(idea.form, 0) - 4 * (level in self.unsuited_levels)

    def lacks(self, idea: Idea) -> bool:
        """Whether the idea lacks what a question of this type is made of."""
        return self.needs_suited_form and self.suited_forms.get(idea.form, 0) <= 0

    def keys(self, options: int = USUAL_OPTIONS) -> tuple[str, ...]:
        """The keys that code spreads evenly over an exam."""
        return ()

    def asking(self, options: int) -> tuple[str, type[Written]]:
        """What the writer is told, and what it returns, where the exam's questions have this many options."""
        return self.instructions, self.written

    def choices(self, question: Question) -> dict[str, str]:
        """What a student picks from, by the key that would name it."""
        return question.options or {}

    def read_key(self, answer: str, options: Mapping[str, str]) -> str | None:
        """The key that a person or a blind solver means by `answer`."""
        return key_letter(answer, options) if self.option_counts else answer

    def key_of(self, letters: Sequence[str]) -> str:
        """The key that names these options."""
        return ", ".join(letters)

    def mark(self, question: Question, answers: Sequence[str]) -> float | None:
        """The share of the points that a student's answers earn. None where they cannot be read."""
        keys = {self.read_key(answer, question.options or {}) for answer in answers}
        return None if None in keys else float(keys == {question.answer})

    def own_fields(self, question: Question) -> dict[str, str]:
        """What a person may edit beside the text, the options and the key."""
        return {}

    def edited(self, question: Question, fields: Mapping[str, str]) -> Question:
        """With `correct_answer` and its own fields as a person typed them. Raises BadInput."""
        given = fields["correct_answer"]
        if not (answer := self.read_key(given, question.options or {})):
            keys = ", ".join(self.choices(question))
            raise BadInput(f"correct_answer {given[:40]!r} would leave no right answer. Choose from: {keys}.")
        return question.model_copy(update={"answer": answer})

    def worth(self, question: Question, points: float) -> Question:
        """A rubric's rows share the points as they did before."""
        shares = shared(points, [row.points for row in question.rubric])
        rows = [
            RubricRow(criterion=row.criterion, points=share)
            for row, share in zip(question.rubric, shares, strict=True)
        ]
        return question.model_copy(update={"points": points, "rubric": rows})

    def denies(self, question: Question) -> bool:
        """Whether the key says that the material contradicts the question's text."""
        return False

    def options_fault(self, question: Question) -> str | None:
        """What is wrong with the number of options, and how to mend it."""
        options, counts = question.options or {}, self.option_counts
        filled = sum(bool(option.strip()) for option in options.values())
        if not counts or (filled in counts and sorted(options) == list(LETTERS[:filled])):
            return None
        return (
            f"A question of this type needs {counts[0]} to {counts[-1]} options, lettered from A and none "
            f"empty, and this has {filled}."
        )

    @abstractmethod
    def key_fault(self, question: Question) -> str | None:
        """What is wrong with the key, and how to mend it."""


class SeveralKeys(TypeDefinition):
    """A type whose key names several options."""

    option_counts = range(FEWEST_OPTIONS + 1, len(LETTERS) + 1)
    shuffles_options = True

    def read_key(self, answer: str, options: Mapping[str, str]) -> str | None:
        letters = key_letters(answer, options)
        return self.key_of(letters) if letters else None

    def mark(self, question: Question, answers: Sequence[str]) -> float | None:
        chosen = [key_letter(answer, question.options or {}) for answer in answers]
        return None if None in chosen else self.credit(question, list(filter(None, chosen)))

    def credit(self, question: Question, chosen: Sequence[str]) -> float:
        """The share of the places that hold the right letter."""
        right = sum(one == other for one, other in zip(chosen, question.keys, strict=False))
        return right / max(len(chosen), len(question.keys), 1)


def numbered(fields: Mapping[str, str], name: str) -> list[str]:
    """The values of `name.1`, `name.2` and so on, empty ones included."""
    return [fields[each] for each in takewhile(fields.__contains__, (f"{name}.{n}" for n in count(1)))]


def feedback_by_letter(letters: Sequence[str], mistakes: Sequence[str]) -> dict[str, str]:
    """With another count, there is no telling which mistake is whose."""
    return dict(sorted(zip(letters, mistakes, strict=True))) if len(letters) == len(mistakes) else {}


NO_KEY = "The question has no key. Say which answer is right."
