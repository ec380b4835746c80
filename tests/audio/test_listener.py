"""The real detectors, on a synthetic voice."""

import numpy as np
import pytest

from bridge.audio import pcm
from bridge.audio.echo import Echo
from bridge.audio.listener import Listener
from bridge.audio.vad import load_vad
from bridge.events import Humming, SpeechPaused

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


def test_a_radio_well_below_the_caller_does_not_prolong_their_sound(mouth):
    caller, radio = (
        pcm.resample(mouth.say(text, voice), 16000, RATE)
        for text, voice in (
            ("Could you tell me when the rent is due?", "en_US-john-medium"),
            ("The council met today, and the weather stays fine. " * 2, "en_US-ljspeech-medium"),
        )
    )
    found = spans(placed(caller, 0.5, len(radio)) + radio * 10 ** (-26 / 20))
    assert found[-1].end == pytest.approx(0.5 + len(caller) / RATE, abs=0.3)


def test_a_hum_is_known_for_one_but_no_word_is(mouth):
    def changes(sound):
        return list(Listener(RATE, load_vad("webrtc")(), Echo(RATE)).hear(np.pad(sound, RATE)))

    phase = 2 * np.pi * 120 * np.arange(RATE, dtype=np.float32) / RATE
    _, humming, paused = changes(sum(np.sin(k * phase) / k**2 for k in range(1, 9)) / 10)
    assert (humming, paused.hummed) == (Humming(), True)
    for word in ("No.", "Two.", "Me.", "Who?"):
        assert not changes(pcm.resample(mouth.say(word, "en_US-john-medium"), 16000, RATE))[
            -1
        ].hummed


def test_a_sound_begins_where_it_got_loud_even_if_the_detector_is_late(caller):
    class Late:
        window, loud_windows = 512, 0

        def probability(self, samples):
            loud = pcm.level(samples) > 0
            self.loud_windows += loud
            return float(loud and self.loud_windows > 10)

    changes = Listener(RATE, Late(), Echo(RATE)).hear(placed(np.tile(caller, 2), 1, 5 * RATE))
    first = next(change for change in changes if isinstance(change, SpeechPaused))
    assert first.span.start == pytest.approx(1, abs=0.05)
