"""Settings: the environment and `.env`, then `redraft.yaml`, then these defaults."""

import json
import os
import re
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    Field,
    PrivateAttr,
    SecretStr,
    StrictStr,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from redraft.errors import BadInput, describe, did_you_mean, problems_of, wording
from redraft.fields import Dollars, Iterations, Seconds
from redraft.settings.access import Grant, Issuer, Origin
from redraft.settings.provider import DEFAULT_PROVIDER, Headers, Key, Price, Provider, ServerUrl
from redraft.settings.sections import Guardrails, JudgeRules, Mode, Role, RuleLevel, Skill
from redraft.settings.services import OPENAI_URL, SERVICES, home_of_key, service_at, service_of_key
from redraft.settings.sources import Location, Sources, overlaid, read_sources
from redraft.settings.trust import concerns, insist_on_trust, record_trust
from redraft.spaces import DEFAULT_SPACE, checked_space

_UNPREFIXED = ("openai_", "temporal_address", "enable_", "max_critic_iterations", "critic_mode")

SENT_WITH_JOB = {
    "critic_mode": "critic_mode",
    "max_critic_iterations": "max_iterations",
    "max_cost_usd": "max_cost_usd",
    "timeout_seconds": "timeout_seconds",
    "review_timeout_seconds": "review_timeout_seconds",
    "enable_fact_critic": "enabled_critics",
    "enable_quality_critic": "enabled_critics",
}
"""The settings that a command sends with its job if they are stated, each with its field in the request."""


