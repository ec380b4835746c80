"""The event socket's wire format: a block of headers, then a body if they give its length."""

import asyncio
from typing import NamedTuple
from urllib.parse import unquote

from bridge.errors import ProtocolError

MAX_MESSAGE_BYTES = 262144  # an event lists every variable, and FusionPBX sets hundreds
SPLIT_MESSAGE_SECONDS = 5.0


class Message(NamedTuple):
    kind: str
    fields: dict[str, str]  # an event's are those of its body
    text: str  # of a reply


def parse_fields(block: bytes) -> dict[str, str]:
    """Values are percent-encoded, so none can hold a line of its own."""
    fields: dict[str, str] = {}
    for line in block.partition(b"\n\n")[0].decode(errors="replace").split("\n"):
        name, colon, value = line.partition(":")
        if colon:
            fields.setdefault(name, unquote(value.removeprefix(" ")))
    return fields


async def read_message(reader: asyncio.StreamReader) -> Message | None:
    """The next message, or None when the peer has closed between messages."""
    first = await reader.read(1)
    if not first:
        return None
    try:
        async with asyncio.timeout(SPLIT_MESSAGE_SECONDS):
            fields = parse_fields(first + await reader.readuntil(b"\n\n"))
            if "Content-Type" not in fields:
                raise ProtocolError("not an ESL message: it has no Content-Type")
            body = await reader.readexactly(_body_length(fields))
    except asyncio.IncompleteReadError:
        raise ProtocolError("the peer closed in the middle of an ESL message") from None
    except asyncio.LimitOverrunError:
        raise _oversized() from None
    except TimeoutError:
        raise ProtocolError("the peer stalled in the middle of an ESL message") from None
    kind = fields["Content-Type"]
    if kind == "text/event-plain":
        return Message(kind, parse_fields(body), "")
    return Message(kind, fields, fields.get("Reply-Text", body.decode(errors="replace")).strip())


def _body_length(fields: dict[str, str]) -> int:
    length = fields.get("Content-Length", "0")
    if not (length.isascii() and length.isdigit()):
        raise ProtocolError(f"malformed ESL message: its Content-Length is {length[:20]!r}")
    if len(length) > 9 or int(length) > MAX_MESSAGE_BYTES:
        raise _oversized()
    return int(length)


def _oversized() -> ProtocolError:
    return ProtocolError(f"oversized ESL message: over {MAX_MESSAGE_BYTES} bytes")
