"""A call's audio as FreeSWITCH's `unicast` sends it: bare 16-bit samples in UDP datagrams."""

import asyncio
import contextlib
import socket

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

SILENT_SECONDS = 3.0  # it sends filler even on hold, so nothing at all means that it has stopped
_RATES = {str(rate): rate for rate in (8000, 16000, 24000, 32000, 48000)}
_PACKET_MILLISECONDS = range(10, 121, 10)
_LARGEST_DATAGRAM = 16384
_FILLER = b"\xff"


class UnicastLine:
    def __init__(self, esl: EventSocket, answered: Message, ours: str, theirs: str) -> None:
        """On a call that is not answered, or has no codec, unicast aborts all of FreeSWITCH."""
        fields = answered.fields
        codec, rate = (fields.get(f"Channel-Read-Codec-{each}") for each in ("Name", "Rate"))
        if fields.get("Answer-State") != "answered" or codec == "PROXY" or rate not in _RATES:
            raise ProtocolError(
                f"FreeSWITCH has no audio of this call to give (codec {codec!r} at {rate!r} Hz); "
                "turn off bypass_media and proxy_media for it"
            )
        self._esl, self._theirs, self._wire_rate = esl, theirs, _RATES[rate]
        self.rate = min(self._wire_rate, MODEL_RATE)
        self._inward = PromptResampler(self._wire_rate, self.rate)
        self._outward = PromptResampler(self.rate, self._wire_rate)
        self._inbox, self._ours = Inbox(), ours
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._packet_bytes = 0
        self._unsent = b""

    async def open(self) -> None:
        self._socket.bind((self._ours, 0))
        self._esl.on_key = self._inbox.put
        # "local" is FreeSWITCH's side, and port 0 lets it choose.
        place = f"remote-ip: {self._ours}", f"remote-port: {self._socket.getsockname()[1]}"
        await self._esl.command(
            call_command(
                "unicast", f"local-ip: {self._theirs}", "local-port: 0", *place, "transport: udp"
            )
        )
        self._inbox.fill_from(self._esl.until_it_ends())
        self._inbox.fill_from(self._read())
        await self._inbox.wait(SILENT_SECONDS)

    async def receive(self) -> Audio | str | None:
        return await self._inbox.get()

    def send(self, frame: Samples) -> None:
        """Each datagram becomes one RTP packet, and an empty one would end the audio for good."""
        if not self._packet_bytes:
            return
        self._unsent += pcm.to_linear(self._outward.convert(frame))
        while len(self._unsent) >= (size := self._packet_bytes):
            packet, self._unsent = self._unsent[:size], self._unsent[size:]
            with contextlib.suppress(OSError):  # the event socket tells why
                self._socket.send(packet)

    async def aclose(self) -> None:
        await self._inbox.aclose()
        self._socket.close()

    async def _read(self) -> None:
        pace = Pace()
        while True:
            datagram = await self._next_datagram()
            samples = pcm.from_linear(datagram)
            if not datagram.strip(_FILLER):
                samples = np.zeros_like(samples)
            audio = Audio(self._inward.convert(samples), self.rate)
            self._inbox.put(audio)
            await pace.count(audio)

    async def _next_datagram(self) -> bytes:
        """The first whole packet from FreeSWITCH's host names the one source that is heard."""
        loop, bytes_a_millisecond = asyncio.get_running_loop(), self._wire_rate // 500
        sizes = [each * bytes_a_millisecond for each in _PACKET_MILLISECONDS]
        try:
            async with asyncio.timeout(SILENT_SECONDS):
                while True:
                    with contextlib.suppress(ConnectionRefusedError):
                        datagram, source = await loop.sock_recvfrom(self._socket, _LARGEST_DATAGRAM)
                        if len(datagram) in sizes and self._is_the_call(source, len(datagram)):
                            return datagram
                    await asyncio.sleep(0)
        except TimeoutError:
            if self._packet_bytes:
                raise ProtocolError("FreeSWITCH stopped sending audio") from None
            raise ProtocolError(
                f"FreeSWITCH sent no audio: UDP from {self._theirs} must reach {self._ours}, "
                "with no NAT between them"
            ) from None

    def _is_the_call(self, source: tuple[str, int], size: int) -> bool:
        if not self._packet_bytes and source[0] == self._theirs:
            self._socket.connect(source)
            self._packet_bytes, self._source = size, source
        return bool(self._packet_bytes) and source == self._source