class Settings(BaseModel, extra="forbid", hide_input_in_errors=True, validate_default=True):
    home: Path = Field(
        default_factory=lambda: user_data_path("redraft"), description="Where embedded data lives."
    )
    database_url: SecretStr | None = Field(
        None, description="A PostgreSQL URL, in place of the home's SQLite."
    )
    temporal_address: str | None = Field(None, description="A cluster, in place of the embedded server.")
    temporal_program: Path | None = Field(None, description="The `temporal` program of the embedded server.")
    idle_seconds: Seconds = Field(60, description="How long an idle background process stays.")

    # No job depends on these, so they stay out of the digest of a worker's set-up.
    space: str = Field(DEFAULT_SPACE, exclude=True, description="The space that commands work in.")
    api_token: Key | None = Field(None, exclude=True, description="The token of the API and the page.")
    allowed_hosts: list[str] = Field([], exclude=True, description="The server's names, beside localhost.")
    session_seconds: Seconds = Field(43_200, exclude=True, description="How long a browser stays signed in.")
    oidc_issuer: Issuer | None = Field(None, exclude=True, description="The OpenID Connect provider.")
    oidc_client_id: str | None = Field(None, exclude=True, description="This server's id at that provider.")
    oidc_client_secret: SecretStr | None = Field(None, exclude=True, description="Its secret, if it has one.")
    oidc_scopes: str = Field("openid email profile", exclude=True, description="The scopes to ask for.")
    oidc_grants: list[Grant] = Field(
        [], exclude=True, description="Which claims give which role in which space. As a variable, JSON."
    )
    temporal_ui_url: ServerUrl | None = Field(
        None, exclude=True, description="The Web UI that pages link to."
    )
    temporal_ui_upstream: ServerUrl | None = Field(
        None, exclude=True, description="A cluster's Web UI, which `serve` then offers at `/temporal`."
    )
    codec_origins: list[Origin] = Field(
        [], exclude=True, description="The origins of Web UIs elsewhere that may use `/codec`, with commas."
    )
    payload_keys: list[SecretStr] = Field(
        [], exclude=True, description="Keys for a cluster's histories, with commas. The first encrypts."
    )
    metrics_address: str | None = Field(None, exclude=True, description="IP:PORT for Prometheus metrics.")
    shutdown_seconds: float = Field(
        60, ge=0, le=86_400, exclude=True, description="How long steps in hand may take after SIGTERM."
    )

    openai_api_key: Key | None = Field(None, description="The default provider's key.")
    openai_base_url: ServerUrl | None = Field(None, description="The default provider's address.")
    openai_custom_headers: Headers = Field(
        {}, description="`Name: value` lines, for the server that the other `OPENAI_` variables describe."
    )
    model: str | None = Field(None, description="The default provider's model.")
    providers: dict[StrictStr, Provider] = Field({}, description="Providers by name.")
    roles: dict[Role, str] = Field({}, description=f"The provider of each role: {', '.join(Role)}.")

    max_critic_iterations: Iterations = Field(3, description="The most drafts, counting the first.")
    critic_mode: Mode = Field(Mode.QUICK, description="`quick` or `comprehensive`.")
    enable_quality_critic: bool = Field(True, description="Rate the six criteria, and check item writing.")
    enable_fact_critic: bool = Field(True, description="Check quotes, keys and counts.")
    enable_rag_cache: bool = Field(True, description="Retrieve once, and not for each iteration.")
    enable_partial_refinement: bool = Field(True, description="Rewrite failed questions, not the whole exam.")
    enable_context_precision: bool = Field(False, description="Score a topic's passages with Ragas.")
    pass_mark: int = Field(4, ge=1, le=5, description="The least rating that passes.")
    rules: dict[str, RuleLevel] = Field({}, description="A rule's level: `off`, `warning` or `failure`.")
    max_cost_usd: Dollars = Field(Decimal(2), description="The most that a job may spend.")
    job_ceiling_usd: Dollars | None = Field(
        None,
        description="The highest cost limit that a request may ask for. By default REDRAFT_MAX_COST_USD, "
        "and at least 25 in the space `default`.",
    )
    monthly_budget_usd: Decimal | None = Field(
        None, ge=0, le=10**9, description="The most that each space may spend in a month."
    )
    max_tokens: int = Field(1_000_000, gt=0, le=10**12, description="A job's limit where no price is known.")
    timeout_seconds: Seconds = Field(
        900, description="The longest that a job may work; six hours with a local server."
    )
    skills: list[Skill] = Field([], description="Further kinds of prose.")

    review_timeout_seconds: Seconds = Field(30 * 86_400, description="How long a draft waits for a decision.")
    retention_days: float | None = Field(
        None, gt=0, le=36_500, description="After how long closed jobs and unused materials are erased."
    )
    guardrails: Guardrails = Guardrails()
    pairwise_judge: JudgeRules = Field(JudgeRules(), description="The judge's strategy and rules.")
    webhook_url: SecretStr | None = Field(None, description="Where events are posted.")
    webhook_secret: SecretStr | None = Field(None, description="The base64 key that signs them.")
    learning_rollout: int | None = Field(
        None,
        ge=0,
        le=100,
        description="The percentage of jobs that get learned defaults, in place of stages.",
    )

    _keys: dict[str, str] = PrivateAttr({})

    def __init__(self, sources: Sources | None = None, /, **given: Any) -> None:
        sources = sources or read_sources(variable_names())
        super().__init__(**overlaid(sources.settings, given))
        # Kept, since the background process leaves the folder whose `.env` may hold them.
        named = {provider.api_key_env for provider in self.providers.values()}
        named |= {service.key_variable for service in SERVICES.values()}
        self._keys = {name: value for name, value in sources.variables.items() if name in named}

    @field_validator("home")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 - Path's own raises for ~nobody

    @field_validator("space")
    @classmethod
    def _names_a_space(cls, space: str) -> str:
        return checked_space(space)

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

    @field_validator("payload_keys")
    @classmethod
    def _long_keys(cls, keys: list[SecretStr]) -> list[SecretStr]:
        if any(len(key.get_secret_value()) < 32 for key in keys):
            raise ValueError("each key needs 32 characters or more; make one with `openssl rand -hex 32`")
        return keys

    @field_validator("payload_keys", mode="before")
    @classmethod
    def _listed_keys(cls, keys: object) -> object:
        return (keys.replace(",", " ").split() or [keys]) if isinstance(keys, str) else keys

    @field_validator("allowed_hosts", "codec_origins", mode="before")
    @classmethod
    def _comma_separated(cls, hosts: object) -> object:
        return hosts.replace(",", " ").split() if isinstance(hosts, str) else hosts

    @field_validator("oidc_grants", mode="before")
    @classmethod
    def _json_list(cls, grants: object) -> object:
        return json.loads(grants) if isinstance(grants, str) else grants

    @field_validator("openai_custom_headers", mode="before")
    @classmethod
    def _header_lines(cls, lines: object) -> object:
        if not isinstance(lines, str):
            return lines
        pairs = [line.split(":", 1) for line in lines.split("\n") if ":" in line]
        return {name.strip(): value for name, value in pairs}

    @field_validator("rules", mode="before")
    @classmethod
    def _bare_off(cls, levels: object) -> object:
        if not isinstance(levels, dict):
            return levels
        # YAML reads a bare `off` as false.
        return {str(name): RuleLevel.OFF if level is False else level for name, level in levels.items()}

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
    def _sign_in_can_work(self) -> Self:
        if self.oidc_issuer and not self.oidc_client_id:
            raise ValueError("REDRAFT_OIDC_ISSUER needs REDRAFT_OIDC_CLIENT_ID beside it")
        return self

    @model_validator(mode="after")
    def _roles_have_providers(self) -> Self:
        known = self.all_providers
        for role, name in self.roles.items():
            if name not in known:
                hint = did_you_mean(name, known) or ". Add it under `providers`"
                raise ValueError(f"roles.{role}: there is no provider named {name!r}{hint}")
        return self

    @property
    def all_providers(self) -> dict[str, Provider]:
        """The file's providers and the environment's, each with its own key filled in."""
        providers = dict(self.providers)
        default = providers.pop(DEFAULT_PROVIDER, Provider())
        placed = default.model_fields_set & {"base_url", "service"}
        address = self.openai_base_url or (default.base_url if placed else self._openai_address)
        if address != default.base_url or self.openai_base_url:
            moved: dict[str, object] = {"base_url": address}
            if address != default.base_url and "base_url" in default.model_fields_set:
                # The file's key was meant for the file's server.
                moved |= {"api_key": None, "api_key_env": None, "headers": {}, "service": None}
            default = default.stating(**moved)
        if self.model:
            default = default.stating(model=self.model)
        if self._gets_openai_key(default):
            default = default.model_copy(update={"api_key": self.openai_api_key, "api_key_env": None})
        if default.model_fields_set & {"base_url", "service", "api_key", "api_key_env"}:
            providers = {DEFAULT_PROVIDER: default, **providers}
        return {name: self._with_headers(self._with_key(provider)) for name, provider in providers.items()}

    @property
    def role_providers(self) -> dict[Role, str]:
        """A role that is not set takes the default provider, else the writer's, else the file's first.

        These are the roles that every job has. The embedding model takes none of them unless it is named for
        one, and the vision model only if it is the default or there is no other.
        """
        optional = (Role.EMBEDDING, Role.VISION)
        chat = {role: name for role, name in self.roles.items() if role not in optional}
        known = [
            name for name in self.all_providers if name != self.embedding_provider or name in chat.values()
        ]
        if not known:
            return {}
        first = next(
            (name for name in known if name != self.vision_provider or name == DEFAULT_PROVIDER), known[0]
        )
        fallback = first if first == DEFAULT_PROVIDER else self.roles.get(Role.WRITER, first)
        return {role: self.roles.get(role, fallback) for role in Role if role not in optional}

    @property
    def embedding_provider(self) -> str | None:
        """This role has no fallback: without it, retrieval is BM25 alone."""
        return self.roles.get(Role.EMBEDDING)

    @property
    def vision_provider(self) -> str | None:
        """This role has no fallback: without it, no picture of a page leaves the machine."""
        return self.roles.get(Role.VISION)

    @property
    def _openai_address(self) -> str:
        key = self.openai_api_key.get_secret_value() if self.openai_api_key else ""
        return self.openai_base_url or home_of_key(key)

    def _gets_openai_key(self, provider: Provider) -> bool:
        if not self.openai_api_key or provider.base_url != self._openai_address:
            return False
        host, maker = service_at(provider.base_url), service_of_key(self.openai_api_key.get_secret_value())
        if maker and (host or provider.dialect.local):
            return host is maker
        return not self._customary_variable(provider)

    def _customary_variable(self, provider: Provider) -> str | None:
        """The variable of the provider's service, if it is set. A hosted service's is for its host alone."""
        service = provider.dialect
        if service.local:
            # OLLAMA_API_KEY is usually meant for Ollama's hosted service.
            own = "service" in provider.model_fields_set
        else:
            own = service is service_at(provider.base_url) and provider.base_url.startswith("https:")
        usable = own and service.key_variable != "OPENAI_API_KEY" and service.key_variable in self._keys
        return service.key_variable if usable else None

    def _with_headers(self, provider: Provider) -> Provider:
        if not self.openai_custom_headers or provider.base_url != (self.openai_base_url or OPENAI_URL):
            return provider
        return provider.model_copy(update={"headers": self.openai_custom_headers | provider.headers})

    def _with_key(self, provider: Provider) -> Provider:
        if provider.api_key:
            return provider
        if not provider.api_key_env and self._gets_openai_key(provider):
            return provider.model_copy(update={"api_key": self.openai_api_key})
        if variable := provider.api_key_env or self._customary_variable(provider):
            try:
                key = TypeAdapter(Key).validate_python(self._keys.get(variable, ""))
            except ValidationError as error:
                raise BadInput(f"{variable} {describe(error)}.") from None
            return provider.model_copy(update={"api_key": key or None, "api_key_env": variable})
        return provider


