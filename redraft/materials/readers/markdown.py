"""Markdown, which may hold any HTML, and so is turned into HTML and read as that."""

import html
import re
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from redraft.materials.readers.cleaning import decode, starts_item
from redraft.materials.readers.document import Document, check_text
from redraft.materials.readers.front_matter import without_front_matter
from redraft.materials.readers.headings import Headings
from redraft.materials.readers.typed import ITEM_SIGN, evened
from redraft.materials.readers.web_page import read_fragment
from redraft.materials.readers.wrapping import Joiner

_TAG = re.compile(
    r"</?(a|b|i|u|s|p|em|strong|span|div|font|center|su[bp]|kbd|code|pre|small|mark|details|summary|del|ins"
    r"|strike|label|abbr|cite|var|ruby|r[tp]|table|t[rdh]|thead|tbody|[uo]l|li|h[1-6]|figure|figcaption|video"
    r"|iframe|blockquote|section|script|style|math|semantics|annotation|m(?:[inos]|row|frac|sqrt|root|text"
    r"|su[bp]|subsup|over|under|underover|fenced|table|t[rd]|style|enclose|padded|phantom|multiscripts))[\s>]",
    re.IGNORECASE,
)
_EMPTY_TAG = re.compile(r"(?i)<(?:!--|(?:img|br|hr|source|input|wbr|mspace|mprescripts|none)[\s/>])")
_OPEN_TAG = re.compile(r"(?i)<(?:(?:a|span|font|div|p)\s+[\w-]+=|(?:p|li)>)")
_PAGE_TAG = re.compile(r"(?i)</?(?:html|head|body|title)\b[^<>]*>")
_LEADING_MARK = re.compile(
    r"^\s*(?:\[![A-Z]+\]|(?![☐☑☒✗✘❌❎✅🔲])[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?)\s*"
)
# Pandoc's `2^n^` and `H~2~O`, and GitHub's text struck out with one tilde.
_SHORT_FORMS = (
    (re.compile(r"(?<=[\w)\]])~([\w+−,=-]{1,20})~(?!~)"), r"<sub>\1</sub>"),
    (re.compile(r"(?<=[\w)\]>])\^([\w+−.,/()-]{1,20})(?<![,/(.])\^(?![\d(])"), r"<sup>\1</sup>"),
    (re.compile(r"(?<!\S)~([^\W\d][^~]{0,200}(?<=[\w.]))~(?![\w~/])"), r"<del>\1</del>"),
)
_NOTE_MARK = re.compile(r"\[\^([^\s\[\]]{1,50})\]")
_EMBEDDED = re.compile(r";base64,[A-Za-z0-9+/=]+")
_NOTE = re.compile(rf"(?m)^ {{0,3}}{_NOTE_MARK.pattern}: *")
_INLINE_NOTE = re.compile(r"\^\[([^\[\]]{1,500} [^\[\]]{1,500})\]")
# CommonMark leaves these stars in place where bold text touches Chinese or Korean punctuation.
_LEFT_BOLD = re.compile(r"(?<![A-Za-z\d)])\*\*(?=\S)([^*]{1,200})\*\*")
# `\(1\)` and `\[sic\]` are also how Markdown escapes brackets, so those need a sign of mathematics.
_FORMULA = re.compile(
    r"\$\$[^$]{1,2000}\$\$|\$(?=\S)[^$\n]{1,200}(?<=\S)\$(?!\d)"
    r"|\\\((?=[^)\n]{0,200}?(?:[=^_+]|\\[a-zA-Z]))[^\n]{1,200}?\\\)"
    r"|\\\[(?=[^\]]{0,200}?(?:[=^_+]|\\[a-zA-Z]))(?s:.){1,2000}?\\\]"
)
_NAME = r"[.#][^\W\d][\w:.-]*"
_ATTRIBUTE = rf"""(?:{_NAME}|[\w-]+=(?:"[^"\n]{{0,300}}"|'[^'\n]{{0,300}}'|[^\s"'{{}}]+))"""
_LIST_END = rf"(?: +{_ATTRIBUTE}){{0,20}} *\}}"
# kramdown opens with a colon. Without one, only a class or an id tells a list from a set such as {x=1}.
_ATTRIBUTES = re.compile(rf"\{{(?:: *(?:{_ATTRIBUTE}|toc)| *{_NAME}){_LIST_END}|(?<= )\{{-\}}$")
_LINK_ATTRIBUTES = re.compile(rf"\{{ *{_ATTRIBUTE}{_LIST_END}")
_SPAN = re.compile(rf"\[([^\[\]]{{1,500}})\](?=\{{ *{_NAME}{_LIST_END})")
# Pandoc's fence around a div, and the caret with which kramdown ends a block.
_BLOCK_MARK = re.compile(r"(?m)^(?::{3,} *(?:[\w-]+ *)?:*$|(?<=\n)\^\Z)")
_HOLDS_MARKDOWN = re.compile(r"""markdown=["']?(?:1|block)\b[^<>]{0,300}>""")
_NOT_MARKDOWN = re.compile(r"(?i)<(?:[!?]|script|style|pre|textarea)")


def read_markdown(name: str, data: bytes) -> Document:
    return parse_markdown(decode(name, data), Headings(), name)


def typed_length(text: str) -> int:
    """Without the pictures that it embeds."""
    return len(text) - sum(found.end() - found.start() for found in _EMBEDDED.finditer(text))


