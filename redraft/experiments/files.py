"""An experiment's files: the cases that it reads, and the folder that it writes."""

import tempfile
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from redraft.domain.errors import BadInput
from redraft.domain.experiment import MAX_TRIALS
from redraft.domain.request import MAX_PROMPT_CHARACTERS, Text
from redraft.evals.rows import read_rows

_Several = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Case(BaseModel, extra="forbid"):
    materials: Annotated[list[Text], Field(min_length=1), _Several]
    prompt: Annotated[Text, Field(max_length=MAX_PROMPT_CHARACTERS)]


def read_cases(path: Path) -> list[Case]:
    cases = read_rows(path, Case, MAX_TRIALS + 1)
    if len(cases) > MAX_TRIALS:
        raise BadInput(f"{path} has more than {MAX_TRIALS} cases. Split it into several experiments.")
    return cases


def prepare_folder(folder: Path) -> None:
    """Checked before any money is spent. A folder with a rating sheet may hold people's work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BadInput(f"-o: cannot write in {folder}: {error.strerror}. Choose another folder.") from None
    if (folder / "rating-sheet.csv").exists():
        raise BadInput(f"-o: {folder} holds an experiment's results already. Choose another folder.")


def write_files(folder: Path, experiment_id: str, texts: dict[str, str]) -> list[Path]:
    try:
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        advice = f"Run `redraft experiment --report {experiment_id}` with another -o."
        raise BadInput(f"Cannot write in {folder}: {error.strerror}. {advice}") from None
    return [folder / name for name in texts]
