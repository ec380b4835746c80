"""The synthetic caller's sounds, all made before a call so that they take no time from it."""

from pathlib import Path

import numpy as np
import soundfile

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.store import locate_weights
from bridge.engines.piper import Voice
from bridge.errors import ConfigError, ModelError
from bridge.harness.scenario import Noise, Step

_SPEECH_LEVEL = 0.08


class Mouth:
    def __init__(
        self, models: ModelChoice, variation: float | None = None, threads: int = 2
    ) -> None:
        self._models, self._variation, self._threads = models, variation, threads
        self._voices: dict[str, Voice] = {}
        self._rendered: dict[tuple[str, str, int], Samples] = {}

    def say(self, text: str, voice: str, take: int = 0) -> Samples:
        """The same sound within a take, so that two agents under comparison hear one caller."""
        if (text, voice, take) not in self._rendered:
            self._rendered[text, voice, take] = self._voice(voice).render(text)
        return self._rendered[text, voice, take]

    def sound_of(self, step: Step, voice: str, take: int = 0) -> Samples | None:
        if step.say:
            return self.say(step.say, voice, take)
        return read_recording(step.play) if step.play else None

    def _voice(self, name: str) -> Voice:
        if name not in self._voices:
            try:
                model = locate_weights(self._models.model_copy(update={"voice": name}), "voice")
            except ModelError as error:
                raise ModelError(f"{error} --voice {name}") from None
            self._voices[name] = Voice(model, self._threads, self._variation)
        return self._voices[name]


def read_recording(path: Path, new_rate: int = MODEL_RATE) -> Samples:
    channels, rate = read_channels(path)
    return pcm.resample(channels.mean(axis=1), rate, new_rate)


def read_channels(path: Path) -> tuple[Samples, int]:
    """A column for each channel, and the rate."""
    try:
        channels, rate = soundfile.read(path, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        cause = error.error_string if path.exists() else "no such file"
        raise ConfigError(f"{path}: expected a sound file such as a WAV: {cause}") from None
    if not channels.any():
        raise ConfigError(f"{path}: the recording is empty or silent")
    return channels, rate


def background(noise: Noise, seed: int = 0) -> Samples:
    hiss = np.random.default_rng(seed).standard_normal(3 * MODEL_RATE, np.float32)
    loop = read_recording(noise.file) if noise.file else hiss
    return loop * np.float32(_SPEECH_LEVEL * gain(noise.level) / pcm.level(loop))


def gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))
