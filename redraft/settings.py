"""Settings: the environment and `.env`, then `redraft.yaml`, then these defaults."""

import os
import re
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

import yaml
from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import Field, SecretStr, TypeAdapter, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from redraft.domain.errors import BadInput, describe
from redraft.domain.feedback import Guardrails
from redraft.domain.job import RuleLevel
from redraft.domain.judgement import JudgeRules
from redraft.domain.plan import Skill
from redraft.domain.request import Dollars, Iterations, Mode, Role, Seconds
from redraft.llm.provider import DEFAULT_PROVIDER, OPENAI_URL, Key, Price, Provider, ServerUrl

Location = tuple[str, ...]

_UNPREFIXED = ("openai_", "temporal_address", "enable_", "max_critic_iterations", "critic_mode")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(extra="forbid", hide_input_in_errors=True)

    home: Path = Field(default_factory=lambda: user_data_path("redraft"))
    database_url: SecretStr | None = None
    temporal_address: str | None = None
    temporal_program: Path | None = None
    idle_seconds: Seconds = 60

    # These mean nothing to a worker, so they stay out of the digest of its set-up.
    api_token: Key | None = Field(None, exclude=True)
    allowed_hosts: list[str] = Field([], exclude=True)
    temporal_ui_url: ServerUrl | None = Field(None, exclude=True)
    metrics_address: str | None = Field(None, exclude=True)
    shutdown_seconds: float = Field(60, ge=0, le=86_400, exclude=True)

    openai_api_key: Key | None = None
    openai_base_url: ServerUrl | None = None
    model: str | None = None
    providers: dict[str, Provider] = {}
    roles: dict[Role, str] = {}

    max_critic_iterations: Iterations = 3
    critic_mode: Mode = Mode.QUICK
    enable_quality_critic: bool = True
    enable_fact_critic: bool = True
    enable_rag_cache: bool = True
    enable_partial_refinement: bool = True
    enable_context_precision: bool = False
    pass_mark: int = Field(4, ge=1, le=5)
    rules: dict[str, RuleLevel] = {}
    max_cost_usd: Dollars = Decimal(2)
    max_tokens: int = Field(1_000_000, gt=0, le=10**12)
    timeout_seconds: Seconds = 900
    skills: list[Skill] = []

    review_timeout_seconds: Seconds = 30 * 86_400
    guardrails: Guardrails = Guardrails()
    pairwise_judge: JudgeRules = JudgeRules()
    webhook_url: SecretStr | None = None
    webhook_secret: SecretStr | None = None
    learning_rollout: int | None = Field(None, ge=0, le=100)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The stock source would read `home` from $HOME, and let a misspelt variable pass in silence.
        return init_settings, InitSettingsSource(cls, _environment()), InitSettingsSource(cls, _file())

    @field_validator("home")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 - Path's own raises for ~nobody

    @field_validator("database_url")
    @classmethod
    def _postgresql_url(cls, url: SecretStr | None) -> SecretStr | None:
        # Past an unescaped character, the rest of a password would be taken for a host or a database.
        if url and not re.fullmatch(r"postgres(ql)?://([^@/?#]*@)?[^@#\x00]*", url.get_secret_value()):
            raise ValueError(
                "write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
                "with any @ / ? # in the password as %40 %2F %3F %23"
            )
        return url

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _comma_separated(cls, hosts: object) -> object:
        return hosts.replace(",", " ").split() if isinstance(hosts, str) else hosts

    @field_validator("rules", mode="before")
    @classmethod
    def _known_rules(cls, levels: object) -> object:
        if not levels or not isinstance(levels, dict):
            return levels
        from redraft.critics.rules import rule_levels

        known = rule_levels({})
        for name in levels:
            if name not in known:
                hint = _did_you_mean(str(name), known) or f". The rules are {', '.join(known)}"
                raise ValueError(f"there is no rule named {name!r}{hint}")
        # YAML reads a bare `off` as false.
        return {name: RuleLevel.OFF if level is False else level for name, level in levels.items()}

    @model_validator(mode="after")
    def _webhook_can_work(self) -> Self:
        if not self.webhook_url:
            return self
        if not re.fullmatch(r"https?://[^\s/]\S*", self.webhook_url.get_secret_value()):
            raise ValueError("REDRAFT_WEBHOOK_URL must be an address that starts with https:// or http://")
        secret = self.webhook_secret.get_secret_value() if self.webhook_secret else ""
        if not re.fullmatch(
            r"(?:whsec_)?(?:[A-Za-z0-9+/]{4}){6,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?", secret
        ):
            raise ValueError("REDRAFT_WEBHOOK_SECRET must be base64; make one with `openssl rand -base64 32`")
        return self

    @model_validator(mode="after")
    def _roles_have_providers(self) -> Self:
        known = self.all_providers
        for role, name in self.roles.items():
            if name not in known:
                hint = _did_you_mean(name, known) or ". Add it under `providers`"
                raise ValueError(f"roles.{role}: there is no provider named {name!r}{hint}")
        return self

    @property
    def all_providers(self) -> dict[str, Provider]:
        """The file's providers and the environment's, each with its own key filled in."""
        providers = dict(self.providers)
        default = providers.pop(DEFAULT_PROVIDER, Provider())
        if self.openai_base_url and self.openai_base_url != default.base_url:
            moved: dict[str, object] = {"base_url": self.openai_base_url}
            if "base_url" in default.model_fields_set:
                # The file's key was meant for the file's server.
                moved |= {"api_key": None, "api_key_env": None}
            default = default.model_copy(update=moved)
        if self.model:
            default = default.model_copy(update={"model": self.model})
        if self._gets_openai_key(default):
            default = default.model_copy(update={"api_key": self.openai_api_key, "api_key_env": None})
        if self.openai_base_url or default.model_fields_set & {"base_url", "api_key", "api_key_env"}:
            providers = {DEFAULT_PROVIDER: default, **providers}
        return {name: self._with_key(provider) for name, provider in providers.items()}

    @property
    def role_providers(self) -> dict[Role, str]:
        """A role that is not set takes the default provider, else the writer's, else the file's first.

        These are the roles that chat. The embedding model takes none of them unless it is named for one.
        """
        chat = {role: name for role, name in self.roles.items() if role is not Role.EMBEDDING}
        known = [
            name for name in self.all_providers if name != self.embedding_provider or name in chat.values()
        ]
        if not known:
            return {}
        first = known[0]
        fallback = first if first == DEFAULT_PROVIDER else self.roles.get(Role.WRITER, first)
        return {role: self.roles.get(role, fallback) for role in Role if role is not Role.EMBEDDING}

    @property
    def embedding_provider(self) -> str | None:
        """This role has no fallback: without it, retrieval is BM25 alone."""
        return self.roles.get(Role.EMBEDDING)

    def _gets_openai_key(self, provider: Provider) -> bool:
        return bool(self.openai_api_key) and provider.base_url == (self.openai_base_url or OPENAI_URL)

    def _with_key(self, provider: Provider) -> Provider:
        if provider.api_key:
            return provider
        if variable := provider.api_key_env:
            try:
                key = TypeAdapter(Key).validate_python(
                    os.environ.get(variable) or _dotenv().get(variable, "")
                )
            except ValidationError as error:
                raise BadInput(f"{variable} {describe(error)}.") from None
            return provider.model_copy(update={"api_key": key or None})
        if self._gets_openai_key(provider):
            return provider.model_copy(update={"api_key": self.openai_api_key})
        return provider


