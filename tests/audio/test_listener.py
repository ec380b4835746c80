"""The real detectors, on a synthetic voice."""

import numpy as np
import pytest

from bridge.audio import pcm
from bridge.audio.echo import Echo
from bridge.audio.listener import Listener
from bridge.audio.vad import load_vad
from bridge.events import SpeechPaused

RATE = 8000


@pytest.fixture(scope="module")
def caller(mouth):
    return pcm.resample(mouth.say("When is the rent due?", "en_US-john-medium"), 16000, RATE)


def placed(samples, at, length):
    start = round(at * RATE)
    return np.pad(samples, (start, length))[:length]


def spans(heard, detector="silero"):
    listener = Listener(RATE, load_vad(detector)(), Echo(RATE))
    changes = []
    for start in range(0, len(heard) - 160, 160):
        changes += listener.hear(heard[start : start + 160])
    return [change.span for change in changes if isinstance(change, SpeechPaused)]


@pytest.mark.parametrize("detector", ["silero", "webrtc"])
def test_speech_is_found_where_it_is(caller, detector):
    found = spans(placed(caller, 1, 5 * RATE), detector=detector)
    assert found[0].start == pytest.approx(1, abs=0.15)
    assert found[-1].end == pytest.approx(1 + len(caller) / RATE, abs=0.25)
