"""Reading the signs of a finished turn off a decode, at next to no cost."""

import math

import numpy as np
from numpy.typing import NDArray

from bridge.audio.pcm import Samples
from bridge.audio.prosody import prosody
from bridge.engines.whisper import STATES_PER_SECOND, Decode
from bridge.turns.cues import Cues, NextToken

_STRETCH_STATES = 8  # 160 ms
_STRETCHES_BEFORE, _STRETCHES_AFTER = 4, 1
_LEAST_CHANCE = 1e-4


def cues_of(decode: Decode, samples: Samples, rate: int, with_encoder: bool) -> Cues:
    encoder = _last_states(decode) if with_encoder else None
    return Cues(_next_token(decode), prosody(samples, rate), encoder)


def _next_token(decode: Decode) -> NextToken:
    last = decode.pieces[-1]
    marks = [(".", "!"), ("?",), (",",), ("...", "..", "-", "--", "…"), ("",)]
    chances = [decode.chance(last.step + 1, spellings) for spellings in marks]
    chances += [1 - sum(chances), math.exp(last.log_probability)]
    chances.append(1 - decode.chance(last.step + 2, [""]))
    return NextToken(*(math.log(max(chance, _LEAST_CHANCE)) for chance in chances))


def _last_states(decode: Decode) -> NDArray[np.float16]:
    """The mean over each of a few stretches round the end of the audio, end to end."""
    places = np.arange(-_STRETCHES_BEFORE * _STRETCH_STATES, _STRETCHES_AFTER * _STRETCH_STATES)
    states = decode.states.take(places + round(decode.seconds * STATES_PER_SECOND), 0, mode="clip")
    means = states.reshape(-1, _STRETCH_STATES, states.shape[1]).mean(axis=1)
    return np.asarray(means, np.float16).ravel()
