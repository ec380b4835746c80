"""Speech to text with Whisper, whose encoder is given less than its usual 30 s.

The short window is about four times as fast, but near a cliff past which the decoder loops. So
each decode is checked, and a bad one is done again with the full window.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples

FULL_WINDOW_SECONDS = 30.0
STATES_PER_SECOND = 50
_SILENCE_AFTER_SECONDS = 2.0
_PEAK = 0.5
_MOST_GAIN = 20.0
_TOKENS_PER_SECOND = 8  # about twice the fastest speech
_SPARE_TOKENS = 8
_LOOPING_COMPRESSION = 2.0
_UNSURE_LOG_PROBABILITY = -1.0
_NO_SPEECH = 0.6
_ONE_WORD_SECONDS = 1.5  # these are mostly unsure of their punctuation, which is no cliff
_BEAM = 5
_MOST_CONTEXT_TOKENS = 448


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
        if (decode.looped or (unsure and not decode.is_brief)) and window < FULL_WINDOW_SECONDS:
            return Decode(self.stock, audio, FULL_WINDOW_SECONDS, language, context)
        return decode


@dataclass(frozen=True)
class Piece:
    """A token of a word: its step, where it ends in the text, and how likely Whisper found it."""

    step: int
    end: int
    log_probability: float


class Decode:
    """One greedy pass. It keeps the encoder's output, so other wordings can be tried against it."""

    def __init__(
        self, whisper: WhisperModel, audio: Samples, window: float, language: str, context: str
    ) -> None:
        self.window, self.seconds = window, len(audio) / MODEL_RATE
        self.is_brief = self.seconds <= _ONE_WORD_SECONDS
        self._model = whisper.model
        self._frames = int(window * whisper.frames_per_second) // 2 * 2
        padded = np.pad(audio, (0, max(0, int(window * MODEL_RATE) - len(audio))))
        self._encoded = whisper.encode(whisper.feature_extractor(padded)[:, : self._frames])
        self._tokenizer = tokenizer = Tokenizer(
            whisper.hf_tokenizer, self._model.is_multilingual, "transcribe", language
        )
        self._prompt = [tokenizer.sot_prev, *self._tokens(context), *tokenizer.sot_sequence]
        self._most_tokens = _SPARE_TOKENS + int(_TOKENS_PER_SECOND * self.seconds)
        result = self._generate(beam_size=1, return_no_speech_prob=True, return_logits_vocab=True)
        tokens = result.sequences_ids[0]
        self.text: str = tokenizer.decode(tokens).strip()
        self.log_probability: float = result.scores[0]  # the mean over its tokens
        self.no_speech: float = result.no_speech_prob
        compression = len(self.text.encode()) / len(zlib.compress(self.text.encode()))
        self.looped = len(tokens) >= self._most_tokens or compression > _LOOPING_COMPRESSION
        self._chances = [_softmax(np.array(logits)) for logits in result.logits[0]]
        logs = [float(np.log(row[at])) for row, at in zip(self._chances, tokens, strict=False)]
        self.total_log_probability = sum(logs)
        self.pieces = [
            Piece(step, len(tokenizer.decode(tokens[: step + 1]).lstrip()), log)
            for step, log in enumerate(logs)
            if any(map(str.isalnum, tokenizer.decode([tokens[step]])))
        ]

    @property
    def states(self) -> Samples:
        """The encoder's, STATES_PER_SECOND rows a second."""
        states: Samples = np.asarray(self._encoded)[0]
        return states

    def chance(self, step: int, spellings: Iterable[str]) -> float:
        """That the token at that step is one of these. "" is the end of the text."""
        spelt = (self._tokenizer.encode(each) or [self._tokenizer.eot] for each in spellings)
        tokens = list({tokens[0] for tokens in spelt if len(tokens) == 1})
        return float(self._chances[min(step, len(self._chances) - 1)][tokens].sum())

    def fit(self, text: str) -> float:
        """The log probability of that wording, comparable with `total_log_probability`."""
        (aligned,) = self._model.align(
            self._encoded, self._prompt, [self._tokens(text)], self._frames, median_filter_width=1
        )
        return float(np.log(np.array(aligned.text_token_probs) + 1e-12).sum())

    def alternatives(self) -> list[tuple[str, float]]:
        """A beam's wordings and their log probabilities, the likeliest first."""
        result = self._generate(beam_size=_BEAM, num_hypotheses=_BEAM, length_penalty=0)
        texts = (self._tokenizer.decode(tokens).strip() for tokens in result.sequences_ids)
        return list(zip(texts, result.scores, strict=True))

    def _generate(self, **options: float) -> Any:
        (result,) = self._model.generate(
            self._encoded,
            [[*self._prompt, self._tokenizer.no_timestamps]],
            max_length=min(2 * (len(self._prompt) + self._most_tokens), _MOST_CONTEXT_TOKENS),
            suppress_tokens=get_suppressed_tokens(self._tokenizer, [-1]),
            return_scores=True,
            **options,
        )
        return result

    def _tokens(self, text: str) -> Sequence[int]:
        tokens: list[int] = self._tokenizer.encode(f" {text}")
        return tokens


def _softmax(logits: Samples) -> Samples:
    raised: Samples = np.exp(logits - logits.max())
    raised /= raised.sum()
    return raised
