"""The parameters of writing that feedback can set and the learner can make a default."""

from enum import StrEnum

from pydantic import BaseModel, Field


class Detail(StrEnum):
    BRIEF = "brief"
    STANDARD = "standard"
    DETAILED = "detailed"


class Tone(StrEnum):
    FORMAL = "formal"
    FRIENDLY = "friendly"
    SIMPLE = "simple"
    NEUTRAL = "neutral"


class Style(BaseModel, frozen=True):
    """`max_length` is in characters, for each stem, answer or point."""

    max_length: int | None = Field(None, gt=0)
    detail_level: Detail | None = None
    tone: Tone | None = None

    def over(self, defaults: "Style") -> "Style":
        return defaults.model_copy(update=self.model_dump(exclude_none=True))

    @property
    def wording(self) -> str:
        """As an instruction to the writer; empty when nothing is set."""
        wishes = [
            self.detail_level and f"Level of detail: {self.detail_level}.",
            self.tone and f"Tone: {self.tone}.",
            self.max_length and f"Keep each stem, answer or point within {self.max_length} characters.",
        ]
        return " ".join(wish for wish in wishes if wish)