def load_settings() -> Settings:
    """The settings of this process and working folder. Raises BadInput for any that is wrong."""
    try:
        settings = Settings()
    except ValidationError as error:
        problems = "; ".join(_explain(problem) for problem in error.errors()[:3])
        raise BadInput(f"Wrong setting: {problems}") from None
    # The Temporal SDK reads its own variables from the process.
    os.environ.update({name: value for name, value in _variables().items() if name.startswith("TEMPORAL_")})
    return settings


def variable_names() -> dict[str, Location]:
    """Each environment variable, and the setting that it fills."""
    names: dict[str, Location] = {
        (field if field.startswith(_UNPREFIXED) else f"redraft_{field}").upper(): (field,)
        for field in Settings.model_fields
        if field not in ("providers", "roles", "rules", "skills", "guardrails", "pairwise_judge")
    }
    names |= {f"REDRAFT_{field.upper()}": ("guardrails", field) for field in Guardrails.model_fields}
    tunable = [(field,) for field in Provider.model_fields if field != "price"]
    for path in [*tunable, *(("price", side) for side in Price.model_fields)]:
        names["__".join(["REDRAFT_PROVIDER", *path]).upper()] = ("providers", DEFAULT_PROVIDER, *path)
    return names


def _dotenv() -> dict[str, str]:
    try:
        values = dotenv_values(".env", encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise BadInput(f"Cannot read {Path('.env').absolute()}: {_unreadable(error)}.") from None
    return {name: value for name, value in values.items() if value}


def _variables() -> dict[str, str]:
    """An empty variable counts as unset."""
    return {name: value.strip() for name, value in (_dotenv() | os.environ).items() if value.strip()}


def _environment() -> dict[str, Any]:
    names = variable_names()
    values: dict[str, Any] = {}
    for name, value in _variables().items():
        if name in names:
            *parents, field = names[name]
            section = values
            for parent in parents:
                section = section.setdefault(parent, {})
            section[field] = None if field == "temperature" and value.lower() in ("null", "none") else value
        elif name.startswith("REDRAFT_") and name != "REDRAFT_CONFIG":
            bare = name.removeprefix("REDRAFT_")
            hint = _did_you_mean(bare if bare in names else name, [*names, "REDRAFT_CONFIG"])
            raise BadInput(f"Wrong setting: {name} is not a known name{hint or '. Unset it.'}")
    return values


def _config_path() -> Path:
    return Path(os.path.expanduser(_variables().get("REDRAFT_CONFIG", "redraft.yaml")))  # noqa: PTH111


def _file() -> dict[str, Any]:
    path = _config_path()
    named = "REDRAFT_CONFIG" in _variables()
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


def _explain(problem: ErrorDetails) -> str:
    """Names the setting as the person wrote it, and never its value."""
    location = tuple(str(part) for part in problem["loc"] if part != "[key]")
    message = problem["msg"].removeprefix("Value error, ")
    if not location:
        return message
    given = _variables()
    variables = [name for name, path in variable_names().items() if path == location and name in given]
    where = variables[0] if variables else f"{'.'.join(location)} in {_config_path()}"
    if problem["type"] != "extra_forbidden":
        return f"{where}: {message}"
    owner = {1: Settings, 3: Skill if location[0] == "skills" else Provider}.get(len(location), Price)
    return f"{where} is not a known name{_did_you_mean(location[-1].lower(), owner.model_fields)}"


def _did_you_mean(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]}?" if close else ""
