"""What the world tells the core."""

from dataclasses import dataclass

from bridge.actions.definition import Result
from bridge.commands import Span
from bridge.decisions.result import Decisions
from bridge.knowledge.finding import Finding
from bridge.turns.cues import Cues


@dataclass(frozen=True, slots=True)
class CallStarted:
    pass


@dataclass(frozen=True, slots=True)
class CameBack:
    """A warm transfer was not taken, and the caller is with the agent again."""


@dataclass(frozen=True, slots=True)
class ControlLost:
    """The audio goes on, but the PBX can no longer be told where the call goes next."""


@dataclass(frozen=True, slots=True)
class FaxHeard:
    pass


@dataclass(frozen=True, slots=True)
class SpeechStarted:
    pass


@dataclass(frozen=True, slots=True)
class Humming:
    """The sound is only a hum so far. If it becomes more, SpeechStarted comes again."""


@dataclass(frozen=True, slots=True)
class SpeechPaused:
    span: Span
    quiet: float  # seconds of silence that it took to notice
    hummed: bool = False


@dataclass(frozen=True, slots=True)
class KeyPressed:
    key: str


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str  # empty for a sound without words
    doubtful: bool = False  # a slower hearing might give other words
    cues: Cues | None = None


@dataclass(frozen=True, slots=True)
class Recognised:
    job: int
    transcript: Transcript


@dataclass(frozen=True, slots=True)
class Typed:
    """A whole turn, from a terminal."""

    words: str


@dataclass(frozen=True, slots=True)
class Forecast:
    """How long a job that has just been asked for is likely to take."""

    job: int
    seconds: float


@dataclass(frozen=True, slots=True)
class Decided:
    job: int
    decisions: Decisions


@dataclass(frozen=True, slots=True)
class Found:
    job: int
    finding: Finding


@dataclass(frozen=True, slots=True)
class Wrote:
    job: int
    text: str  # the next few characters
    finished: bool = False


@dataclass(frozen=True, slots=True)
class Played:
    job: int
    share: float  # 0 as it starts, 1 at its end, and between those when it is paused
    seconds_left: float


@dataclass(frozen=True, slots=True)
class Stored:
    job: int


@dataclass(frozen=True, slots=True)
class Acted:
    job: int
    result: Result


@dataclass(frozen=True, slots=True)
class JobFailed:
    job: int
    cause: str


@dataclass(frozen=True, slots=True)
class HearingLost:
    """The caller can hear us, but we cannot hear them."""

    cause: str


@dataclass(frozen=True, slots=True)
class LineClosed:
    cause: str
    broken: bool = False


@dataclass(frozen=True, slots=True)
class TimePassed:
    pass


Event = (
    CallStarted
    | CameBack
    | ControlLost
    | FaxHeard
    | SpeechStarted
    | Humming
    | SpeechPaused
    | KeyPressed
    | Recognised
    | Typed
    | Forecast
    | Decided
    | Found
    | Wrote
    | Played
    | Stored
    | Acted
    | JobFailed
    | HearingLost
    | LineClosed
    | TimePassed
)
