"""The addresses of model servers are the installation's, so only the operator is shown them."""

import json
import re
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from redraft.access.caller import Caller

# As Redraft's messages word them. Any other address may be a person's own.
_ADDRESS = re.compile(
    r"(\bserver|\bredirect|\b(?:has|started with|is now) \S+) (?:at|to) https?://\S+?(?=[.,]?(?:\s|$))"
)
_MESSAGES = {"message", "error", "warnings", "reason", "note"}


def as_shown_to(caller: Caller | None, message: str) -> str:
    return message if caller and caller.is_operator else _ADDRESS.sub(r"\1", message)


class WithoutAddresses:
    """Takes them out of every answer in JSON, whichever route gives it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caller: Caller | None = scope.get("state", {}).get("caller")
        if not caller or caller.is_operator:
            return await self._app(scope, receive, send)
        start: Message | None = None

        async def sending(message: Message) -> None:
            nonlocal start
            if "headers" in message and _is_answer_in_json(MutableHeaders(scope=message)):
                start = message
                return
            if start:
                message["body"] = _cleared(message["body"])
                MutableHeaders(scope=start)["content-length"] = str(len(message["body"]))
                await send(start)
            await send(message)

        return await self._app(scope, receive, sending)


def _is_answer_in_json(headers: MutableHeaders) -> bool:
    """An export holds the exam alone."""
    return "json" in headers.get("content-type", "") and "content-disposition" not in headers


def _cleared(body: bytes) -> bytes:
    if b"://" not in body:
        return body
    cleared = json.loads(body, object_hook=_fields)
    return json.dumps(cleared, ensure_ascii=False, separators=(",", ":")).encode()


def _fields(fields: dict[str, Any]) -> dict[str, Any]:
    for name in _MESSAGES & fields.keys():
        fields[name] = _messages(fields[name])
    return fields | {"base_url": None} if isinstance(fields.get("base_url"), str) else fields


def _messages(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_messages, value)]
    return as_shown_to(None, value) if isinstance(value, str) else value
