"""RTF, through pandoc, once its characters are spelled out and what is unseen is taken away.

Pandoc knows few code pages, no font of symbols and no heading's style. It reads deleted text, and can drop
the letter that follows an escaped character.
"""

import codecs
import re
from collections import defaultdict
from dataclasses import dataclass, replace

from redraft.errors import BadInput
from redraft.materials.readers.cleaning import LOST
from redraft.materials.readers.document import Document
from redraft.materials.readers.pandoc import convert, document_of
from redraft.materials.readers.rich_text_tables import WideCells
from redraft.materials.readers.symbol_fonts import drawn
from redraft.materials.readers.zips import damaged

MAX_DEPTH = 200
MAX_CODES = 2_000_000

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<escaped>(?:\\'[0-9a-fA-F]{2})++)"
    rb"|\\(?P<sign>.)|(?P<brace>[{}])|(?P<text>[^\\{}]+)",
    re.DOTALL,
)
_FORMULAS = ("mmath", "object")
# Groups that are no part of the text.
_UNREAD = re.compile(
    r"mmath|object|pict|(?:non)?shppict|info|(?:header|footer)[lrf]?|annotation|atn\w+|themedata|datastore"
    r"|colorschememapping|latentstyles|xe|tc|fldinst|list(?:override)?table|pn|panose|falt"
)
# Groups whose text is looked up later. A list's numbers are taken as they were printed.
_TABLES = ("fonttbl", "stylesheet", "colortbl", "listtext", "pntext")
_DROPPED = ("field", "fldrslt", "chftn", "ls", "ilvl")
_UNSEEN = ("v", "deleted", "strike", "striked")
_GROUNDS = ("highlight", "cb", "chcbpat", "cbpat", "clcbpat")
_LETTERS = {"~": " ", "_": "-", "-": "", "emspace": " ", "enspace": " ", "qmspace": " "}
_SHIFTS = {"up": r"\super ", "dn": r"\sub "}
_NUMBER = re.compile(r"\(?\w{1,5}[.)]|\d[\d.]*|[☐☑☒✗✘]")
_CODE_PAGES = {
    77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256,
    186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip


@dataclass(frozen=True)
class _Group:
    font: int = 0
    style: int = -1
    stand_ins: int = 1
    unseen: frozenset[str] = frozenset()
    white: bool = False
    unread: bool = False
    table: str = ""


def read_rich_text(name: str, data: bytes) -> Document:
    if not data.startswith((b"{\\rtf", b"\xef\xbb\xbf{\\rtf")):
        raise BadInput(f"{name} is not an RTF document. Give it its true ending.")
    return document_of(name, convert(name, _Speller(name).spell(data), "rtf").page)


def _shown_by_field(instruction: bytes) -> str:
    """Two fields have no result in the file. A box that does not say it is ticked is not."""
    if b"FORMCHECKBOX" in instruction:
        state = re.search(rb"\\ffres([01])\b", instruction) or re.search(rb"\\ffdefres([01])", instruction)
        return "☑ " if state and state[1] == b"1" else "☐ "
    if not re.search(rb"(?:^|[{ ])SYMBOL ", instruction):
        return ""
    symbol = re.search(rb'SYMBOL (\d{1,3}) +\\\\f "([\w ]+)"', instruction)
    return drawn(chr(int(symbol[1])), symbol[2].decode()) if symbol else LOST


class _Speller:
    def __init__(self, name: str) -> None:
        self._name = name
        self._groups = [_Group()]
        self._written: list[str] = []
        self._wide_cells = WideCells(self._written)
        self._bytes = bytearray()
        self._to_skip = 0
        self._code_page = 1252
        self._default_font = 0
        self._charsets: dict[int, int] = {}
        self._fonts: dict[int, str] = defaultdict(str)
        self._styles: dict[int, str] = defaultdict(str)
        self._colours = [0]
        self._has_ground = False
        self._label = ""

    def spell(self, data: bytes) -> str:
        at, codes, field = data.index(b"{"), 0, 0
        while token := _TOKEN.match(data, at):
            at, codes = token.end(), codes + 1
            if codes > MAX_CODES:
                raise BadInput(f"{self._name} has more than the limit of {MAX_CODES:,} codes. Split it.")
            if token["word"] == b"bin":
                at += max(0, int(token["number"] or 0))
            else:
                was_unread = self._groups[-1].unread
                self._take(token)
                if token["word"] == b"fldinst" and not was_unread:
                    field = at
                elif field and not self._groups[-1].unread:
                    self._write(_shown_by_field(data[field:at]))
                    field = 0
            if len(self._groups) == 1:
                self._wide_cells.end()
                # A character past U+FFFF is written as two escapes.
                return "".join(self._written).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        raise damaged(self._name)

    def _take(self, token: re.Match[bytes]) -> None:
        if token["text"] or token["escaped"] or token["sign"] in (b"\\", b"{", b"}"):
            if not self._groups[-1].unread:
                self._take_text(token)
            return
        self._flush()
        self._to_skip = 0
        if token["brace"] == b"{":
            if len(self._groups) > MAX_DEPTH:
                raise BadInput(f"{self._name} is nested too deeply to be read. Save it as a PDF.")
            self._written.append("{")
            self._groups.append(self._groups[-1])
        elif token["brace"]:
            self._written.append("}")
            if self._groups.pop().table and not self._groups[-1].table:
                label, self._label = self._label.strip(), ""
                self._write(f"{label} " if _NUMBER.fullmatch(label) else "")
        elif not self._groups[-1].unread:
            number = int(token["number"]) if token["number"] else None
            self._obey((token["word"] or token["sign"]).decode("latin-1"), number)

    def _take_text(self, token: re.Match[bytes]) -> None:
        if token["escaped"]:
            found = bytes.fromhex(token[0].replace(b"\\'", b"").decode())
        else:
            found = token["sign"] or token[0].translate(None, b"\r\n")
        self._bytes += found[self._to_skip :]
        self._to_skip = max(0, self._to_skip - len(found))

    def _obey(self, word: str, number: int | None) -> None:
        group = self._groups[-1]
        if word == "u":
            self._write(chr((number or 0) % 2**16))
            self._to_skip = group.stand_ins
        elif word in _LETTERS:
            self._write(_LETTERS[word])
        elif word in _SHIFTS and not group.table:
            self._written.append(r"\nosupersub " if number == 0 else _SHIFTS[word])
        elif word in _UNSEEN:
            group = replace(group, unseen=group.unseen - {word} if number == 0 else group.unseen | {word})
        elif word in _TABLES:
            group = replace(group, table=word)
        elif _UNREAD.fullmatch(word):
            self._unstarred()
            self._write(LOST if word in _FORMULAS else "")
            group = replace(group, unread=True)
        elif word not in _DROPPED:
            group = self._formatted(group, word, 1 if number is None else number)
            if word == "footnote":
                self._unstarred()
            if not (
                group.table
                or word in ("uc", "ansicpg")
                or (group.unseen and word.endswith(("quote", "dash")))
            ):
                self._wide_cells.follow(word, number or 0)
                shown = "" if number is None else number
                self._written.append(f"\\{word}{shown} " if word.isalpha() else f"\\{word}")
        self._groups[-1] = group

    def _unstarred(self) -> None:
        """A star tells pandoc to skip the group."""
        if self._written[-1] == r"\*":
            self._written.pop()

    def _formatted(self, group: _Group, word: str, number: int) -> _Group:
        match word:
            case "uc":
                return replace(group, stand_ins=number)
            case "f":
                return replace(group, font=number)
            case "deff":
                self._default_font = number
                return replace(group, font=number)
            case "plain":
                return replace(group, font=self._default_font, unseen=frozenset(), white=False)
            case "cf":
                return replace(group, white=self._colours[number : number + 1] == [3 * 255])
            case "s" if group.table:
                return replace(group, style=number)
            case "s":
                if heading := re.match(r"(?i)heading ([1-6]);|title;", self._styles[number].strip()):
                    self._written.append(rf"\outlinelevel{int(heading[1] or 1) - 1} ")
            case "red" | "green" | "blue":
                self._colours[-1] += number
            case "fcharset":
                self._charsets[group.font] = number
            case "ansicpg" | "mac":
                self._code_page = number if word == "ansicpg" else 10000
            case _ if word in (*_GROUNDS, "background", "shp") and number and not group.table:
                self._has_ground = True
        return group

    def _flush(self) -> None:
        if not self._bytes:
            return
        found, self._bytes = bytes(self._bytes), bytearray()
        charset = self._charsets.get(self._groups[-1].font, -1)
        page = _CODE_PAGES.get(charset, self._code_page)
        codec = "latin-1" if charset == 2 else {10000: "mac-roman", 0: "cp1252"}.get(page, f"cp{page}")
        try:
            self._write(codecs.decode(found, codec, "replace"))
        except LookupError:
            raise BadInput(f"{self._name} is in an unknown encoding, {page}. Save it as .docx.") from None

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if group.table == "fonttbl":
            self._fonts[group.font] = (self._fonts[group.font] + text)[:100]
        elif group.table == "stylesheet":
            self._styles[group.style] = (self._styles[group.style] + text)[:100]
        elif group.table == "colortbl":
            self._colours += [0] * min(text.count(";"), 10)
        elif group.table:
            self._label = (self._label + text)[:100]
        elif text and not (group.unseen or (group.white and not self._has_ground)):
            text = drawn(text, self._fonts[group.font].partition(";")[0].strip())
            self._written.append(re.sub(r"[\\{}]", r"\\\g<0>", text))
