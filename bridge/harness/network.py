"""A bad line between the caller and the PBX."""

import random
from collections import deque

from bridge.audio.pcm import FRAME_SECONDS
from bridge.harness.scenario import Network


class Link:
    """AudioSocket runs over TCP, so a late packet holds up the rest, and a lost one is missing."""

    def __init__(self, network: Network, take: int = 0) -> None:
        self._network, self._chance = network, random.Random(f"{network.seed} {take}")
        self._on_the_way: deque[tuple[int, bytes]] = deque()
        self._frame = 0

    def carry(self, packet: bytes) -> list[bytes]:
        """To be called once a frame. Returns the packets that arrive in that frame."""
        self._frame += 1
        delay = round(self._chance.uniform(0, self._network.jitter) / FRAME_SECONDS)
        if self._chance.random() >= self._network.loss:
            self._on_the_way.append((self._frame + delay, packet))
        arrived = []
        while self._on_the_way and self._on_the_way[0][0] <= self._frame:
            arrived.append(self._on_the_way.popleft()[1])
        return arrived
