"""A reply that comes as server-sent events. It is put together into the one that a plain call would get."""

import json
from collections.abc import Callable
from contextlib import aclosing
from typing import Any

import httpx2
from pydantic import BaseModel, ValidationError

STREAM_FIELDS = {"stream": True, "stream_options": {"include_usage": True}}
# Each token comes in an event of its own, with the reply's id and the model's name.
_TIMES_LONGER = 16

OnText = Callable[[list[str]], None]
"""Hears that a reply has begun, with the list to which each piece of its text is added."""


class _Part(BaseModel):
    text: str = ""


class Message(BaseModel):
    """What the model says in a whole reply, or in one event of a stream."""

    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning_content: object = None
    reasoning: object = None


class _Choice(BaseModel):
    delta: Message | None = None
    finish_reason: str | None = None
    error: Any = None


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: dict[str, Any] | None = None
    error: Any = None


def is_stream(response: httpx2.Response) -> bool:
    kind = response.headers.get("content-type", "").partition(";")[0]
    return response.is_success and kind.strip().lower() == "text/event-stream"


async def read_stream(response: httpx2.Response, most_bytes: int, on_text: OnText) -> bytes:
    """The body of the plain reply, or more than `most_bytes` if the stream went on for too long."""
    said: dict[str, list[str]] = {"content": [], "refusal": [], "reasoning": []}
    on_text(said["content"])
    finish_reason = usage = None
    size = sent = 0
    async with aclosing(aiter(httpx2.EventSource(response))) as events:  # type: ignore[type-var]
        async for event in events:
            if event.data == "[DONE]":
                break
            try:
                chunk = _Chunk.model_validate(json.loads(event.data or "{}"))
            except (ValidationError, ValueError, RecursionError):
                return b""
            choice = chunk.choices[0] if chunk.choices else _Choice()
            if error := chunk.error or choice.error:
                return json.dumps({"error": error}).encode()
            finish_reason, usage = choice.finish_reason or finish_reason, chunk.usage or usage
            for name, piece in _pieces(choice.delta or Message()).items():
                said[name].append(piece)
                size += len(piece)
            sent += len(event.data) + len("data:\n\n")
            if size > most_bytes or sent > _TIMES_LONGER * most_bytes:
                return bytes(most_bytes + 1)
        else:
            if not finish_reason:
                raise httpx2.RemoteProtocolError("The reply ended before it was whole")
    # An event may end in the middle of a surrogate pair, which JSON's escapes join again.
    message = {name: "".join(pieces) for name, pieces in said.items()}
    body = {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}
    return json.dumps(body).encode()


def _pieces(delta: Message) -> dict[str, str]:
    text = "".join(part.text for part in delta.content) if isinstance(delta.content, list) else delta.content
    thoughts = delta.reasoning_content or delta.reasoning
    pieces = {"content": text, "refusal": delta.refusal, "reasoning": thoughts and str(thoughts)}
    return {name: piece for name, piece in pieces.items() if isinstance(piece, str) and piece}
