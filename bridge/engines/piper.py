"""Text to speech with a Piper voice."""

import json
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
        self._settings = SynthesisConfig(noise_scale=variation, noise_w_scale=variation)
        onnxruntime.set_seed(1)  # so that a restart does not change how the agent sounds
        config = json.loads(model.with_suffix(".onnx.json").read_bytes())
        self._voice = PiperVoice(open_session(model, threads), PiperConfig.from_dict(config))
        self.render_fixed = remembering(self.render, model, variation, _PEAK)

    def render(self, text: str) -> Samples:
        """Speech at MODEL_RATE with no silence at either end, which would add to the reply gap."""
        rate = self._voice.config.sample_rate
        # Piper reads what is between double square brackets as phonemes.
        sentences = self._voice.synthesize(text.replace("[", " "), self._settings)
        speech = np.concatenate([pcm.silence(0, rate), *(s.audio_float_array for s in sentences)])
        audible = np.flatnonzero(np.abs(speech) > _AUDIBLE)
        if not audible.size:
            raise EngineError("the voice rendered only silence")
        return pcm.resample(speech[audible[0] : audible[-1] + 1] * _PEAK, rate, MODEL_RATE)
