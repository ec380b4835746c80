"""Scenario files: what the synthetic caller does, and what it expects to hear."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from bridge import tomlfile
from bridge.agent_file import VariableName
from bridge.harness.measures import Count
from bridge.routes import Extension
from bridge.tomlfile import RelativePath, Table, matching

Seconds = Annotated[float, Field(ge=0, le=600, strict=True)]
Decibels = Annotated[float, Field(ge=-90, le=0, strict=True)]
_ACTIONS = ("say", "play", "press", "pause")
_OF_THE_REPLY = ("expect", "forbid", "aside", "again", "hangs_up", "transfers_to")


class Step(Table):
    say: Annotated[str, Field(pattern=r"\w", max_length=5000)] | None = None
    play: RelativePath | None = None
    press: Annotated[str, Field(pattern=r"^[0-9*#A-D]{1,64}$")] | None = None
    pause: Seconds | None = None
    overlap: Seconds | None = None  # start this long after the agent starts, not after it ends
    listen: bool = True  # false goes straight on to the next step, in the same turn
    expect: tuple[str, ...] = ()  # all must be in the reply; "a|b" means either
    forbid: tuple[str, ...] = ()
    aside: StrictBool = False  # a backchannel or a noise: it needs no reply, and should end none
    again: StrictBool = False  # the reply has to repeat something
    hangs_up: StrictBool = False
    transfers_to: Extension | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(getattr(self, action) is not None for action in _ACTIONS) != 1:
            raise ValueError(f"expected exactly one of {', '.join(_ACTIONS)}")
        if not self.listen and (given := [key for key in _OF_THE_REPLY if getattr(self, key)]):
            raise ValueError(f"expected no {given[0]} where listen is false")
        if self.hangs_up and self.transfers_to:
            raise ValueError("expected hangs_up or transfers_to, not both")
        return self

    @property
    def ends_the_call(self) -> bool:
        return self.hangs_up or bool(self.transfers_to)

    @property
    def description(self) -> str:
        if self.play:
            return f"[{self.play.name}]"
        if self.press:
            return f"[presses {self.press}]"
        return self.say or f"[silent for {self.pause:g} s]"


class Noise(Table):
    level: Decibels = -50.0  # below the caller's speech
    file: RelativePath | None = None  # looped; without one, hiss


class Echo(Table):
    level: Decibels = -15.0
    delay: Annotated[float, Field(ge=0.02, le=2, strict=True)] = 0.2


class Network(Table):
    """What happens to the caller's packets on their way."""

    jitter: Annotated[float, Field(ge=0, le=1, strict=True)] = 0.0  # the longest delay, in seconds
    loss: Annotated[float, Field(ge=0, le=0.5, strict=True)] = 0.0
    seed: Annotated[int, Field(ge=0, strict=True)] = 0


class Scenario(Table):
    voice: str = "en_US-john-medium"
    level: Decibels = 0.0
    noise: Noise = Noise()
    echo: Echo | None = None
    network: Network = Network()
    # These three need a server that the harness starts.
    caller_id: Annotated[str, matching(r"\+?[0-9]{0,20}", 'digits such as "4125550199"')] = ""
    variables: dict[VariableName, Annotated[str, Field(max_length=200)]] = Field(
        default_factory=dict
    )
    prompt: RelativePath | None = None  # in place of the agent's prompt.md
    at_most: dict[Count, Annotated[int, Field(ge=0, strict=True)]] = Field(default_factory=dict)
    reply_ends_after: Seconds = 1.0  # of silence
    gives_up_after: Seconds = 15.0
    step: Annotated[tuple[Step, ...], Field(min_length=1, max_length=2000)]

    @model_validator(mode="after")
    def _nothing_follows_the_end(self) -> Self:
        if any(step.ends_the_call for step in self.step[:-1]):
            raise ValueError("step: expected hangs_up or transfers_to only in the last step")
        return self


def load_scenario(path: Path) -> Scenario:
    return tomlfile.load(path, Scenario)
