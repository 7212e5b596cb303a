"""A student's answer, as Moodle, Canvas or a person writes it in a cell."""

import html
import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from redraft.exchange.export.forms import with_options_spelt_out
from redraft.questions.draft import Question
from redraft.questions.options import key_letters, truth_value
from redraft.questions.types import TYPES
from redraft.questions.types.cloze import GAP
from redraft.questions.types.definition import AnswerShape, SeveralKeys
from redraft.results.headings import amount

# What an LMS adds or drops where it makes plain text of emphasis, code and formulas.
_MARKUP = re.compile(r"[\s_*`$\\{}()\[\]^\"'“”‘’]+")
_DELIMITERS = re.compile(r"[\s`$]+|\\[()\[\]]|\\(?=,)")
_LETTER = re.compile(r"\(?([A-Z])[.)]?")
_PART = re.compile(r"(?:^|; )[^\d;:]{0,12}\d{1,2} ?[:.](?: |$)")
_ARROWS = ("->", "=>", "→")
_SHORTENED = "..."


class Answer(NamedTuple):
    credit: float
    chosen: tuple[str, ...] = ()


def tight(text: str) -> str:
    """Without case, spaces and markup. Signs stay, since -15 is not 15."""
    return _MARKUP.sub("", unicodedata.normalize("NFKC", html.unescape(text)).casefold()).replace("−", "-")


def _literal(text: str) -> str:
    """Without spaces and what encloses a formula or code, for options such as `Aa` and `aa`."""
    return _DELIMITERS.sub("", unicodedata.normalize("NFKC", html.unescape(text)))


def tight_stem(question: Question) -> str:
    return tight(GAP.sub("", question.text))


