"""A model on a server, and how that server likes to be asked."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field, SecretStr

DEFAULT_PROVIDER = "default"
OPENAI_URL = "https://api.openai.com/v1"


def _server_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or parts.query:
        raise ValueError("must be an address such as http://localhost:11434/v1")
    if parts.username or parts.password:
        raise ValueError("must not hold a user name or password; give the key in its own setting")
    return parts.geturl().rstrip("/")


def _header_safe(key: SecretStr) -> SecretStr:
    text = key.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError("holds a character that no key has; copy the key again")
    return SecretStr(text)


ServerUrl = Annotated[str, AfterValidator(_server_url)]
Key = Annotated[SecretStr, AfterValidator(_header_safe)]


class StructuredOutput(StrEnum):
    JSON_SCHEMA = "json_schema"
    JSON_OBJECT = "json_object"
    NONE = "none"


class Price(BaseModel, extra="forbid"):
    input: Decimal = Field(ge=0, le=1_000_000, description="US dollars for a million tokens read.")
    output: Decimal = Field(ge=0, le=1_000_000, description="US dollars for a million tokens written.")


class Provider(BaseModel, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True):
    base_url: ServerUrl = Field(OPENAI_URL, description="A server with the OpenAI protocol.")
    api_key: Key | None = Field(None, description="Its key.")
    api_key_env: str | None = Field(
        None, pattern=r"^[A-Z_][A-Z0-9_]*$", description="The variable that holds the key."
    )
    model: str = Field("gpt-4.1-mini", min_length=1, description="The model's name on that server.")
    timeout: float = Field(120, gt=0, le=86_400, description="Seconds for one call, once it is sent.")
    max_concurrency: int = Field(32, ge=1, le=1000, description="Calls at a time from one worker.")
    calls_per_minute: float | None = Field(None, ge=1, description="Calls from all workers together.")
    context_tokens: int = Field(32_768, ge=512, description="The window that prompt and reply share.")
    max_output_tokens: int = Field(8192, ge=16, description="The longest reply, without reasoning.")
    reasoning_tokens: int = Field(0, ge=0, description="Added to each reply's cap, for a model that thinks.")
    temperature: float | None = Field(0.3, ge=0, le=2, description="Null sends none.")
    max_tokens_parameter: Literal["max_tokens", "max_completion_tokens"] | None = Field(
        None, description="By default `max_completion_tokens` for OpenAI, and `max_tokens` elsewhere."
    )
    structured_output: StructuredOutput = Field(
        StructuredOutput.JSON_SCHEMA, description="`json_schema`, `json_object` or `none`."
    )
    price: Price | None = Field(None, description="Overrides the published price.")
    batch_size: int = Field(5, ge=1, le=50, description="The most items in one call.")

    @property
    def cap_parameter(self) -> str:
        usual = "max_completion_tokens" if self.base_url == OPENAI_URL else "max_tokens"
        return self.max_tokens_parameter or usual


def setting_name(provider_name: str, field: str) -> str:
    """Where a person changes this field of this provider."""
    if provider_name != DEFAULT_PROVIDER:
        return f"providers.{provider_name}.{field} in redraft.yaml"
    variables = {"api_key": "OPENAI_API_KEY", "base_url": "OPENAI_BASE_URL", "model": "REDRAFT_MODEL"}
    variable = variables.get(field, f"REDRAFT_PROVIDER__{field.upper()}")
    return f"{variable} (or providers.default.{field} in redraft.yaml)"
