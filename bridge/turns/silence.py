"""Silence while no turn is under way: the agent's is covered, and the caller's gets a check-in."""

from bridge.agent import Agent
from bridge.turns.contract import Dialogue, Due
from bridge.turns.speaker import Role, Speaker

_SLOW_RECOGNITION_SECONDS = 3.0  # any sooner, and the caller may only be thinking
_BETWEEN_FILLERS = 2.0  # times the wait for the first
_FULL_CHECK_INS = 2  # later ones come in half the time


class Silence:
    def __init__(self, agent: Agent, speaker: Speaker, dialogue: Dialogue) -> None:
        self._agent, self._speaker, self._dialogue = agent, speaker, dialogue
        self._since = self._resumed_at = 0.0
        self._fillers = self._check_ins = 0

    def restart(self, now: float) -> None:
        self._since, self._fillers, self._check_ins = now, 0, 0

    def resume(self, now: float) -> None:
        self._resumed_at = now
        self._speaker.resume()

    def due(self) -> Due | None:
        speaker, timing, reply = self._speaker, self._agent.timing, self._dialogue.state
        quiet_since = max(self._since, speaker.last_played_at)
        if reply.under_way:
            wait = timing.filler_after * (_BETWEEN_FILLERS if self._fillers else 1)
            return self._cover_at(max(quiet_since, self._resumed_at) + wait)
        if speaker.busy:
            return None
        patience = timing.hold_on if reply.grants_time else timing.check_in_after
        if self._check_ins >= _FULL_CHECK_INS:
            patience /= 2
        return Due(quiet_since + patience, self._check_in)

    def due_while_recognising(self, since: float) -> Due | None:
        at = since + _SLOW_RECOGNITION_SECONDS
        if self._speaker.paused and self._speaker.busy:
            return Due(at, self.resume)
        return self._cover_at(max(at, self._speaker.last_played_at + _SLOW_RECOGNITION_SECONDS))

    def _cover_at(self, at: float) -> Due | None:
        speaker = self._speaker
        covered = speaker.playing or speaker.has(Role.FILLER) or not self._agent.switches.watchdog
        return None if covered else Due(at, self._cover)

    def _cover(self, now: float) -> None:
        self._since = now
        if not self._dialogue.hurry():
            phrases = self._agent.language.phrases
            self._speaker.resume()
            self._speaker.say(phrases.still_working if self._fillers else phrases.wait, Role.FILLER)
            self._fillers += 1

    def _check_in(self, now: float) -> None:
        self._since = now
        self._check_ins += 1
        self._dialogue.check_in(self._check_ins)
