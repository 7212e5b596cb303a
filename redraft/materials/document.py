"""What a reader of any format hands on."""

from dataclasses import dataclass, field

FENCE = "```"


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, table row or fenced piece of code."""

    text: str
    page: int | None = None
    heading: str = ""

    @property
    def is_code(self) -> bool:
        return self.text.startswith(FENCE)


@dataclass(frozen=True)
class Document:
    blocks: list[Block]
    title: str = ""
    pages: int | None = None
    warnings: list[str] = field(default_factory=list)
