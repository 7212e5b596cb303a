"""PDF, set by Typst. The template gets the printout as JSON, so no text is ever read as Typst's markup."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from redraft.errors import BadInput
from redraft.exchange.export.equations import typst_equations
from redraft.exchange.export.fonts import FONTS, script_of
from redraft.exchange.export.printout import (
    LOOKS,
    MARGIN_MM,
    PAGE_MM,
    Columns,
    Illustration,
    Line,
    Printout,
    Table,
    paragraphs,
)
from redraft.exchange.export.words import east_asian
from redraft.languages.direction import is_right_to_left, kept_in_order
from redraft.languages.language import subtags_of
from redraft.markup import Kind, Piece
from redraft.text import CJK_RUN

_TEMPLATE = files(__package__).joinpath("paper.typ").read_bytes()
# No font is meant to draw these, and PDF/A forbids some.
_PRIVATE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_MISSING = re.compile(r'the text `?"(.*)"`? could not be displayed')


def write(printout: Printout) -> bytes:
    # Typst reads no file outside the folder of its template.
    with TemporaryDirectory() as root:
        (template := Path(root, "paper.typ")).write_bytes(_TEMPLATE)
        for part in (part for sheet in printout.sheets for block in sheet.blocks for part in block):
            if isinstance(part, Illustration):
                Path(root, part.picture.file_name).write_bytes(part.picture.data)
        compiler = typst.Compiler(template, root=template.parent)
        equations = typst_equations(printout, partial(_sound, compiler))
        shown = kept_in_order if is_right_to_left(printout.language) else str
        data = json.dumps(_Data(equations, shown).of(printout), ensure_ascii=False)
        try:
            # PDF/A is what makes a missing glyph an error, and not an empty box on thirty copies.
            pdf = compiler.compile(
                sys_inputs={"printout": _PRIVATE.sub("\ufffd", data).replace("\ufeff", "")},
                pdf_standards="a-2b",
                timestamp=int(datetime.now(UTC).timestamp()),
            )
        except typst.TypstError as error:
            if missing := _MISSING.search(error.message):
                raise _no_font(missing[1]) from None
            raise
    assert isinstance(pdf, bytes)
    return pdf


def _sound(compiler: typst.Compiler, formulas: list[str]) -> set[str]:
    """Those that Typst can set. They are tried together, and by halves where that fails."""
    try:
        compiler.compile(format="svg", sys_inputs={"formulas": json.dumps(formulas)})
    except typst.TypstError:
        if half := len(formulas) // 2:
            return _sound(compiler, formulas[:half]) | _sound(compiler, formulas[half:])
        return set()
    return set(formulas)


def _no_font(text: str) -> BadInput:
    advice = (
        "the Noto CJK fonts (on Debian and Ubuntu, `apt install fonts-noto-cjk`)"
        if CJK_RUN.search(text) or re.search("[\u3000-\u30ff\uff00-\uffef]", text)
        else "a font that has it (on Debian and Ubuntu, `apt install fonts-noto-core fonts-noto-color-emoji`)"
    )
    return BadInput(f"No font on this machine has “{text}”. Install {advice}, or export as docx.")


@dataclass(frozen=True)
class _Data:
    """A printout in the shape that the template reads."""

    equations: dict[Piece, str]
    shown: Callable[[str], str]

    def of(self, printout: Printout) -> dict[str, object]:
        script, own = script_of(printout), east_asian(printout.language)
        language, *region = subtags_of(own or printout.language)
        return {
            "title": printout.title,
            "language": language if re.fullmatch("[a-z]{2,3}", language) else "en",
            "region": region[0] if own and region else None,
            "right_to_left": is_right_to_left(printout.language),
            "fonts": FONTS[script],
            "wide_punctuation": own is not None and own != "ko",
            "page": PAGE_MM[printout.size],
            "margin": MARGIN_MM,
            "looks": {style: asdict(look) for style, look in LOOKS.items()},
            "sheets": [
                {"footer": sheet.footer, "blocks": [list(map(self._part, block)) for block in sheet.blocks]}
                for sheet in printout.sheets
            ],
        }

    def _part(self, part: Line | Columns | Table | Illustration) -> dict[str, object]:
        if isinstance(part, Illustration):
            return {"picture": part.picture.file_name, "alt": part.alt_text, "size": part.picture.size_mm}
        if isinstance(part, Table):
            return {"rows": part.rows}
        if isinstance(part, Columns):
            return {"left": list(map(self._part, part.left)), "right": list(map(self._part, part.right))}
        drawn = [list(map(self._piece, paragraph)) for paragraph in paragraphs(part)]
        return {"style": part.style, "mark": part.mark, "label": self.shown(part.label), "paragraphs": drawn}

    def _piece(self, piece: Piece) -> tuple[Kind, str]:
        if piece.kind not in (Kind.FORMULA, Kind.DISPLAY):
            text = piece.text.expandtabs(4)
            return piece.kind, text if piece.kind is Kind.BLOCK else self.shown(text)
        return (piece.kind, self.equations[piece]) if piece in self.equations else (Kind.TEXT, piece.typed)
