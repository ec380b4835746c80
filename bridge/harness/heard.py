"""A call as its caller heard it, and two agents' calls side by side."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Utterance:
    speaker: Literal["caller", "agent"]
    start: float  # seconds from the start of the call
    end: float
    text: str  # in square brackets if it is no speech, as in "[presses 1]" or "[hold music]"


@dataclass(frozen=True)
class HeardCall:
    utterances: tuple[Utterance, ...]
    counts: dict[str, float]  # by name; more is worse
    gaps: tuple[float, ...]  # the reply gaps, in seconds
    failures: tuple[str, ...]  # of the scenario's expectations
    wav: bytes  # stereo: the caller on the left and the agent on the right
    out_of_step_at: float | None = None  # for a recorded caller, who cannot adapt


@dataclass(frozen=True)
class Pair:
    """The same caller, given to both."""

    scenario: str
    repeat: int
    a: HeardCall
    b: HeardCall


@dataclass(frozen=True)
class Side:
    name: str  # its configuration's file, or its address
    llm: str = ""  # the model that writes its replies, where that is known


@dataclass(frozen=True)
class Difference:
    """In one count or gap, over all the pairs."""

    name: str
    meaning: str  # one line for the report
    unit: Literal["per call", "ms"]
    a: float | None
    b: float | None
    verdict: Literal["same", "within the noise", "A is better", "B is better"]


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    pairs: tuple[Pair, ...]
    differences: tuple[Difference, ...]
    method: str  # a few sentences on how the calls were made
