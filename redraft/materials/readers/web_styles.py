"""Applies a page's own CSS to its text: what is hidden, struck out, raised, or set in a font of symbols."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color3 import RGBA, parse_color

from redraft.errors import BadInput
from redraft.materials.readers.cleaning import LOST
from redraft.materials.readers.colours import WHITE, Colour, is_lost_on
from redraft.materials.readers.markup import Element, tag_of
from redraft.materials.readers.symbol_fonts import drawn

MAX_STYLE = 4_000_000
"""Characters in a page's style sheets, less the pictures and fonts within them."""
MAX_TESTS = 5_000_000
"""Times that a selector is tried on a tag."""

_READ = re.compile(
    r"display|visibility|opacity|color|background(?:-color|-image|-clip)?|font(?:-size|-family)?|text-shadow"
    r"|text-decoration(?:-line)?|vertical-align|position|top|bottom|left|text-indent|list-style(?:-type)?|mso-hide"
)
_RENAMED = {
    "background-color": "background",
    "text-decoration-line": "text-decoration",
    "list-style-type": "list-style",
}
_OLD = {"color": "color", "text": "color", "bgcolor": "background", "face": "font-family"}
# These look at every sibling, so their time grows as the square of the page.
_COSTLY = re.compile(r"~(?!=)|:has\(|-of-type| of ")
_ZERO = re.compile(r"(?:0*\.)?0+(?:[a-z]+|%)?")
_FAR = re.compile(r"-\d{4,}px|-\d{3,}r?em")
_LENGTH = re.compile(r"(-?)[\d.]*[1-9][\d.]*(?:[a-z]+|%)")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_Declarations = tuple[tuple[str, str, bool], ...]


@dataclass(frozen=True)
class _Look:
    """What a tag hands on to those within it."""

    ink: Colour | None = None
    ground: Colour | None = WHITE
    font: str = ""
    struck: bool = False
    invisible: bool = False
    sizeless: bool = False
    clear: bool = False

    @property
    def is_unseen(self) -> bool:
        return (
            self.struck or self.invisible or self.sizeless or self.clear or is_lost_on(self.ink, self.ground)
        )


def apply_styles(name: str, root: Element) -> bool:
    """Rewrites the tree so that its tags tell the look. True if a style sheet hid some of its words."""
    page = _Styles(name, root)
    page.apply(cssselect2.ElementWrapper.from_html_root(root), _Look())
    return page.hid_words


