"""The other half of a warm transfer: the person hears who is calling and why, and presses a key.

Voicemail presses nothing, so it cannot take the call. Like the core, this has no I/O and no clock.
"""

import re

from bridge import events
from bridge.commands import Cancel, Command, EndCall, Outbox, Outcome, Say
from bridge.language import Language
from bridge.pbx.line import Caller
from bridge.values.dictation import in_groups, spell

ACCEPT, DECLINE = "1", "2"
KEY_WAIT_SECONDS = 3.0
LONGEST_SECONDS = 60.0
_LONGEST_NAME_WORDS, _LONGEST_REASON_WORDS, _LONGEST_NUMBER = 6, 40, 15
_KEYS_AND_MARKS = re.compile(r"\[[^]]*]")
_SAYABLE = re.compile(r"[^\W_](?:[^\W_]|['.,:?-]){0,29}")  # none of the voice's own markup


def introduction(caller: Caller, reason: str, language: Language) -> list[str]:
    """A caller's name is text from outside, so only a few plain words of it are said."""
    phrases = language.phrases
    digits = re.sub("[^0-9]", "", caller.number)[-_LONGEST_NUMBER:]
    name = [word for word in _SAYABLE.findall(caller.name) if not word.strip(".,-").isdigit()]
    who = [" ".join(name[:_LONGEST_NAME_WORDS]), digits and spell(in_groups(digits), language)]
    why = _SAYABLE.findall(_KEYS_AND_MARKS.sub(" ", reason))[-_LONGEST_REASON_WORDS:]
    return [
        phrases.brief_opening,
        phrases.brief_who.format(who=", ".join(filter(None, who)))
        if any(who)
        else phrases.brief_withheld,
        phrases.brief_why.format(why=" ".join(why)) if why else phrases.brief_no_reason,
    ]


class Briefing:
    def __init__(self, caller: Caller, reason: str, language: Language) -> None:
        self.deadline: float | None = LONGEST_SECONDS
        self.values: dict[str, str] = {}
        self._language, self._lines = language, introduction(caller, reason, language)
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
