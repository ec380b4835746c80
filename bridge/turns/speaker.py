"""The core's view of the player: what is still to be said, and how much has been heard."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from bridge.commands import Cancel, Music, Outbox, PausePlayback, ResumePlayback, Say
from bridge.events import Played


class Role(Enum):
    REPLY = auto()
    NOTICE = auto()  # played to its end, whatever the caller does
    FILLER = auto()  # goes ahead of a reply that is not ready
    ASIDE = auto()  # said into the caller's pause, and dropped when they go on


@dataclass(eq=False)
class Clause:
    text: str
    role: Role = Role.REPLY
    begun: bool = False
    share_heard: float = 0.0
    seconds_left: float = math.inf
    retried: bool = False

    @property
    def heard(self) -> str:
        words = self.text.split()
        return " ".join(words[: int(len(words) * self.share_heard)])


class Speaker:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._queued: dict[int, Clause] = {}
        self.paused = False
        self._player_paused = False
        self.last_played_at = 0.0
        self.music = False
        self.pace = 1.0

    @property
    def busy(self) -> bool:
        return bool(self._queued)

    @property
    def playing(self) -> bool:
        """False while the next clause is still being rendered."""
        return any(clause.begun for clause in self._queued.values())

    def has(self, role: Role) -> bool:
        return any(clause.role is role for clause in self._queued.values())

    def awaits(self, job: int) -> bool:
        return job in self._queued

    def say(self, text: str, role: Role = Role.REPLY) -> Clause:
        return self._queue(Clause(text, role))

    def say_again(self, job: int) -> bool:
        """A clause that could not be rendered was not said. It gets one more try, in its place."""
        if self._queued[job].retried:
            return False
        self._queued[job].retried = True
        for later in [each for each in self._queued if each >= job]:
            self._queue(self._cancel(later))
        return True

    def played(self, now: float, played: Played) -> None:
        self.last_played_at = now
        clause = self._queued[played.job]
        clause.begun, clause.share_heard = True, played.share
        clause.seconds_left = played.seconds_left
        if clause.role is Role.REPLY:
            self.set_music(False)
        if played.share >= 1:
            del self._queued[played.job]
            self._tell_the_player()

    def set_music(self, on: bool) -> None:
        if on != self.music:
            self.music = on
            self._outbox.put(Music(on))

    def pause(self) -> None:
        self.paused = True
        self._tell_the_player()

    def resume(self) -> None:
        self.paused = False
        self._tell_the_player()

    def drop(self, *roles: Role) -> None:
        for job in [job for job, clause in self._queued.items() if clause.role in roles]:
            self._cancel(job)

    def _queue(self, clause: Clause) -> Clause:
        job = self._outbox.new_job()
        self._queued[job] = clause
        is_first, role = clause.role is Role.FILLER, clause.role.name.lower()
        self._outbox.put(Say(job, clause.text, is_first, self.pace, role))
        return clause

    def _cancel(self, job: int) -> Clause:
        self._outbox.put(Cancel(job))
        return self._queued.pop(job)

    def _tell_the_player(self) -> None:
        paused = self.paused and not self.has(Role.NOTICE)
        if paused != self._player_paused:
            self._player_paused = paused
            self._outbox.put(PausePlayback() if paused else ResumePlayback())
