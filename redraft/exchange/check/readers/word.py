"""A Word document as lines of text. Pandoc works out the numbers and letters of its lists."""

import subprocess

from redraft.errors import BadInput
from redraft.exchange.check.readers import typed
from redraft.exchange.check.readers.entries import Entries
from redraft.exchange.check.readers.html_text import text_of
from redraft.materials.readers.office import Archive

_SECONDS = 60


def read(entries: Entries, data: bytes) -> None:
    import pypandoc

    archive = Archive(entries.file, data)
    _, document = archive.main("document")
    command = [pypandoc.get_pandoc_path(), "+RTS", "-M512m", "-RTS", "--sandbox", "--from=docx", "--to=html"]
    try:
        page = subprocess.run(
            [*command, "--mathjax", "--wrap=none"],
            input=data,
            capture_output=True,
            check=True,
            timeout=_SECONDS,
        ).stdout
    except subprocess.SubprocessError as error:
        raise BadInput(f"{entries.file} is damaged, or too large for an exam. Save a new copy.") from error
    # Pandoc takes an opening title out of the text.
    opening = document.find("{*}body/{*}p")
    if opening is not None and any("Title" in style.values() for style in opening.iterfind(".//{*}pStyle")):
        entries.title = "".join(part.text or "" for part in opening.iterfind(".//{*}t"))
    lost: list[str] = []
    text = text_of(page.decode(), lost, typed=True)
    if document.find(".//{*}object") is not None:
        lost.append("An embedded object, such as an equation from an older Word, was left out.")
    for message in lost:
        entries.leave_out(message)
    typed.read(entries, text)
