"""The text of Office's drawings: the shapes of a slide, and SmartArt and charts in any file."""

import re

from redraft.materials.readers.equations import office_math
from redraft.materials.readers.markup import Element, attribute, number, tag_of
from redraft.materials.readers.numbering import numeral
from redraft.materials.readers.scripts import shifted
from redraft.materials.readers.symbol_fonts import drawn, drawn_bullet
from redraft.materials.readers.typed import evened

_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")
_LEAST_SHIFT = 10_000
"""In thousandths of a per cent of the font's size."""


def lines_of(body: Element, inherited: Element | None = None) -> list[str]:
    """A line for each paragraph, with its number. `inherited` is the layout's list style for it."""
    lines = []
    counts: dict[int, tuple[tuple[str, int], int]] = {}
    styles = [style for style in (body.find(".//{*}lstStyle"), inherited) if style is not None]
    for paragraph in body.iter("{*}p"):
        own = paragraph.find("{*}pPr")
        level = number(own, "lvl")
        if not (line := evened("".join(map(_run, paragraph))).strip()):
            continue
        settings = (own, *(style.find(f"{{*}}lvl{level + 1}pPr") for style in styles))
        bullets = (one for each in settings if each is not None for one in each if tag_of(one) in _BULLETS)
        bullet = next(bullets, None)
        before = counts.get(level)
        counts = {above: count for above, count in counts.items() if above < level}
        if bullet is not None and tag_of(bullet) == "buAutoNum":
            series = attribute(bullet, "type"), number(bullet, "startAt") or 1
            counts[level] = series, before[1] + 1 if before and before[0] == series else series[1]
            line = f"{_label(series[0], counts[level][1])} {line}"
        elif bullet is not None:
            font = attribute(bullet.find("../{*}buFont"), "typeface")
            line = drawn_bullet(attribute(bullet, "char"), font) + line
        lines.append(line)
    return lines


def _label(kind: str, count: int) -> str:
    text = numeral(count, kind)
    if kind.endswith("ParenBoth"):
        return f"({text})"
    return f"{text})" if kind.endswith("ParenR") else text if kind.startswith("circle") else f"{text}."


def _run(run: Element) -> str:
    if (tag := tag_of(run)) in ("pPr", "endParaRPr"):
        return ""
    if tag in ("m", "AlternateContent"):
        return office_math(run)
    if tag == "br":
        return "\n"
    look = run.find("{*}rPr")
    if attribute(run, "type") == "slidenum" or attribute(look, "strike") in ("sngStrike", "dblStrike"):
        return ""
    text = run.findtext("{*}t", "")
    if look is None:
        return text
    text = drawn(text, attribute(look.find("{*}latin"), "typeface"))
    if symbols := attribute(look.find("{*}sym"), "typeface"):
        text = "".join(drawn(one, symbols) if "\uf020" <= one <= "\uf0ff" else one for one in text)
    if (baseline := look.get("baseline", "0")) == "0":
        return text
    percent = re.fullmatch(r"(-?\d{1,3})(?:\.\d+)?%", baseline)
    shift = 1000 * int(percent[1]) if percent else number(look, "baseline")
    return shifted(text, shift > 0) if abs(shift) > _LEAST_SHIFT else text
