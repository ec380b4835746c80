"""Running an action that is an HTTP request."""

import asyncio
import contextlib
import re
import ssl
from datetime import date, time
from decimal import Decimal
from urllib.parse import quote, unquote, urlsplit

import anyio
import httpx2

from bridge.actions import arguments, replies
from bridge.actions.arguments import Typed
from bridge.actions.definition import PLACEHOLDER, Request, Result
from bridge.errors import ActionError

_RETRY_AFTER_SECONDS = 0.1
# Some servers decode a path, or drop what follows a semicolon, before they resolve its dots.
_DOT_SEGMENT = re.compile(r"[/\\]\.\.?([/\\;]|$)")


def new_transport() -> httpx2.AsyncHTTPTransport:
    """Blocks while it reads certificates and imports, so call it in a thread.

    Unlike a client, a transport follows no redirect, takes no proxy from the environment, keeps
    no cookie from one caller to the next, and logs no URL.
    """
    anyio.run(anyio.sleep, 0)  # imports its back end, as the first request otherwise would
    return httpx2.AsyncHTTPTransport(
        verify=ssl.create_default_context(),
        # A request that is lost on a connection gone stale could not safely be sent again.
        limits=httpx2.Limits(max_connections=100, max_keepalive_connections=0),
    )


async def run(request: Request, transport: httpx2.AsyncHTTPTransport) -> Result:
    message = _message(request)
    try:
        try:
            status, body = await _exchange(message, transport)
        except (httpx2.NetworkError, httpx2.RemoteProtocolError) as error:
            # Once it has been sent it may have been done, and not every server honours the key.
            if request.action.changes and not isinstance(error, httpx2.ConnectError):
                raise
            await asyncio.sleep(_RETRY_AFTER_SECONDS)
            status, body = await _exchange(message, transport)
    except httpx2.ConnectError as error:
        raise ActionError(f"cannot connect to {message.url.host}: {error}") from None
    except httpx2.TransportError as error:  # its text can quote what was sent or received
        cause = f"{message.url.host} gave no whole reply ({type(error).__name__})"
        raise ActionError(cause) from None
    return replies.result_of(body, request, status)


async def _exchange(
    message: httpx2.Request, transport: httpx2.AsyncHTTPTransport
) -> tuple[int, bytes]:
    body = bytearray()
    async with contextlib.aclosing(await transport.handle_async_request(message)) as response:
        async for chunk in response.aiter_raw():  # never unpacked, so the bound holds
            body += chunk
            if len(body) > replies.MAX_REPLY_BYTES:
                raise ActionError(replies.TOO_LARGE)
    return response.status_code, bytes(body)


def _message(request: Request) -> httpx2.Request:
    action = request.action
    assert action.url is not None
    values = arguments.typed(request)
    url = httpx2.URL(_filled(action.url, values))
    in_path = PLACEHOLDER.findall(action.url)
    rest = {name: value for name, value in values.items() if name not in in_path}
    rest |= {f"{name}_currency": code for name, code in arguments.currencies(request).items()}
    headers = httpx2.Headers({"Accept": "application/json", "User-Agent": "Turnbridge"})
    headers.update({name: value.get_secret_value() for name, value in action.headers.items()})
    headers.update({"Accept-Encoding": "identity", "Idempotency-Key": request.key})
    if request.unconfirmed:
        headers["Turnbridge-Unconfirmed"] = ", ".join(sorted(request.unconfirmed))
    if action.method in ("GET", "DELETE"):
        query = {name: _in_url(value) for name, value in rest.items() if value is not None}
        url = url.copy_merge_params(query) if query else url
        return httpx2.Request(action.method, url, headers=headers)
    body = {name: _in_json(value) for name, value in rest.items()}
    return httpx2.Request(action.method, url, headers=headers, json=body)


def _filled(url: str, values: dict[str, Typed]) -> str:
    def encoded(placeholder: re.Match[str]) -> str:
        if (value := values[placeholder[1]]) is None:
            raise ActionError(f"the argument {placeholder[1]} is empty, but the path needs it")
        return quote(_in_url(value), safe="")

    filled = PLACEHOLDER.sub(encoded, url)
    if _DOT_SEGMENT.search(unquote(urlsplit(filled).path)):
        raise ActionError("the path would hold . or .., which could lead to another one")
    return filled


def _in_url(value: Typed) -> str:
    match value:
        case bool():
            return "true" if value else "false"
        case time():
            return value.isoformat("minutes")
        case _:
            return str(value)


def _in_json(value: Typed) -> str | bool | float | None:
    match value:
        case Decimal():
            return float(value)  # written back exactly, as an amount has at most 14 digits
        case date() | time():
            return _in_url(value)
        case _:
            return value
