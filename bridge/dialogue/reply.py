"""One reply of the agent, from its first draft until it has been said."""

from dataclasses import dataclass, field
from enum import Enum, auto

from bridge.commands import EndCall
from bridge.knowledge.finding import Match
from bridge.routes import Target
from bridge.turns.question import Question


class About(Enum):
    ANYTHING = auto()
    ANYTHING_ELSE = auto()
    PERSON = auto()
    REASON = auto()  # for the person who is about to be asked to take the call
    CALL_BACK = auto()
    MEANING = auto()  # "Do you mean the fee for late rent?"
    STILL_THERE = auto()
    VALUE = auto()  # a step's own question, or its read-back


@dataclass(frozen=True)
class Meant:
    """What the caller may have meant."""

    match: Match
    question: str
    is_all: bool  # that is still unanswered


@dataclass(frozen=True)
class Ask:
    """The question that a reply ends on, and all that is needed to act on its answer.

    It is never changed, so going back to an earlier one undoes a reply that came too early.
    """

    about: About
    question: Question
    lines: tuple[str, ...]  # to ask it again
    failures: int = 0
    put_off: "Ask | None" = None  # what a check-in broke into
    target: Target | None = None  # who the reason is for
    meant: Meant | None = None
    returns_to: "Ask | None" = None  # the step that goes on after that

    def again(self, *opening: str) -> "Reply":
        return Reply([*opening, *self.lines], self)


@dataclass(eq=False)
class Reply:
    lines: list[str] = field(default_factory=list)  # grows while a job is at work on it
    asks: Ask | None = None
    ending: EndCall | None = None
    interruptible: bool = True
    grants_time: bool = False
    understood: bool = True
    verbatim: bool = False  # a repeat, whose phrases must not be varied
    matches: tuple[Match, ...] = ()  # that it answers from
    pace: float | None = None  # of the voice, from here on
    stores: str = ""  # a confirmed number, to be stored before any of this is said
    withdraws: bool = False  # the number that was stored

    def end_with(self, other: "Reply") -> None:
        self.lines += other.lines
        self.asks, self.understood = other.asks, other.understood
