"""HTML as Redraft's text, with its formulas, code, subscripts and superscripts."""

import re
from urllib.parse import unquote

from lxml import etree

from redraft.markup import Kind, pieces
from redraft.materials.readers.document import fenced
from redraft.materials.readers.equations import mathml
from redraft.materials.readers.markup import Element, number, tag_of
from redraft.materials.readers.numbering import numeral

STRESS = "\ue000"
"""Stands before each word that is bold, underlined or highlighted, where that is asked for."""

_BREAK, _CODE_SPACE = "\ue001", "\ue002"
_BLOCK = re.compile(r"h[1-6r]|p|div|section|[uod]l|li|d[td]|blockquote|figure|figcaption|table|caption")
_MEDIA = {"img": "image", "svg": "image", "video": "video", "audio": "recording"} | dict.fromkeys(
    ["iframe", "object", "embed"], "embedded file"
)
_SCRIPTS = {
    "sub": ("_", dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))),
    "sup": ("^", dict(zip("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ", strict=True))),
}
_TAG = re.compile(r"</(?:p|b|i|u|em|strong|span|div|su[bp]|code|pre|li|td|a|math)>|<(?:br|img|p)\b[^<>]*>")


def has_tags(text: str) -> bool:
    return bool(_TAG.search(text))


def text_of(markup: str, lost: list[str], *, typed: bool = False) -> str:
    """Adds to `lost` what text cannot hold. A `typed` exam keeps its stress, and marks headings with `#`."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(f"<body>{markup}</body>".encode(), parser)
    text = _Reader(lost, typed).within(root)
    text = re.sub(f" ?{_BREAK}[ {_BREAK}]*", "\n", re.sub(" +", " ", text))
    text = re.sub(" ?\n ?", "\n", text).replace(_CODE_SPACE, " ").replace("\xa0", " ").strip()
    return _with_dollars(text) if 'class="nolink"' in markup or typed else text


class _Reader:
    def __init__(self, lost: list[str], typed: bool) -> None:
        self._lost, self._typed = lost, typed

    def within(self, parent: Element) -> str:
        return _spaced(parent.text) + "".join(self._node(child) + _spaced(child.tail) for child in parent)

    def _node(self, node: Element) -> str:
        tag = tag_of(node)
        if tag in _MEDIA:
            return self._media(node, _MEDIA[tag])
        match tag:
            case "br":
                return "\n"
            case "math":
                return mathml(node)
            case "script" if node.get("type", "").startswith("math/tex"):
                return rf"\({node.text}\)"
            case "script" | "style":
                return ""
            case "pre":
                return _BREAK + fenced(_verbatim(node).strip("\n")).replace(" ", _CODE_SPACE) + _BREAK
            case "code" | "tt" | "kbd" if code := _verbatim(node).replace(" ", _CODE_SPACE):
                return f"`` {code} ``" if "`" in code else f"`{code}`"
            case "ol" | "ul":
                items = enumerate(node, number(node, "start") or 1)
                return "".join(
                    f"{_BREAK}{_bullet(node, at)} {self.within(item).strip(_BREAK + ' ')}{_BREAK}"
                    for at, item in items
                )
            case "tr":
                cells = [self.within(cell).strip(_BREAK + " ") for cell in node]
                has_lines = any(_BREAK in cell for cell in cells)
                return _BREAK + (_BREAK if has_lines else "\t" if self._typed else " | ").join(cells) + _BREAK
        return self._styled(node, tag, self.within(node))

    def _styled(self, node: Element, tag: str, text: str) -> str:
        if tag in _SCRIPTS and (bare := text.replace(STRESS, "").strip()):
            mark, signs = _SCRIPTS[tag]
            if set(bare) <= signs.keys():
                return text.translate(str.maketrans(signs))
            return text if bare in ("st", "nd", "rd", "th", "®", "™") else rf"\({{}}{mark}{{{bare}}}\)"
        if tag in ("del", "s", "strike") and text.strip():
            self._lost.append(f"The struck-out words “{text.strip()[:60]}” were left out.")
            return ""
        if tag == "a" and (target := node.get("href", "")) not in text and not target.startswith("#"):
            self._lost.append(f"The link to {target[:100]} was left out.")
        if self._typed and (tag in ("b", "strong", "u", "mark") or node.get("class") == "mark"):
            return re.sub(rf"(?<![^\s{_BREAK}])(?=[^\s{_BREAK}])", STRESS, text)
        if self._typed and re.fullmatch("h[1-6]", tag):
            text = f"# {text}"
        return _BREAK + text + _BREAK if _BLOCK.fullmatch(tag) else text

    def _media(self, node: Element, kind: str) -> str:
        if latex := node.get("data-equation-content"):
            return rf"\({latex}\)"
        source = node.get("src", "")
        name = "" if source.startswith("data:") else unquote(source.rpartition("/")[2])[:80]
        if not self._typed:
            self._lost.append(f"Its {kind} {f'“{name}” ' if name else ''}was left out.")
        return f"[{kind.capitalize()}: {_spaced(node.get('alt')) or name or 'left out'}]"


def _spaced(text: str | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text or "")


def _verbatim(node: Element) -> str:
    inner = "".join(("\n" if each.tag == "br" else _verbatim(each)) + (each.tail or "") for each in node)
    return (node.text or "") + inner


def _bullet(items: Element, place: int) -> str:
    if items.tag == "ul":
        return "-"
    if items.get("type") in ("i", "I"):
        return f"({numeral(place, 'roman')})"
    return f"{numeral(place, 'upper-letter') if items.get('type') in ('a', 'A') else place}."


def _with_dollars(text: str) -> str:
    """Formulas as Redraft's writers delimit them, unless that would change how the text is read."""
    signs = {Kind.FORMULA: "$", Kind.DISPLAY: "$$"}
    old = pieces(text)
    new = "".join(
        f"{signs[each.kind]}{each.text}{signs[each.kind]}" if each.kind in signs else each.typed
        for each in old
    )
    same = [(each.kind, each.text) for each in pieces(new)] == [(each.kind, each.text) for each in old]
    return new if same else text
