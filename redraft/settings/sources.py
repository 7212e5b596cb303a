"""Reading settings from the environment, `.env` and `redraft.yaml`. No error quotes a value."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Any

from redraft.errors import BadInput, did_you_mean

Location = tuple[str, ...]
_NULLS = {"temperature": ("null", "none"), "reasoning_effort": ("null",)}


@dataclass(frozen=True)
class SettingsFile:
    """`variables` are those of a `.env` that the shell leaves in force, as they are written."""

    path: Path
    text: str = field(repr=False)
    settings: dict[str, Any] = field(repr=False)
    variables: dict[str, str] = field(default_factory=dict, repr=False)

    def name_of(self, place: Location, names: dict[str, Location]) -> str:
        """A setting as this file spells it."""
        return next((name for name in self.variables if names.get(name) == place), ".".join(place))


@dataclass(frozen=True, repr=False)
class Sources:
    """Read once, so that what is checked for trust is what is used. An empty variable counts as unset."""

    shell: dict[str, str]
    shell_settings: dict[str, Any]
    variables: dict[str, str]
    dotenv: SettingsFile
    config: SettingsFile

    @property
    def in_folder(self) -> list[SettingsFile]:
        """The files that the working folder brings. One that the shell names is the user's own choice."""
        files = [self.dotenv] if "REDRAFT_CONFIG" in self.shell else [self.dotenv, self.config]
        return [file for file in files if file.text]

    @property
    def settings(self) -> dict[str, Any]:
        return overlaid(overlaid(self.config.settings, self.dotenv.settings), self.shell_settings)


def read_sources(names: dict[str, Location]) -> Sources:
    """`names` gives the setting that each variable fills."""
    path = Path(".env")
    # A virtual environment may have this name.
    text = _read(path) if os.path.exists(path) and not path.is_dir() else ""  # noqa: PTH110 - never raises

    def in_force(*, interpolate: bool) -> dict[str, str]:
        if not text:
            return {}
        from dotenv import dotenv_values

        values = dotenv_values(stream=StringIO(text), interpolate=interpolate)
        return _filled({name: value for name, value in values.items() if name not in os.environ})

    shell, expanded = _filled(os.environ), in_force(interpolate=True)
    dotenv = SettingsFile(path, text, _settings_in(expanded, names), in_force(interpolate=False))
    variables = expanded | shell
    return Sources(shell, _settings_in(shell, names), variables, dotenv, _config(variables))


def overlaid(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    sections = {
        name: overlaid(under[name], value)
        for name, value in over.items()
        if isinstance(value, dict) and isinstance(under.get(name), dict)
    }
    return under | over | sections


def at(values: object, place: Location) -> object:
    for name in place:
        values = values.get(name) if isinstance(values, dict) else None
    return values


def _filled(variables: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value.strip() for name, value in variables.items() if value and value.strip()}


def _settings_in(variables: dict[str, str], names: dict[str, Location]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in variables.items():
        if name in names:
            *parents, last = names[name]
            section = values
            for parent in parents:
                section = section.setdefault(parent, {})
            section[last] = None if value.lower() in _NULLS.get(last, ()) else value
        elif name.startswith("REDRAFT_") and name != "REDRAFT_CONFIG":
            bare = name.removeprefix("REDRAFT_")
            hint = did_you_mean(bare if bare in names else name, [*names, "REDRAFT_CONFIG"])
            raise BadInput(f"Wrong setting: {name} is not a known name{hint or '. Unset it.'}")
    return values


def _config(variables: dict[str, str]) -> SettingsFile:
    named = variables.get("REDRAFT_CONFIG")
    path = Path(os.path.expanduser(named or "redraft.yaml"))  # noqa: PTH111
    text = _read(path, " Check REDRAFT_CONFIG." if named else "") if named or path.exists() else ""
    if not text:
        return SettingsFile(path, text, {})
    import yaml

    try:
        values = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # The parser's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise BadInput(f"{path} is not valid YAML{place}. Check its indentation and quotes.") from None
    if not isinstance(values, dict | None):
        raise BadInput(f"{path} must hold settings as `name: value` lines.")
    return SettingsFile(path, text, {str(name): v for name, v in (values or {}).items() if v is not None})


def _read(path: Path, advice: str = "") -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text; save it as UTF-8"
        raise BadInput(f"Cannot read {path}: {cause}.{advice}") from None
