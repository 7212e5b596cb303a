"""One request to a model server, and its answer. The only module that imports `openai`, which is slow."""

import json
from typing import Annotated, Any

import openai
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from redraft.domain.errors import ModelBusy, ModelError
from redraft.llm.completion import Completion, Failed
from redraft.llm.embedding import Vectors
from redraft.llm.failures import excerpt, status_error
from redraft.llm.provider import OPENAI_URL, Provider, setting_name

CONNECT_SECONDS = 5
# A proxy gave up waiting, and the model behind it may have written on.
_GATEWAY_TIMEOUTS = (504, 524)
# No call has more, and the store holds 32 bits.
_Count = Annotated[int, Field(ge=0, le=10**9)]


class _Cached(BaseModel):
    cached_tokens: _Count | None = None


class _Usage(BaseModel):
    prompt_tokens: _Count | None = None
    completion_tokens: _Count | None = None
    total_tokens: _Count | None = None
    prompt_tokens_details: _Cached | None = None


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None
    error: dict[str, Any] | str | None = None


class _Vector(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat] = Field(min_length=1)


class _Response(BaseModel):
    data: list[_Vector] | None = None
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: dict[str, Any] | str | None = None


class Wire:
    def __init__(self, name: str, provider: Provider) -> None:
        self._name, self._provider = name, provider
        key = provider.api_key.get_secret_value() if provider.api_key else None
        # Left to itself, the client would send OpenAI's key and account from the environment to any server.
        self._headers: dict[str, str | openai.Omit] = {
            "Authorization": f"Bearer {key}" if key else openai.Omit()
        }
        if provider.base_url != OPENAI_URL:
            self._headers |= {"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()}
        self._client = openai.AsyncOpenAI(
            base_url=provider.base_url,
            api_key=key or "unused",
            max_retries=0,
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
        )

    async def aclose(self) -> None:
        await self._client.close()

    async def send(self, request: dict[str, Any]) -> Completion | Failed:
        response = await self._post("/chat/completions", request)
        return response if isinstance(response, Failed) else self._completion(response)

    async def embed(self, request: dict[str, Any]) -> Vectors | Failed:
        response = await self._post("/embeddings", request)
        if isinstance(response, Failed):
            return response
        data = sorted(response.data or [], key=lambda each: each.index)
        if len(data) != len(request["input"]):
            message = (
                f"{self._provider.model} gave {len(data)} vectors for {len(request['input'])} texts. "
                f"Check that {setting_name(self._name, 'model')} is an embedding model."
            )
            return Failed(ModelError(message), free=False)
        return Vectors([each.embedding for each in data], (response.usage or _Usage()).prompt_tokens)

    async def _post(self, path: str, request: dict[str, Any]) -> _Response | Failed:
        """Failures are returned, so that no exception is chained to one that quotes the server."""
        try:
            body = await self._client.post(
                path, cast_to=bytes, body=request, options={"headers": self._headers}
            )
        except openai.APIStatusError as error:
            status = error.status_code
            cause = status_error(self._name, self._provider, status, error.body, error.response.headers)
            return Failed(cause, free=status not in _GATEWAY_TIMEOUTS)
        except openai.APIConnectionError as error:
            return self._lost(error.__cause__)
        return self._read(body)

    def _lost(self, cause: BaseException | None) -> Failed:
        # By name, since releases of the client differ in their HTTP library.
        unsent = type(cause).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError")
        what = "Cannot reach" if unsent else "Lost the connection to"
        reason = excerpt(cause, self._provider) or type(cause).__name__
        message = (
            f"{what} the model server at {self._provider.base_url} ({reason}). "
            f"Check that it is running, and {setting_name(self._name, 'base_url')}."
        )
        return Failed(ModelBusy(message), free=unsent)

    def _read(self, body: bytes) -> _Response | Failed:
        try:
            response = _Response.model_validate(json.loads(body.decode(errors="replace")))
        except (ValidationError, ValueError, RecursionError):
            message = (
                f"The server at {self._provider.base_url} did not answer as a model server does. "
                f"Check {setting_name(self._name, 'base_url')}, which usually ends in /v1."
            )
            return Failed(ModelError(message), free=False)
        # A router that fails after it has sent its 200 says so in the body, or in the choice.
        if error := (response.choices[0].error if response.choices else response.error):
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) else 502
            return Failed(status_error(self._name, self._provider, status, error, {}), free=False)
        return response

    def _completion(self, response: _Response) -> Completion:
        choice = response.choices[0] if response.choices else _Choice(finish_reason="no_choices")
        said = choice.message or _Message()
        text = "".join(part.text for part in said.content) if isinstance(said.content, list) else said.content
        usage = response.usage or _Usage()
        # Some servers count reasoning in the total alone.
        beyond_prompt = (usage.total_tokens or 0) - usage.prompt_tokens if usage.prompt_tokens else 0
        return Completion(
            text=(text or "").replace("\x00", "").encode(errors="ignore").decode(),
            finish_reason=excerpt(choice.finish_reason, self._provider),
            refusal=excerpt(said.refusal, self._provider),
            prompt_tokens=usage.prompt_tokens or None,
            completion_tokens=max(usage.completion_tokens or 0, beyond_prompt) or None,
            cached_tokens=(usage.prompt_tokens_details or _Cached()).cached_tokens or 0,
        )
