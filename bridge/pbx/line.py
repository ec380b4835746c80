"""What a call needs from a PBX, and what it gives back, whatever the protocol."""

import asyncio
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol
from urllib.parse import parse_qsl, unquote

from bridge.audio.pcm import Samples
from bridge.commands import Outcome, Transfer
from bridge.errors import ProtocolError

KEYS = frozenset("0123456789*#ABCD")
_PHONE_NUMBER = re.compile(r"\+?[0-9 ().-]{2,24}")
Variables = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Caller:
    """As the PBX reports it: text from outside, and no proof of who is calling."""

    number: str = ""
    name: str = ""

    @property
    def digits(self) -> str:
        """Empty if the number is withheld, or is no phone number."""
        digits = re.sub("[^0-9+]", "", self.number) if _PHONE_NUMBER.fullmatch(self.number) else ""
        return digits if digits.strip("+0") else ""


class Stage(StrEnum):
    """The PBX carries out a warm transfer, and brings us its two other stages as new lines."""

    NEW = ""
    BRIEF = "brief"  # the person who was rung
    BACK = "back"  # the caller, when that person did not take the call


class AgentPath(NamedTuple):
    """What a dialplan writes after our address, such as `desk?stage=back`."""

    agent_name: str
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> "AgentPath":
        name, _, query = text.partition("?")
        return cls(unquote(name).strip("/"), dict(parse_qsl(query)))

    @property
    def stage(self) -> Stage:
        try:
            return Stage(self.options.get("stage", ""))
        except ValueError:
            raise ProtocolError(f"unknown stage {self.options['stage']!r}") from None


@dataclass(frozen=True, slots=True)
class Arrival:
    agent_name: str
    caller: Caller = Caller()
    stage: Stage = Stage.NEW
    variables: Variables = field(default_factory=dict)
    can_transfer: bool = False
    # Sets variables in mid-call, on a PBX that takes none once the caller has hung up.
    publish: Callable[[Variables], None] = lambda _: None
    control_lost: asyncio.Event = field(default_factory=asyncio.Event)  # it can transfer no more


@dataclass(frozen=True, slots=True)
class Handback:
    outcome: Outcome
    transfer: Transfer | None = None
    ticket: str = ""  # which the other stages of a warm transfer show
    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Audio:
    samples: Samples
    rate: int


class Line(Protocol):
    @property
    def rate(self) -> int:
        """Samples a second in what `send` takes."""

    async def receive(self) -> Audio | str | None:
        """Audio, a key, or None once the caller has gone. Raises ProtocolError or OSError."""

    def send(self, frame: Samples) -> None:
        """Play one 20 ms frame now. Raises ProtocolError if the PBX has stopped reading."""


class Switchboard(Protocol):
    """Where an adapter takes its lines."""

    def wants(self, agent_name: str) -> list[str]:
        """The channel variables that an `Arrival` for that agent should have."""

    def admits(self, arrival: Arrival) -> bool:
        """Whether it would be answered now. If not, logs why."""

    async def answer(self, arrival: Arrival, line: Line) -> Handback:
        """Hold the whole conversation. The adapter then hands the call back to the PBX."""
