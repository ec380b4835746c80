"""The real detectors, on a synthetic voice."""

import numpy as np
import pytest

from bridge.audio import pcm
from bridge.audio.echo import EchoGate
from bridge.audio.listener import Listener
from bridge.audio.vad import load_vad
from bridge.events import SpeechPaused

RATE = 8000


@pytest.fixture(scope="module")
def voices(mouth):
    caller = mouth.say("When is the rent due?", "en_US-john-medium")
    agent = mouth.say("Parcels are kept in the mail room. " * 4, "en_US-ljspeech-medium")
    return [pcm.resample(each, 16000, RATE) for each in (caller, agent)]


def placed(samples, at, length):
    start = round(at * RATE)
    return np.pad(samples, (start, length))[:length]


def spans(heard, played=None, detector="silero"):
    echo = EchoGate()
    listener = Listener(RATE, load_vad(detector)(), echo)
    changes = []
    for start in range(0, len(heard) - 160, 160):
        if played is not None:
            echo.played(played[start : start + 160])
        changes += listener.hear(heard[start : start + 160])
    return [change.span for change in changes if isinstance(change, SpeechPaused)]


@pytest.mark.parametrize("detector", ["silero", "webrtc"])
def test_speech_is_found_where_it_is(voices, detector):
    found = spans(placed(voices[0], 1, 5 * RATE), detector=detector)
    assert found[0].start == pytest.approx(1, abs=0.15)
    assert found[-1].end == pytest.approx(1 + len(voices[0]) / RATE, abs=0.25)


@pytest.mark.parametrize("delay", [0.05, 0.2, 0.4])
def test_the_agents_echo_is_no_speech_but_a_caller_over_it_is(voices, delay):
    caller, agent = voices
    length = len(agent) + 2 * RATE
    played, echo = placed(agent, 0, length), placed(agent, delay, length) * 10 ** (-15 / 20)
    assert spans(echo, played) == []
    assert spans(echo + placed(caller, 3, length), played)[0].start == pytest.approx(3, abs=0.3)


def test_on_a_line_without_echo_a_quiet_caller_is_heard_over_the_agent(voices):
    caller, agent = voices
    length = len(agent)
    found = spans(placed(caller * 0.1, 4, length), placed(agent, 0, length))
    assert found[0].start == pytest.approx(4, abs=0.3)