class Marker:
    """Reads and marks the answers to one question. None stands for what is no answer to it."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.kind = TYPES[question.type]
        self.shape = self.kind.shape
        self.choices = self.kind.choices(question)
        lists = (self.choices.values(), question.premises)
        distinct = all(len(set(map(tight, texts)) - {""}) == len(texts) for texts in lists)
        self._fold = tight if distinct else _literal

    @property
    def has_key(self) -> bool:
        if self.shape is AnswerShape.NUMBER:
            return self.question.value is not None
        if self.shape is AnswerShape.BLANKS:
            return any(self.question.blanks)
        return bool(self.question.keys) or self.question.answer in self.choices

    @property
    def takes_numbers(self) -> bool:
        """Whether a number in its column may be an answer, and not a mark."""
        texts = [*self.choices.values(), *(each for blank in self.question.blanks for each in blank)]
        return self.shape is AnswerShape.NUMBER or any(amount(text) is not None for text in texts)

    def by_letters(self, cell: str) -> Answer | None:
        cell = unicodedata.normalize("NFKC", cell).upper()
        if self.shape is AnswerShape.TRUTH:
            return self._picked({"A": "True", "B": "False"}.get(cell))
        if self.shape is AnswerShape.CHOICE:
            match = _LETTER.fullmatch(cell)
            return self._picked(match[1] if match and match[1] in self.choices else None)
        several = isinstance(self.kind, SeveralKeys) and len(cell) < 200
        return self._credited(key_letters(cell, dict.fromkeys(self.choices, ""))) if several else None

    def by_words(self, cell: str) -> Answer | None:
        match self.shape:
            case AnswerShape.TRUTH:
                return self._picked(truth_value(cell))
            case AnswerShape.CHOICE:
                return self._picked(self._options.get(self._fold(cell)) or self._amounts.get(amount(cell)))
            case AnswerShape.CHOICES:
                return self._credited(_listed(self._fold(cell), self._options))
            case AnswerShape.PAIRS:
                return self._credited(self._paired(self._fold(cell)))
            case AnswerShape.ORDER:
                return self._credited(self._ordered(self._fold(cell)))
            case AnswerShape.NUMBER:
                credit = self.kind.mark(self.question, [cell.removeprefix("'")[:200]])
                return None if credit is None else Answer(credit)
            case AnswerShape.BLANKS:
                return Answer(self.kind.mark(self.question, self._gaps(cell)) or 0)
        return None

    @cached_property
    def _amounts(self) -> dict[float | None, str]:
        """A spreadsheet writes the option 2.50 as 2.5, or 2,5."""
        values = {amount(text): letter for letter, text in self.choices.items()}
        return values if None not in values and len(values) == len(self.choices) else {}

    @cached_property
    def _options(self) -> dict[str, str]:
        """Letters by text. GIFT spells out an option such as "Both A and B"."""
        spelt = with_options_spelt_out(self.question).options or {}
        return _unique(
            [(self._fold(text), at) for each in (self.choices, spelt) for at, text in each.items()]
        )

    @cached_property
    def _pairs(self) -> dict[str, str]:
        """Each way to write a pair, as its row's place and letter. A long match is offered by letter."""
        if self.shape is AnswerShape.ORDER:
            # GIFT and QTI ask for the place of each step.
            places = range(len(self.choices))
            pairs = [
                (text, f"{at + 1}", f"{at} {letter}")
                for text, letter in self._options.items()
                for at in places
            ]
        else:
            matches = {self._fold(letter): letter for letter in self.choices} | self._options
            rows = enumerate(map(self._fold, self.question.premises))
            pairs = [(row, text, f"{at} {letter}") for at, row in rows for text, letter in matches.items()]
        return _unique([(left + arrow + right, pair) for left, right, pair in pairs for arrow in _ARROWS])

    def _paired(self, cell: str) -> list[str] | None:
        if not any(arrow in cell for arrow in _ARROWS):
            return None
        # Canvas lists a row that was left open with nothing after its arrow.
        open_rows = {self._fold(row) + "=>": "" for row in [*self.question.premises, *self.choices.values()]}
        if (pairs := _listed(cell, self._pairs | open_rows)) is None:
            return None
        letters = dict(pair.split() for pair in pairs if pair)
        return [letters.get(str(at), "") for at in range(len(self.question.keys))]

    def _ordered(self, cell: str) -> list[str] | None:
        """Moodle cuts each step to its first few characters."""
        cuts = [part for part in cell.split(";") if part.endswith(_SHORTENED)]
        starts = _unique(
            [(cut, at) for cut in cuts for text, at in self._options.items() if text.startswith(cut[:-3])]
        )
        steps = _listed(cell, starts | self._options) or []
        return steps if len(steps) == len(self.choices) else self._paired(cell)

    def _gaps(self, cell: str) -> list[str]:
        """Moodle writes `part 1: a; part 2: b`, and Canvas `a,b`."""
        first, *parts = _PART.split(cell)
        if parts and not first:
            return parts
        several = len(self.question.blanks) > 1
        parts = re.split(";" if ";" in cell else r"(?<!\\),", cell) if several else [cell]
        return [part.replace("\\,", ",") for part in parts]

    def _picked(self, key: str | None) -> Answer | None:
        return Answer(float(key == self.question.answer), (key,)) if key else None

    def _credited(self, letters: list[str] | None) -> Answer | None:
        assert isinstance(self.kind, SeveralKeys)
        return Answer(self.kind.credit(self.question, letters), tuple(letters)) if letters else None


def _unique(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Without the texts that could mean two things."""
    found = dict(pairs)
    unclear = {text for text, meaning in pairs if found[text] != meaning}
    return {text: meaning for text, meaning in found.items() if text and text not in unclear}


def _listed(cell: str, meanings: Mapping[str, str]) -> list[str] | None:
    """The parts of a list, which may hold its separator themselves."""
    ends = [match.start() for match in re.finditer("[;,|]|$", cell[:5000])][:200]
    found, start = [], 0
    while start < len(cell):
        end = next((end for end in reversed(ends) if end > start and cell[start:end] in meanings), None)
        if end is None:
            return None
        found.append(meanings[cell[start:end]])
        start = end + 1
    return found
