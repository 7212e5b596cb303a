"""Passages of course material, and the quotes that cite them."""

from collections.abc import Iterable
from functools import lru_cache

from pydantic import BaseModel, Field

from redraft.languages.captions import CAPTION
from redraft.text import estimate_tokens


class MaterialFigure(BaseModel, frozen=True):
    """`alt_text` is the author's, and `labels` are the words within the drawing."""

    figure_id: str
    caption: str = ""
    alt_text: str = ""
    labels: str = ""

    @property
    def description(self) -> str:
        """Without the figure's number, which means nothing on a paper."""
        numbered = CAPTION.match(self.caption)
        return self.alt_text or self.caption[numbered.end() if numbered else 0 :].lstrip(" .:：|–—-")


class Passage(BaseModel, frozen=True):
    """A chunk of one page, slide or section.

    `text` is clean and quotable. Each of its lines is a paragraph, list item or table row, with
    soft line breaks joined. `teachable` is false for licence pages, tables of contents and the like.
    """

    id: str
    material_id: str
    material_title: str
    text: str
    page_number: int | None = None
    printed_page: str | None = Field(default=None, exclude_if=lambda page: page is None)
    """The number that is printed on the page, where `page_number` counts the file's pages from 1."""
    location: str
    heading: str = ""
    within: tuple[str, ...] = Field((), exclude_if=lambda headings: not headings)
    """The headings above its own, by which a chapter is found."""
    teachable: bool = True
    exercise: bool = Field(default=False, exclude_if=lambda exercise: not exercise)
    """Whether the format marks it as one. It may teach, but only a model can tell its wrong answers."""
    transcribed: bool = Field(default=False, exclude_if=lambda transcribed: not transcribed)
    """Whether a model wrote the text down from a picture of the page."""
    figures: tuple[MaterialFigure, ...] = Field((), exclude_if=lambda figures: not figures)
    """Those that a question on this passage may carry."""


def for_rules_alone(passages: Iterable[Passage]) -> list[Passage]:
    """The passages as a job with no model takes them, which asks nothing about an exercise."""
    return [each.model_copy(update={"teachable": False}) if each.exercise else each for each in passages]


def figures_near(passages: Iterable[Passage]) -> dict[str, MaterialFigure]:
    """By id, in reading order."""
    return {figure.figure_id: figure for passage in passages for figure in passage.figures}


def marked_location(place: "Passage | Source") -> str:
    return f"{place.location}{' (transcribed)' * place.transcribed}"


# Planning weighs each passage many times.
_tokens_of = lru_cache(maxsize=8192)(estimate_tokens)


def tokens_in(passages: Iterable[Passage]) -> int:
    return sum(_tokens_of(passage.text) for passage in passages)


class Source(BaseModel, frozen=True):
    """A quote and its place. Only code sets the place; a quote that was not found has none."""

    material_id: str | None = None
    material_title: str | None = None
    page_number: int | None = None
    printed_page: str | None = Field(default=None, exclude_if=lambda page: page is None)
    location: str | None = None
    evidence: str
    passage_id: str | None = None
    stated_page: int | None = Field(default=None, exclude_if=lambda page: page is None)
    """The page that an exam from elsewhere cites for the quote."""
    own: bool = Field(default=False, exclude_if=lambda own: not own)
    """Whether the item is a person's own, which needs no quote."""
    transcribed: bool = Field(default=False, exclude_if=lambda transcribed: not transcribed)
    """Whether the quote is from what a model read in a picture of the page."""

    @classmethod
    def within(cls, passage: Passage, evidence: str) -> "Source":
        return cls(
            material_id=passage.material_id,
            material_title=passage.material_title,
            page_number=passage.page_number,
            printed_page=passage.printed_page,
            location=passage.location,
            evidence=evidence,
            passage_id=passage.id,
            transcribed=passage.transcribed,
        )

    def without_quote(self) -> "Source":
        """What is left when a person changes the thing that the quote was evidence for."""
        return Source(
            material_id=self.material_id, material_title=self.material_title, evidence="", own=self.own
        )

    @property
    def withdrawn(self) -> bool:
        return self.material_id is not None and not self.evidence

    @property
    def on_own_word(self) -> bool:
        """A person vouches for it, and the material need not."""
        return self.own and not self.found

    @property
    def found(self) -> bool:
        return self.passage_id is not None
