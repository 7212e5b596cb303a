"""One request to a model server, and its answer, of which no more is read than the request can explain."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

import httpx2
import openai
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from redraft.errors import ModelBusy, ModelError
from redraft.llm.client import Client
from redraft.llm.completion import Completion, Failed, Request
from redraft.llm.embedding import Vectors
from redraft.llm.failures import excerpt, remedy, status_error
from redraft.llm.streaming import STREAM_FIELDS, Message, OnText
from redraft.settings.provider import Provider, setting_name
from redraft.settings.services import api_address

# Far more than a token or a vector takes as JSON. The spare room is for a model that thinks beyond its cap.
_SPARE_BYTES = 512 * 1024
_BYTES_A_TOKEN = 32
_BYTES_A_VECTOR = 256 * 1024
_MOST_DIMENSIONS = 16_384
_LIST_BYTES = 8 * 2**20
# OpenAI's 400 for a reply that was all thinking.
_CAP_REACHED = "model output limit was reached"
# A proxy gave up waiting, and the model behind it may have written on.
_GATEWAY_TIMEOUTS = (504, 524)
# How a server, or a proxy before it, may refuse to stream.
_MAY_REFUSE_STREAMS = (400, 403, 404, 405, 406, 415, 422, 501)
# No call has more, and the store holds 32 bits.
_Count = Annotated[int, Field(ge=0, le=10**9)]


class _Cached(BaseModel):
    cached_tokens: _Count | None = None
    cache_write_tokens: _Count | None = None


class _Thought(BaseModel):
    reasoning_tokens: _Count | None = None


class _Usage(BaseModel):
    prompt_tokens: _Count | None = None
    completion_tokens: _Count | None = None
    total_tokens: _Count | None = None
    prompt_tokens_details: _Cached | None = None
    prompt_cache_hit_tokens: _Count | None = None
    """DeepSeek's name for the cached tokens."""
    completion_tokens_details: _Thought | None = None


class _Choice(BaseModel):
    message: Message | None = None
    finish_reason: str | None = None
    error: dict[str, Any] | str | None = None


class _Vector(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat] = Field(min_length=1, max_length=_MOST_DIMENSIONS, fail_fast=True)


class _Response(BaseModel):
    data: list[_Vector] | None = Field(None, fail_fast=True)
    choices: list[_Choice] | None = Field(None, fail_fast=True)
    usage: _Usage | None = None
    error: dict[str, Any] | str | None = None


@dataclass(frozen=True)
class _Refusal:
    status: int
    complaint: object
    headers: Mapping[str, str]


