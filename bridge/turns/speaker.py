"""The core's view of the player: what is still to be said, and how much has been heard."""

from dataclasses import dataclass

from bridge.commands import Cancel, Outbox, PausePlayback, ResumePlayback, Say


@dataclass(eq=False)
class Clause:
    text: str
    share_heard: float = 0.0

    @property
    def heard(self) -> str:
        words = self.text.split()
        return " ".join(words[: int(len(words) * self.share_heard)])

    @property
    def is_heard_question(self) -> bool:
        """Enough of a question has been played for a yes or no to answer it."""
        return self.text.endswith("?") and self.share_heard >= 0.5


class Speaker:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._queued: dict[int, Clause] = {}
        self.paused = False
        self.last_played_at = 0.0

    @property
    def busy(self) -> bool:
        return bool(self._queued)

    @property
    def question_heard(self) -> bool:
        return any(clause.is_heard_question for clause in self._queued.values())

    def awaits(self, job: int) -> bool:
        return job in self._queued

    def say(self, text: str) -> Clause:
        job = self._outbox.new_job()
        self._queued[job] = Clause(text)
        self._outbox.put(Say(job, text))
        return self._queued[job]

    def played(self, now: float, job: int, share: float) -> None:
        self.last_played_at = now
        self._queued[job].share_heard = share
        if share >= 1:
            del self._queued[job]

    def pause(self) -> None:
        if not self.paused:
            self.paused = True
            self._outbox.put(PausePlayback())

    def resume(self) -> None:
        if self.paused:
            self.paused = False
            self._outbox.put(ResumePlayback())

    def drop_the_rest(self) -> None:
        for job in self._queued:
            self._outbox.put(Cancel(job))
        self._queued.clear()
