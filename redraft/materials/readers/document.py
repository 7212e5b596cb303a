"""What a reader of any format hands on."""

from dataclasses import dataclass, field

from redraft.errors import BadInput

FENCE = "```"
MAX_BYTES = 200 * 1024 * 1024
MAX_TEXT = 8_000_000
"""Characters in one material. A dense printed page has about 4,000."""


def check_text(name: str, characters: int) -> None:
    """A reader calls this as soon as it can count, since the work on a text takes far longer."""
    if characters > MAX_TEXT:
        raise BadInput(f"{name} has more than the limit of {MAX_TEXT:,} characters of text. Split it.")


def only_pictures(name: str) -> BadInput:
    return BadInput(f"{name} holds only pictures. Save it as a PDF, which can be read by OCR.")


def fenced(code: str) -> str:
    return f"{FENCE}\n{code.replace(FENCE, '').rstrip()}\n{FENCE}"


@dataclass(frozen=True)
class Block:
    """A paragraph, list item, table row or fenced piece of code."""

    text: str
    page: int | None = None
    heading: str = ""
    location: str = ""
    """Where a person looks it up, if that is not simply its page or else its heading."""
    teachable: bool = True
    """False where the format itself marks it as something else, such as a cover."""
    within: tuple[str, ...] = ()
    """The headings above its own, as far as the format tells."""
    exercise: bool = False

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
    printed_pages: dict[int, str] = field(default_factory=dict)
    unread_pages: list[int] = field(default_factory=list)
    """The pages of a PDF whose pictures say more than their text."""
