"""Reading settings from the environment, `.env` and `redraft.yaml`. No error quotes a value."""

import os
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from dotenv import dotenv_values

from redraft.domain.errors import BadInput

Location = tuple[str, ...]


def dotenv() -> dict[str, str]:
    try:
        values = dotenv_values(".env", encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise BadInput(f"Cannot read {Path('.env').absolute()}: {_unreadable(error)}.") from None
    return {name: value for name, value in values.items() if value}


def variables() -> dict[str, str]:
    """An empty variable counts as unset."""
    return {name: value.strip() for name, value in (dotenv() | os.environ).items() if value.strip()}


def from_environment(names: dict[str, Location]) -> dict[str, Any]:
    """`names` gives the setting that each variable fills."""
    values: dict[str, Any] = {}
    for name, value in variables().items():
        if name in names:
            *parents, field = names[name]
            section = values
            for parent in parents:
                section = section.setdefault(parent, {})
            section[field] = None if field == "temperature" and value.lower() in ("null", "none") else value
        elif name.startswith("REDRAFT_") and name != "REDRAFT_CONFIG":
            bare = name.removeprefix("REDRAFT_")
            hint = did_you_mean(bare if bare in names else name, [*names, "REDRAFT_CONFIG"])
            raise BadInput(f"Wrong setting: {name} is not a known name{hint or '. Unset it.'}")
    return values


def config_path() -> Path:
    return Path(os.path.expanduser(variables().get("REDRAFT_CONFIG", "redraft.yaml")))  # noqa: PTH111


def from_file() -> dict[str, Any]:
    path = config_path()
    named = "REDRAFT_CONFIG" in variables()
    if not named and not path.exists():
        return {}
    try:
        values = yaml.safe_load(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        advice = " Check REDRAFT_CONFIG." if named else ""
        raise BadInput(f"Cannot read {path}: {_unreadable(error)}.{advice}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # The parser's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise BadInput(f"{path} is not valid YAML{place}. Check its indentation and quotes.") from None
    if not isinstance(values, dict | None):
        raise BadInput(f"{path} must hold settings as `name: value` lines.")
    return {str(name): value for name, value in (values or {}).items() if value is not None}


def _unreadable(error: OSError | UnicodeError) -> str:
    return str(error.strerror) if isinstance(error, OSError) else "it is not UTF-8 text; save it as UTF-8"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""
