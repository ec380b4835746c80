"""Text to speech with a Piper voice."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.engines.onnx import open_session
from bridge.engines.remembered import remembering
from bridge.errors import EngineError

_PEAK = 0.6  # about -20 dBFS on average, as loud as a person on a phone
_AUDIBLE = 0.01


class Voice:
    def __init__(self, model: Path, threads: int, variation: float | None) -> None:
        """`variation` is how much each rendering differs. None leaves it to the voice."""
        self._variation = variation
        onnxruntime.set_seed(1)  # so that a restart does not change how the agent sounds
        config = json.loads(model.with_suffix(".onnx.json").read_bytes())
        self._voice = PiperVoice(open_session(model, threads), PiperConfig.from_dict(config))
        self._render_all = remembering(partial(map, self.render), model, variation, _PEAK)

    def render_fixed(self, text: str) -> Samples:
        return self._render_all([text])[0]

    def render(self, text: str, pace: float = 1.0) -> Samples:
        """Speech at MODEL_RATE with no silence at either end, which would add to the reply gap."""
        rate = self._voice.config.sample_rate
        settings = SynthesisConfig(
            length_scale=self._voice.config.length_scale / pace,
            noise_scale=self._variation,
            noise_w_scale=self._variation,
        )
        # Piper reads what is between double square brackets as phonemes.
        sentences = self._voice.synthesize(text.replace("[", " "), settings)
        speech = np.concatenate([pcm.silence(0, rate), *(s.audio_float_array for s in sentences)])
        audible = np.flatnonzero(np.abs(speech) > _AUDIBLE)
        if not audible.size:
            raise EngineError("the voice rendered only silence")
        return pcm.resample(speech[audible[0] : audible[-1] + 1] * _PEAK, rate, MODEL_RATE)
