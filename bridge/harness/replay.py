"""Hearing a recording as a call would, through the same listener, turn and recogniser."""

from bridge.agent import Agent
from bridge.audio import pcm
from bridge.audio.echo import Echo
from bridge.audio.listener import Listener
from bridge.audio.pcm import Samples
from bridge.audio.vad import load_vad
from bridge.commands import Outbox, Recognise, Span
from bridge.config import Config
from bridge.engines.recogniser import Recogniser
from bridge.events import SpeechPaused
from bridge.harness.corpus import RATE
from bridge.turns.turn import Moment, Turn
from bridge.values.expected import Expected

_SILENCE_AROUND_SECONDS = 0.32  # a whole number of the detector's windows


class Replay:
    def __init__(self, config: Config, agent: Agent, threads: int) -> None:
        self._agent, self._new_vad = agent, load_vad(config.vad)
        self._recogniser = Recogniser(config.models, threads, [agent])

    def sounds(self, audio: Samples) -> list[Span]:
        shift = _SILENCE_AROUND_SECONDS
        return [Span(at.span.start - shift, at.span.end - shift) for at in self._listen(audio)[1]]

    def moment(self, audio: Samples, expected: Expected | None) -> Moment | None:
        """The turn at the recording's last pause. None if it has no words, so no turn began."""
        listener, pauses = self._listen(audio)
        outbox = Outbox()
        turn = Turn(outbox, self._agent.language)
        for pause in pauses:
            turn.add_sound(pause.span, pause.span.end, expected)
        for job in outbox.drain():
            if isinstance(job, Recognise) and turn.awaits(job.job):
                samples = listener.tape.cut(job.spans)
                heard = self._recogniser.recognise(self._agent.name, samples, RATE, expected)
                turn.recognised(job.job, heard)
        return turn.moment if turn.words else None

    def _listen(self, audio: Samples) -> tuple[Listener, list[SpeechPaused]]:
        listener = Listener(RATE, self._new_vad(), Echo(RATE))
        silence = pcm.silence(_SILENCE_AROUND_SECONDS, RATE)
        changes = (change for part in (silence, audio, silence) for change in listener.hear(part))
        return listener, [change for change in changes if isinstance(change, SpeechPaused)]
