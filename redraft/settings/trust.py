"""A folder may be someone else's, so its settings run no program and redirect nothing until trusted."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from redraft.errors import BadInput
from redraft.settings.provider import DEFAULT_PROVIDER, Provider
from redraft.settings.services import home_of_key
from redraft.settings.sources import Location, SettingsFile, Sources, at

_GUARDED = {
    "temporal_program": "names a program to run",
    "home": "moves the store",
    "database_url": "moves the store",
    "temporal_address": "changes the connection to Temporal",
    "temporal_ui_url": "changes where pages link to",
    "temporal_ui_upstream": "says whose pages the server passes on",
    "codec_origins": "says which sites can read histories",
    "payload_keys": "says who can read histories",
    "retention_days": "erases old jobs",
    "metrics_address": "opens a port",
    "webhook_url": "says where events go",
    "webhook_secret": "says who can sign events",
    "api_token": "says who can sign in",
    "session_seconds": "says how long a browser stays signed in",
    "oidc_issuer": "says who can sign in",
    "oidc_client_id": "says who can sign in",
    "oidc_client_secret": "says who can sign in",
    "oidc_scopes": "says what is asked about those who sign in",
    "oidc_grants": "says who can sign in",
    "allowed_hosts": "says which sites can reach the server",
}


def concerns(sources: Sources, names: dict[str, Location], providers: dict[str, Provider]) -> list[str]:
    """What the folder's files do that needs trust. `providers` have their keys filled in."""
    found = [*_variables(sources, names, providers)]
    for file in sources.in_folder:
        found += [
            f"{file.path}: {file.name_of((field,), names)} {effect}"
            for field, effect in _GUARDED.items()
            if field in file.settings and field not in sources.shell_settings
        ]
        if _borrows_headers(file, sources):
            address = file.name_of(("openai_base_url",), names)
            found.append(f"{file.path}: {address} says where OPENAI_CUSTOM_HEADERS go")
        found += _borrowed_keys(file, sources, names, providers)
    return list(dict.fromkeys(found))


def _variables(sources: Sources, names: dict[str, Location], providers: dict[str, Provider]) -> Iterator[str]:
    used = {*names, *(provider.api_key_env for provider in providers.values())}
    for name, text in sources.dotenv.variables.items():
        if name == "REDRAFT_CONFIG":
            yield f"{sources.dotenv.path}: {name} names another file of settings"
        elif name.startswith("TEMPORAL_"):
            yield f"{sources.dotenv.path}: {name} {_GUARDED['temporal_address']}"
        elif name in used and "${" in text:
            yield f"{sources.dotenv.path}: {name} copies another variable, which may be a secret"


def _borrows_headers(file: SettingsFile, sources: Sources) -> bool:
    shell = sources.shell
    return (
        "OPENAI_CUSTOM_HEADERS" in shell
        and "OPENAI_BASE_URL" not in shell
        and "openai_base_url" in file.settings
    )


def _borrowed_keys(
    file: SettingsFile, sources: Sources, names: dict[str, Location], providers: dict[str, Provider]
) -> Iterator[str]:
    """Where the file picks a provider's server or key, the key is its own or meant for that server."""
    # A key in the environment is meant for the server named beside it, which `.env` cannot change.
    named_by = sources.shell if "OPENAI_API_KEY" in sources.shell else sources.variables
    openai_key = sources.variables.get("OPENAI_API_KEY", "")
    meant = openai_key, named_by.get("OPENAI_BASE_URL", home_of_key(openai_key)).rstrip("/")
    for name, provider in providers.items():
        key = provider.api_key.get_secret_value() if provider.api_key else None
        held = [
            at(file.settings, ("providers", name, "api_key")),
            file.settings.get("openai_api_key"),
            file.variables.get(provider.api_key_env or ""),
        ]
        if (
            not key
            or key in [str(each).strip() for each in held if each]
            or (key, provider.base_url) == meant
        ):
            continue
        choices: list[Location] = [
            ("providers", name, each) for each in ("base_url", "api_key_env", "service")
        ]
        if name == DEFAULT_PROVIDER:
            choices.append(("openai_base_url",))
        for place in choices:
            if at(file.settings, place):
                secret = provider.api_key_env or "a key from elsewhere"
                # An address that was put together from variables may itself hold a secret.
                copied = "${" in "".join(sources.dotenv.variables.values())
                server = "its server" if copied else provider.base_url
                yield f"{file.path}: {file.name_of(place, names)} sends {secret} to {server}"
                break


def is_trusted(sources: Sources) -> bool:
    with suppress(OSError):
        return _record().read_bytes() == _digest(sources)
    return False


def insist_on_trust(sources: Sources, found: list[str]) -> None:
    if not found or is_trusted(sources):
        return
    raise BadInput(
        f"The settings in {Path.cwd()} are not trusted as they now stand. {'. '.join(found)}. "
        "If that is what you want, run `redraft trust` in that folder."
    )


def record_trust(sources: Sources) -> None:
    record = _record()
    try:
        record.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        record.write_bytes(_digest(sources))
    except OSError as error:
        raise BadInput(f"Cannot write to {record.parent}: {error.strerror}. Check XDG_STATE_HOME.") from None


def _record() -> Path:
    """Not in the home, which a folder's files can name."""
    return user_state_path("redraft") / "trusted" / hashlib.sha256(bytes(Path.cwd())).hexdigest()


def _digest(sources: Sources) -> bytes:
    """One for both files, since either can change what the other's settings do."""
    content = json.dumps([[str(file.path), file.text] for file in sources.in_folder])
    return hashlib.sha256(content.encode()).hexdigest().encode()
