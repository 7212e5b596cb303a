"""Reads an exam in whichever format it has. A faulty question is kept as it is, for the rules to find."""

import re
from collections.abc import Callable
from pathlib import Path, PurePath

from redraft.errors import BadInput
from redraft.exchange.check.exam import OutsideExam
from redraft.exchange.check.readers import gift, moodle, qti, sheet, typed, word
from redraft.exchange.check.readers.entries import Entries
from redraft.exchange.check.readers.json_file import read_json
from redraft.exchange.check.readers.xml_file import parsed
from redraft.materials.readers.cleaning import decode
from redraft.materials.readers.markup import tag_of
from redraft.sheets import file_bytes

MAX_BYTES = 20 * 2**20
MAX_LINES = 20_000

_JSON = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*\"|.*?^```json", re.DOTALL | re.MULTILINE)


def read_exam(path: Path) -> OutsideExam:
    return exam_in(path.name, file_bytes(path, MAX_BYTES))


def exam_in(name: str, data: bytes) -> OutsideExam:
    """The name's ending tells the format, and in a text file the content does."""
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name} is larger than {MAX_BYTES // 2**20} MB. Split it, or take out its pictures.")
    ending = PurePath(name).suffix.lower()
    if ending == ".json" or (READERS.get(ending, _text) is _text and _JSON.match(data)):
        return read_json(name, data)
    if ending not in READERS:
        raise BadInput(
            f"Redraft reads no exam from {name}. The exam comes first, then the material, "
            f"and it ends in one of {', '.join(ENDINGS)}."
        )
    entries = Entries(name)
    READERS[ending](entries, data)
    return entries.exam()


def _xml(entries: Entries, data: bytes) -> None:
    root = parsed(entries.file, data)
    if not (read := {"quiz": moodle.read, qti.ROOT: qti.read}.get(tag_of(root))):
        raise BadInput(f"{entries.file} is neither Moodle XML nor QTI 1.2. Export it as one of those.")
    read(entries, root)


def _text(entries: Entries, data: bytes) -> None:
    lines = decode(entries.file, data).splitlines()
    if len(lines) > MAX_LINES:
        raise BadInput(f"{entries.file} is over the limit of {MAX_LINES:,} lines. Split it.")
    text = "\n".join(lines)
    if entries.file.lower().endswith(".gift") or gift.is_gift(text):
        gift.read(entries, text)
    else:
        typed.read(entries, typed.without_markdown(text) if entries.file.lower().endswith(".md") else text)


READERS: dict[str, Callable[[Entries, bytes], None]] = {
    ".xml": _xml,
    ".zip": qti.read_package,
    ".gift": _text,
    ".txt": _text,
    ".aiken": _text,
    ".md": _text,
    ".docx": word.read,
    ".csv": sheet.read,
    ".tsv": sheet.read,
    ".xlsx": sheet.read,
}
ENDINGS = [*READERS, ".json"]
