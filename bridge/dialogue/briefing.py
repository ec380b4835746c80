"""The other half of a warm transfer: the person hears who is calling and why, and presses a key.

Voicemail presses nothing, so it cannot take the call. Like the core, this has no I/O and no clock.
"""

from bridge import events
from bridge.agent import Agent
from bridge.commands import Cancel, Command, EndCall, Outbox, Outcome, Say
from bridge.language import Language, plain
from bridge.pbx.line import Caller
from bridge.turns.keys import without_keys
from bridge.values.expected import Expected, Kind
from bridge.values.reading import spoken

ACCEPT, DECLINE = "1", "2"
KEY_WAIT_SECONDS = 3.0
LONGEST_SECONDS = 60.0
_LONGEST_NAME_WORDS, _LONGEST_REASON_WORDS, _LONGEST_WORD = 6, 40, 30


def introduction(caller: Caller, reason: str, agent: Agent, urgent: bool = False) -> list[str]:
    language, phrases = agent.language, agent.language.phrases
    phone = Expected(Kind.PHONE, region=agent.region)
    number = spoken(phone, caller.digits, language) if caller.digits else ""
    names = (each for each in (caller.name, caller.number) if _is_a_name(each, language))
    who = ", ".join(filter(None, [_a_few_words(next(names, ""), _LONGEST_NAME_WORDS), number]))
    why = _a_few_words(without_keys(reason), _LONGEST_REASON_WORDS)
    return [
        phrases.brief_urgent if urgent else phrases.brief_opening,
        phrases.brief_who.format(who=who) if who else phrases.brief_withheld,
        phrases.brief_why.format(why=why) if why else phrases.brief_no_reason,
    ]


def _is_a_name(text: str, language: Language) -> bool:
    return any(map(str.isalpha, text)) and not language.transfers.withheld.fullmatch(plain(text))


def _a_few_words(text: str, most: int) -> str:
    """A name is text from outside, and must not keep the person listening."""
    return " ".join([word[:_LONGEST_WORD] for word in text.split() if plain(word)][:most])


class Briefing:
    def __init__(self, caller: Caller, reason: str, agent: Agent, urgent: bool = False) -> None:
        self.deadline: float | None = LONGEST_SECONDS
        self.values: dict[str, str] = {}
        self._language, self._lines = agent.language, introduction(caller, reason, agent, urgent)
        self._outbox = Outbox()
        self._unplayed: list[int] = []
        self._reminded = False

    def handle(self, now: float, event: events.Event) -> list[Command]:
        match event:
            case events.CallStarted():
                self._say(*self._lines)
            case events.KeyPressed(key) if key == ACCEPT:
                self._end(Outcome.ACCEPTED, "the person took the call")
            case events.KeyPressed(key) if key == DECLINE:
                self._end(Outcome.DECLINED, "the person declined the call")
            case events.KeyPressed():
                self._say(*self._lines)
            case events.Played(job, share) if share >= 1 and job in self._unplayed:
                self._done_with(job, now)
            case events.JobFailed(job) if job in self._unplayed:
                self._outbox.put(Cancel(job))
                self._done_with(job, now)
            case events.LineClosed(cause, broken):
                self._end(Outcome.FAILED if broken else Outcome.DECLINED, cause)
            case _ if self.deadline is not None and now >= self.deadline:
                self._waited(now)
        return self._outbox.drain()

    def _waited(self, now: float) -> None:
        if self._reminded or now >= LONGEST_SECONDS:
            self._end(Outcome.DECLINED, "nobody pressed a key")
        else:
            self._say()
            self._reminded = True

    def _done_with(self, job: int, now: float) -> None:
        self._unplayed.remove(job)
        if not self._unplayed:
            self.deadline = min(now + KEY_WAIT_SECONDS, LONGEST_SECONDS)

    def _say(self, *lines: str) -> None:
        for job in self._unplayed:
            self._outbox.put(Cancel(job))
        self._unplayed, self._reminded, self.deadline = [], False, LONGEST_SECONDS
        for line in (*lines, self._language.phrases.brief_keys):
            for clause in self._language.clauses(line):
                self._unplayed.append(self._outbox.new_job())
                self._outbox.put(Say(self._unplayed[-1], clause))

    def _end(self, outcome: Outcome, cause: str) -> None:
        self.deadline = None
        self._outbox.put(EndCall(outcome, cause))
