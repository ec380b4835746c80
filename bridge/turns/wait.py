"""The wait after the caller's latest words, and what the agent may say into it."""

from collections.abc import Callable

from bridge.agent import Agent
from bridge.commands import Note, Outbox
from bridge.turns.contract import Due
from bridge.turns.endpoint import Verdict
from bridge.turns.speaker import Role, Speaker

_MURMUR_AFTER_SECONDS = 0.7
_MURMUR_EVERY_SECONDS = 6.0  # of the caller's speech
_MURMUR_BELOW = 0.1  # it must not come after the turn's end, where it would sound like the reply


class Wait:
    def __init__(
        self, agent: Agent, outbox: Outbox, speaker: Speaker, confirm: Callable[[float], None]
    ) -> None:
        self._agent, self._outbox, self._speaker, self._confirm = agent, outbox, speaker, confirm
        self._reassured_after: float | None = None  # the end of the words that were left hanging
        self._spoken_at_murmur = 0.0

    def new_turn(self) -> None:
        self._spoken_at_murmur = 0.0

    def due(self, verdict: Verdict, words_ended_at: float, spoken: float) -> Due | None:
        def murmur(_: float) -> None:
            self._spoken_at_murmur = spoken
            self._murmur()

        def reassure(_: float) -> None:
            self._reassured_after = words_ended_at
            self._aside(self._agent.language.phrases.no_hurry)

        if self._speaker.has(Role.NOTICE) or self._speaker.has(Role.ASIDE):
            return None
        if (
            self._agent.switches.murmur != "off"
            and verdict.probability < _MURMUR_BELOW
            and verdict.wait > 2 * _MURMUR_AFTER_SECONDS
            and spoken - self._spoken_at_murmur >= _MURMUR_EVERY_SECONDS
        ):
            return Due(words_ended_at + _MURMUR_AFTER_SECONDS, murmur)
        ends_at = words_ended_at + verdict.wait
        if not verdict.unfinished:
            return Due(ends_at, self._confirm)
        if self._reassured_after != words_ended_at:
            return Due(ends_at, reassure)
        quiet_since = max(ends_at, self._speaker.last_played_at)
        return Due(quiet_since + self._agent.timing.after_fragment, self._confirm)

    def _murmur(self) -> None:
        if self._agent.switches.murmur == "on":
            self._aside(self._agent.language.phrases.murmur)
        else:
            self._outbox.put(Note("would have murmured"))

    def _aside(self, text: str) -> None:
        self._speaker.say(text, Role.ASIDE)
        self._speaker.resume()
