"""What a reader of any format hands on."""

from dataclasses import dataclass, field

FENCE = "```"


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, table row or fenced piece of code."""

    text: str
    page: int | None = None
    heading: str = ""
    location: str = ""
    """Where a person looks it up, if that is not simply its page or else its heading."""

    @property
    def is_code(self) -> bool:
        return self.text.startswith(FENCE)


@dataclass(frozen=True)
class Document:
    blocks: list[Block]
    title: str = ""
    pages: int | None = None
    warnings: list[str] = field(default_factory=list)
    picture_pages: list[int] = field(default_factory=list)
