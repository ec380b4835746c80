"""One side of a call as timed sentences, with its music told from its speech."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.audio.vad import load_vad
from bridge.harness.earpiece import AUDIBLE_LEVEL, Span, joined
from bridge.harness.heard import Utterance
from bridge.harness.score import BETWEEN_CLAUSES_SECONDS, Ear, Sentence, timed
from bridge.language import split_words

MUSIC, NO_WORDS = "[hold music]", "[no words]"
_STEP_SECONDS = 0.01
_MAYBE_VOICE, _SURELY_VOICE = 0.2, 0.7  # the first notes of music can pass the lower
_LOUD = 0.03
_FASTEST_WORDS_PER_SECOND = 8
_VOICE_LEAD_SECONDS, _VOICE_TAIL_SECONDS = 0.06, 0.1  # that the detector misses
_SHORTEST_MUSIC_SECONDS = 0.3
_LONGEST_MISSED_WORD_SECONDS = 0.8
# Whisper hears each stretch alone: given a whole call, it leaves out what is said twice.
_BETWEEN_STRETCHES_SECONDS = 0.3


@dataclass(frozen=True)
class Track:
    sentences: Sequence[Utterance]
    music: Sequence[Span] = ()  # any lasting sound that is no voice

    @property
    def speech(self) -> list[Span]:
        return [(each.start, each.end) for each in self.sentences]


class Transcriber:
    def __init__(self, ear: Ear) -> None:
        self.language, self._ear, self._new_vad = ear.language, ear, load_vad("silero")
        self._known: dict[bytes, list[Sentence]] = {}  # agents say much in the very same samples

    def track(self, samples: Samples, rate: int, speaker: Literal["caller", "agent"]) -> Track:
        speech, music = self.speech_and_music(samples, rate)
        sentences = []
        for began, ended in joined(speech, _BETWEEN_STRETCHES_SECONDS):
            sounds = [sound for sound in speech if began <= sound[0] < ended]
            heard = self._hear(samples[round(began * rate) : round(ended * rate)], rate)
            starts = [min(at, ended) for at, _ in timed(heard, [at for at, _ in sounds])]
            for start, until, (_, text) in zip(starts, [*starts[1:], ended], heard, strict=True):
                ends = [min(end, until) for at, end in sounds if at < until - _STEP_SECONDS]
                sentences.append(Utterance(speaker, start, max([start, *ends]), text))
        return Track(sentences, music)

    def speech_and_music(self, samples: Samples, rate: int) -> tuple[list[Span], list[Span]]:
        audible = pcm.frame_levels(samples, round(_STEP_SECONDS * rate)) > AUDIBLE_LEVEL
        sounds = joined(_spans(audible), BETWEEN_CLAUSES_SECONDS)
        lasting = [each for each in sounds if each[1] - each[0] > _LONGEST_MISSED_WORD_SECONDS]
        voiced = _mask(self._voice(samples, rate), len(audible))
        unvoiced = _spans(_mask(lasting, len(audible)) & ~voiced)
        music = [each for each in unvoiced if each[1] - each[0] >= _SHORTEST_MUSIC_SECONDS]
        speech = _spans(audible & ~_mask(music, len(audible)))
        return joined(speech, BETWEEN_CLAUSES_SECONDS), music

    def _voice(self, samples: Samples, rate: int) -> list[Span]:
        vad, audio = self._new_vad(), pcm.resample(samples, rate, MODEL_RATE)
        windows = audio[: len(audio) // vad.window * vad.window].reshape(-1, vad.window)
        chances, seconds = np.array([vad.probability(w) for w in windows]), vad.window / MODEL_RATE
        return [
            (first * seconds - _VOICE_LEAD_SECONDS, last * seconds + _VOICE_TAIL_SECONDS)
            for first, last in _runs(chances > _MAYBE_VOICE)
            if chances[first:last].max() > _SURELY_VOICE
        ]

    def _hear(self, audio: Samples, rate: int) -> list[Sentence]:
        # By its loud samples alone, as its pauses stretch and shrink with the line's timing.
        loud = audio[np.abs(audio) >= min(np.abs(audio).max(), _LOUD)]
        key = hashlib.sha256(loud.tobytes()).digest()
        if key not in self._known:
            heard = self._ear.sentences_of_a_cut(audio, rate)
            words = sum(len(split_words(each.text)) for each in heard)
            is_invented = words > 1 + _FASTEST_WORDS_PER_SECOND * len(audio) / rate
            self._known[key] = [] if is_invented else [s for s in heard if split_words(s.text)]
        return self._known[key] or [Sentence(0.0, NO_WORDS)]


def _runs(mask: NDArray[np.bool_]) -> list[list[int]]:
    """Where each begins, and where it has ended."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [[int(first), int(last)] for first, last in edges.reshape(-1, 2)]


def _spans(mask: NDArray[np.bool_]) -> list[Span]:
    return [(first * _STEP_SECONDS, last * _STEP_SECONDS) for first, last in _runs(mask)]


def _mask(spans: Sequence[Span], length: int) -> NDArray[np.bool_]:
    mask = np.zeros(length, bool)
    for start, end in spans:
        mask[max(round(start / _STEP_SECONDS), 0) : round(end / _STEP_SECONDS)] = True
    return mask
