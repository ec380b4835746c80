"""Hold music: reading the file, and looping it with a fade at each end of the hold."""

from pathlib import Path

import numpy as np
import soundfile

from bridge.audio import pcm
from bridge.audio.pcm import FRAME_SECONDS, MODEL_RATE, Samples

_SHORTEST_SECONDS, _LONGEST_SECONDS = 1, 120  # no hold lasts as long, so the rest is never read
_AUDIBLE = 0.03  # of its peak
_LEVEL = 0.03  # root mean square: 30% of the voice's
_FADE_IN_FRAMES, _FADE_OUT_FRAMES = 15, 4  # the answer waits for the fade out


def read_music(path: Path) -> Samples:
    """At MODEL_RATE and the hold's volume. Silence at its ends would be dead air in a loop."""
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            channels = sound.read(_LONGEST_SECONDS * sound.samplerate, "float32", always_2d=True)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except soundfile.SoundFileError:
        raise ValueError(f"expected {path} to be a WAV, FLAC, Ogg or MP3 file") from None
    music = pcm.resample(channels.mean(axis=1), sound.samplerate, MODEL_RATE)
    audible = np.flatnonzero(np.abs(music) > _AUDIBLE * np.abs(music).max(initial=0))
    if not audible.size or audible[-1] - audible[0] < _SHORTEST_SECONDS * MODEL_RATE:
        raise ValueError(f"expected {path} to hold at least {_SHORTEST_SECONDS} s of sound")
    music = music[audible[0] : audible[-1] + 1]
    return music * np.float32(_LEVEL / pcm.level(music))


class Loop:
    def __init__(self, music: Samples, rate: int) -> None:
        self._music = pcm.resample(music, MODEL_RATE, rate)
        self._frame = np.arange(round(FRAME_SECONDS * rate))
        self._position = 0
        self._gain = 0.0

    @property
    def is_silent(self) -> bool:
        return not self._gain

    def next_frame(self, wanted: bool) -> Samples:
        step = 1 / _FADE_IN_FRAMES if wanted else -1 / _FADE_OUT_FRAMES
        before, self._gain = self._gain, min(max(self._gain + step, 0.0), 1.0)
        frame = self._music.take(self._frame + self._position, mode="wrap")
        self._position = (self._position + len(frame)) % len(self._music)
        return frame * np.linspace(before, self._gain, len(frame), dtype=np.float32)
