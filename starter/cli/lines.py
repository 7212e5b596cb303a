"""Labelled, indented paragraphs. Their text is never read as markup or as a terminal's escapes."""

from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from starter.cli.output import visible

_WIDEST = 110
NARROWEST = 20


class Line(NamedTuple):
    text: str
    style: str = ""
    label: str = ""
    indent: int = 0


def print_lines(console: Console, lines: list[Line]) -> None:
    """A terminal gets each paragraph wrapped under its label; a file or a pipe gets it whole."""
    page = []
    for line in lines:
        lead = " " * line.indent + line.label
        text = Text(visible(line.text))
        room = max(min(console.width, _WIDEST) - len(lead), NARROWEST)
        for row in text.wrap(console, room) if console.is_terminal else text.split(allow_blank=True):
            page.append(Text((lead + row.plain).rstrip(), line.style))
            lead = " " * len(lead)
    if page:
        console.print(Text("\n").join(page), soft_wrap=True)
