"""LaTeX, through pandoc, which never runs it."""

import re
from dataclasses import replace

from redraft.materials.readers.cleaning import LOST, decode, one_line
from redraft.materials.readers.document import Document
from redraft.materials.readers.pandoc import convert, document_of

_SKIPPED = re.compile(r"(?m)^\[INFO\] Skipped '\\([A-Za-z]+)")
# With a command that it skips, pandoc drops the number after it, which only a length or a box takes.
_SKIPPED_WITH_NUMBER = re.compile(
    r"(?m)^\[INFO\] Skipped '\\(?![A-Za-z]*(?:skip|width|height|box)\b)([A-Za-z]+)\s*[-=]?\s*\.?\d"
)
_ENVIRONMENT = re.compile(r"\\begin\{([A-Za-z]+)\}")
_INCLUDED = re.compile(r"Could not load include file (.+?) at ")
_INPUT_ENCODING = re.compile(rb"(?m)^[^%\n]*\\usepackage *\[(latin[1259]|cp125[0-8]|ansinew)\] *\{inputenc\}")
# Pandoc takes whatever follows a command that it skips for its arguments. These have none.
_BARE = (
    "noindent indent centering raggedright raggedleft pause hfill vfill smallskip medskip bigskip newpage"
    " clearpage tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge sloppy protect"
)
# Commands that print no words, or none that belong to the lesson.
_SILENT = re.compile(
    r"begin|end|documentclass|use\w+|set\w+|add\w+|(?:re)?new\w+|provide\w+|[Dd]e(?:fine|clare)\w+"
    r"|\w+(?:style|setup|ofcontents|shape|series|family|font|spacing|counter|theme|library|width|height|rule)"
    r"|\w*(?:skip|space|break|page|phantom|matter|strut)|make(?:title|index|at\w+)|listof\w+|print\w+"
    r"|(?:page|row|cell)?color|[hc]line|column|label|index|todo|marginpar|nocite|relax|appendix|geometry"
    r"|graphicspath|lstset|tikzset|logo|note|[lcr](?:head|foot)|fancy\w+|mark(?:both|right)|FloatBarrier"
    r"|institute|bibliography|null|noalign|let|def|input|include|subfile|fontsize|linespread"
    r"|end(?:(?:first)?head|(?:last)?foot)|fi|sbox"
)
_MEANINGS = {
    **dict.fromkeys(
        ["ce", "ch", "fbox", "makebox", "framebox", "structure", "only", "uncover", "visible"], "#1{#1}"
    ),
    **dict.fromkeys(["cancel", "bcancel", "xcancel", "xout", "invisible"], "#1{}"),
    **dict.fromkeys(["sfrac", "nicefrac"], r"#1#2{$\frac{#1}{#2}$}"),
    "degree": "{°}",
    "celsius": "{°C}",
    "ohm": "{Ω}",
    "micro": "{µ}",
    "onslide": "{}",
    "raisebox": "#1#2{#2}",
    "centerline": r"#1{\par #1\par}",
    "question": r"{\par}",
}
_OPTIONS = re.compile(
    r"(\\(?:only|uncover|(?:in)?visible|onslide|makebox|framebox))(?:<[^<>\n]{0,40}>|\[[^\[\]\n]{0,40}\]){1,2}"
)
# Pandoc drops an item's own label, which may say that it is false.
_DENIED = re.compile(r"\\item *\[\$?\\(?:[sS]quare|Box|times|xmark|ding\{5[3-6]\})\$?\]")
# Pandoc prints the arguments of an environment that it does not know as the first words of its text.
_TITLED = re.compile(
    r"(\\begin\{(frame|(?:alert|example)?block)\})(?:<[^<>\n]{0,40}>|\[[^\[\]\n]{0,200}\]){0,3}\s{0,20}"
    r"(\{(?:[^{}\n]|\{[^{}\n]{0,200}\}){0,300}\})"
)
_MEASURED = re.compile(
    r"(\\begin\{(?:multicols\*?|columns?|wrap(?:figure|table)|spacing|adjust(?:box|width)|tcolorbox|mdframed)\})"
    r"(?:\[[^\[\]]{0,500}\]|\{[^{}\n]{0,100}\}){1,4}"
)
# Pandoc misses a list's first number after this.
_LABEL_STYLE = re.compile(r"\\def\\labelenum[iv]{1,3}\{\(?\\arabic\{enum[iv]{1,3}\}[.)]?\}")


def read_latex(name: str, data: bytes) -> Document:
    text = re.sub(r"\r\n?", "\n", decode(name, data, _declared_encoding(data)))
    text = _TITLED.sub(_with_title, _DENIED.sub(r"\\item ☐ ", text))
    text = _MEASURED.sub(r"\1", _OPTIONS.sub(r"\1", _LABEL_STYLE.sub("", text)))
    text = "".join(rf"\def\{each}{{}}" for each in _BARE.split()) + text
    page, log = convert(name, text, "latex")
    # Pandoc drops an unknown command with its arguments, and leaves a sentence that looks whole.
    unknown = {each for each in _SKIPPED.findall(log) if each in _MEANINGS or not _SILENT.fullmatch(each)}
    # To define a command with an environment's name would replace the environment.
    unknown -= set(_ENVIRONMENT.findall(text)) - _MEANINGS.keys()
    bare = set(filter(_SILENT.fullmatch, _SKIPPED_WITH_NUMBER.findall(log))) - unknown
    if unknown or bare:
        meanings = [rf"\def\{each}" + _MEANINGS.get(each, rf"{{{LOST}\unknown}}") for each in unknown]
        meanings += [rf"\def\{each}{{}}" for each in bare]
        page = convert(name, "".join(meanings) + text, "latex").page
    document = document_of(name, page)
    files = [one_line(file)[:80] for file in _INCLUDED.findall(log) if not file.endswith(".sty")]
    commands = [f"\\{each}" for each in sorted(unknown - _MEANINGS.keys())] if LOST in page else []
    warnings = [
        message.format(", ".join(list(dict.fromkeys(names))[:20]))
        for message, names in (
            ("Files that it includes were not read with it: {}. Name them too, or their folder.", files),
            ("These commands are not known: {}. To have their text read, use the PDF.", commands),
        )
        if names
    ]
    return replace(document, warnings=document.warnings + warnings)


def _with_title(begin: re.Match[str]) -> str:
    return rf"{begin[1]}\frametitle{begin[3]}" if begin[2] == "frame" else rf"{begin[1]}{begin[3]}\par "


def _declared_encoding(data: bytes) -> str | None:
    found = _INPUT_ENCODING.search(data, 0, 10_000)
    return found[1].decode().replace("ansinew", "cp1252") if found else None
