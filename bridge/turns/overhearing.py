"""Listening on while a goodbye or an announcement is played to its end, in case of danger."""

from bridge.commands import Outbox, Recognise, Span

LONGEST_WAIT_SECONDS = 2.5  # that the ending is put off for, while words may yet come of a sound


class Overhearing:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._is_sounding = False
        self._jobs: set[int] = set()

    @property
    def is_busy(self) -> bool:
        return self._is_sounding or bool(self._jobs)

    def speech_started(self) -> None:
        self._is_sounding = True

    def speech_paused(self, span: Span) -> None:
        self._is_sounding = False
        self._jobs.add(job := self._outbox.new_job())
        self._outbox.put(Recognise(job, (span,)))

    def awaits(self, job: int) -> bool:
        return job in self._jobs

    def done(self, job: int) -> None:
        self._jobs.discard(job)

    def stop(self) -> None:
        self._is_sounding = False
        self._jobs.clear()
