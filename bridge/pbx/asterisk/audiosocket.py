"""A call's audio and keys over Asterisk's AudioSocket."""

import asyncio
import contextlib
import logging
import time
import uuid

import numpy as np

from bridge.audio import pcm
from bridge.audio.pcm import Samples
from bridge.config import Codec
from bridge.errors import ProtocolError, WrongCodecError
from bridge.pbx.asterisk.byterate import ByteRateMeter
from bridge.pbx.asterisk.frames import AUDIO_KINDS, AUDIO_RATES, Frame, Kind, read_frame
from bridge.pbx.inbox import Inbox
from bridge.pbx.line import KEYS, Audio
from bridge.pbx.pace import Pace, check_it_is_read

log = logging.getLogger(__name__)

FIRST_FRAME_SECONDS = 5.0
_RATE_WAIT_SECONDS = 0.2
_GOODBYE_SECONDS = 1.0
_MISREAD_LEVEL = 0.3  # G.711 read as linear, or the reverse, is louder than any speech
_KEYS = {key.encode(): key for key in KEYS}
_OTHER_AUDIO_KINDS = range(0x11, 0x19)
_SENT_AS = {8000: "G.711 (ulaw or alaw)", 16000: "8 kHz slin", 32000: "16 kHz slin"}


async def read_call_id(reader: asyncio.StreamReader) -> str | None:
    """The UUID that opens a connection, or None if the peer only checked that the port is open."""
    try:
        async with asyncio.timeout(FIRST_FRAME_SECONDS):
            frame = await read_frame(reader)
    except TimeoutError:
        raise ProtocolError("the peer stalled before sending its UUID frame") from None
    if frame is None:
        return None
    if frame.kind != Kind.UUID or len(frame.payload) != 16:
        raise ProtocolError(
            f"wrong first frame: expected a 16-byte UUID, got type {frame.kind:#04x} "
            f"with {len(frame.payload)} bytes"
        )
    return str(uuid.UUID(bytes=frame.payload))


class AudioSocketLine:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, codec: Codec
    ) -> None:
        self.rate = 8000
        self._reader, self._writer, self._codec = reader, writer, codec
        self._inbox = Inbox()
        self._audio_kind: int | None = None
        self._meter = ByteRateMeter(expected=8000 if codec == "ulaw" else 16000)
        self._keys_seen = {"here": 0, "elsewhere": 0}
        self._skipped: set[str] = set()

    async def match_callers_rate(self) -> None:
        """Answer wideband audio in kind. A caller who sends nothing is not waited for."""
        self._inbox.fill_from(self._read())
        await self._inbox.wait(_RATE_WAIT_SECONDS)
        self.rate = AUDIO_RATES.get(self._audio_kind or 0, self.rate)

    def key_seen_elsewhere(self, key: str) -> None:
        """Older versions of AudioSocket carry no keys, but AMI reports them."""
        if self._is_first_with_a_key("elsewhere"):
            self._inbox.put(key)

    async def receive(self) -> Audio | str | None:
        return await self._inbox.get()

    def send(self, frame: Samples) -> None:
        check_it_is_read(self._writer.transport)
        if not self._writer.is_closing():
            self._writer.write(Frame(AUDIO_KINDS[self.rate], pcm.to_linear(frame)).encode())

    async def aclose(self) -> None:
        await self._inbox.aclose()
        if self._writer.is_closing():
            return
        # Closing with audio unread sends a reset, on which Asterisk can drop the caller.
        self._writer.write(Frame(Kind.HANGUP).encode())
        with contextlib.suppress(OSError):
            self._writer.write_eof()
            async with asyncio.timeout(_GOODBYE_SECONDS):
                while await self._reader.read(65536):
                    pass

    async def _read(self) -> None:
        pace = Pace()
        while (frame := await read_frame(self._reader)) and frame.kind != Kind.HANGUP:
            if (received := self._interpret(frame)) is not None:
                self._inbox.put(received)
            await pace.count(received)

    def _is_first_with_a_key(self, source: str) -> bool:
        """Where both sources report keys they do so in the same order, so counting them will do."""
        is_first = self._keys_seen[source] == max(self._keys_seen.values())
        self._keys_seen[source] += 1
        return is_first

    def _interpret(self, frame: Frame) -> Audio | str | None:
        if frame.kind in AUDIO_RATES and frame.payload:
            return self._decode(frame)
        if frame.kind == Kind.KEY and frame.payload in _KEYS:
            return _KEYS[frame.payload] if self._is_first_with_a_key("here") else None
        if frame.kind == Kind.ERROR:
            raise ProtocolError("the peer sent an error frame")
        if frame.kind in AUDIO_RATES:
            self._skip("empty audio frames", frame)
        elif frame.kind in _OTHER_AUDIO_KINDS:
            raise self._wrong_codec(f"audio of type {frame.kind:#04x} is neither 8 nor 16 kHz")
        else:
            self._skip("unknown frames", frame)
        return None

    def _decode(self, frame: Frame) -> Audio:
        if self._audio_kind not in (None, frame.kind):
            raise self._wrong_codec("the sample rate changed in mid-call")
        self._audio_kind = frame.kind
        narrowband = frame.kind == Kind.AUDIO_8K
        if narrowband and self._codec == "ulaw":
            samples = pcm.from_ulaw(frame.payload)
        elif len(frame.payload) % 2:
            raise ProtocolError(f"odd-length frame: {len(frame.payload)} bytes of 16-bit audio")
        else:
            samples = pcm.from_linear(frame.payload)
        if narrowband:
            samples = self._unless_misread(samples, len(frame.payload))
        return Audio(samples, AUDIO_RATES[frame.kind])

    def _unless_misread(self, samples: Samples, size: int) -> Samples:
        meter = self._meter
        meter.count(size, time.monotonic())
        if meter.settled is None:
            return np.zeros_like(samples) if pcm.level(samples) > _MISREAD_LEVEL else samples
        if meter.settled != meter.expected:
            raise self._wrong_codec(
                f"audio arrives at {meter.settled} bytes a second, which is "
                f"{_SENT_AS[meter.settled]}, but listen.codec is {self._codec}"
            )
        return samples

    def _wrong_codec(self, cause: str) -> WrongCodecError:
        return WrongCodecError(
            f"{cause}; in the dialplan, write Dial(AudioSocket/HOST:PORT/UUID/c({self._codec}),,g)"
        )

    def _skip(self, what: str, frame: Frame) -> None:
        if what not in self._skipped:
            self._skipped.add(what)
            log.warning("skipping %s (type %#04x, %d bytes)", what, frame.kind, len(frame.payload))
