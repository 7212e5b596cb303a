"""Temporal's Web UI, and the codec endpoint that makes histories readable in it.

The UI is passed through this server, so that it shares the page's origin and sign-in.
"""

import base64
import hashlib
import re
from collections.abc import Collection

import httpx
from fastapi import APIRouter, Request, Response
from google.protobuf import json_format
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send
from temporalio.api.common.v1 import Payloads

from redraft.errors import BadInput, NotFound, Unavailable
from redraft.settings.loading import Settings
from starter.client.encryption import ClusterCodec
from starter.embedded.sealing.codec import UNSEALED, Codec
from starter.embedded.sealing.plugin import sealing_secret
from starter.embedded.server import CODEC_PATH, UI_PATH, remembered_server
from starter.web.api.site import SiteDep

# The UI waits a minute for a history's next event.
_WAIT_SECONDS = 90
_CSRF_COOKIE = "_csrf"
_SENT = ("accept", "content-type", "x-csrf-token", "sec-fetch-site")
_RETURNED = ("content-type", "content-security-policy", "location", "set-cookie")
# Under a path the UI sends no policy of its own, and it shows text that other accounts can write.
_POLICY = (
    "default-src 'self'; script-src 'self' {scripts}; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; font-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'self'"
)

router = APIRouter(include_in_schema=False)


class CodecAccess(CORSMiddleware):
    """Lets a Web UI at one of these origins call the codec, and no other route."""

    def __init__(self, app: ASGIApp, origins: list[str]) -> None:
        headers = ["X-Namespace", "Authorization", "Authorization-Extras"]
        super().__init__(app, origins, ["POST"], headers, allow_credentials=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        named = is_codec_call(Request(scope), self.allow_origins)
        await (super().__call__ if named else self.app)(scope, receive, send)


def is_codec_call(request: Request, origins: Collection[str]) -> bool:
    return request.scope["path"].startswith(f"{CODEC_PATH}/") and request.headers.get("origin") in origins


@router.post(f"{CODEC_PATH}/decode")
async def decode(request: Request, site: SiteDep) -> Response:
    payloads = await _payloads(request)
    settings = site.settings
    codec = (
        ClusterCodec(settings.payload_keys)
        if settings.temporal_address
        else Codec(sealing_secret(settings.home))
    )
    await codec.decode_wrapper(payloads)
    for payload in payloads.payloads:
        payload.metadata.pop(UNSEALED, None)
    return _answer(payloads)


@router.post(f"{CODEC_PATH}/encode")
async def encode(request: Request, site: SiteDep) -> Response:
    """To the embedded server, what the UI sends stays plain, like any other program's call."""
    payloads = await _payloads(request)
    if site.settings.temporal_address:
        await ClusterCodec(site.settings.payload_keys).encode_wrapper(payloads)
    return _answer(payloads)


@router.api_route(UI_PATH + "{rest:path}", methods=["GET", "POST", "PUT", "PATCH", "DELETE"])
async def web_ui(request: Request, site: SiteDep) -> Response:
    down = Unavailable("Temporal's Web UI does not answer. Try again in a moment.")
    if not (upstream := _upstream(site.settings)):
        raise down
    path = request.scope["raw_path"]
    if request.scope["path"] == f"{UI_PATH}/render":
        # The UI asks for a summary's Markdown here, but its server has that route under the path twice.
        path = UI_PATH.encode() + path
    url = httpx.URL(upstream, raw_path=b"?".join(filter(None, (path, request.scope["query_string"]))))
    headers = {name: request.headers[name] for name in _SENT if name in request.headers}
    if csrf := request.cookies.get(_CSRF_COOKIE):
        headers["cookie"] = f"{_CSRF_COOKIE}={csrf}"
    try:
        # With no certificates to load, a client costs nothing to make.
        verify = url.scheme == "https"
        async with httpx.AsyncClient(timeout=_WAIT_SECONDS, trust_env=False, verify=verify) as http:
            answer = await http.request(request.method, url, headers=headers, content=await request.body())
    except httpx.TransportError:
        raise down from None
    returned = {name: answer.headers[name] for name in _RETURNED if name in answer.headers}
    if returned.get("content-type", "").startswith("text/html"):
        returned.setdefault("content-security-policy", _policy(answer.content))
    return Response(answer.content, answer.status_code, returned | {"x-frame-options": "SAMEORIGIN"})


def _upstream(settings: Settings) -> str | None:
    if not settings.temporal_address:
        server = remembered_server(settings.home / "temporal")
        return server.ui_url if server else None
    if not settings.temporal_ui_upstream:
        raise NotFound("This server offers no Web UI. Name the cluster's in REDRAFT_TEMPORAL_UI_UPSTREAM.")
    return settings.temporal_ui_upstream


def _policy(page: bytes) -> str:
    scripts = re.findall(rb"<script>(.*?)</script>", page, re.DOTALL)
    hashes = (base64.b64encode(hashlib.sha256(script).digest()).decode() for script in scripts)
    return _POLICY.format(scripts=" ".join(f"'sha256-{each}'" for each in hashes))


async def _payloads(request: Request) -> Payloads:
    try:
        return json_format.Parse(await request.body(), Payloads(), ignore_unknown_fields=True)
    except (json_format.ParseError, UnicodeDecodeError):
        raise BadInput('body: send {"payloads": [...]}, as Temporal writes them.') from None


def _answer(payloads: Payloads) -> Response:
    return Response(json_format.MessageToJson(payloads), media_type="application/json")
