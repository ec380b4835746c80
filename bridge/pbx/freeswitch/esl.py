"""One call's event socket: commands and their replies, with events arriving in between."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence

from bridge.errors import ProtocolError
from bridge.pbx.freeswitch.messages import Message, read_message
from bridge.pbx.line import KEYS, Variables
from bridge.pbx.pace import Pace
from bridge.pbx.variables import as_text

REPLY_SECONDS = 5.0
_REPLIES = ("command/reply", "api/response")
# After an unpark the call is someone else's, though the socket goes on reporting it.
_ENDINGS = ("CHANNEL_HANGUP", "CHANNEL_HANGUP_COMPLETE", "CHANNEL_UNPARK")


class EventSocket:
    """Its methods raise ConnectionError once the call has hung up or been moved elsewhere."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.on_key: Callable[[str], None] = lambda _: None
        self.our_host, self.our_port = writer.get_extra_info("sockname")
        self.their_host, _ = writer.get_extra_info("peername")
        self._reader, self._writer = reader, writer
        self._parked_again: asyncio.Future[Message] | None = None
        self._replies: deque[asyncio.Future[Message]] = deque()
        self._running: dict[tuple[str, str], asyncio.Future[Message]] = {}
        self._ended: asyncio.Future[ProtocolError | None] = asyncio.Future()

    @property
    def has_ended(self) -> bool:
        return self._ended.done()

    async def read(self) -> None:
        """Must run for as long as the socket is used."""
        pace = Pace()
        try:
            while message := await read_message(self._reader):
                self._take(message)
                await pace.count(None)
        except ProtocolError as error:
            self._end(error)
        except OSError:
            pass
        self._end(None)

    async def until_it_ends(self) -> None:
        if error := await asyncio.shield(self._ended):
            raise error

    async def promptly_ends(self) -> None:
        await asyncio.wait([self._ended], timeout=REPLY_SECONDS)

    async def park_again(self, command: str) -> Message:
        parked = self._parked_again = asyncio.Future()
        try:
            await self.command(command)
            return await self._promptly(parked, "park")
        finally:
            self._parked_again = None

    def let_go(self) -> None:
        self._end(None)

    def set(self, values: Variables) -> None:
        for name, value in values.items():
            self.send(_execution("set", f"{name}={as_text(value)}"))

    def send(self, *commands: str) -> asyncio.Future[Message]:
        """In one piece, so that all of them arrive or none. Gives the last one's reply."""
        if not self._writer.is_closing():
            self._writer.write("".join(f"{command}\n\n" for command in commands).encode())
        self._replies.extend(asyncio.Future() for _ in commands)
        return self._replies[-1]

    async def command(self, *commands: str) -> Message:
        reply = await self._promptly(self.send(*commands), commands[-1])
        if reply.text.startswith("-"):
            raise ProtocolError(f"FreeSWITCH refused {_short(commands[-1])}: {reply.text[:80]!r}")
        return reply

    async def get(self, names: Sequence[str]) -> dict[str, str]:
        """Those that are set. Unlike the channel's own list, this also finds global variables."""
        replies = {name: self.send(f"getvar {name}") for name in names}
        texts = {
            name: (await self._promptly(each, "getvar")).text for name, each in replies.items()
        }
        return {name: text for name, text in texts.items() if not text.startswith("-ERR")}

    async def execute(self, application: str, data: str = "") -> Message:
        """The event that tells of its end. A reply says only that it has been queued."""
        ended = self._running[application, data] = asyncio.Future()
        await self.command(_execution(application, data))
        return await self._promptly(ended, application)

    async def _promptly(self, message: asyncio.Future[Message], awaited: str) -> Message:
        waits: list[asyncio.Future[object]] = [message, self._ended]  # type: ignore[list-item]
        await asyncio.wait(waits, timeout=REPLY_SECONDS, return_when="FIRST_COMPLETED")
        if message.done():
            return message.result()
        if self.has_ended:
            raise self._ended.result() or ConnectionResetError("the call has gone")
        raise ProtocolError(f"FreeSWITCH did not answer {_short(awaited)}")

    def _take(self, message: Message) -> None:
        fields, event = message.fields, message.fields.get("Event-Name")
        if message.kind in _REPLIES:
            if not self._replies:
                raise ProtocolError("an ESL reply came to no command")
            self._replies.popleft().set_result(message)
        elif self._parked_again and event in ("CHANNEL_UNPARK", "CHANNEL_PARK"):
            if event == "CHANNEL_PARK":
                self._parked_again.set_result(message)
                self._parked_again = None
        elif message.kind == "text/disconnect-notice" or event in _ENDINGS:
            self._end(None)
        elif event == "DTMF" and fields.get("DTMF-Digit") in KEYS:
            self.on_key(fields["DTMF-Digit"])
        elif event == "CHANNEL_EXECUTE_COMPLETE":
            which = fields.get("Application", ""), fields.get("Application-Data", "")
            if ended := self._running.pop(which, None):
                ended.set_result(message)

    def _end(self, error: ProtocolError | None) -> None:
        if not self.has_ended:
            self._ended.set_result(error)


def call_command(name: str, *headers: str) -> str:
    return "\n".join(["sendmsg", f"call-command: {name}", *headers])


def _execution(application: str, data: str = "") -> str:
    arguments = [f"execute-app-arg: {data}"] if data else []
    return call_command("execute", f"execute-app-name: {application}", *arguments)


def _short(command: str) -> str:
    return repr(" ".join(command.split()[:5]))
