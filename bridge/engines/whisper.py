"""Speech to text with Whisper, whose encoder is given less than its usual 30 s.

The short window is about four times as fast, but near a cliff past which the decoder loops. So
each decode is checked, and a bad one is done again with the full window.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples

FULL_WINDOW_SECONDS = 30.0
_SILENCE_AFTER_SECONDS = 2.0
_PEAK = 0.5
_MOST_GAIN = 20.0
_TOKENS_PER_SECOND = 8  # about twice the fastest speech
_SPARE_TOKENS = 8
_LOOPING_COMPRESSION = 2.0
_UNSURE_LOG_PROBABILITY = -1.0
_NO_SPEECH = 0.6


@dataclass(frozen=True)
class Decode:
    text: str
    log_probability: float  # the mean over its tokens
    no_speech: float
    looped: bool

    @property
    def unsure(self) -> bool:
        return self.looped or self.log_probability < _UNSURE_LOG_PROBABILITY

    @property
    def wordless(self) -> bool:
        return self.no_speech > _NO_SPEECH


class Recogniser:
    def __init__(self, model: Path, threads: int, shortest_window: float | None) -> None:
        self._whisper = WhisperModel(
            str(model.parent), device="cpu", compute_type="int8", cpu_threads=threads
        )
        self._shortest_window = shortest_window or FULL_WINDOW_SECONDS
        self.recognise(pcm.silence(1, MODEL_RATE), MODEL_RATE, "en")  # the first run is slow

    def recognise(self, samples: Samples, rate: int, language: str) -> str:
        """The words, or nothing for a sound that has none."""
        audio = pcm.resample(samples, rate, MODEL_RATE)
        audio = audio * np.float32(_PEAK / max(np.abs(audio).max(initial=0), _PEAK / _MOST_GAIN))
        needed = len(audio) / MODEL_RATE + _SILENCE_AFTER_SECONDS
        window = min(max(needed, self._shortest_window), FULL_WINDOW_SECONDS)
        decode = self.decode(audio, window, language)
        if decode.unsure and not decode.wordless and window < FULL_WINDOW_SECONDS:
            decode = self.decode(audio, FULL_WINDOW_SECONDS, language)
        return "" if decode.wordless or decode.looped else decode.text

    def decode(self, audio: Samples, window: float, language: str) -> Decode:
        whisper = self._whisper
        frames = int(window * whisper.frames_per_second) // 2 * 2
        padded = np.pad(audio, (0, max(0, int(window * MODEL_RATE) - len(audio))))
        encoded = whisper.encode(whisper.feature_extractor(padded)[:, :frames])
        tokenizer = Tokenizer(
            whisper.hf_tokenizer, whisper.model.is_multilingual, "transcribe", language
        )
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        most_tokens = _SPARE_TOKENS + int(_TOKENS_PER_SECOND * len(audio) / MODEL_RATE)
        (result,) = whisper.model.generate(
            encoded,
            [prompt],
            beam_size=1,
            max_length=2 * most_tokens,  # CTranslate2 generates half of this at most
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        text = tokenizer.decode(tokens).strip()
        compression = len(text.encode()) / len(zlib.compress(text.encode()))
        looped = len(tokens) >= most_tokens or compression > _LOOPING_COMPRESSION
        return Decode(text, result.scores[0], result.no_speech_prob, looped)