class Transport:
    def __init__(self, name: str, provider: Provider) -> None:
        self._name, self._provider = name, provider
        self._client = Client(provider)
        self._address = api_address(provider.base_url)
        as_written = provider.base_url.startswith(self._address)
        self._query = dict(parse_qsl(urlsplit(provider.base_url).query)) if as_written else {}
        self._may_lack_v1 = not (self._address.endswith("/v1") or self._query)
        self._streams = True

    async def aclose(self) -> None:
        await self._client.close()

    async def send(self, request: Request, on_text: OnText | None = None) -> Completion | Failed:
        """With `on_text` the reply is streamed, unless the server has refused that or gave no usage."""
        most = _SPARE_BYTES + _BYTES_A_TOKEN * request.cap
        call = partial(self._call, "/chat/completions", most_bytes=most)
        streamed = (
            await call(request.body | STREAM_FIELDS, on_text=on_text) if on_text and self._streams else None
        )
        if streamed is None or (isinstance(streamed, _Refusal) and _may_be_of_streaming(streamed)):
            answer = await call(request.body)
        else:
            answer = streamed
        if isinstance(answer, _Refusal) and _CAP_REACHED in str(answer.complaint):
            return self._completion(_Response(choices=[_Choice(finish_reason="length")]))
        response = self._read(answer, request.provider)
        if isinstance(response, Failed):
            return response
        if streamed is not None and (answer is not streamed or not response.usage):
            self._streams = False
        return self._completion(response)

    async def models(self, seconds: float) -> list[dict[str, Any]] | Failed:
        try:
            async with asyncio.timeout(seconds):
                answer = await self._call("/models", None, _LIST_BYTES)
        except TimeoutError as error:
            return self._lost(error)
        if not isinstance(answer, bytes):
            return self._failure(answer, self._provider)
        listing = _object_in(answer)
        # Ollama with no model lists null.
        entries = listing.get("data", "") or ([] if "data" in listing else None)
        if not isinstance(entries, list):
            return self._no_model_server()
        return [entry for entry in entries if isinstance(entry, dict)]

    async def native(
        self, path: str, seconds: float, *, body: object = None, query: dict[str, str] | None = None
    ) -> dict[str, Any] | None:
        """The answer of a local server's own API, beside /v1. Empty if it refuses, None if it gives none."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                answer = await self._fetch(self._address.removesuffix("/v1") + path, body, _LIST_BYTES, query)
                if not isinstance(answer, Failed):
                    return _object_in(answer) if isinstance(answer, bytes) else {}
        return None

    async def embed(self, request: dict[str, Any]) -> Vectors | Failed:
        most = _SPARE_BYTES + _BYTES_A_VECTOR * len(request["input"])
        response = self._read(await self._call("/embeddings", request, most), self._provider)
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

    async def _call(
        self, path: str, request: object, most_bytes: int, on_text: OnText | None = None
    ) -> bytes | _Refusal | Failed:
        address, may_lack_v1 = self._address, self._may_lack_v1
        answer = await self._fetch(address + path, request, most_bytes, on_text=on_text)
        if may_lack_v1 and _not_found(answer):
            other = await self._fetch(f"{address}/v1{path}", request, most_bytes, on_text=on_text)
            if not _not_found(other):
                if isinstance(other, bytes):
                    self._address, self._may_lack_v1 = f"{address}/v1", False
                return other
        return answer

    async def _fetch(
        self,
        url: str,
        request: object,
        most_bytes: int,
        query: dict[str, str] | None = None,
        on_text: OnText | None = None,
    ) -> bytes | _Refusal | Failed:
        """Failures are returned, so that no exception is chained to one that quotes the server."""
        try:
            body = await self._client.fetch(url, request, query or self._query, most_bytes, on_text)
        except openai.APIStatusError as error:
            return _Refusal(error.status_code, _complaint(error.response.content), error.response.headers)
        except openai.APIConnectionError as error:
            return self._lost(error.__cause__)
        except RecursionError:
            return self._no_model_server()
        if len(body) > most_bytes:
            message = (
                f"The reply of {self._provider.model} went past {most_bytes // 1000:,} kB, far more than was "
                f"asked for, and was dropped. Check the server at {self._provider.base_url}, or choose "
                f"another model with {setting_name(self._name, 'model')}."
            )
            return Failed(ModelError(message), free=False)
        # LM Studio answers 200 at any path.
        if len(body) < 1000 and str(_object_in(body).get("error")).startswith("Unexpected endpoint"):
            return _Refusal(404, _complaint(body), {})
        return body

    def _failure(self, answer: _Refusal | Failed, asked: Provider) -> Failed:
        if isinstance(answer, Failed):
            return answer
        cause = status_error(self._name, asked, answer.status, answer.complaint, answer.headers)
        return Failed(
            cause, answer.status not in _GATEWAY_TIMEOUTS, remedy(asked, answer.status, answer.complaint)
        )

    def _no_model_server(self) -> Failed:
        message = (
            f"The server at {self._provider.base_url} did not answer as a model server does. "
            f"Check {setting_name(self._name, 'base_url')}, which usually ends in /v1."
        )
        return Failed(ModelError(message), free=False)

    def _lost(self, cause: BaseException | None) -> Failed:
        unsent = isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError)
        what = "Cannot reach" if unsent else "Lost the connection to"
        reason = excerpt(cause, self._provider) or type(cause).__name__
        message = (
            f"{what} the model server at {self._provider.base_url} ({reason}). "
            f"Check that it is running, and {setting_name(self._name, 'base_url')}."
        )
        return Failed(ModelBusy(message), free=unsent)

    def _read(self, answer: bytes | _Refusal | Failed, asked: Provider) -> _Response | Failed:
        if not isinstance(answer, bytes):
            return self._failure(answer, asked)
        try:
            response = _Response.model_validate(json.loads(answer.decode(errors="replace")))
        except (ValidationError, ValueError, RecursionError):
            return self._no_model_server()
        # A router that fails after it has sent its 200 says so in the body, or in the choice.
        if error := (response.choices[0].error if response.choices else response.error):
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) else 502
            return replace(self._failure(_Refusal(status, error, {}), asked), free=False)
        return response

    def _completion(self, response: _Response) -> Completion:
        choice = response.choices[0] if response.choices else _Choice(finish_reason="no_choices")
        said = choice.message or Message()
        text = "".join(part.text for part in said.content) if isinstance(said.content, list) else said.content
        thoughts = said.reasoning_content or said.reasoning
        # LM Studio takes JSON that a schema forced on a thinking model for its thoughts.
        if not text and choice.finish_reason == "stop" and isinstance(thoughts, str):
            text = thoughts if thoughts.lstrip().startswith("{") else ""
        usage = response.usage or _Usage()
        cache = usage.prompt_tokens_details or _Cached()
        counted = (usage.completion_tokens_details or _Thought()).reasoning_tokens
        # Some servers count reasoning in the total alone.
        beyond_prompt = (usage.total_tokens or 0) - usage.prompt_tokens if usage.prompt_tokens else 0
        return Completion(
            text=(text or "").replace("\x00", "").encode(errors="ignore").decode(),
            finish_reason=excerpt(choice.finish_reason, self._provider),
            refusal=excerpt(said.refusal, self._provider),
            prompt_tokens=usage.prompt_tokens or None,
            completion_tokens=max(usage.completion_tokens or 0, beyond_prompt) or None,
            cached_tokens=cache.cached_tokens or usage.prompt_cache_hit_tokens or 0,
            cache_write_tokens=cache.cache_write_tokens or 0,
            thought=bool(thoughts or counted or beyond_prompt > (usage.completion_tokens or 0)),
        )


def _may_be_of_streaming(refusal: _Refusal) -> bool:
    return refusal.status in _MAY_REFUSE_STREAMS and _CAP_REACHED not in str(refusal.complaint)


def _not_found(answer: object) -> bool:
    return isinstance(answer, _Refusal) and answer.status in (404, 405)


def _object_in(body: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(said := json.loads(body), dict):
            return said
    return {}


def _complaint(body: bytes) -> object:
    text = body.decode(errors="replace").strip()
    with suppress(ValueError, RecursionError):
        said = json.loads(text)
        # Gemini's errors come in a list.
        said = said[0] if isinstance(said, list) and said else said
        return said.get("error", said) if isinstance(said, dict) else said
    return text
