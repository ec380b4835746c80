"""Speech to text with Whisper, whose encoder is given less than its usual 30 s.

The short window is about four times as fast, but near a cliff past which the decoder loops. So
each decode is checked, and a bad one is done again with the full window.
"""

import zlib
from collections.abc import Sequence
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


class Whisper:
    def __init__(self, model: Path, threads: int, shortest_window: float | None) -> None:
        self.stock = WhisperModel(
            str(model.parent), "cpu", compute_type="int8", cpu_threads=threads
        )
        self._shortest_window = shortest_window or FULL_WINDOW_SECONDS

    def transcribe(
        self, samples: Samples, rate: int, language: str, context: str, slowly: bool = False
    ) -> "Decode":
        """`context` stands for what was said just before, and steers spelling and punctuation."""
        audio = pcm.resample(samples, rate, MODEL_RATE)
        audio = audio * np.float32(_PEAK / max(np.abs(audio).max(initial=0), _PEAK / _MOST_GAIN))
        needed = len(audio) / MODEL_RATE + _SILENCE_AFTER_SECONDS
        shortest = FULL_WINDOW_SECONDS if slowly else self._shortest_window
        window = min(max(needed, shortest), FULL_WINDOW_SECONDS)
        decode = Decode(self.stock, audio, window, language, context)
        unsure = decode.log_probability < _UNSURE_LOG_PROBABILITY and decode.no_speech < _NO_SPEECH
        if (decode.looped or unsure) and window < FULL_WINDOW_SECONDS:
            return Decode(self.stock, audio, FULL_WINDOW_SECONDS, language, context)
        return decode


@dataclass(frozen=True)
class Piece:
    """A token: where it ends in the text, and how likely Whisper found it."""

    end: int
    log_probability: float


class Decode:
    """One greedy pass. It keeps the encoder's output, so other wordings can be tried against it."""

    def __init__(
        self, whisper: WhisperModel, audio: Samples, window: float, language: str, context: str
    ) -> None:
        self.window = window
        self._model = whisper.model
        self._frames = int(window * whisper.frames_per_second) // 2 * 2
        padded = np.pad(audio, (0, max(0, int(window * MODEL_RATE) - len(audio))))
        self._encoded = whisper.encode(whisper.feature_extractor(padded)[:, : self._frames])
        self._tokenizer = tokenizer = Tokenizer(
            whisper.hf_tokenizer, self._model.is_multilingual, "transcribe", language
        )
        self._prompt = [tokenizer.sot_prev, *self._tokens(context), *tokenizer.sot_sequence]
        most_tokens = _SPARE_TOKENS + int(_TOKENS_PER_SECOND * len(audio) / MODEL_RATE)
        (result,) = self._model.generate(
            self._encoded,
            [[*self._prompt, tokenizer.no_timestamps]],
            beam_size=1,
            max_length=min(2 * (len(self._prompt) + most_tokens), whisper.max_length),
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
            return_scores=True,
            return_no_speech_prob=True,
            return_logits_vocab=True,
        )
        tokens = result.sequences_ids[0]
        self.text: str = tokenizer.decode(tokens).strip()
        self.log_probability: float = result.scores[0]  # the mean over its tokens
        self.no_speech: float = result.no_speech_prob
        compression = len(self.text.encode()) / len(zlib.compress(self.text.encode()))
        self.looped = len(tokens) >= most_tokens or compression > _LOOPING_COMPRESSION
        self.pieces = [
            Piece(
                len(tokenizer.decode(tokens[:count]).lstrip()), _log_chance(np.array(logits), token)
            )
            for count, (token, logits) in enumerate(zip(tokens, result.logits[0], strict=False), 1)
        ]

    def fit(self, text: str) -> float:
        """The log probability of that wording, comparable with the sum over `pieces`."""
        (aligned,) = self._model.align(
            self._encoded, self._prompt, [self._tokens(text)], self._frames, median_filter_width=1
        )
        return float(np.log(np.array(aligned.text_token_probs) + 1e-12).sum())

    def _tokens(self, text: str) -> Sequence[int]:
        tokens: list[int] = self._tokenizer.encode(f" {text}")
        return tokens


def _log_chance(logits: Samples, token: int) -> float:
    shifted = logits - logits.max()
    return float(shifted[token] - np.log(np.exp(shifted).sum()))
