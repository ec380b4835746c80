"""The caller of a recorded call, who says each thing when they did, whatever the agent does."""

import asyncio
import dataclasses
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE
from bridge.errors import ConfigError
from bridge.harness.caller import CallerTurn, Recording
from bridge.harness.earpiece import Span, joined
from bridge.harness.heard import Utterance
from bridge.harness.mouth import read_channels
from bridge.harness.phone import Connection, dial
from bridge.harness.scenario import Step
from bridge.harness.transcript import NO_WORDS, Transcriber
from bridge.language import Language, plain

_LAST_REPLY_SECONDS = 5.0  # listened for, if the recording ends any sooner after the caller
_BETWEEN_TURNS_SECONDS = 2.0  # all that there is to go by without the original agent
_BRIEF_SECONDS = 0.5  # an overlap or a sound that is no longer takes no turn


class RecordedCaller:
    def __init__(self, path: Path, transcriber: Transcriber) -> None:
        channels, rate = read_channels(path)
        if channels.shape[1] > 2:
            raise ConfigError(f"{path}: expected the caller alone, or the caller and the agent")
        caller, *others = (np.ascontiguousarray(each) for each in channels.T)
        said = transcriber.track(caller, rate, "caller").sentences
        if all(each.text == NO_WORDS for each in said):
            raise ConfigError(f"{path}: expected a caller's speech, on the left if it is stereo")
        self._original = None
        if others and not np.array_equal(caller, others[0]):
            self._original, _ = transcriber.speech_and_music(others[0], rate)
        self._turns = turns_of(said, self._original, transcriber.language)
        self._audio = pcm.resample(caller, rate, MODEL_RATE)

    async def call(self, to: Connection) -> Recording:
        async with dial(to, pcm.silence(1, MODEL_RATE)) as phone:
            await phone.speak(self._audio)
            if not phone.hung_up_on:
                await asyncio.sleep(self._turns[-1].ended + _LAST_REPLY_SECONDS - phone.now())
        return Recording(phone, self._turns)

    def out_of_step_at(self, speech: Sequence[Span], ended: float) -> float | None:
        return out_of_step_at(self._turns, self._original, speech, ended)


def turns_of(
    said: Sequence[Utterance], original: Sequence[Span] | None, language: Language
) -> list[CallerTurn]:
    groups: list[list[Utterance]] = []
    for each in (each for each in said if each.text != NO_WORDS):
        pause = (groups[-1][-1].end, each.start) if groups else None
        if pause and not _has_a_reply(pause, original):
            groups[-1].append(each)
        else:
            groups.append([each])
    turns = [CallerTurn()]
    for group in groups:
        began, text = group[0].start, " ".join(each.text for each in group)
        overlaps = any(start < began < end for start, end in joined(original or (), _BRIEF_SECONDS))
        aside = overlaps and bool(language.patterns.backchannel.fullmatch(plain(text)))
        again = language.intent(text) in ("repeat", "hello", "slower")
        step = Step.model_construct(
            say=text, overlap=0.0 if overlaps else None, aside=aside, again=again
        )
        turns[-1] = dataclasses.replace(turns[-1], listened_until=began)
        turns.append(CallerTurn([step], began, group[-1].end, said=group))
    return turns


def out_of_step_at(
    turns: Sequence[CallerTurn],
    original: Sequence[Span] | None,
    speech: Sequence[Span],
    ended: float,
) -> float | None:
    """The first time that the agent spoke over the caller, or left them unanswered, as the
    original did not. It is also out of step once it has hung up on a caller with more to say.
    """
    for before, turn in pairwise(turns):
        pause, words = (before.ended, turn.began), (turn.began, turn.ended)
        if ended < turn.began:
            return ended
        if _has_a_reply(pause, original) and not _spoken(speech, pause):
            return turn.began
        if _spoken(speech, words) > _spoken(original or (), words) + _BRIEF_SECONDS:
            return max(turn.began, next(start for start, end in speech if end > turn.began))
    return None


def _has_a_reply(pause: Span, original: Sequence[Span] | None) -> bool:
    if original is None:
        return pause[1] - pause[0] > _BETWEEN_TURNS_SECONDS
    return _spoken(original, pause) > _BRIEF_SECONDS


def _spoken(speech: Sequence[Span], during: Span) -> float:
    return sum(max(min(end, during[1]) - max(start, during[0]), 0) for start, end in speech)
