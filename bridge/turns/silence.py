"""A caller who stays silent gets a check-in."""

from bridge.agent import Agent
from bridge.turns.contract import Dialogue, Due
from bridge.turns.cover import Cover
from bridge.turns.speaker import Speaker

_FULL_CHECK_INS = 2  # later ones come in half the time


class Silence:
    def __init__(self, agent: Agent, speaker: Speaker, dialogue: Dialogue, cover: Cover) -> None:
        self._timing, self._speaker, self._dialogue = agent.timing, speaker, dialogue
        self._cover = cover
        self._since, self._check_ins = 0.0, 0

    def restart(self, now: float) -> None:
        self._since, self._check_ins = now, 0

    def due(self) -> Due | None:
        if self._speaker.busy:
            return None
        timing = self._timing
        patience = timing.hold_on if self._dialogue.state.grants_time else timing.check_in_after
        if self._check_ins >= _FULL_CHECK_INS:
            patience /= 2
        return Due(max(self._since, self._speaker.last_played_at) + patience, self._check_in)

    def _check_in(self, now: float) -> None:
        self._since = now
        self._check_ins += 1
        self._dialogue.check_in(self._check_ins)
        self._cover.restart(now)
