"""LaTeX formulas within text, and their MathML."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

# As in Pandoc, a formula's dollars touch its content and no digit follows, so "$5 and $6" are prices.
FORMULA = re.compile(
    r"\$\$(?P<block>[^$]{1,1000})\$\$"
    r"|\\\[(?P<bracketed>(?:[^\\]|\\[^\[\]]){1,1000})\\\]"
    r"|\\\((?P<inline>(?:[^\\]|\\[^()]){1,1000})\\\)"
    r"|(?<![\\$A-Za-z0-9])\$(?!\s)(?P<dollars>[^$\n]{1,1000})(?<![\s\\])\$(?![$A-Za-z0-9])"
)

# A macro can expand without bound.
_DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|def|DeclareMathOperator)")
_GAP = re.compile(r"_{3,}")
_TAG = re.compile(
    r"m(?:ath|[ino]|text|space|row|frac|sqrt|root|style|padded|phantom|sub|sup|subsup|table|t[rd])"
    r"|m(?:under|over|underover)"
)
_ATTRIBUTE = re.compile(
    r"display(?:style)?|mathvariant|stretchy|fence|form|accent|movablelimits|linethickness"
)


def mathml(formula: re.Match[str]) -> Markup:
    """A match of `FORMULA` as MathML, or as it was typed if it is not LaTeX that can be read."""
    latex = formula[formula.lastgroup or 0]
    if _DEFINITION.search(latex):
        return escape(formula[0])
    display = "block" if formula.lastgroup in ("block", "bracketed") else "inline"
    try:
        return _written(convert_to_element(_GAP.sub("□", latex), display=display))
    except Exception:  # The library's errors have no base class of their own.
        return escape(formula[0])


def _written(element: Element) -> Markup:
    """The library's own output leaves text unescaped and keeps links and styles, so it is not used."""
    tag = element.tag if _TAG.fullmatch(element.tag) else "mrow"
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.items()
        if _ATTRIBUTE.fullmatch(name) or (name == "width" and re.fullmatch(r"\d(\.\d+)?em", value))
    )
    children = Markup().join(_written(child) for child in element)
    return Markup("<{0}{1}>{2}{3}</{0}>").format(tag, attributes, html.unescape(element.text or ""), children)
