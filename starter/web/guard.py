"""What a request must pass before any route sees it, and the headers that every answer carries."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

import structlog
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from redraft.errors import Unavailable
from redraft.exchange.check.reading import MAX_BYTES as MAX_EXAM_BYTES
from redraft.materials.readers.document import MAX_BYTES
from redraft.results.report import MAX_FILE_BYTES
from redraft.settings.access import LOOPBACK_NAMES
from redraft.settings.loading import Settings
from starter.web import health, sign_in
from starter.web.api.site import UPLOAD_TOO_LARGE
from starter.web.credentials import Credentials
from starter.web.errors import error_response, refusal
from starter.web.histories import is_codec_call
from starter.web.pages.rendering import reader
from starter.web.permissions import Who, needed_for, objection

MAX_BODY_BYTES = 4 * 2**20

_FORM_BYTES = 2**16
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    # Under `no-referrer` a browser would send this site's own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

log = structlog.get_logger()


class Guard:
    """Plain ASGI, so that a refusal comes before the body is read and a stream is never buffered."""

    def __init__(self, app: ASGIApp, settings: Settings, credentials: Credentials) -> None:
        self._app, self._settings, self._credentials = app, settings, credentials
        self._hosts = LOOPBACK_NAMES | {_host_name(host) or host.lower() for host in settings.allowed_hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answered = False

        async def send_with_headers(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        failure: Response
        before = reader.set(None)
        try:
            handle = await self._refusal(request) or self._app
            await handle(scope, _limited(receive, *_limit(scope)), send_with_headers)
            return
        except HTTPException as error:
            failure = refusal(request, error.status_code, error.detail, error.headers)
        except Unavailable as error:
            log.warning("request_failed", kind=error.kind, cause=str(error))
            failure = refusal(request, 503, "The store does not answer. Try again in a moment.")
        except asyncio.CancelledError:
            failure = error_response(503, "Redraft is stopping. Send this again when it is back.")
        except Exception:
            log.exception("request_failed", path=scope["path"])
            failure = refusal(
                request, 500, "Something unexpected went wrong. See the log of `redraft serve`."
            )
        finally:
            reader.reset(before)
        if not answered:
            await failure(scope, receive, send_with_headers)

    async def _refusal(self, request: Request) -> Response | None:
        if request.scope["path"] in health.PATHS:
            return None
        host = request.headers.get("host", "")
        own_address = request.scope["server"][0]
        if _host_name(host) not in {*self._hosts, own_address}:
            return refusal(request, 403, "Host: not a name of this server. Add it to REDRAFT_ALLOWED_HOSTS.")
        if _from_elsewhere(request, host.lower()) and not is_codec_call(
            request, self._settings.codec_origins
        ):
            return refusal(request, 403, "Origin: requests from another site's pages are refused.")
        needed = needed_for(request.method, request.scope["path"])
        if needed is not Who.ANYONE:
            if not (caller := await self._credentials.caller(request)):
                return sign_in.challenge(request, self._settings)
            request.state.caller = caller
            reader.set(caller)
            if needed and (message := objection(caller, needed)):
                return refusal(request, 403, message)
            # For an address that no route has, the router's own 404 or 405 says more.
            if not needed and any(
                each.matches(request.scope)[0] is Match.FULL for each in request.app.routes
            ):
                return refusal(request, 403, "No role may use this route, since permissions.py names none.")
        most, message = _limit(request.scope)
        if int(request.headers.get("content-length", 0)) > most:
            return refusal(request, 413, message)
        return None


def _host_name(host: str) -> str | None:
    with suppress(ValueError):
        parts = urlsplit(f"//{host}")
        if parts.netloc == host and "@" not in host:
            return parts.hostname
    return None


def _from_elsewhere(request: Request, host: str) -> bool:
    if origin := request.headers.get("origin"):
        return origin.lower() not in (f"http://{host}", f"https://{host}")
    # An image or a script is fetched with no Origin. A link that a person follows is welcome.
    foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return foreign and request.headers.get("sec-fetch-mode") != "navigate"


def _limit(scope: Scope) -> tuple[int, str]:
    if scope["path"] == "/v1/materials":
        return MAX_BYTES + _FORM_BYTES, UPLOAD_TOO_LARGE
    if scope["path"].endswith("/results"):
        return MAX_FILE_BYTES + _FORM_BYTES, f"file: larger than the limit of {MAX_FILE_BYTES // 2**20} MB."
    if scope["path"] in ("/v1/imports", "/v1/checks"):
        return MAX_EXAM_BYTES + _FORM_BYTES, f"file: larger than the limit of {MAX_EXAM_BYTES // 2**20} MB."
    return MAX_BODY_BYTES, f"body: larger than the limit of {MAX_BODY_BYTES // 2**20} MB. Send less."


def _limited(receive: Receive, most: int, message_if_more: str) -> Receive:
    """A chunked body states no length, so it is counted as it comes."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > most:
            raise HTTPException(413, message_if_more)
        return message

    return counting
