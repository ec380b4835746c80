import numpy as np
import pytest

from bridge.audio import pcm
from bridge.audio.fax import FaxTone
from bridge.audio.pcm import MODEL_RATE


def beeps(hertz, seconds, gap, count=2):
    beep = 0.05 * np.sin(2 * np.pi * hertz * np.arange(seconds * MODEL_RATE) / MODEL_RATE)
    return np.tile(np.concatenate([beep, np.zeros(round(gap * MODEL_RATE))]), count)


def is_a_fax(sound, window=512):
    noisy = (sound + np.random.default_rng(0).normal(0, 0.01, len(sound))).astype(np.float32)
    heard, detector = pcm.from_ulaw(pcm.to_ulaw(noisy)), FaxTone()
    return any(
        map(detector.is_heard_in, heard[: len(heard) // window * window].reshape(-1, window))
    )


@pytest.mark.parametrize("window", [480, 512])
@pytest.mark.parametrize("stretch", [0.85, 1, 1.15])
@pytest.mark.parametrize("hertz", [1062, 1100, 1138])
def test_any_tone_within_the_standard_is_a_fax_even_with_a_packet_lost(hertz, stretch, window):
    sound = beeps(hertz, 0.5 * stretch, 3 * stretch)
    sound[3000:3320] = 0
    assert is_a_fax(sound, window)


@pytest.mark.parametrize(
    "sound",
    [(1100, 0.5, 3, 1), (1000, 0.5, 3), (1209, 0.5, 3), (1100, 2, 1.5), (1100, 0.5, 0.5, 9)],
    ids=["one chime", "lower", "higher", "longer", "an alarm"],
)
def test_other_beeps_are_not(sound):
    assert not is_a_fax(beeps(*sound))
