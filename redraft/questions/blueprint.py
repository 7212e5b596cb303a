"""A blueprint: how many questions an exam has on what, of which type and level, and for how many points."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, StringConstraints, model_validator

from redraft.questions.draft import Level, Points, QuestionType

MOST_ROWS = 200
# The types import this module, so their labels cannot be read here.
_TYPE_NAMES = {QuestionType.TRUE_FALSE: "true or false", QuestionType.CLOZE: "fill in the blanks"}
_RANGE = r"(\d{1,5})(?: ?[-–~] ?(\d{1,5}))?"


def _ranges(pages: str) -> list[tuple[int, int]]:
    return [(int(first), int(last or first)) for first, last in re.findall(_RANGE, pages)]


def pages_text(ranges: list[tuple[int, int]]) -> str:
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)


def _checked_pages(pages: str) -> str:
    ranges = _ranges(pages)
    if pages and not re.fullmatch(rf"(?i)(?:pp?\.?|pages?|slides?)? ?{_RANGE}(?: ?[,;、] ?{_RANGE})*", pages):
        raise ValueError(f"should be written like 3-10 or 1,4-6, not {pages[:40]!r}")
    if not all(0 < first <= last for first, last in ranges):
        raise ValueError(f"should run upwards from 1, not {pages[:40]!r}")
    return pages_text(ranges)


_Cell = Annotated[
    str,
    StringConstraints(max_length=500),
    BeforeValidator(lambda value: str(value) if type(value) is int else value),
    AfterValidator(lambda text: " ".join(text.replace("\x00", "").split())),
]


class Row(BaseModel, frozen=True, extra="forbid"):
    """What is left out is chosen as for any exam."""

    topic: _Cell = Field("", description="A subject, or a part of the course such as `chapter 2`.")
    pages: Annotated[_Cell, AfterValidator(_checked_pages)] = Field("", description="Such as `1,4-6`.")
    material: _Cell = Field("", description="The name, title or id of one of the job's files.")
    objective: _Cell = ""
    type: QuestionType | None = None
    level: Level | None = None
    count: int = Field(ge=1)
    points: Points | None = Field(None, description="For each question.")

    @model_validator(mode="after")
    def _numeric_is_applied(self) -> "Row":
        if self.type is QuestionType.NUMERIC and self.level not in (None, Level.APPLY):
            raise ValueError(f"a numeric question is always at the level apply, not {self.level}")
        return self

    @property
    def ranges(self) -> list[tuple[int, int]]:
        return _ranges(self.pages)

    @property
    def about(self) -> str:
        """What its questions are on. Rows that have the same draw on the same passages."""
        pages = self.pages and f"{'page' if self.pages.isdigit() else 'pages'} {self.pages}"
        return ", ".join(filter(None, [self.topic, self.material, pages]))

    @property
    def label(self) -> str:
        return label_of(self.about, self.type, self.level)


def label_of(about: str, kind: QuestionType | None, level: Level | None) -> str:
    name = kind and _TYPE_NAMES.get(kind, kind.replace("_", " "))
    return ", ".join(filter(None, [about, name, level])) or "all of the material"


class Scope(BaseModel):
    """What a row may ask about: a `topic`, within these passages. Either may be left open."""

    topic: str = ""
    passage_ids: list[str] = []

    def holds(self, passage_id: str | None) -> bool:
        return not self.passage_ids or passage_id in self.passage_ids
