"""Covering a slow reply: a filler, then music, with a word now and then.

A reply that is forecast to be slow is covered at once. The watchdog covers the ones that were not,
when nothing has been played for `filler_after`.
"""

from bridge.agent import Agent
from bridge.turns.contract import Dialogue, Due
from bridge.turns.speaker import Role, Speaker

_SLOW_RECOGNITION_SECONDS = 3.0  # any sooner, and the caller may only be thinking
_SHORTEST_MUSIC_SECONDS = 1.5
_BETWEEN_FILLERS_SECONDS = 1.4
_BETWEEN_FILLERS_IN_MUSIC_SECONDS = 10.0


class Cover:
    def __init__(self, agent: Agent, speaker: Speaker, dialogue: Dialogue) -> None:
        self._agent, self._speaker, self._dialogue = agent, speaker, dialogue
        self._since = self._resumed_at = 0.0
        self._announced = self._was_holding = False

    @property
    def is_holding(self) -> bool:
        """The caller has been asked to wait, and has heard nothing of the reply."""
        reply = self._dialogue.state
        return (self._announced or self._was_holding) and reply.under_way and not reply.begun

    def restart(self, now: float) -> None:
        """Music that is playing goes on. A filler that was talked over is said again."""
        self._since, self._announced, self._was_holding = now, self._speaker.music, False

    def hold(self) -> None:
        self._was_holding = True

    def longest_wait(self, wait: float) -> float:
        """For the end of a held turn. Only a filler would follow, so it is not spent in silence."""
        is_silent = not (self._speaker.music or self._speaker.has(Role.REPLY))
        return min(wait, self._agent.timing.filler_after) if is_silent else wait

    def resume(self, now: float) -> None:
        self._resumed_at = now
        self._speaker.resume()

    def reassure(self) -> None:
        if self.is_holding and not self._speaker.busy:
            self._say_filler()

    def due(self, now: float) -> Due | None:
        """While a reply is under way."""
        speaker, switches, reply = self._speaker, self._agent.switches, self._dialogue.state
        if self._is_covered:
            return None
        played_at = max(self._since, speaker.last_played_at)
        quiet_since, patience = max(played_at, self._resumed_at), self._agent.timing.filler_after
        if reply.begun:
            stalled = switches.watchdog and self._since <= speaker.last_played_at
            return Due(quiet_since + patience, self._mend) if stalled else None
        if not self._announced:
            is_slow = switches.fillers and reply.expected_at > max(self._since + patience, now)
            was_talked_over = self._was_holding and not speaker.busy
            if is_slow or (was_talked_over and switches.watchdog):
                return Due(now, self._announce)
            return Due(quiet_since + patience, self._announce) if switches.watchdog else None
        if speaker.music:
            return Due(played_at + _BETWEEN_FILLERS_IN_MUSIC_SECONDS, self._announce)
        if switches.music:
            is_long = reply.expected_at > now + _SHORTEST_MUSIC_SECONDS
            return Due(now if is_long else played_at + patience, lambda _: speaker.set_music(True))
        again_at = quiet_since + _BETWEEN_FILLERS_SECONDS
        return Due(again_at, self._announce) if switches.watchdog else None

    def due_while_recognising(self, since: float) -> Due | None:
        speaker, at = self._speaker, since + _SLOW_RECOGNITION_SECONDS
        if speaker.paused and speaker.busy:
            return Due(at, self.resume)
        if self._is_covered or speaker.music or not self._agent.switches.watchdog:
            return None
        return Due(max(at, speaker.last_played_at + _SLOW_RECOGNITION_SECONDS), self._announce)

    @property
    def _is_covered(self) -> bool:
        return self._speaker.playing or self._speaker.has(Role.FILLER)

    def _announce(self, now: float) -> None:
        self._since = now
        self._speaker.resume()
        self._say_filler()

    def _say_filler(self) -> None:
        phrases = self._agent.language.phrases
        filler = phrases.still_working if self._announced else phrases.wait
        self._speaker.say(self._dialogue.vary(filler), Role.FILLER)
        self._announced = True

    def _mend(self, now: float) -> None:
        """In mid-reply a filler would pass for part of the answer."""
        self._since = now
        if not self._dialogue.hurry():
            self._speaker.set_music(self._agent.switches.music)
