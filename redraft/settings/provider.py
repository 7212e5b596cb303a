"""A model on a server, and how that server likes to be asked."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field, JsonValue, SecretStr, field_validator, model_validator

from redraft.settings.services import (
    DEFAULT_MODEL,
    OLLAMA_CLOUD_WINDOW,
    OPENAI_URL,
    SERVICES,
    THINKING_TOKENS,
    UNKNOWN,
    Service,
    deployment_in,
    service_at,
)

DEFAULT_PROVIDER = "default"
# A job's pinned model, its cost limit and the reading of replies depend on these.
_OWN_FIELDS = {"model", "models", "messages", "max_tokens", "max_completion_tokens", "n", "stream"}


def _server_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not re.fullmatch(r"(api-version=[\w.-]+)?", parts.query):
        raise ValueError("must be an address such as http://localhost:11434/v1")
    if parts.username or parts.password:
        raise ValueError("must not hold a user name or password; give the key in its own setting")
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions")).geturl()


def _header_safe(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError("holds a character that no key has; copy the key again")
    return SecretStr(text)


ServerUrl = Annotated[str, AfterValidator(_server_url)]
Key = Annotated[SecretStr, AfterValidator(_header_safe)]
Headers = dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]+$")], Key]


class StructuredOutput(StrEnum):
    JSON_SCHEMA = "json_schema"
    JSON_OBJECT = "json_object"
    NONE = "none"


class Price(BaseModel, extra="forbid"):
    input: Decimal = Field(ge=0, le=1_000_000, description="US dollars for a million tokens read.")
    output: Decimal = Field(ge=0, le=1_000_000, description="US dollars for a million tokens written.")
    cached_input: Decimal | None = Field(
        None, ge=0, le=1_000_000, description="The same for tokens read from the cache; by default `input`."
    )
    cache_write: Decimal | None = Field(
        None, ge=0, le=1_000_000, description="The same for tokens put into the cache; by default `input`."
    )

    @model_validator(mode="after")
    def _cheaper_from_the_cache(self) -> Self:
        if (self.cached_input or 0) > self.input:
            raise ValueError("cached_input must not be more than input")
        return self


class Provider(BaseModel, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True):
    """A field that no setting states takes its service's default, and then what the server shows."""

    service: str | None = Field(
        None, description=f"Whose defaults apply, if the server does not tell: {', '.join(SERVICES)}."
    )
    base_url: ServerUrl = Field(OPENAI_URL, description="A server with the OpenAI protocol.")
    api_key: Key | None = Field(None, description="Its key.")
    api_key_env: str | None = Field(
        None, pattern=r"^[A-Z_][A-Z0-9_]*$", description="The variable that holds the key."
    )
    headers: Headers = Field({}, description="Further HTTP headers, for this server alone.")
    model: str = Field(
        DEFAULT_MODEL, min_length=1, description="The model's name. Each hosted service has its own default."
    )
    timeout: float = Field(
        300, gt=0, le=86_400, description="Seconds for one call, once it is sent; 5,400 on a local server."
    )
    max_concurrency: int = Field(
        32, ge=1, le=1000, description="Calls at a time from one worker; 1 on a local server."
    )
    calls_per_minute: float | None = Field(None, ge=1, description="Calls from all workers together.")
    context_tokens: int = Field(
        32_768,
        ge=512,
        description="The window that prompt and reply share. "
        "A hosted service may have a larger default, and a local server is asked for it.",
    )
    max_output_tokens: int = Field(8192, ge=16, description="The longest reply, without reasoning.")
    reasoning_tokens: int = Field(
        0,
        ge=0,
        description="Room for thinking in each reply's cap. By default it grows to what the model needs.",
    )
    reasoning_effort: str | None = Field(
        None,
        pattern=r"^[a-z]+$",
        description="How long the model thinks, such as `none`, `low` or `high`; null sends none. "
        "By default `low` on a hosted service and `none` on a local server, where they take it.",
    )
    temperature: float | None = Field(
        0.3, ge=0, le=2, description="Null sends none, which is the default on a hosted service."
    )
    max_tokens_parameter: Literal["max_tokens", "max_completion_tokens"] | None = Field(
        None,
        description="By default `max_completion_tokens` for OpenAI and Azure, and `max_tokens` elsewhere.",
    )
    structured_output: StructuredOutput = Field(
        StructuredOutput.JSON_SCHEMA, description="`json_schema`, `json_object` or `none`."
    )
    schema_bounds: bool = Field(
        True, description="Whether a schema may hold `minimum`, `maxItems` and the like."
    )
    schema_in_prompt: bool = Field(False, description="Whether the prompt repeats a `json_schema`.")
    cache_breakpoints: bool = Field(
        True, description="Whether OpenAI's models from GPT-5.6 on are told which part of a prompt to cache."
    )
    extra_body: dict[str, JsonValue] = Field(
        {}, description="The server's own fields, added to each chat request."
    )
    price: Price | None = Field(None, description="Overrides the published price, or a local server's 0.")
    batch_size: int = Field(
        5,
        ge=1,
        le=50,
        description="Items in one call. Unstated, a first draft has smaller batches, or is written whole.",
    )

    @field_validator("service")
    @classmethod
    def _known_service(cls, name: str | None) -> str | None:
        if name is not None and name not in SERVICES:
            raise ValueError(f"must be one of {', '.join(SERVICES)}")
        return name

    @field_validator("extra_body", mode="before")
    @classmethod
    def _further_fields(cls, given: object) -> object:
        try:
            fields = json.loads(given) if isinstance(given, str) else given
        except (ValueError, RecursionError):
            raise ValueError('must be a JSON object, such as {"top_p": 0.9}') from None
        if isinstance(fields, dict) and (own := _OWN_FIELDS & fields.keys()):
            raise ValueError(f"must not hold {min(own)}, which Redraft decides")
        return fields

    @model_validator(mode="after")
    def _with_defaults(self) -> Self:
        deployment = deployment_in(self.base_url)
        service = SERVICES[self.service] if self.service else None
        if not service:
            service = SERVICES["azure"] if deployment else service_at(self.base_url)
        if service and not service.base_url and "base_url" not in self.model_fields_set:
            raise ValueError(f"{service.title} needs the address of your resource in base_url")
        values = defaults_of(service, self.model) if service else {}
        if service:
            values |= {
                "base_url": service.base_url,
                "model": deployment or service.default_model or self.model,
            }
        if "reasoning_effort" in self.model_fields_set and self.reasoning_effort not in (None, "none"):
            values["reasoning_tokens"] = THINKING_TOKENS
        vars(self).update(self.unstated(values))
        return self

    @property
    def dialect(self) -> Service:
        return SERVICES.get(self.service or "", UNKNOWN)

    @property
    def cap_parameter(self) -> str:
        return self.max_tokens_parameter or "max_tokens"

    def unstated(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in values.items() if name not in self.model_fields_set}

    def assuming(self, values: Mapping[str, Any]) -> Self:
        """A copy with these values, except where a setting states one."""
        copy = self.model_copy()
        vars(copy).update(self.unstated(values))
        return copy

    def stating(self, **values: Any) -> "Provider":
        """A copy with these settings too, and the defaults that follow from them."""
        return Provider(**{name: getattr(self, name) for name in self.model_fields_set} | values)


def defaults_of(service: Service, model: str) -> dict[str, Any]:
    values = {"service": service.name, **service.defaults}
    if "structured_output" in values:
        values["structured_output"] = StructuredOutput(values["structured_output"])
    if service.relays(model):
        values["context_tokens"] = OLLAMA_CLOUD_WINDOW
    elif service.local:
        values["price"] = Price(input=Decimal(0), output=Decimal(0))
    return values


def setting_name(provider_name: str, field: str) -> str:
    """Where a person changes this field of this provider."""
    if provider_name != DEFAULT_PROVIDER:
        return f"providers.{provider_name}.{field} in redraft.yaml"
    variables = {"api_key": "OPENAI_API_KEY", "base_url": "OPENAI_BASE_URL", "model": "REDRAFT_MODEL"}
    variable = variables.get(field, f"REDRAFT_PROVIDER__{field.upper()}")
    return f"{variable} (or providers.default.{field} in redraft.yaml)"
