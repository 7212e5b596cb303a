"""One question while it is being read, and the kinds of key that it can be given."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from redraft.exchange.check.readers.html_text import has_tags, text_of
from redraft.questions.draft import QuestionType
from redraft.questions.options import scattered
from redraft.questions.points import MOST_POINTS
from redraft.questions.types import TYPES
from redraft.questions.types.cloze import GAP, gapped
from redraft.questions.types.definition import Fields
from redraft.questions.types.matching import paired
from redraft.questions.types.numeric import numeric_key

Option = TypeVar("Option")

BLANK = "_____"
_WILDCARD = re.compile(r"(?<!\\)\*")


class Unreadable(Exception):
    """Why a question cannot come in, as the end of a sentence."""


class Answer(NamedTuple):
    """`percent` is the share of the points that it earns."""

    text: str
    percent: float = 0
    feedback: str = ""
    tolerance: str = ""


@dataclass
class Entry:
    """`notes` is the feedback for everyone. `lost` says what of the question Redraft cannot hold."""

    name: str = ""
    idnumber: str = ""
    number: int | None = None
    text: str = ""
    notes: str = ""
    tags: list[str] = field(default_factory=list)
    type: QuestionType = QuestionType.SHORT_ANSWER
    fields: Fields = field(default_factory=lambda: {"answer": ""})
    lost: list[str] = field(default_factory=list)
    is_free: bool = False
    """Whether the file itself says that a person marks it, so that it may have no key."""
    doubt: str = ""
    """Why the key that the file gives was not taken."""

    def plain(self, written: str | None, format: str = "html") -> str:
        """`format` is one of Moodle's. In its "auto" format, text may hold tags."""
        written = written or ""
        if format == "html" or (not format.startswith("plain") and has_tags(written)):
            return text_of(written, self.lost)
        if format == "markdown" and "![" in written:
            self.lost.append("Its image was left out.")
        return written.strip()

    def worth(self, written: str | None) -> None:
        if not (written or "").strip():
            return
        try:
            points = round(decimal(written), 2)
        except Unreadable:
            points = 0
        if 0 < points <= MOST_POINTS:
            self.fields["points"] = points
        else:
            self.lost.append(f"It cannot be worth “{str(written)[:20]}”, so it is worth 1 point.")

    def choose(self, options: Sequence[Answer], *, several: bool = False) -> None:
        by_letter = lettered(options)
        best = max((each.percent for each in options), default=0)
        keys = [
            at for at, each in by_letter.items() if each.percent > 0 and (several or each.percent == best)
        ]
        if not several:
            self._without_partial_credit([each for each in options if each.percent != best])
            if len(keys) > 1:
                self.lost.append(f"Any one of {', '.join(keys)} earned the points. Now all must be picked.")
        elif len({round(by_letter[key].percent) for key in keys}) > 1:
            self.lost.append("Its right options had unequal shares of the points. Now they count the same.")
        self.type = QuestionType.MULTIPLE_RESPONSE if several or keys[1:] else QuestionType.MULTIPLE_CHOICE
        self.fields |= {
            "options": {at: each.text for at, each in by_letter.items()},
            "answer": ", ".join(keys),
            "option_feedback": {at: each.feedback for at, each in by_letter.items() if each.feedback},
        }

    def unset_key(self, cause: str) -> None:
        self.fields["answer"], self.doubt = "", f"Its key was left unset: {cause}."
        self.lost.append(self.doubt)

    def judge(self, key: str, *feedback: str) -> None:
        self.type, self.fields["answer"] = QuestionType.TRUE_FALSE, key
        self._without_feedback(feedback)

    def calculate(self, answers: Sequence[Answer], unit: str = "") -> None:
        self.type = QuestionType.NUMERIC
        if right := self._best([each for each in answers if each.text not in ("*", "")]):
            self.fields |= numeric_key(decimal(right[0].text), abs(decimal(right[0].tolerance or "0")), unit)
            self.lost += [f"The further right answer {each.text} was left out." for each in right[1:]]

    def fill(self, gaps: Sequence[Sequence[Answer]]) -> None:
        """A question that is marked by its exact words gets a gap, if its text has none."""
        self.type = QuestionType.CLOZE
        blanks = [self._accepted(answers) for answers in gaps]
        if not GAP.search(gapped(self.text, [])["text"]):
            self.text += ("\n" if self.text.endswith("```") else " ") + BLANK
        self.fields |= gapped(self.text, blanks)
        self.text = self.fields.pop("text")

    def match(self, rows: Sequence[tuple[str, str]]) -> None:
        """A row with no left side is a spare option."""
        lettered(list({right for _, right in rows}))
        self.type = QuestionType.MATCHING
        pairs = [(left, right) for left, right in rows if left]
        self.fields |= paired(pairs, [right for left, right in rows if not left], self.text)

    def order(self, steps: Sequence[str]) -> None:
        lettered(steps)
        self.type = QuestionType.ORDERING
        options, letters = scattered(steps, self.text)
        self.fields |= {"options": options, "answer": TYPES[self.type].key_of(letters)}

    def _accepted(self, answers: Sequence[Answer]) -> list[str]:
        """In Moodle, `*` stands for any text."""
        right = [each.text for each in self._best(answers)]
        exact = [text for text in right if not _WILDCARD.search(text)]
        self.lost += [f"The pattern “{text}” cannot be held." for text in right if text not in exact]
        return [_WILDCARD.sub("", text).replace(r"\*", "*") for text in exact or right]

    def _best(self, answers: Sequence[Answer]) -> list[Answer]:
        best = max((each.percent for each in answers), default=0)
        self._without_partial_credit([each for each in answers if each.percent != best])
        self._without_feedback([each.feedback for each in answers])
        return [each for each in answers if each.percent == best > 0]

    def _without_partial_credit(self, answers: Sequence[Answer]) -> None:
        if named := [f"“{each.text[:40]}” ({each.percent:g}%)" for each in answers if each.percent]:
            self.lost.append(f"Partial credit and penalties were left out: {', '.join(named)}.")

    def _without_feedback(self, feedback: Sequence[str]) -> None:
        if any(feedback):
            self.lost.append("The feedback on single answers was left out.")


def decimal(written: str | None) -> float:
    try:
        if math.isfinite(value := float(unicodedata.normalize("NFKC", written or "").replace(",", "."))):
            return value
    except ValueError:
        pass
    raise Unreadable(f"“{(written or '')[:20]}” is no number")


def lettered(options: Sequence[Option]) -> dict[str, Option]:
    if len(options) > len(ascii_uppercase):
        raise Unreadable(f"it has more than {len(ascii_uppercase)} options")
    return dict(zip(ascii_uppercase, options, strict=False))
