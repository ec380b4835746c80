"""Pipecat's Smart Turn v3, only to be compared with."""

from pathlib import Path

import numpy as np

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.engines.onnx import open_session
from bridge.errors import ModelError

_HEARD_SECONDS = 8


class SmartTurn:
    def __init__(self, model: Path) -> None:
        from faster_whisper.feature_extractor import FeatureExtractor  # slow to import

        self._features = FeatureExtractor()
        try:
            self._session = open_session(model, threads=2)
            self.probability(pcm.silence(1, MODEL_RATE), MODEL_RATE)
        except Exception as error:  # noqa: BLE001 - onnxruntime's errors share no base class
            raise ModelError(f"{model}: expected a Smart Turn v3 ONNX file: {error}") from None

    def probability(self, samples: Samples, rate: int) -> float:
        length = _HEARD_SECONDS * MODEL_RATE
        audio = np.pad(pcm.resample(samples, rate, MODEL_RATE), (length, 0))[-length:]
        audio = (audio - audio.mean()) / np.sqrt(audio.var() + 1e-7)
        features = self._features(audio, padding=0)[np.newaxis]
        return float(self._session.run(None, {"input_features": features})[0].item())
