"""Scenario files: what the synthetic caller does, and what it expects to hear."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from bridge import tomlfile
from bridge.tomlfile import RelativePath, Table

Seconds = Annotated[float, Field(ge=0, le=600, strict=True)]
Decibels = Annotated[float, Field(ge=-90, le=0, strict=True)]
_ACTIONS = ("say", "play", "press", "pause")


class Step(Table):
    say: Annotated[str, Field(pattern=r"\w", max_length=5000)] | None = None
    play: RelativePath | None = None
    press: Annotated[str, Field(pattern=r"^[0-9*#A-D]{1,64}$")] | None = None
    pause: Seconds | None = None
    overlap: Seconds | None = None  # start this long after the agent starts, not after it ends
    listen: bool = True  # false goes straight on to the next step, in the same turn
    expect: tuple[str, ...] = ()  # all must be in the reply; "a|b" means either
    forbid: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(getattr(self, action) is not None for action in _ACTIONS) != 1:
            raise ValueError(f"expected exactly one of {', '.join(_ACTIONS)}")
        if not self.listen and (self.expect or self.forbid):
            raise ValueError("expected no expect or forbid where listen is false")
        return self


class Noise(Table):
    level: Decibels = -50.0  # below the caller's speech
    file: RelativePath | None = None  # looped; without one, hiss


class Echo(Table):
    level: Decibels = -15.0
    delay: Annotated[float, Field(ge=0.02, le=2, strict=True)] = 0.2


class Scenario(Table):
    voice: str = "en_US-john-medium"
    level: Decibels = 0.0
    noise: Noise = Noise()
    echo: Echo | None = None
    reply_ends_after: Seconds = 1.0  # of silence
    gives_up_after: Seconds = 15.0
    step: Annotated[tuple[Step, ...], Field(min_length=1, max_length=2000)]


def load_scenario(path: Path) -> Scenario:
    return tomlfile.load(path, Scenario)
