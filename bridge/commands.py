"""What the core asks of the world. Slow work has a job number, which its result repeats."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bridge.office.party import Party
from bridge.records.memo import Memo
from bridge.routes import Target
from bridge.values.expected import Expected


class Outcome(StrEnum):
    """The dialplan's AGENT_RESULT. On all but DONE and FAX it sends the caller on to a person."""

    DONE = "done"
    CLOSED = "closed"  # usually a hang-up, but Asterisk can also drop the audio and keep the caller
    TRANSFER = "transfer"
    FAILED = "failed"
    REFUSED = "refused"
    FAX = "fax"
    # These two are the person's, in a warm transfer.
    ACCEPTED = "accepted"
    DECLINED = "declined"


class Span(NamedTuple):
    """A stretch of the caller's audio, in seconds from its start."""

    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start


class Message(NamedTuple):
    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Recognise:
    job: int
    spans: tuple[Span, ...]
    expected: Expected | None = None
    slowly: bool = False  # with Whisper's full window


@dataclass(frozen=True, slots=True)
class Decide:
    job: int
    words: str


@dataclass(frozen=True, slots=True)
class Search:
    job: int
    wordings: tuple[str, ...]  # of one question: a follow-up can be read in several ways
    deep: bool = False


@dataclass(frozen=True, slots=True)
class Write:
    """Have the LLM continue the agent's fixed prefix and these messages."""

    job: int
    messages: tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class Say:
    """Render one clause, and play it after those already asked for."""

    job: int
    text: str
    first: bool = False  # or before them
    pace: float = 1.0  # times the voice's usual speed
    role: str = "reply"  # or notice, filler or aside


@dataclass(frozen=True, slots=True)
class Store:
    """Keep a memo, and have it delivered. This is never cancelled."""

    job: int
    memo: Memo
    since: float  # the caller's audio from here on goes with it


@dataclass(frozen=True, slots=True)
class Act:
    """Run one of the flow's actions. This is never cancelled either."""

    job: int
    step: str
    arguments: Mapping[str, str]
    unconfirmed: frozenset[str]
    changes_made: int  # so that a retry has the first try's idempotency key, and a new request not


@dataclass(frozen=True, slots=True)
class Note:
    """A line for the log, with none of the caller's words."""

    text: str


@dataclass(frozen=True, slots=True)
class Cancel:
    job: int


@dataclass(frozen=True, slots=True)
class PausePlayback:
    pass


@dataclass(frozen=True, slots=True)
class ResumePlayback:
    pass


@dataclass(frozen=True, slots=True)
class Music:
    """While it is on, hold music fills every gap in the agent's speech."""

    on: bool


@dataclass(frozen=True, slots=True)
class Transfer:
    target: Target
    warm: bool = False  # the person is asked first, and the caller may come back
    reason: str = ""  # in the caller's words
    party: Party | None = None
    others: tuple[Target, ...] = ()  # who are rung in turn if it is not taken
    urgent: bool = False


@dataclass(frozen=True, slots=True)
class EndCall:
    outcome: Outcome
    cause: str
    transfer: Transfer | None = None  # without one, the person is the dialplan's fallback


Work = Recognise | Decide | Search | Write | Say
Order = Work | Store | Act | Note | Cancel | PausePlayback | ResumePlayback | Music
Command = Order | EndCall


@dataclass(frozen=True, slots=True)
class EndJudged:
    probability: float  # that the turn is over
    wait: float
    unfinished: bool


@dataclass(frozen=True, slots=True)
class OverlapJudged:
    verdict: str


@dataclass(frozen=True, slots=True)
class TurnTaken:
    words: str
    ended_at: float


Remark = EndJudged | OverlapJudged | TurnTaken  # asks for nothing, and tells the call's record why


class Outbox:
    """The commands that the core has issued since it was last drained."""

    def __init__(self) -> None:
        self._commands: list[Command] = []
        self._jobs = 0
        self.remarks: list[Remark] = []

    def new_job(self) -> int:
        self._jobs += 1
        return self._jobs

    def put(self, command: Command) -> None:
        self._commands.append(command)

    def drain(self) -> list[Command]:
        commands, self._commands = self._commands, []
        return commands
