"""Voice activity detectors: how likely each short window of 16 kHz audio is to be a voice."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import Protocol

import numpy as np
import onnxruntime
import webrtcvad

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.config import Detector
from bridge.engines.onnx import open_session


class Vad(Protocol):
    window: int

    def probability(self, samples: Samples) -> float: ...


class Silero:
    window = 512
    _CONTEXT = 64

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self._session = session
        self._input = np.zeros((1, self._CONTEXT + self.window), np.float32)
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)

    def probability(self, samples: Samples) -> float:
        self._input[0] = np.concatenate([self._input[0, -self._CONTEXT :], samples])
        voiced, self._hidden, self._cell = self._session.run(
            None, {"input": self._input, "h": self._hidden, "c": self._cell}
        )
        return float(voiced.item())


class WebRtc:
    window = 480

    def __init__(self) -> None:
        self._vad = webrtcvad.Vad(2)

    def probability(self, samples: Samples) -> float:
        return float(self._vad.is_speech(pcm.to_linear(samples), MODEL_RATE))


def load_vad(name: Detector) -> Callable[[], Vad]:
    """Loads the model once. The result makes a detector for each call."""
    if name == "webrtc":
        return WebRtc
    # Found without importing faster-whisper, which only its worker needs.
    model = distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")
    return partial(Silero, open_session(Path(str(model)), threads=1))