class _Styles:
    def __init__(self, name: str, root: Element) -> None:
        self.hid_words = False
        self._name = name
        self._tests = 0
        self._has_rules = False
        self._matcher = cssselect2.Matcher()
        self._has_other_sheets = any("stylesheet" in link.get("rel", "") for link in root.iter("link"))
        sheets = [
            re.sub(r"base64,[\w+/=]+", "", sheet.text or "")
            for sheet in root.iter("style")
            if sheet.get("media", "all") in ("all", "screen")
        ]
        if sum(map(len, sheets)) > MAX_STYLE:
            raise self._too_many()
        for sheet in sheets:
            self._add(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True))

    def apply(self, wrapper: Any, above: _Look) -> None:
        element: Element = wrapper.etree_element
        tag = tag_of(element)
        if tag in ("head", "style", "svg"):
            return
        style = self._style_of(wrapper)
        look = self._look(element, tag, style, above)
        # A page that hides itself whole is waiting for a script to show it.
        if style and _is_gone(style) and tag not in ("html", "body", "math"):
            self.hid_words |= "style" not in element.attrib and len((element.text or "").split()) > 3
            self.hid_words |= "style" not in element.attrib and element.find("p") is not None
            element.set("hidden", "")
            return
        if tag in ("math", "script", "img", "input"):
            if look.is_unseen:
                element.set("data-unseen", "")
            return
        for child in wrapper.iter_children():
            self.apply(child, look)
        if look.is_unseen or look.font:
            element.text = _shown(element.text, look)
            for inner in element:
                inner.tail = _shown(inner.tail, look)
        if tag in ("ol", "li") and "list-style" in style:
            element.set("data-numbers", re.sub(r"[^a-z -]", "", style["list-style"]))
        if tag in ("span", "font", "small", "i", "b", "em", "strong", "a") and (
            shift := _shift(element, style)
        ):
            element.set("data-shift", shift)

    def _add(self, rules: list[Any], only_shows: bool = False) -> None:
        for rule in rules:
            if rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
                # What shows on a screen of some size is read.
                if "print" not in (media := tinycss2.serialize(rule.prelude).strip()):
                    inner = tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
                    self._add(inner, only_shows or media not in ("all", "screen"))
            elif rule.type == "qualified-rule" and not _COSTLY.search(tinycss2.serialize(rule.prelude)):
                found = _declarations(rule.content)
                found = tuple(
                    one for one in found if not only_shows or (one[0] == "display" and one[1] != "none")
                )
                try:
                    selectors = cssselect2.compile_selector_list(rule.prelude) if found else []
                except cssselect2.SelectorError:
                    continue
                for selector in selectors:
                    if not selector.pseudo_element:
                        selector.test = self._counted(selector.test)
                        self._matcher.add_selector(selector, found)
                        self._has_rules = True

    def _counted(self, test: Callable[[Any], bool]) -> Callable[[Any], bool]:
        def counted(wrapper: Any) -> bool:
            self._tests += 1
            if self._tests > MAX_TESTS:
                raise self._too_many()
            return test(wrapper)

        return counted

    def _too_many(self) -> BadInput:
        return BadInput(f"{self._name} has more style rules than the limit. Split it, or print it to a PDF.")

    def _style_of(self, wrapper: Any) -> dict[str, str]:
        element = wrapper.etree_element
        found = [(_OLD[name], value.lower(), False) for name, value in element.items() if name in _OLD]
        for *_, declarations in self._matcher.match(wrapper) if self._has_rules else ():
            found += declarations
        found += _inline(element.get("style", ""))
        return {name: value for name, value, _ in sorted(found, key=lambda one: one[2])}

    def _look(self, element: Element, tag: str, style: dict[str, str], look: _Look) -> _Look:
        if tag in ("del", "s", "strike") or "line-through" in style.get("text-decoration", ""):
            look = replace(look, struck=True)
        if self._has_other_sheets and "class" in element.attrib and tag not in ("html", "body", "span"):
            look = replace(look, ground=None)
        if tag in ("a", "mark", "button"):
            look = replace(look, ink=None)
        if not style:
            return look
        if (paint := style.get("background", "none")) not in (
            "none",
            "transparent",
            "inherit",
            "initial",
            "unset",
        ):
            look = replace(look, ground=look.ground if _alpha(paint) == 0 else _colour(paint))
        if (ink := style.get("color", "inherit")) != "inherit":
            look = replace(look, ink=_colour(ink), clear=_alpha(ink) == 0 and "background-clip" not in style)
        over_others = style.get("position") in ("absolute", "fixed")
        if over_others or {style.get("background-image", "none"), style.get("text-shadow", "none")} != {
            "none"
        }:
            look = replace(look, ground=None)
        if "visibility" in style and tag not in ("html", "body"):
            look = replace(look, invisible=style["visibility"] in ("hidden", "collapse"))
        if "font-size" in style:
            look = replace(look, sizeless=bool(_ZERO.fullmatch(style["font-size"])))
        if "font-family" in style:
            font = style["font-family"].split(",")[0].strip("\"' ")
            look = replace(look, font=font if drawn("m", font) != "m" else "")
        return look


def _declarations(content: Any) -> _Declarations:
    return tuple(
        (
            _RENAMED.get(one.lower_name, one.lower_name),
            tinycss2.serialize(one.value).strip().lower(),
            one.important,
        )
        for one in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True)
        if one.type == "declaration" and _READ.fullmatch(one.lower_name)
    )


def _inline(style: str) -> _Declarations:
    return _short_inline(style) if len(style) < 500 else _declarations(style[:20_000])


_short_inline = lru_cache(maxsize=1000)(_declarations)


def _is_gone(style: dict[str, str]) -> bool:
    is_far = any(_FAR.fullmatch(style.get(side, "")) for side in ("left", "top", "text-indent"))
    is_off = style.get("display") == "none" or style.get("mso-hide") == "all"
    return is_far or is_off or bool(_ZERO.fullmatch(style.get("opacity", "")))


def _shift(element: Element, style: dict[str, str]) -> str:
    """The tag that it stands for: "sup", "sub" or none."""
    align = style.get("vertical-align", "")
    if align in ("super", "sub"):
        return align[:3]
    if "font-size" not in style or len(element) or len(element.text or "") > 8:
        return ""
    if align in ("top", "text-top"):
        return "sup"
    moved = style if style.get("position") == "relative" else {}
    for value, up in ((align, True), (moved.get("bottom", ""), True), (moved.get("top", ""), False)):
        if length := _LENGTH.fullmatch(value[:20]):
            return "sup" if up != bool(length[1]) else "sub"
    return ""


def _rgba(value: str) -> RGBA | None:
    colour = parse_color(f"#{value}" if re.fullmatch(r"[\da-f]{6}", value) else value[:100])
    return colour if isinstance(colour, RGBA) else None


def _alpha(value: str) -> float:
    return float(colour.alpha) if (colour := _rgba(value)) else 1


def _colour(value: str) -> Colour | None:
    colour = _rgba(value)
    return (
        tuple(round(255 * min(1, max(0, part))) for part in colour[:3])
        if colour and colour.alpha == 1
        else None
    )


def _shown(text: str | None, look: _Look) -> str:
    if look.is_unseen:
        return " " if text and re.search(r"^\s|\s$", text) else ""
    return _NOT_XML.sub(LOST, drawn((text or "").replace("\x0c", " "), look.font))
