"""A call's audio as FreeSWITCH's `unicast` sends it: bare 16-bit samples in UDP datagrams."""

import asyncio
import contextlib
import socket
from collections.abc import Awaitable, Callable

import numpy as np

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.audio.recent import PromptResampler
from bridge.errors import ProtocolError
from bridge.pbx.freeswitch.esl import EventSocket, call_command
from bridge.pbx.freeswitch.messages import Message
from bridge.pbx.inbox import Inbox
from bridge.pbx.line import Audio
from bridge.pbx.pace import Pace

FIRST_AUDIO_SECONDS = 3.0
STOPPED_SECONDS = 1.0  # it sends filler even on hold, so nothing at all means that it has stopped
_RATES = {str(rate): rate for rate in (8000, 16000, 24000, 32000, 48000)}
_PACKET_MILLISECONDS = range(10, 121, 10)
_LARGEST_DATAGRAM = 16384
_SKIP_AFTER_SILENT_PACKETS = 15  # longer than the pause between two clauses
_FILLER = b"\xff"


class UnicastLine:
    def __init__(self, esl: EventSocket, park_again: Callable[[], Awaitable[Message]]) -> None:
        """A change of codec ends unicast until the call is parked again."""
        self.rate = 0
        self._esl, self._park_again = esl, park_again
        self._inbox = Inbox()
        self._stream: _Stream | None = None

    async def open(self, answered: Message) -> None:
        self._esl.on_key = self._inbox.put
        await self._start(answered)
        self._inbox.fill_from(self._esl.until_it_ends())
        self._inbox.fill_from(self._read())
        await self._inbox.wait(FIRST_AUDIO_SECONDS)

    async def receive(self) -> Audio | str | None:
        return await self._inbox.get()

    def send(self, frame: Samples) -> None:
        if self._stream:
            self._stream.send(frame)

    async def aclose(self) -> None:
        await self._inbox.aclose()
        self._stop()

    async def _start(self, event: Message) -> None:
        wire_rate, esl = _rate_of(event), self._esl
        self.rate = self.rate or min(wire_rate, MODEL_RATE)
        stream = self._stream = _Stream(esl.our_host, esl.their_host, wire_rate, self.rate)
        # "local" is FreeSWITCH's side, and port 0 lets it choose.
        theirs = f"local-ip: {esl.their_host}", "local-port: 0"
        ours = f"remote-ip: {esl.our_host}", f"remote-port: {stream.port}"
        await esl.command(call_command("unicast", *theirs, *ours, "transport: udp"))

    def _stop(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = None

    async def _read(self) -> None:
        pace, esl = Pace(), self._esl
        while stream := self._stream:
            try:
                async with asyncio.timeout(
                    STOPPED_SECONDS if stream.began else FIRST_AUDIO_SECONDS
                ):
                    audio = Audio(await stream.receive(), self.rate)
            except TimeoutError:
                if not stream.began:
                    raise ProtocolError(
                        f"FreeSWITCH sent no audio: UDP from {esl.their_host} must reach "
                        f"{esl.our_host}, with no NAT between them"
                    ) from None
                self._stop()
                await self._start(await self._park_again())
            else:
                self._inbox.put(audio)
                await pace.count(audio)


def _rate_of(event: Message) -> int:
    """On a call that is not answered, or has no codec, unicast aborts all of FreeSWITCH."""
    codec, rate = (event.fields.get(f"Channel-Read-Codec-{each}") for each in ("Name", "Rate"))
    if event.fields.get("Answer-State") != "answered" or codec == "PROXY" or rate not in _RATES:
        raise ProtocolError(
            f"FreeSWITCH has no audio of this call to give (codec {codec!r} at {rate!r} Hz); "
            "turn off bypass_media and proxy_media for it"
        )
    return _RATES[rate]


class _Stream:
    """The first whole packet from FreeSWITCH's host sets the packet size and the only source."""

    def __init__(self, our_host: str, their_host: str, wire_rate: int, rate: int) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._socket.bind((our_host, 0))
        self.port: int = self._socket.getsockname()[1]
        self.close = self._socket.close
        self._their_host = their_host
        self._inward, self._outward = (
            PromptResampler(wire_rate, rate),
            PromptResampler(rate, wire_rate),
        )
        self._whole_sizes = [2 * wire_rate * each // 1000 for each in _PACKET_MILLISECONDS]
        self._source: tuple[str, int] | None = None
        self._packet_bytes = self._silent_packets = 0
        self._unsent = b""

    @property
    def began(self) -> bool:
        return self._source is not None

    async def receive(self) -> Samples:
        loop = asyncio.get_running_loop()
        while True:
            datagram, source = await loop.sock_recvfrom(self._socket, _LARGEST_DATAGRAM)
            is_whole = len(datagram) in self._whole_sizes
            if is_whole and not self.began and source[0] == self._their_host:
                self._source, self._packet_bytes = source, len(datagram)
            if is_whole and source == self._source:
                samples = pcm.from_linear(datagram)
                is_filler = not datagram.strip(_FILLER)
                return self._inward.convert(np.zeros_like(samples) if is_filler else samples)
            await asyncio.sleep(0)

    def send(self, frame: Samples) -> None:
        """Each datagram becomes one RTP packet, and an empty one would end the audio for good."""
        if not self._source:
            return
        self._unsent += pcm.to_linear(self._outward.convert(frame))
        while len(self._unsent) >= (size := self._packet_bytes):
            packet, self._unsent = self._unsent[:size], self._unsent[size:]
            self._silent_packets = 0 if any(packet) else self._silent_packets + 1
            # FreeSWITCH queues what arrives in a burst, and would stay that far behind for good.
            if self._silent_packets == _SKIP_AFTER_SILENT_PACKETS:
                self._silent_packets = 0
                continue
            with contextlib.suppress(OSError):  # the event socket tells why
                self._socket.sendto(packet, self._source)