def load_settings() -> Settings:
    """The settings of this process and working folder. Raises BadInput for any wrong or untrusted one."""
    sources = read_sources(variable_names())
    settings = _validated(sources)
    insist_on_trust(sources, concerns(sources, variable_names(), settings.all_providers))
    # The Temporal SDK reads its own variables from the process.
    os.environ.update({name: v for name, v in sources.variables.items() if name.startswith("TEMPORAL_")})
    return settings


def trust_folder() -> tuple[list[Path], list[str]]:
    """Accepts the working folder's files as they are. Returns them, and what in them needed trust."""
    sources = read_sources(variable_names())
    accepted = concerns(sources, variable_names(), _validated(sources).all_providers)
    record_trust(sources)
    return [file.path for file in sources.in_folder], accepted


def _validated(sources: Sources) -> Settings:
    try:
        return Settings(sources)
    except ValidationError as error:
        problems = "; ".join(_explain(problem, sources) for problem in problems_of(error.errors())[:3])
        raise BadInput(f"Wrong setting: {problems}") from None


def variable_names() -> dict[str, Location]:
    """Each environment variable, and the setting that it fills."""
    names: dict[str, Location] = {
        (field if field.startswith(_UNPREFIXED) else f"redraft_{field}").upper(): (field,)
        for field in Settings.model_fields
        if field not in ("providers", "roles", "rules", "skills", "guardrails", "pairwise_judge")
    }
    names |= {f"REDRAFT_{field.upper()}": ("guardrails", field) for field in Guardrails.model_fields}
    tunable = [(field,) for field in Provider.model_fields if field not in ("price", "headers")]
    for path in [*tunable, *(("price", side) for side in Price.model_fields)]:
        names["__".join(["REDRAFT_PROVIDER", *path]).upper()] = ("providers", DEFAULT_PROVIDER, *path)
    return names


def _explain(problem: ErrorDetails, sources: Sources) -> str:
    """Names the setting as the person wrote it, and never its value."""
    location = tuple(str(part) for part in problem["loc"] if part != "[key]")
    message = wording(problem)
    if not location:
        return message
    given = sources.variables
    named = [
        name for name, path in variable_names().items() if path in (location, location[:1]) and name in given
    ]
    where = named[0] if named else f"{'.'.join(location)} in {sources.config.path}"
    if problem["type"] != "extra_forbidden":
        return f"{where}: {message}"
    return f"{where} is not a known name{did_you_mean(location[-1].lower(), _names_beside(location))}"


def _names_beside(location: Location) -> list[str]:
    match location:
        case (_,):
            return list(Settings.model_fields)
        case ("guardrails", _):
            return list(Guardrails.model_fields)
        case ("pairwise_judge", _):
            return list(JudgeRules.model_fields)
        case ("oidc_grants", _, _):
            return list(Grant.model_fields)
        case ("skills", _, _):
            return list(Skill.model_fields)
        case ("providers", _, _):
            return list(Provider.model_fields)
        case ("providers", _, "price", _):
            return list(Price.model_fields)
    return []
