"""One reply of the agent, from its first draft until it has been said."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from typing import NamedTuple

from bridge.commands import EndCall
from bridge.flows.place import Place
from bridge.knowledge.finding import Match
from bridge.office.party import Party
from bridge.records.memo import Memo
from bridge.turns.question import Question
from bridge.values.expected import Expected, Kind


class About(Enum):
    ANYTHING = auto()
    ANYTHING_ELSE = auto()
    PERSON = auto()
    REASON = auto()  # for the person who is about to be asked to take the call
    CALL_BACK = auto()
    MESSAGE = auto()
    MEANING = auto()  # "Do you mean the fee for late rent?"
    INTENT = auto()  # "Would you like to book a visit?"
    WHO = auto()  # "Do you mean Maria Lopez or Maria Chen?"
    HUMAN = auto()
    DANGER = auto()
    STILL_THERE = auto()
    VALUE = auto()  # any question of a flow's step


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
    put_off: "Ask | None" = None  # what a check-in broke into
    party: Party | None = None  # who the reason or the message is for
    meant: Meant | None = None
    returns_to: "Ask | None" = None  # the step that goes on after that
    place: Place | None = None
    ends_on_a_value: bool = False  # so a yes over its last words is too early
    on_answer: "Callable[[str, Situation], Reply | LookUp | None] | None" = (
        None  # None if no answer
    )
    on_silence: "Callable[[], Reply] | None" = None  # in place of a check-in

    @property
    def step(self) -> "Ask | None":
        """The question of a flow that is waiting for its answer."""
        ask = self.put_off or self
        return ask if ask.about is About.VALUE else ask.returns_to

    def again(self, *opening: str) -> "Reply":
        return Reply([*opening, *self.lines], self)


def yes_or_no_ask(about: About, *lines: str) -> Ask:
    question = next((line for line in lines if line.endswith("?")), lines[0])
    return Ask(about, Question(question, Expected(Kind.YES_NO)), lines)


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
    promises: Memo | None = None  # that someone will get this
    # Each of these is cleared as it is carried out, which only a confirmed turn's reply is.
    notice: str = ""  # comes first, and is played to its end
    place: Place | None = None  # where it leaves the flow
    memos: tuple[Memo, ...] = ()
    acts: Place | None = None  # the action of that place's step gives the rest of the reply
    hands_over: Mapping[str, str] | None = None  # to the dialplan

    def after(self, *lines: str) -> "Reply":
        return replace(self, lines=[*lines, *self.lines])

    def end_with(self, other: "Reply") -> None:
        lines, matches = self.lines + other.lines, self.matches + other.matches
        memos, pace = self.memos + other.memos, other.pace or self.pace
        for each in fields(other):
            setattr(self, each.name, getattr(other, each.name))
        self.lines, self.matches, self.memos, self.pace = lines, matches, memos, pace


class LookUp(NamedTuple):
    """The words are a question for the documents."""

    otherwise: Reply | None = None  # if they have no sure answer
    question: str = ""  # if it is an earlier turn's
    memos: tuple[Memo, ...] = ()


class Situation(NamedTuple):
    """What a turn is a reply to."""

    ask: Ask
    heard: bool  # enough of its question was played for a yes or no to answer it
    last_words: str
    on_hold: bool
    repeatable: Reply | None  # None until the caller has had a reply
    pace: float
    place: Place | None  # in the latest flow, which may be over
    runs: int  # how many flows have begun
    promised: Memo | None  # the latest that stands
    follows_a_change: bool
