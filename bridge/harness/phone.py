"""The PBX's end of an AudioSocket connection: real-time audio out, and an earpiece."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from bridge.audio import pcm
from bridge.audio.pcm import FRAME_SECONDS, MODEL_RATE, Samples
from bridge.audio.player import every_frame
from bridge.errors import ProtocolError
from bridge.harness.earpiece import Earpiece
from bridge.harness.mouth import gain
from bridge.harness.network import Link
from bridge.harness.scenario import Echo, Network
from bridge.pbx.asterisk.frames import AUDIO_KINDS, AUDIO_RATES, Frame, Kind, read_frame

Format = Literal["slin", "slin16", "ulaw"]


@dataclass(frozen=True)
class Connection:
    address: str
    format: Format = "slin"
    call_id: uuid.UUID | None = None


@dataclass
class Phone:
    """Times are seconds since it connected."""

    writer: asyncio.StreamWriter
    format: Format
    background: Samples
    echo: Echo | None
    link: Link
    began: float = field(default_factory=time.monotonic)
    hung_up_at: float | None = None  # by the agent

    def __post_init__(self) -> None:
        self.rate = 16000 if self.format == "slin16" else 8000
        self.earpiece = Earpiece(self.rate)
        self.sent: list[Samples] = []
        self._background = pcm.resample(self.background, MODEL_RATE, self.rate)
        self._to_say = pcm.silence(0, self.rate)
        self._last_sent_at = 0.0

    @property
    def hung_up_on(self) -> bool:
        return self.hung_up_at is not None

    def now(self) -> float:
        return time.monotonic() - self.began

    async def speak(self, speech: Samples) -> float:
        """Returns when the last of it has been sent, and the time of that."""
        self._to_say = pcm.resample(speech, MODEL_RATE, self.rate)
        while len(self._to_say) and not self.hung_up_on:  # noqa: ASYNC110 - paced by the frames
            await asyncio.sleep(FRAME_SECONDS)
        return self._last_sent_at

    def press(self, key: str) -> None:
        self._write(Frame(Kind.KEY, key.encode()))

    def send_frame(self) -> None:
        width = round(FRAME_SECONDS * self.rate)
        place = np.arange(width) + len(self.sent) * width
        frame = self._background.take(place, mode="wrap")
        if len(self._to_say):
            speech, self._to_say = self._to_say[:width], self._to_say[width:]
            frame[: len(speech)] += speech
            self._last_sent_at = self.now()
        if self.echo:
            then = (len(self.sent) - 1) * FRAME_SECONDS - self.echo.delay
            frame += self.earpiece.between(then, then + FRAME_SECONDS) * gain(self.echo.level)
        self.sent.append(frame)
        if self.format == "slin":  # a narrowband call has been through G.711 on its way
            frame = pcm.from_ulaw(pcm.to_ulaw(frame))
        encode = pcm.to_ulaw if self.format == "ulaw" else pcm.to_linear
        for payload in self.link.carry(encode(frame)):
            self._write(Frame(AUDIO_KINDS[self.rate], payload))

    async def receive(self, reader: asyncio.StreamReader) -> None:
        with contextlib.suppress(ProtocolError, ConnectionError):
            while (frame := await read_frame(reader)) and frame.kind != Kind.HANGUP:
                if frame.kind in AUDIO_RATES and len(frame.payload) > 1:
                    samples = pcm.from_linear(frame.payload[: len(frame.payload) // 2 * 2])
                    samples = pcm.resample(samples, AUDIO_RATES[frame.kind], self.rate)
                    self.earpiece.receive(samples, self.now())
        self.hung_up_at = self.now()
        self.writer.close()

    def _write(self, frame: Frame) -> None:
        if not self.writer.is_closing():
            self.writer.write(frame.encode())


@contextlib.asynccontextmanager
async def dial(
    to: Connection, background: Samples, echo: Echo | None = None, link: Link | None = None
) -> AsyncIterator[Phone]:
    host, _, port = to.address.rpartition(":")
    try:
        reader, writer = await asyncio.open_connection(host or "127.0.0.1", int(port))
    except (OSError, ValueError, OverflowError) as error:
        raise ProtocolError(f"no AudioSocket agent at HOST:PORT {to.address}: {error}") from None
    writer.write(Frame(Kind.UUID, (to.call_id or uuid.uuid4()).bytes).encode())
    phone = Phone(writer, to.format, background, echo, link or Link(Network()))
    tasks = [asyncio.create_task(c) for c in (every_frame(phone.send_frame), phone.receive(reader))]
    try:
        yield phone
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        writer.close()
