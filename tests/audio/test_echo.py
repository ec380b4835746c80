"""Synthetic voices over simulated lines, heard through the real detector."""

from dataclasses import dataclass

import numpy as np
import pytest

from bridge.audio import pcm
from bridge.audio.echo import Echo
from bridge.audio.listener import Listener
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.audio.vad import load_vad
from bridge.commands import Span
from bridge.events import SpeechPaused, SpeechStarted
from bridge.harness.mouth import gain

LENGTH = 7 * MODEL_RATE
GREETING = (
    "Hello, you have reached the front desk at Maple Court, where parcels are kept in the mail "
    "room from eight until six, and rent is due on the first of each month."
)


@dataclass
class Result:
    heard: Samples
    cleaned: Samples
    starts: list[float]
    spans: list[Span]


@pytest.fixture(scope="module")
def agent(mouth):
    return placed(mouth.say(GREETING, "en_US-ljspeech-medium"), 0)


@pytest.fixture(scope="module")
def caller(mouth):
    speech = mouth.say("When is the rent due?", "en_US-john-medium")
    return speech[np.argmax(np.abs(speech) > 0.02) :]


@pytest.fixture(scope="module")
def call(agent):
    new_vad = load_vad("silero")

    def call(sound, rate=8000, played_rate=8000, frame=0.02, burst=1, begins=0.0):
        echo = Echo(played_rate)
        listener = Listener(rate, new_vad(), echo)
        played = list(pcm.resample(agent, MODEL_RATE, played_rate).reshape(-1, played_rate // 50))
        heard = pcm.from_ulaw(pcm.to_ulaw(pcm.resample(sound.astype("f4"), MODEL_RATE, rate)))
        heard, width = heard[round(begins * rate) :], round(frame * rate)
        starts, spans, sent = [], [], 0
        for number, start in enumerate(range(0, len(heard), width)):
            now = begins + (number // burst + 1) * burst * frame
            while sent < min(now * 50, len(played)):
                echo.played(played[sent])
                sent += 1
            for change in listener.hear(heard[start : start + width]):
                if isinstance(change, SpeechStarted):
                    starts.append(now)
                elif isinstance(change, SpeechPaused):
                    spans.append(change.span)
        return Result(heard, listener.tape.cut([Span(0, LENGTH / MODEL_RATE)]), starts, spans)

    return call


def placed(samples, at):
    return np.pad(samples, (round(at * MODEL_RATE), LENGTH))[:LENGTH]


def echo_of(agent, delay, decibels=-15):
    return placed(agent, delay) * gain(decibels)


def between(samples, start, end):
    rate = len(samples) * MODEL_RATE / LENGTH
    return samples[round(start * rate) : round(end * rate)]


def decibels_removed(result, start, end):
    before, after = (between(each, start, end) for each in (result.heard, result.cleaned))
    return 20 * np.log10(pcm.level(before) / pcm.level(after))


def spliced(first, at, second):
    return np.where(np.arange(LENGTH) < at * MODEL_RATE, first, second)


def as_loud_as(model, samples):
    return samples * pcm.level(model) / pcm.level(samples)


@pytest.mark.parametrize("delay", [0.05, 0.2, 0.4])
def test_the_agents_echo_is_no_speech_but_a_caller_over_it_is(call, agent, caller, delay):
    assert call(echo_of(agent, delay)).starts == []
    assert 3 < call(echo_of(agent, delay) + placed(caller, 3)).starts[0] < 3.25


@pytest.mark.parametrize(
    "line",
    [
        {"frame": 0.01, "burst": 8},
        {"rate": 16000, "played_rate": 16000, "frame": 0.04},
        {"rate": 16000, "frame": 0.03},
        {"played_rate": 16000, "begins": 0.5},
    ],
    ids=str,
)
def test_an_inverted_band_limited_echo_is_subtracted(call, agent, line):
    places = np.arange(-32, 33)
    band = (0.42 * np.sinc(0.42 * places) - 0.04 * np.sinc(0.04 * places)) * np.hanning(65)
    result = call(echo_of(as_loud_as(agent, -np.convolve(agent, band, "same")), 0.1234), **line)
    assert result.starts == []
    assert decibels_removed(result, 2, 7) > 25


def test_a_backchannel_reaches_the_tape_without_the_agents_words(call, agent, mouth):
    yeah = mouth.say("Yeah.", "en_US-kristin-medium")
    echo = echo_of(agent, 0.4)
    alone, result = call(placed(yeah, 3)), call(echo + placed(yeah, 3))
    left = between(result.cleaned - alone.heard, 2.75, 4)
    assert pcm.level(left) < gain(-15) * pcm.level(between(echo, 2.75, 4))
    assert result.spans[-1].end < alone.spans[-1].end + 0.1


def test_a_line_without_echo_is_untouched_and_a_quiet_caller_soon_heard(call, caller):
    hiss = np.random.default_rng(0).standard_normal(LENGTH) * 0.0003
    result = call(hiss + placed(caller, 1.2) * gain(-20) + placed(caller, 4))
    assert 1.2 < result.starts[0] < 1.45
    assert np.array_equal(result.cleaned, result.heard)


def test_a_quiet_caller_is_heard_over_a_louder_echo(call, agent, caller):
    assert 4 < call(echo_of(agent, 0.2) + placed(caller, 4) * gain(-20)).starts[0] < 4.4


def test_a_loud_echo_is_learnt(call, agent):
    assert all(start < 1 for start in call(echo_of(agent, 0.2, decibels=-6)).starts)


@pytest.mark.parametrize(("delay", "missing"), [(0.201, 0), (0.06, 0), (0.39, 1.5)])
def test_the_echo_is_found_again_after_a_jump(call, agent, delay, missing):
    before = spliced(echo_of(agent, 0.2), 4.5 - missing, 0)
    result = call(spliced(before, 4.5, echo_of(agent, delay)))
    assert result.starts == []
    assert decibels_removed(result, 5, 7) > 20


def test_an_echo_that_stops_is_not_subtracted_from_silence(call, agent):
    assert not between(call(spliced(echo_of(agent, 0.2), 3, 0)).cleaned, 3.02, 7).any()


@pytest.mark.parametrize(
    "distort", [lambda x: np.tanh(30 * x), lambda x: np.diff(np.abs(x), prepend=0)]
)
def test_the_gate_holds_when_the_echo_is_distorted(call, agent, caller, distort):
    result = call(echo_of(as_loud_as(agent, distort(agent)), 0.3) + placed(caller, 5))
    assert 5 < result.starts[0] < 5.25
    assert decibels_removed(result, 0, 5) >= 0


def test_a_caller_who_sounds_like_the_agent_is_heard_on_a_line_with_no_echo(mouth):
    def said(text, at):
        return placed(mouth.say(text, "en_US-ljspeech-medium"), at)

    agent = said("Elm Court desk. How can I help?", 0) + said("Rent is due on the first.", 3)
    played, new_vad = pcm.resample(agent, MODEL_RATE, 8000), load_vad("silero")
    hiss = np.random.default_rng(0).normal(0, 3e-4, len(played)).astype("f4")
    for begins in np.arange(3.1, 3.32, 0.02):
        # Its first sound is the agent's own, so that it does pass for an echo.
        caller = said("And what is the fee for late rent?", begins + 0.2)
        caller += 0.35 * placed(agent[3 * MODEL_RATE :][: MODEL_RATE // 5], begins)
        heard, echo = pcm.resample(caller, MODEL_RATE, 8000) + hiss, Echo(8000)
        listener, spans = Listener(8000, new_vad(), echo), []
        for at in range(0, 6 * 8000, 160):
            echo.played(played[at : at + 160])
            changes = listener.hear(heard[at : at + 160])
            spans += [each.span for each in changes if isinstance(each, SpeechPaused)]
        assert sum(span.seconds for span in spans) > 1.5, begins
