"""An item's two versions side by side. Changed words are bracketed, so that they show without colour."""

import re
from itertools import groupby

from rapidfuzz.distance import Indel
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from redraft.domain.document import Change
from starter.cli.output import visible

_WIDEST = 140
_NARROWEST = 70
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[^\W\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]+|\S")


def marked(before: str, after: str) -> tuple[Text, Text]:
    """The first with `[-what went-]`, and the second with `{+what came+}`."""
    before, after = visible(before), visible(after)
    steps = Indel.editops(_WORD.findall(before), _WORD.findall(after))
    gone = {step.src_pos for step in steps if step.tag == "delete"}
    come = {step.dest_pos for step in steps if step.tag == "insert"}
    return _bracketed(before, gone, "[-", "-]", "red"), _bracketed(after, come, "{+", "+}", "green")


def print_changes(console: Console, changes: list[Change], noun: str, headings: tuple[str, str]) -> None:
    """Two columns on a terminal that has room; elsewhere one version above the other, each line whole."""
    for change in changes:
        before, after = marked(change.before or "", change.after or "")
        sides = (before or Text("(not there)", "dim"), after or Text("(deleted)", "dim"))
        console.print(Text(f"{noun} {change.question_number}", "bold cyan"))
        if console.is_terminal and console.width >= _NARROWEST:
            table = Table(box=box.MINIMAL, show_edge=False, width=min(console.width, _WIDEST))
            for heading in headings:
                table.add_column(heading, ratio=1, overflow="fold")
            table.add_row(*sides)
            console.print(table)
        else:
            for heading, side in zip(headings, sides, strict=True):
                console.print(Text(f"  {heading}:", "bold"), soft_wrap=True)
                for row in side.split():
                    console.print(Text("    ") + row, soft_wrap=True)
        console.print()


def _bracketed(text: str, changed: set[int], opening: str, closing: str, style: str) -> Text:
    result, done = Text(), 0
    for is_changed, run in groupby(enumerate(_WORD.finditer(text)), lambda word: word[0] in changed):
        if is_changed:
            words = [word for _, word in run]
            start, end = words[0].start(), words[-1].end()
            result.append(text[done:start]).append(opening + text[start:end] + closing, style)
            done = end
    return result.append(text[done:])
