"""A phone's RTP: a microphone on its own clock, keys as RFC 4733 events, and an earpiece."""

import asyncio
import re
import secrets
import socket
import struct
import time
from collections import deque

import av
import numpy as np

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE
from bridge.harness.earpiece import Earpiece

_HEADER = struct.Struct(">BBHII")
_MARKER = 0x80
_KEY_TYPE, _KEYS, _KEY_PACKETS = 101, "0123456789*#", 5
_HISS = np.random.default_rng(0).normal(0, 0.0003, 48000).astype(np.float32)


class G711:
    rate = clock = 8000

    def __init__(self, name):
        self.kind, self.rtpmap = {"PCMU": 0, "PCMA": 8}[name], f"{name}/8000"
        law = (pcm.to_ulaw, pcm.from_ulaw) if name == "PCMU" else (pcm.to_alaw, pcm.from_alaw)
        self.encode, self.decode = law


class Wideband:
    # G.722's clock is 8000 by an old mistake in its RFC.
    _KINDS = (
        ("G722", "g722", 9, "G722/8000", 16000),
        ("opus", "libopus", 107, "opus/48000/2", 48000),
    )

    def __init__(self, name):
        _, library, self.kind, self.rtpmap, self.rate = next(k for k in self._KINDS if k[0] == name)
        self.clock = int(self.rtpmap.split("/")[1])
        self._encoder, self._decoder = (av.CodecContext.create(library, mode) for mode in "wr")
        for context in (self._encoder, self._decoder):
            context.sample_rate, context.layout, context.format = self.rate, "mono", "s16"

    def encode(self, samples):
        linear = np.frombuffer(pcm.to_linear(samples), "<i2")[None]
        frame = av.AudioFrame.from_ndarray(linear, "s16", "mono")
        frame.sample_rate = self.rate
        return b"".join(map(bytes, self._encoder.encode(frame)))

    def decode(self, payload):
        frames = self._decoder.decode(av.Packet(payload))
        return pcm.from_linear(b"".join(frame.to_ndarray().tobytes() for frame in frames))


class Media:
    def __init__(self, host, codec="PCMU", ptime=20):
        self.codec = G711(codec) if codec.startswith("PCM") else Wideband(codec)
        self.earpiece = Earpiece(self.codec.rate)
        self.packet_seconds = set()  # of those that arrived
        self.muted = False
        self._host, self._ptime, self._began = host, ptime, time.monotonic()
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind((host, 0))
        self._socket.setblocking(False)
        self._microphone = self._far_end = None
        self._to_say, self._to_press = pcm.silence(0, 8000), deque()
        self._source, self._packets, self._version = secrets.randbits(31), 0, 0
        self._last_spoken_at = 0.0

    def now(self):
        return time.monotonic() - self._began

    def description(self, direction="sendrecv"):
        self._version += 1
        lines = [
            *("v=0", f"o=- 1 {self._version} IN IP4 {self._host}", "s=-"),
            *(f"c=IN IP4 {self._host}", "t=0 0"),
            f"m=audio {self._socket.getsockname()[1]} RTP/AVP {self.codec.kind} {_KEY_TYPE}",
            f"a=rtpmap:{self.codec.kind} {self.codec.rtpmap}",
            f"a=rtpmap:{_KEY_TYPE} telephone-event/{self.codec.clock}",
            *(f"a=ptime:{self._ptime}", f"a={direction}", ""),
        ]
        return "\r\n".join(lines)

    def connect(self, description):
        host = re.search(r"c=IN IP4 (\S+)", description)[1]
        self._far_end = host, int(re.search(r"m=audio (\d+)", description)[1])
        if not self._microphone:
            self._microphone = asyncio.create_task(self._send_packets())
            asyncio.get_running_loop().add_reader(self._socket, self._receive_packet)

    def close(self):
        if self._microphone and not self._microphone.done() and self._microphone.cancelling() == 0:
            self._microphone.cancel()
            asyncio.get_running_loop().remove_reader(self._socket)
        self._socket.close()
        self._to_say, self._to_press = self._to_say[:0], deque()

    async def say(self, speech):
        """Returns the time at which the last of it was sent."""
        self._to_say = pcm.resample(speech, MODEL_RATE, self.codec.rate)
        while len(self._to_say):  # noqa: ASYNC110 - paced by the packets
            await asyncio.sleep(0.02)
        return self._last_spoken_at

    async def press(self, keys):
        for key in keys:
            self._to_press.extend((_KEYS.index(key), step) for step in range(_KEY_PACKETS + 3))
            while self._to_press:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            await asyncio.sleep(0.1)

    async def _send_packets(self):
        due, clock, key_clock = time.monotonic(), 0, 0
        width, ticks = (self._ptime * each // 1000 for each in (self.codec.rate, self.codec.clock))
        while True:
            frame = _HISS.take(np.arange(width) + self._packets * width, mode="wrap")
            if len(self._to_say):
                speech, self._to_say = self._to_say[:width], self._to_say[width:]
                frame[: len(speech)] += speech
                self._last_spoken_at = self.now()
            if self._to_press:
                key, step = self._to_press.popleft()
                key_clock = key_clock if step else clock
                lasted, end = ticks * min(step + 1, _KEY_PACKETS + 1), step >= _KEY_PACKETS
                event = struct.pack(">BBH", key, 0x80 * end + 10, lasted)
                self._transmit(_KEY_TYPE + _MARKER * (not step), key_clock, event)
            elif not self.muted:
                self._transmit(self.codec.kind, clock, self.codec.encode(frame))
            clock, due = clock + ticks, due + self._ptime / 1000
            await asyncio.sleep(due - time.monotonic())

    def _transmit(self, kind, clock, payload):
        self._packets += 1
        header = _HEADER.pack(0x80, kind, self._packets % 65536, clock, self._source)
        self._socket.sendto(header + payload, self._far_end)

    def _receive_packet(self):
        packet = self._socket.recv(4096)
        if len(packet) > _HEADER.size and packet[1] & ~_MARKER == self.codec.kind:
            samples = self.codec.decode(packet[_HEADER.size :])
            self.packet_seconds.add(len(samples) / self.codec.rate)
            # A codec leaves no exact zeros, by which the earpiece knows that it may catch up.
            self.earpiece.receive(samples * (pcm.level(samples) > 0.001), self.now())
