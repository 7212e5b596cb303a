"""Settings: the environment and `.env`, then `redraft.yaml`, then these defaults."""

from decimal import Decimal
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from redraft.domain.plan import Skill
from redraft.domain.request import Dollars, Iterations, Mode, Role, Seconds
from redraft.llm.provider import Provider


class Settings(BaseSettings):
    model_config = SettingsConfigDict(extra="forbid", validate_by_name=True, env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("redraft"), validation_alias="REDRAFT_HOME")
    temporal_address: str | None = None
    temporal_program: Path | None = Field(None, validation_alias="REDRAFT_TEMPORAL_PROGRAM")
    idle_seconds: Seconds = Field(60, validation_alias="REDRAFT_IDLE_SECONDS")

    openai_api_key: SecretStr | None = None
    openai_base_url: str | None = None
    model: str | None = Field(None, validation_alias="REDRAFT_MODEL")
    providers: dict[str, Provider] = {}
    roles: dict[Role, str] = {}

    max_critic_iterations: Iterations = 3
    critic_mode: Mode = Mode.QUICK
    enable_quality_critic: bool = True
    enable_fact_critic: bool = True
    enable_rag_cache: bool = True
    enable_partial_refinement: bool = True
    enable_context_precision: bool = False
    pass_mark: int = Field(4, ge=1, le=5, validation_alias="REDRAFT_PASS_MARK")
    max_cost_usd: Dollars = Field(Decimal(2), validation_alias="REDRAFT_MAX_COST_USD")
    max_tokens: int = Field(1_000_000, gt=0, validation_alias="REDRAFT_MAX_TOKENS")
    timeout_seconds: Seconds = Field(900, validation_alias="REDRAFT_TIMEOUT_SECONDS")
    skills: list[Skill] = []