def parse_markdown(text: str, headings: Headings, name: str = "The file") -> Document:
    check_text(name, typed_length(text))
    title, text = without_front_matter(evened(text))
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
    parser.inline.ruler.before("escape", "formula", _read_formula)
    parser.inline.ruler.before("escape", "attributes", _skip_attributes)
    parser.inline.ruler.before("escape", "note", _skip_note_mark)
    if _HOLDS_MARKDOWN.search(text):
        parser.block.ruler.before("html_block", "html_before_markdown", _read_html_before_markdown)
    tokens = parser.parse(_NOTE.sub("\n", text), {"notes": set(_NOTE.findall(text))})
    joiner = Joiner([text])
    closed = set(re.findall(r"</(\w+)", text.lower()))
    parts = []
    for at, token in enumerate(tokens):
        # A rule typed right under a sentence makes it a heading, which its author did not mean.
        if (
            token.type == "heading_open"
            and token.markup == "-"
            and tokens[at + 1].content.endswith((".", "。"))
        ):
            token.tag = tokens[at + 2].tag = "p"
        if token.type == "inline":
            items = _inline(token, closed, joiner)
            # A sign that begins a cell is its value, and elsewhere is an ornament.
            is_cell = tokens[at - 1].tag in ("td", "th")
            parts.append("<br>".join(item if is_cell else _LEADING_MARK.sub("", item) for item in items))
        elif token.type in ("fence", "code_block"):
            parts.append(f"<pre>{html.escape(token.content)}</pre>" if token.content.strip() else "")
        elif token.type == "html_block":
            parts.append(_PAGE_TAG.sub("", token.content))
        else:
            start = token.attrGet("start")
            opening = token.tag if start is None else f"{token.tag} start={start}"
            parts.append(f"</{token.tag}>" if token.nesting < 0 else f"<{opening}>")
    document = read_fragment(name, "".join(parts), headings)
    return replace(document, title=title or document.title)


def _read_html_before_markdown(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Within `<div markdown="1">`, Markdown follows a tag without the empty line that CommonMark needs."""
    if not html_block(state, start, end, True):
        return False
    for at in range(start, end):
        line = state.src[state.bMarks[at] : state.eMarks[at]].strip()
        if not line or state.sCount[at] < state.blkIndent or _NOT_MARKDOWN.search(line):
            break
        opens = line.endswith(">") and _HOLDS_MARKDOWN.search(line)
        ends_html = opens or line == "</div>" or line.endswith("</table>")
        if ends_html and not state.is_code_block(at + 1):
            return html_block(state, start, at + 1, silent)
    return html_block(state, start, end, silent)


def _skip_note_mark(state: StateInline, silent: bool) -> bool:
    """Without a note of its name, `[^a-z]` is a regular expression."""
    mark = _NOTE_MARK.match(state.src, state.pos, state.posMax)
    if not mark or not (mark[1] in state.env["notes"] or mark[1].isdigit()):
        return False
    state.pos = mark.end()
    return True


def _read_formula(state: StateInline, silent: bool) -> bool:
    """Keeps LaTeX as typed, whose stars, underscores and backslashes would be read as markup."""
    if not (formula := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("formula", "", 0).content = formula[0]
    state.pos = formula.end()
    return True


def _skip_attributes(state: StateInline, silent: bool) -> bool:
    """Leaves out kramdown's `{: .note}` and pandoc's `{#id .class}`, which only style the page."""
    # While a link's end is sought, a span inside it would be taken for a second link.
    if not silent and (span := _SPAN.match(state.src, state.pos, state.posMax)):
        state.md.inline.parse(span[1], state.md, state.env, inner := list[Token]())
        state.pending += "".join(token.content for token in inner if token.type != "html_inline")
        state.pos = span.end()
        return True
    after_link = not state.pending and state.tokens and state.tokens[-1].type in ("image", "link_close")
    found = _ATTRIBUTES.match(state.src, state.pos, state.posMax) or (
        after_link and _LINK_ATTRIBUTES.match(state.src, state.pos, state.posMax)
    )
    if found:
        state.pos = found.end()
    return bool(found)


def _inline(inline: Token, closed: set[str], joiner: Joiner) -> list[str]:
    """The HTML of each item that is typed in a paragraph. `closed` are the tags that the file closes."""
    parts = []
    for child in inline.children or []:
        if child.type in ("softbreak", "hardbreak"):
            parts.append("\n" if child.type == "softbreak" else "<br>")
        elif child.type in ("s_open", "s_close"):
            parts.append("<del>" if child.type == "s_open" else "</del>")
        elif child.type == "html_inline":
            # What is no known tag, such as the <T> of List<T>, is text.
            tag = _TAG.match(child.content)
            is_tag = _EMPTY_TAG.match(child.content) or (
                tag and (tag[1].lower() in closed or _OPEN_TAG.match(child.content))
            )
            parts.append(child.content.replace("\n", " ") if is_tag else html.escape(child.content, False))
        elif child.type == "text":
            text = _INLINE_NOTE.sub(r" (\1)", html.escape(child.content, False))
            for form, tags in _SHORT_FORMS:
                text = form.sub(tags, text)
            parts.append(text)
        elif child.type != "image":
            parts.append(html.escape(child.content, False))
    items: list[list[str]] = []
    for line in _LEFT_BOLD.sub(r"\1", _BLOCK_MARK.sub("", "".join(parts))).strip().split("\n"):
        if not items or ITEM_SIGN.match(line) or (starts_item(line) and starts_item(items[-1][0])):
            items.append([])
        items[-1].append(line)
    return [joiner.join(item) for item in items]
