"""Text as the HTML that Moodle and Canvas show unchanged. It never holds a line break."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from redraft.languages.direction import runs_right_to_left
from redraft.markup import Kind, Piece, pieces
from redraft.questions.types.cloze import GAP

_AROUND = {
    Kind.TEXT: "{}",
    Kind.FORMULA: r"\({}\)",
    Kind.DISPLAY: r"\[{}\]",
    Kind.CODE: "<code>{}</code>",
    Kind.BLOCK: "<pre><code>{}</code></pre>",
}
_OPENING = {False: "<p>", True: '<p dir="rtl" style="text-align: right;">'}
_FORMULAS = (Kind.FORMULA, Kind.DISPLAY)


def as_html(text: str) -> str:
    """With no paragraph around it, as an option stands."""
    markup = "".join(markup for _, markup in _runs(text, None))
    return f'<span dir="rtl">{markup}</span>' if runs_right_to_left(text) else markup


def paragraphs(texts: Iterable[str], gaps: Iterator[str] | None = None) -> str:
    """`gaps` gives the markup for each gap of a cloze text in turn."""
    return "".join(
        markup if is_block else f"{_OPENING[runs_right_to_left(text)]}{markup}</p>"
        for text in texts
        for is_block, markup in _runs(text, gaps)
    )


def image(address: str, alt_text: str, width_mm: float) -> str:
    """Moodle would take braces in the alternative text for a gap, and Canvas brackets for a blank."""
    said = re.sub(r"[][{}@$]", lambda sign: f"&#{ord(sign[0])};", html.escape(" ".join(alt_text.split())))
    width = round(width_mm / 25.4 * 110)
    return f'<p><img src="{address}" alt="{said}" width="{width}" style="max-width: 100%; height: auto;"></p>'


def _runs(text: str, gaps: Iterator[str] | None) -> Iterator[tuple[bool, str]]:
    turned = runs_right_to_left(text)
    for is_block, group in groupby(pieces(text), key=lambda piece: piece.kind is Kind.BLOCK):
        run = list(group)
        if not is_block:
            # The line breaks around a block are the block's own.
            run[0] = replace(run[0], text=run[0].text.lstrip("\n"))
            run[-1] = replace(run[-1], text=run[-1].text.rstrip("\n"))
        if markup := "".join(_kept_in_order(piece, _piece(piece, gaps), turned) for piece in run):
            yield is_block, markup


def _kept_in_order(piece: Piece, markup: str, turned: bool) -> str:
    """Code and formulas run from left to right in any text. No span may reach over a gap."""
    if not turned or piece.kind in (Kind.TEXT, Kind.BLOCK) or GAP.search(piece.typed):
        return markup
    return f'<span dir="ltr">{markup}</span>'


def _piece(piece: Piece, gaps: Iterator[str] | None) -> str:
    if piece.kind in _FORMULAS and not (gaps and GAP.search(piece.typed)):
        return _unfiltered(_AROUND[piece.kind].format(_escaped(piece.text.replace("\n", " "))))
    # A formula with a gap in it cannot be typeset.
    kind, text = (Kind.TEXT, piece.typed) if piece.kind in _FORMULAS else (piece.kind, piece.text)
    if gaps is None:
        return _AROUND[kind].format(_spaced(text, kind))
    # Moodle filters what lies between two gaps by itself, so no span may reach over one.
    first, *rest = [_spaced(part, kind) for part in GAP.split(text)[::2]]
    return _AROUND[kind].format(first + "".join(next(gaps) + part for part in rest))


def _spaced(text: str, kind: Kind) -> str:
    markup = _escaped(text.expandtabs(4))
    if kind is not Kind.BLOCK:
        markup = re.sub(r"(?<=\n) +| {2,}", lambda run: "&nbsp;" * len(run[0]), markup)
    return _unfiltered(markup.replace("\n", "<br>"))


def _unfiltered(markup: str) -> str:
    """Keeps Moodle from drawing the `(n)` of `O(n)` as a thumb, and from linking a term to its glossary."""
    return markup and f'<span class="nolink">{markup}</span>'


def _escaped(text: str) -> str:
    """Beside a formula, Moodle shows the tags between two braces as text, so no line leaves one open.
    `{1:` and `{#` would start a gap."""
    lines = (line.rpartition("}") for line in html.escape(text, quote=False).split("\n"))
    closed = "\n".join(before + brace + after.replace("{", "&#123;") for before, brace, after in lines)
    return re.sub(r"\{(?=\d*:|#)", "&#123;", closed)
