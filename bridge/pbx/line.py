"""What a call needs from a PBX, whatever the protocol."""

from dataclasses import dataclass
from typing import Protocol

from bridge.audio.pcm import Samples
from bridge.commands import Outcome


@dataclass(frozen=True, slots=True)
class Caller:
    """As the PBX reports it: text from outside, and no proof of who is calling."""

    number: str = ""
    name: str = ""


@dataclass(frozen=True, slots=True)
class Audio:
    samples: Samples
    rate: int


class Line(Protocol):
    @property
    def caller(self) -> Caller: ...

    @property
    def can_transfer(self) -> bool: ...

    @property
    def rate(self) -> int:
        """Samples a second in what `send` takes."""

    async def receive(self) -> Audio | str | None:
        """Audio, a key, or None once the caller has gone. Raises ProtocolError or OSError."""

    def send(self, frame: Samples) -> None:
        """Play one 20 ms frame now. Raises ProtocolError if the PBX has stopped reading."""


class Switchboard(Protocol):
    """Where an adapter takes its lines. An empty name means the default agent."""

    def admits(self, agent_name: str) -> bool:
        """Whether a call for that agent would be answered now. If not, logs why."""

    async def answer(self, line: Line, agent_name: str) -> Outcome:
        """Hold the whole conversation. The adapter then hands the call back to the PBX."""
